"""AdamW with one schedule for the pretrained encoder and another for the rest."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import torch
from spacy import registry
from thinc.api import Optimizer
from torch import nn

BASE_WIDTH, BASE_RATE = 768, 5e-5  # so a 384-wide encoder gets 2e-4
OPEN_ENDED_STEPS = 500  # what the warm-ups are a share of, in a run of unknown length


@dataclass(frozen=True)
class Schedule:
    """Rises linearly over the `warmup` share of the steps, then falls linearly."""

    peak: float | None  # None suits the rate to the encoder's width
    warmup: float
    total_steps: int | None  # None for a run of unknown length: the rate never falls

    def __call__(self, step: int, width: int = BASE_WIDTH) -> float:
        """The rate of a step, counted from 1. Past the end it keeps the last rate."""
        total = self.total_steps
        rising = max(self.warmup * (total or OPEN_ENDED_STEPS), 1)
        falling = max(total + 1 - step, 1) / max(total + 1 - rising, 1) if total else 1
        suited = BASE_RATE * (BASE_WIDTH / max(width, 384)) ** 2
        peak = suited if self.peak is None else self.peak
        return peak * min(step / rising, falling, 1)


class SplitOptimizer(Optimizer):
    """Steps our torch modules in torch, and any other component's weights in thinc.

    Each module counts its own steps, so a hand-written loop, which never calls
    `step_schedules`, follows the same schedule as `spacy train`.
    """

    def __init__(
        self, encoder: Schedule, heads: Schedule, weight_decay: float, grad_clip: float
    ) -> None:
        super().__init__(
            heads.peak or 1.0, L2=weight_decay, grad_clip=grad_clip, use_averages=False
        )
        self.encoder = encoder
        self.heads = heads
        self._adams: WeakKeyDictionary[nn.Module, torch.optim.AdamW] = (
            WeakKeyDictionary()
        )

    def step_module(self, key: int, module: nn.Module, *, pretrained: bool) -> None:
        """key: names the module's owner, which outlives a module that is resized."""
        weights = [p for p in module.parameters() if p.requires_grad]
        if module not in self._adams:
            groups: list[dict[str, Any]] = [
                {"params": [p for p in weights if p.ndim > 1], "weight_decay": self.L2},
                {"params": [p for p in weights if p.ndim <= 1], "weight_decay": 0.0},
            ]
            self._adams[module] = torch.optim.AdamW(groups, fused=True)
        self.nr_update[key, "module"] += 1
        schedule = self.encoder if pretrained else self.heads
        width = getattr(module, "width", BASE_WIDTH)
        adam = self._adams[module]
        for group in adam.param_groups:
            group["lr"] = schedule(self.nr_update[key, "module"], width)
        if self.grad_clip:
            nn.utils.clip_grad_norm_(weights, self.grad_clip, foreach=True)
        adam.step()

    def __call__(
        self,
        key: tuple[int, str],
        weights: Any,
        gradient: Any,
        *,
        lr_scale: float = 1.0,
    ) -> Any:
        # A dotted name is a wrapped torch module's: the stock transformer's, as a rule.
        schedule = self.encoder if "." in key[1] else self.heads
        lr_scale *= schedule(self.nr_update[key] + 1) / self.learn_rate
        return super().__call__(key, weights, gradient, lr_scale=lr_scale)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pipeline is pickled for its worker processes, which need no moments."""
        return SplitOptimizer, (self.encoder, self.heads, self.L2, self.grad_clip)


@registry.optimizers("spacy-dygie.AdamW.v1")
def build_optimizer(
    total_steps: int | str,
    encoder_rate: float | None = None,
    encoder_warmup: float = 0.1,
    head_rate: float = 1e-3,
    head_warmup: float = 0.03,
    weight_decay: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """total_steps: the length of the run, over which the rates fall; 0 if unknown."""
    # nlp.create_optimizer() passes "${training.max_steps}" as it stands. That is for a
    # hand-written loop, whose length the config would not know anyway.
    if isinstance(total_steps, str) and not total_steps.startswith("${"):
        raise ValueError(f"total_steps must be a number, not {total_steps!r}.")
    total = total_steps if isinstance(total_steps, int) and total_steps > 0 else None
    encoder = Schedule(encoder_rate, encoder_warmup, total)
    heads = Schedule(head_rate, head_warmup, total)
    return SplitOptimizer(encoder, heads, weight_decay, grad_clip)
