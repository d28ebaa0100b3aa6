"""How an encoder computes on a device: in which precision, and in what batches."""

import torch

from .modules.linear import HAS_ONEDNN
from .windows import Batching


def choose_dtype(device: torch.device, *, training: bool, packed: bool) -> torch.dtype:
    """16 bits, where they are quicker and leave a text independent of its batch."""
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_wide = torch.backends.cpu.get_cpu_capability() == "AVX512"
        has_bfloat16 = is_wide and torch.cpu._is_avx512_bf16_supported()
        has_bfloat16 &= device.type == "cpu"
    safe = training or (packed and (HAS_ONEDNN or device.type == "cuda"))
    return torch.bfloat16 if has_bfloat16 and safe else torch.float32


def choose_batching(
    device: torch.device, dtype: torch.dtype, *, training: bool, packed: bool
) -> Batching:
    if device.type != "cpu":
        if packed and not training:
            # A GPU picks its kernels by shape: no shape may depend on another text.
            return Batching(4096, window_step=32, pass_step=4096)
        return Batching(16_384, min_fill=0.0)  # a pass costs more than its padding
    # oneDNN compiles a kernel for each new shape, so the shapes are kept few.
    if packed:
        return Batching(1024, pass_step=32 if training else 16)
    return Batching(2048, min_fill=0.8, window_step=1 if dtype == torch.float32 else 16)
