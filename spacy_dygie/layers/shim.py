"""The bridge from a thinc Model to the torch module inside it."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from multiprocessing.context import get_spawning_popen
from typing import Any

import srsly
import torch
from thinc.api import Model, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from torch import Tensor, nn
from torch.autograd.graph import increment_version

from .modules.linear import quicken_linear_layers
from .weights import dump_weights, load_weights

MAX_SHARED_RATE = 1e-4
"""Caps a pretrained encoder's rate under an optimizer with one rate for all."""

if hasattr(os, "register_at_fork"):
    # A forked child hangs on the thread pool that it inherits without the threads.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


class TorchShim(PyTorchShim):
    """Holds a module that is built once its sizes are known, and saves only data.

    build: makes the module from those sizes, which are saved beside the weights.
    pretrained: whether it learns at the encoder's rate.
    """

    def __init__(
        self, build: Callable[..., nn.Module], *, pretrained: bool = False
    ) -> None:
        super().__init__(None)
        self.build = build
        self.pretrained = pretrained
        self.eight_bit = False

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ValueError("The model has no weights yet: call nlp.initialize().")
        return self._model

    def make(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self.build(**sizes).to(get_torch_default_device())
        quicken_linear_layers(self._model)

    def grow(self, **sizes: Any) -> None:
        """Enlarge the module for more labels, keeping its weights and gradients."""
        if self.cfg == self.cfg | sizes:
            return
        old = dict(self.module.named_parameters())
        self.make(**self.cfg | sizes)
        for name, new in self.module.named_parameters():
            corner = tuple(slice(size) for size in old[name].shape)
            new.data[corner] = old[name].data
            if old[name].grad is not None:
                new.grad = torch.zeros_like(new)
                new.grad[corner] = old[name].grad

    def run(self, *inputs: Any, is_train: bool, dropout: float | None = None) -> Any:
        """Call the module. In training its outputs stay tied to their gradients."""
        module = self.module
        if module.training != is_train:
            module.train(is_train)
        if is_train and dropout is not None:
            for part in module.modules():
                if isinstance(part, nn.Dropout):
                    part.p = dropout
        with torch.set_grad_enabled(is_train):
            return module(*inputs)

    def finish_update(self, optimizer: Any) -> None:
        self.eight_bit = False  # rounding would erase small updates
        if hasattr(optimizer, "step_module"):
            optimizer.step_module(self.id, self.module, pretrained=self.pretrained)
        else:
            self._step_tensors(optimizer)
        self.module.zero_grad()
        # Neither way of stepping tells torch, and `Dense` must know.
        increment_version(self.module.parameters())

    @contextmanager
    def use_params(self, params: Mapping[Any, Any]) -> Iterator[None]:
        """Compute with the optimizer's averages of the weights, for a while."""
        averages = params.get((self.id, "module"), {})
        weights = dict(self.module.named_parameters()) if averages else {}
        own = {name: weights[name].data for name in averages}
        try:
            for name, average in averages.items():
                weights[name].data = average
            yield
        finally:
            for name, data in own.items():
                weights[name].data = data

    def _step_tensors(self, optimizer: Any) -> None:
        too_fast = self.pretrained and optimizer.learn_rate > MAX_SHARED_RATE
        scale = MAX_SHARED_RATE / optimizer.learn_rate if too_fast else 1.0
        for name, tensor in self.module.named_parameters():
            if tensor.grad is not None:
                key = (self.id, f"{name}{tuple(tensor.shape)}")  # new once it has grown
                arrays = torch2xp(tensor.data), torch2xp(tensor.grad)
                weights, _ = optimizer(key, *arrays, lr_scale=scale)
                tensor.data.copy_(xp2torch(weights))

    def __getstate__(self) -> dict[str, Any]:
        """The module goes as bytes. Otherwise multiprocessing would pass each tensor
        as an open file in shared memory, and a forkserver takes too few of those."""
        torch.save(self._model, module := BytesIO())
        for_worker = get_spawning_popen() is not None
        return self.__dict__ | {"_model": module.getvalue(), "for_worker": for_worker}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A worker computes on its own device, and leaves the other cores to others."""
        if state.pop("for_worker"):
            torch.set_num_threads(1)
        self.__dict__ |= state
        device = get_torch_default_device()
        self._model = torch.load(BytesIO(state["_model"]), device, weights_only=False)

    def to_bytes(self) -> bytes:
        saved: dict[str, Any] = {"sizes": self.cfg, "eight_bit": self.eight_bit}
        if self.is_built:
            state = self.module.state_dict()
            saved["weights"] = dump_weights(state, eight_bit=self.eight_bit)
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, data: bytes) -> TorchShim:
        saved: Any = srsly.msgpack_loads(data)
        self.eight_bit = saved["eight_bit"]
        if "weights" in saved:
            self.make(**saved["sizes"])
            self.module.load_state_dict(load_weights(saved["weights"]))
        return self


def shims_of(model: Model) -> list[TorchShim]:
    return [shim for shim in model.shims if isinstance(shim, TorchShim)]


def shim_of(model: Model) -> TorchShim:
    return shims_of(model)[0]


def to_torch(array: Any) -> Tensor:
    """A numpy array or a list of indices, on the device that thinc computes on."""
    return torch.as_tensor(array, device=get_torch_default_device())
