"""One set of labels: what the training data says of it, its loss and its decoding."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from ..layers.graph import Scored, WordSpan
from ..layers.overlaps import best_disjoint

RARE = 0.002
"""What a smaller share of the gold does is taken for a slip, and never predicted."""

Found = list[tuple[WordSpan, str, float]]
"""One predicted item: its spans, each with a label and a probability."""


class Decoded(NamedTuple):
    """The labels that were given. Each is (labels,)."""

    items: Tensor  # the index of its span or pair among those scored
    labels: Tensor
    scores: Tensor

    def where(self, kept: Tensor) -> Decoded:
        return Decoded(*(column[kept] for column in self))


class LabelSet:
    """A view of its component's `cfg[key]`, which is where it is saved.

    names: the labels, in the order of the model's outputs.
    most: the most labels that one span or pair has.
    overlap: whether labelled spans may nest or cross. `flat` overrules it.
    schemas: if no data had all the labels, a number for each. The two limits then hold
        among those of one number: "ORG" and a user's "Supplier" are no rivals.
    """

    def __init__(self, cfg: dict[str, Any], key: str, *, flat: bool = False) -> None:
        self.flat = flat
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

    def note_schemas(
        self, known: Sequence[str], declared: set[frozenset[str] | None]
    ) -> None:
        """known: the labels before new data. declared: those that its parts have."""
        sets = [set(self.names) if labels is None else labels for labels in declared]
        if len(known) == len(self.names) or any(s >= set(self.names) for s in sets):
            return
        numbers = self._schemas()[: len(known)]
        first, sets = max(numbers, default=-1) + 1, sorted(sets, key=sorted)
        for name in self.names[len(known) :]:
            numbers.append(
                first + next((i for i, s in enumerate(sets) if name in s), 0)
            )
        self.saved["schemas"] = numbers

    def _schemas(self) -> list[int]:
        numbers = self.saved.get("schemas", [])
        return numbers + [0] * (len(self.names) - len(numbers))

    def truth(
        self, items: Sequence[Hashable], gold: Iterable[tuple[Hashable, str]]
    ) -> NDArray[numpy.bool_]:
        """Returns (items, labels). Gold that is not among the items is passed over."""
        rows = {item: row for row, item in enumerate(items)}
        columns = {name: column for column, name in enumerate(self.names)}
        truth = numpy.zeros((len(items), len(columns)), dtype=bool)
        for item, label in gold:
            if item in rows and label in columns:
                truth[rows[item], columns[label]] = True
        return truth

    def decode(self, scores: Scored, threshold: float) -> Decoded:
        """What passes, in the order of the items."""
        most = 1 if scores.exclusive else self.saved["most"] or len(self.names)
        probabilities = scores.probabilities
        schemas = scores.rows.new_tensor(self._schemas())
        tops = [
            probabilities.masked_fill(schemas != n, -1).topk(min(most, len(schemas)), 1)
            for n in sorted(set(self._schemas())) or [0]
        ]
        best, labels = (torch.cat(parts, dim=1) for parts in zip(*tops, strict=True))
        passed = best >= threshold
        if scores.exclusive:  # it must beat "none"
            passed &= scores.logits.gather(1, labels) > 0
        return Decoded(torch.nonzero(passed)[:, 0], labels[passed], best[passed])

    def compatible(
        self, places: Tensor, scores: Tensor, groups: Tensor | None = None
    ) -> Tensor:
        """Which spans to keep: of overlapping ones the best, if the gold is flat.

        places: (spans, 2). scores and the result: (spans,).
        groups: (spans,) numbers. Only spans of one group are rivals.
        """
        if self.saved["overlap"] is not False and not self.flat:
            return torch.ones_like(scores, dtype=torch.bool)
        if groups is not None:
            places = places + (groups << 32)[:, None]
        return best_disjoint(places, scores)

    def decode_spans(self, scores: Scored, places: Tensor, threshold: float) -> Decoded:
        """places: (items, 2), each one's start and end."""
        found = self.decode(scores, threshold)
        schemas = places.new_tensor(self._schemas())[found.labels]
        return found.where(self.compatible(places[found.items], found.scores, schemas))

    def parts(self, spans: Iterable[WordSpan], found: Decoded) -> Found:
        """spans: one for each of the labels that were found."""
        rows = zip(spans, found.labels.tolist(), found.scores.tolist(), strict=True)
        # Rounded, since each distinct score stays in the vocabulary as a string.
        return [(span, self.names[label], round(p, 4)) for span, label, p in rows]


def label_loss(
    scores: Scored, truth: NDArray[numpy.bool_], annotated: NDArray[numpy.bool_]
) -> Tensor:
    """truth, annotated: (items, labels). Nothing is learnt of an unannotated label."""
    logits = scores.logits
    if not scores.exclusive:
        target, weight = (logits.new_tensor(a) for a in (truth, truth | annotated))
        return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")
    unlabelled = ~truth.any(axis=1, keepdims=True)
    right = numpy.hstack([unlabelled, truth | (unlabelled & ~annotated)])
    return marginal_loss(pad(logits, (1, 0)), logits.new_tensor(right).bool()).sum()


def marginal_loss(logits: Tensor, right: Tensor) -> Tensor:
    """-log of the softmax's share on the right choices. (items, choices) to (items,)"""
    return logits.logsumexp(1) - logits.masked_fill(~right, -torch.inf).logsumexp(1)
