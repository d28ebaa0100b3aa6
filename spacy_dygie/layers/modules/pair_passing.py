"""Second-order passing: pairs that share a span inform each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn

from ..graph import Nodes, SpanGraph
from .activation import gelu
from .pair_scorer import CHUNK, PairScorer, pairs_in_ranges

MESSAGE_WIDTH = 128
MIN_MENTION = 0.05  # a less likely span carries nothing: paths grow as spans cubed


@dataclass(frozen=True)
class Pairs:
    """Ordered pairs of nodes, sorted by i and then j. With (i, j) comes (j, i)."""

    i: Tensor  # (pairs,)
    j: Tensor  # (pairs,)
    mentions: Tensor  # (nodes,) the probability that each is a mention

    @cached_property
    def mirror(self) -> Tensor:
        """(pairs,) the place of each pair's reverse."""
        return self.j.argsort(stable=True)

    def paths(self) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """The places of (i, j), (i, k) and (k, j) for each likely k, in chunks."""
        i, j, n = self.i, self.j, len(self.mentions)
        keys = i * n + j
        legs = (self.mentions[j] >= MIN_MENTION).nonzero()[:, 0]
        lows, highs = (torch.searchsorted(i[legs], i, right=r) for r in (False, True))
        for first in range(0, len(i), CHUNK):
            part = slice(first, first + CHUNK)
            ij, leg = pairs_in_ranges(lows[part], highs[part])
            ij, ik = ij + first, legs[leg]
            wanted = j[ik] * n + j[ij]
            kj = torch.searchsorted(keys, wanted).clamp_max(len(keys) - 1)
            real = (keys[kj] == wanted).nonzero()[:, 0]
            yield ij[real], ik[real], kj[real]


class PairPassing(nn.Module):
    """x_ij = GELU(W [pair_ij; pair_ji])
    u_ij = Σ_k P(k) a(x_ik) ⊙ b(x_kj)
    pair_ij += W [x_ij; u_ij, scaled down]

    So if A uses B, and B is listed with C, the model can tell that A uses C.
    """

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(hidden)
        self.dropout = nn.Dropout(0.0)
        self.mix = nn.Linear(2 * hidden, hidden)
        self.gate = nn.Linear(hidden, 2)
        self.value = nn.Linear(hidden, 2 * MESSAGE_WIDTH)
        self.output = nn.Linear(hidden + MESSAGE_WIDTH, hidden)

    def forward(self, vectors: Tensor, pairs: Pairs) -> Tensor:
        """vectors and the result: (pairs, hidden)."""
        x = gelu(self.norm(vectors))
        x = gelu(self.mix(torch.cat([x, x.index_select(0, pairs.mirror)], dim=1)))
        values = self.value(x).unflatten(1, (2, MESSAGE_WIDTH))
        a, b = (values * self.gate(x).sigmoid()[..., None]).unbind(1)
        a = a * pairs.mentions[pairs.j, None]
        u = torch.zeros_like(a)
        for ij, ik, kj in pairs.paths():
            u.index_add_(0, ij, a.index_select(0, ik) * b.index_select(0, kj))
        u = u / (1 + u.square().mean(1, keepdim=True)).sqrt()
        return vectors + self.output(self.dropout(torch.cat([x, u], dim=1)))


class SecondOrderScorer(PairScorer):
    """Passes between the pairs, then scores each relation from both of its pairs.

    (i, j) has an output for each label, and one for each label's inverse.
    """

    def __init__(
        self, *, width: int, hidden: int, outputs: int, bias: float, passes: int
    ) -> None:
        super().__init__(width=width, hidden=hidden, outputs=2 * outputs, bias=bias)
        self.passes = nn.ModuleList(PairPassing(hidden) for _ in range(passes))

    def forward(
        self, graph: SpanGraph, first: Nodes, second: Nodes, i: Tensor, j: Tensor
    ) -> Tensor:
        """first and second are the same nodes, and i and j are as in `Pairs`."""
        pairs = Pairs(i, j, first.prior.detach().exp())
        vectors = torch.cat(list(self.embed(graph, first, second, i, j)))
        for layer in self.passes:
            vectors = layer(vectors, pairs)
        ahead, back = self.classify(vectors).chunk(2, dim=1)
        logits = (ahead + back[pairs.mirror]) / 2
        return logits + (first.prior[i] + second.prior[j])[:, None]
