"""A quicker float32 linear layer for prediction on x86 processors."""

import torch
from torch import Tensor, nn

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and (
    torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
)


class OneDNNLinear(nn.Linear):
    """torch's default, MKL, leaves the widest instructions unused on AMD processors."""

    def forward(self, input: Tensor) -> Tensor:
        if torch.is_grad_enabled() or not input.is_cpu or not input.numel():
            return super().forward(input)
        linear = torch.ops.mkldnn._linear_pointwise
        return linear(input, self.weight, self.bias, "none", [], "")


def quicken_linear_layers(module: nn.Module) -> None:
    if _HAS_ONEDNN:
        for part in module.modules():
            if type(part) is nn.Linear:
                part.__class__ = OneDNNLinear
