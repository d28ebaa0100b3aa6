"""GELU for the heads, whose inputs have a new number of rows in every batch."""

import torch
from torch import Tensor, nn


def gelu(input: Tensor) -> Tensor:
    """On a CPU, torch's own compiles and keeps a kernel for each shape that it sees."""
    if input.is_cpu and not torch.is_grad_enabled():
        return (input * 0.5**0.5).erf_().add_(1).mul_(input).mul_(0.5)
    return nn.functional.gelu(input)


class GELU(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        return gelu(input)
