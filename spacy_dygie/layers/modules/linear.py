"""Quicker linear layers for prediction on x86 processors, through oneDNN."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, pad

HAS_ONEDNN = torch.backends.mkldnn.is_available() and (
    torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
)
ROW_STEP = 256  # oneDNN compiles a kernel for each number of rows
_ONE_BY_ONE = [0, 0], [1, 1], [1, 1], 1  # padding, stride, dilation and groups


def _predicts_on_x86(input: Tensor) -> bool:
    return HAS_ONEDNN and input.is_cpu and not torch.is_grad_enabled()


class OneDNNLinear(nn.Linear):
    """torch's default, MKL, leaves the widest instructions unused on AMD processors."""

    def forward(self, input: Tensor) -> Tensor:
        rows = input.flatten(0, -2)
        if len(rows) < ROW_STEP or not _predicts_on_x86(input):
            return super().forward(input)
        spare = -len(rows) % ROW_STEP
        padded = pad(rows, (0, 0, 0, spare)) if spare else rows
        product = torch.ops.mkldnn._linear_pointwise
        output = product(padded, self.weight, self.bias, "none", [], "")
        return output[: len(rows)].unflatten(0, input.shape[:-1])


def quicken_linear_layers(module: nn.Module) -> None:
    for part in module.modules():
        if type(part) is nn.Linear:
            part.__class__ = OneDNNLinear


class Dense(nn.Linear):
    """A pretrained layer, with its GELU if it has one, in its input's precision.

    It predicts as a 1 × 1 convolution, which adds up a row's terms in one order
    whatever the other rows and the threads. A matrix product does not, and bfloat16
    would blow its last bits up into scores that depend on the batch.
    """

    def __init__(self, inputs: int, outputs: int, *, gelu: bool = False) -> None:
        super().__init__(inputs, outputs)
        self.gelu = gelu
        self._kernels: dict[bytes, Tensor] = {}  # the weights, in oneDNN's layouts
        self._stamp: Any = None  # of the weights that those were made from

    def reset_parameters(self) -> None:
        """Its weights are always loaded."""

    def forward(self, input: Tensor) -> Tensor:
        """input: (rows, inputs)"""
        if not _predicts_on_x86(input):
            output = linear(input, self.weight, self.bias)
            return gelu(output) if self.gelu else output
        after: tuple = ("gelu", [], "none") if self.gelu else ("none", [], "")
        kernel = self._kernel(len(input), input.dtype)
        output = torch.ops.mkldnn._convolution_pointwise(
            _as_image(input[None]), kernel, self.bias, *_ONE_BY_ONE, *after
        )
        return output[0, :, 0].T

    def _kernel(self, rows: int, dtype: torch.dtype) -> Tensor:
        weight = self.weight
        stamp = dtype, weight.data_ptr(), weight.is_inference() or weight._version
        if self._stamp != stamp:
            self._stamp, self._kernels = stamp, {}
        layout = _layout(weight.shape, rows, dtype, torch.get_num_threads())
        if layout not in self._kernels:
            self._kernels[layout] = _pack(weight.to(dtype), rows)
        return self._kernels[layout]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_kernels": {}}


@cache
def _layout(shape: torch.Size, rows: int, dtype: torch.dtype, threads: int) -> bytes:
    """The one of a few that oneDNN wants. From any other it converts very slowly."""
    kernel = _pack(torch.empty(shape, dtype=dtype), rows)
    return torch.ops.mkldnn._get_mkldnn_serialized_md(kernel).numpy().tobytes()


def _pack(weight: Tensor, rows: int) -> Tensor:
    image = [1, weight.shape[1], 1, rows]
    return torch.ops.mkldnn._reorder_convolution_weight(
        _as_image(weight[:, None]), *_ONE_BY_ONE, image
    )


def _as_image(rows: Tensor) -> Tensor:
    """(images, width, channels), as oneDNN takes them, without a copy."""
    return rows[:, None].permute(0, 3, 1, 2)
