"""The gated update that every kind of propagation uses."""

import torch
from torch import Tensor, nn


class GatedUpdate(nn.Module):
    """f = sigmoid(W [g; u]);  g' = f ⊙ g + (1 - f) ⊙ u  (Wadden et al. 2019)"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(2 * width, width)
        nn.init.constant_(self.gate.bias, 2.0)  # the first messages are noise

    def forward(self, g: Tensor, u: Tensor) -> Tensor:
        """g, the span vectors, u, their messages, and the result: (spans, width)."""
        f = self.gate(torch.cat([g, u], dim=1)).sigmoid()
        return f * g + (1 - f) * u
