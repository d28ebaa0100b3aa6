"""Torch weights as safetensors bytes, in 32 bits or in 8."""

import math

import safetensors.torch
import torch
from torch import Tensor

BLOCK = 32  # one scale for a whole row doubles the error, since a few weights are huge

_SCALE = ".scale"
_MIN_SIZE = 16_384  # a smaller matrix costs little room, and may be an output layer


def dump_weights(state: dict[str, Tensor], *, eight_bit: bool) -> bytes:
    """In 8 bits a weight is `round(w / scale)`, with a scale for each block of a row.

    That is the symmetric blocked form that ONNX's DequantizeLinear describes.
    """
    tensors = {}
    for name, tensor in state.items():
        tensor = tensor.detach().to("cpu", copy=True).contiguous()
        is_matrix = tensor.ndim == 2 and tensor.is_floating_point()
        if eight_bit and is_matrix and tensor.numel() >= _MIN_SIZE:
            blocks = tensor.view(len(tensor), -1, math.gcd(tensor.shape[1], BLOCK))
            scale = (blocks.abs().amax(2) / 127).clamp_min(torch.finfo(torch.half).tiny)
            tensors[name + _SCALE] = scale = scale.half()
            tensor = (blocks / scale[..., None]).round().to(torch.int8).flatten(1)
        tensors[name] = tensor
    return safetensors.torch.save(tensors)


def load_weights(data: bytes) -> dict[str, Tensor]:
    tensors = safetensors.torch.load(data)
    for name in [name for name, t in tensors.items() if t.dtype == torch.int8]:
        scale = tensors.pop(name + _SCALE).float()
        blocks = tensors[name].view(*scale.shape, -1)
        tensors[name] = (blocks * scale[..., None]).flatten(1)
    return tensors
