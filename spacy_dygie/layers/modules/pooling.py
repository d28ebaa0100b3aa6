"""The mean of any run of rows, in constant time."""

from torch import Tensor
from torch.nn.functional import pad


class RunningMean:
    def __init__(self, rows: Tensor) -> None:
        """rows: (words, width)"""
        # In float32 the sum drifts over a long text, or with its place in a batch.
        self.sums = pad(rows.double().cumsum(0), (0, 0, 1, 0))

    def __call__(self, starts: Tensor, ends: Tensor) -> Tensor:
        """Returns (runs, width), with zeros for an empty run."""
        total = self.sums.index_select(0, ends) - self.sums.index_select(0, starts)
        return total.float() / (ends - starts).clamp_min(1)[:, None]
