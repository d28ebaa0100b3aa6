"""Which spans are candidates, and which of those enter each beam."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..graph import SpanLimits

MIN_BEAM = 4  # so that a sentence of two words can still have nested mentions


def enumerate_spans(sentences: Tensor, limits: SpanLimits) -> tuple[Tensor, Tensor]:
    """Starts and ends, (spans,) each and in text order, from sentences: (words,)."""
    n = len(sentences)
    starts = torch.arange(n, device=sentences.device)[:, None]
    lasts = starts + torch.arange(limits.width, device=sentences.device)
    breaks = sentences[lasts.clamp_max(n - 1)] - sentences[:, None]
    allowed = (lasts < n) & (breaks <= limits.breaks)
    return starts.expand_as(lasts)[allowed], lasts[allowed] + 1


@dataclass(frozen=True)
class Pruner:
    """Keeps the best spans of each sentence, beam by beam.

    threshold: the least mention probability that prediction keeps.
    spans_per_word: the most that prediction keeps.
    negatives_per_word: the least that training adds to the gold, best first.
    """

    threshold: float
    spans_per_word: float
    negatives_per_word: float

    def __call__(
        self, logits: Tensor, sentences: Tensor, widths: Tensor, gold: Tensor | None
    ) -> Tensor:
        """logits, gold and the result: (spans, beams); sentences, widths: (spans,)."""
        _, group, sizes = sentences.unique_consecutive(
            return_inverse=True, return_counts=True
        )
        words = torch.bincount(group[widths == 1], minlength=len(sizes))[group, None]
        firsts = (sizes.cumsum(0) - sizes)[group, None]
        room = (words * self.spans_per_word).clamp_min(MIN_BEAM)
        if gold is None:
            ranks = _ranks(logits, group) - firsts
            return (logits.sigmoid() >= self.threshold) & (ranks < room)
        ranks = _ranks(logits.masked_fill(gold, -torch.inf), group) - firsts
        # A beam whose layer is not annotated must still hold its likely mentions.
        likely = (logits > 0) & (ranks < room)
        return gold | likely | (ranks < words * self.negatives_per_word)


def _ranks(logits: Tensor, group: Tensor) -> Tensor:
    """Each span's place when they are ordered by group, and within it by logit."""
    by_logit = logits.argsort(dim=0, descending=True, stable=True)
    order = by_logit.gather(0, group[by_logit].argsort(dim=0, stable=True))
    return order.argsort(dim=0)
