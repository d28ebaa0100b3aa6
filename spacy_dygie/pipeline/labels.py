"""One set of labels: what the training data says of it, its loss and its decoding."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..layers.graph import WordSpan

RARE = 0.002
"""What a smaller share of the gold does is taken for a slip, and never predicted."""


class LabelSet:
    """A view of its component's `cfg[key]`, which is where it is saved.

    names: the labels, in the order of the model's outputs.
    most: the most labels that one span or pair has.
    overlap: whether labelled spans may nest or cross.
    """

    def __init__(self, cfg: dict[str, Any], key: str) -> None:
        self.saved = cfg.setdefault(key, {"names": [], "most": None, "overlap": None})

    @property
    def names(self) -> list[str]:
        return self.saved["names"]

    def add(self, name: str) -> bool:
        if not isinstance(name, str) or not name:
            raise ValueError(f"A label must be a string with some text, not {name!r}.")
        is_new = name not in self.names
        if is_new:
            self.names.append(name)
        return is_new

    def observe(
        self,
        gold: Iterable[tuple[Hashable, str]],
        rivals: Iterable[Iterable[WordSpan]] = (),
    ) -> None:
        """gold: labelled items. rivals: groups of spans that would compete if flat."""
        distinct = set(gold)
        if not distinct:
            return
        for name in sorted({label for _, label in distinct}):
            self.add(name)
        most = max(Counter(item for item, _ in distinct).values())
        self.saved["most"] = max(most, self.saved["most"] or 1)
        groups = [sorted(set(spans)) for spans in rivals]
        overlaps = sum(a[1] > b[0] for spans in groups for a, b in pairwise(spans))
        self.saved["overlap"] = self.saved["overlap"] or overlaps > RARE * len(distinct)

    def loss(
        self,
        logits: Tensor,
        items: Sequence[Hashable],
        gold: Iterable[tuple[Hashable, str]],
        annotated: NDArray[numpy.bool_],
    ) -> Tensor:
        """logits, annotated: (items, labels). Each label is its own yes or no."""
        rows = {item: row for row, item in enumerate(items)}
        columns = {name: column for column, name in enumerate(self.names)}
        truth = numpy.zeros(annotated.shape, dtype=bool)
        for item, label in gold:
            if item in rows and label in columns:
                truth[rows[item], columns[label]] = True
        target, weight = (logits.new_tensor(a) for a in (truth, truth | annotated))
        return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")

    def decode(self, logits: Tensor, threshold: float) -> list[tuple[int, int, float]]:
        """Each (item, label, probability) that passes, in the order of the items."""
        most = min(self.saved["most"] or len(self.names), len(self.names))
        best, labels = logits.sigmoid().topk(most, dim=1)
        passed = best >= threshold
        items = torch.nonzero(passed)[:, 0].tolist()
        # Rounded, since each distinct score stays in the vocabulary as a string.
        scores = [round(score, 4) for score in best[passed].tolist()]
        return list(zip(items, labels[passed].tolist(), scores, strict=True))

    def compatible(
        self, spans: Sequence[WordSpan], scores: Sequence[float]
    ) -> list[int]:
        """Which spans to keep: of overlapping ones the best, if the gold is flat."""
        if self.saved["overlap"] is not False:
            return list(range(len(spans)))
        owners: dict[int, WordSpan] = {}
        kept = []
        for i in sorted(range(len(spans)), key=lambda i: -scores[i]):
            words = range(*spans[i])
            if all(owners.get(word, spans[i]) == spans[i] for word in words):
                owners |= dict.fromkeys(words, spans[i])
                kept.append(i)
        return sorted(kept)

    def decode_spans(
        self, logits: Tensor, spans: Sequence[WordSpan], threshold: float
    ) -> list[tuple[int, int, float]]:
        found = self.decode(logits, threshold)
        kept = self.compatible([spans[f[0]] for f in found], [f[2] for f in found])
        return [found[i] for i in kept]
