"""Torch weights as safetensors bytes, in 32 bits or in 8."""

import safetensors.torch
import torch
from torch import Tensor

_SCALE = ".scale"
_MIN_SIZE = 16_384  # a smaller matrix costs little room, and may be an output layer


def dump_weights(state: dict[str, Tensor], *, eight_bit: bool) -> bytes:
    """In 8 bits a matrix is `round(row / scale)`, with one float32 scale a row.

    That is the symmetric per-channel form which integer runtimes take as it is.
    """
    tensors = {}
    for name, tensor in state.items():
        tensor = tensor.detach().to("cpu", copy=True).contiguous()
        is_matrix = tensor.ndim == 2 and tensor.is_floating_point()
        if eight_bit and is_matrix and tensor.numel() >= _MIN_SIZE:
            scale = tensor.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
            tensors[name + _SCALE] = scale
            tensor = (tensor / scale).round().to(torch.int8)
        tensors[name] = tensor
    return safetensors.torch.save(tensors)


def load_weights(data: bytes) -> dict[str, Tensor]:
    tensors = safetensors.torch.load(data)
    for name in [name for name, t in tensors.items() if t.dtype == torch.int8]:
        tensors[name] = tensors[name] * tensors.pop(name + _SCALE)
    return tensors
