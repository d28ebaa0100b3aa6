"""Choosing among spans that overlap."""

import torch
from torch import Tensor

from .modules.pair_scorer import pairs_in_ranges


def best_disjoint(places: Tensor, scores: Tensor) -> Tensor:
    """Keeps spans best first, each unless it overlaps another that was kept.

    Copies of a span are no rivals. places: (spans, 2). scores, the result: (spans,).
    """
    ranks = scores.argsort(descending=True, stable=True).argsort()
    starts, order = places[:, 0].sort()
    after = torch.arange(1, len(order) + 1, device=order.device)
    i, j = pairs_in_ranges(after, torch.searchsorted(starts, places[order, 1]))
    i, j = order[i], order[j]
    differ = (places[i] != places[j]).any(1)
    i, j = i[differ], j[differ]
    better, worse = i.where(ranks[i] < ranks[j], j), j.where(ranks[i] < ranks[j], i)
    # Each round settles the next link of the longest chain of rivals.
    kept = torch.ones_like(scores, dtype=torch.bool)
    while True:
        unbeaten = torch.ones_like(kept).index_fill(0, worse[kept[better]], False)
        if torch.equal(unbeaten, kept):
            return kept
        kept = unbeaten
