"""The one scorer of span pairs: for relations, antecedents and arguments."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ..graph import Nodes, SpanGraph
from .activation import gelu
from .pooling import RunningMean

GAPS = (0, 1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 32, 48, 64, 96, 128, 192)
MAX_BREAKS = 5
CHUNK = 2048  # pairs scored at once: bounds memory, and stays in the cache


def pairs_in_ranges(lows: Tensor, highs: Tensor) -> tuple[Tensor, Tensor]:
    """Every (i, j) with lows[i] <= j < highs[i], as two tensors of (pairs,)."""
    counts = highs - lows
    i = torch.repeat_interleave(counts)
    shifts = lows - (counts.cumsum(0) - counts)
    return i, torch.arange(len(i), device=i.device) + shifts[i]


def pairs_in_reach(
    graph: SpanGraph, first: Nodes, second: Nodes, reach: int
) -> tuple[Tensor, Tensor]:
    """The pairs of nodes with at most `reach` sentence breaks between them."""
    ours, theirs = graph.sentences[first.rows], graph.sentences[second.rows]
    lows = torch.searchsorted(theirs, ours - reach)
    return pairs_in_ranges(lows, torch.searchsorted(theirs, ours + reach, right=True))


class PairScorer(nn.Module):
    """pair = first + second + W(first ⊙ second) + mean of the words between + features

    Each side is projected before the pairs are formed, so none is ever concatenated.
    The features are the signed distance, in words and sentences, and shared words.
    """

    def __init__(self, *, width: int, hidden: int, outputs: int, bias: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)
        self.first = nn.Linear(width, 2 * hidden)
        self.second = nn.Linear(width, 2 * hidden)
        self.product = nn.Linear(hidden, hidden)
        self.between = nn.Linear(width, hidden, bias=False)
        self.gaps = 2 * (len(GAPS) + 1)
        self.features = nn.EmbeddingBag(
            self.gaps + MAX_BREAKS + 1 + 16, hidden, mode="sum"
        )
        nn.init.normal_(self.features.weight, std=0.3)
        self.norm = nn.LayerNorm(hidden)
        self.output = nn.Linear(hidden, outputs)
        nn.init.constant_(self.output.bias, bias)

    def forward(
        self, graph: SpanGraph, first: Nodes, second: Nodes, i: Tensor, j: Tensor
    ) -> Tensor:
        """i, j: (pairs,) index the two sets of nodes. Returns (pairs, outputs)."""
        chunks = self.embed(graph, first, second, i, j)
        logits = torch.cat([self.classify(pairs) for pairs in chunks])
        return logits + (first.prior[i] + second.prior[j])[:, None]

    def classify(self, pairs: Tensor) -> Tensor:
        return self.output(gelu(self.norm(pairs)))

    def embed(
        self, graph: SpanGraph, first: Nodes, second: Nodes, i: Tensor, j: Tensor
    ) -> Iterator[Tensor]:
        """The pairs' vectors, a chunk at a time: (pairs, hidden)."""
        lefts = self.first(self.dropout(first.vectors))
        rights = self.second(self.dropout(second.vectors))
        mean = RunningMean(self.between(graph.word_vectors))
        for ours, theirs in zip(i.split(CHUNK), j.split(CHUNK), strict=True):
            a, b = first.rows[ours], second.rows[theirs]
            left, left_factor = lefts.index_select(0, ours).chunk(2, dim=1)
            right, right_factor = rights.index_select(0, theirs).chunk(2, dim=1)
            after = torch.minimum(graph.ends[a], graph.ends[b])
            before = torch.maximum(graph.starts[a], graph.starts[b])
            yield (
                left
                + right
                + self.product(left_factor * right_factor)
                + mean(after, torch.maximum(after, before))
                + self.features(self._features(graph, a, b, before - after))
            )

    def _features(self, graph: SpanGraph, a: Tensor, b: Tensor, gap: Tensor) -> Tensor:
        """Returns (pairs, 3) rows of the feature table. An overlap's gap is < 0."""
        distance = 2 * torch.bucketize(gap, gap.new_tensor(GAPS), right=True) + (a < b)
        breaks = (graph.sentences[a] - graph.sentences[b]).abs().clamp_max(MAX_BREAKS)
        word, stem = graph.word_keys.unbind(1)
        first_a, first_b = graph.starts[a], graph.starts[b]
        last_a, last_b = graph.ends[a] - 1, graph.ends[b] - 1
        shared = (
            (word[first_a] == word[first_b])
            + 2 * (word[last_a] == word[last_b])
            + 4 * (stem[first_a] == stem[first_b])
            + 8 * (last_a - first_a == last_b - first_b)
        )
        rows = [distance, self.gaps + breaks, self.gaps + MAX_BREAKS + 1 + shared]
        return torch.stack(rows, dim=1)
