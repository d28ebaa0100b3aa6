"""The span graph: what the components of one batch read and pass on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..text.words import Words

WordSpan = tuple[int, int]
"""A first word and the one after the last, counted through the batch."""


class Beam(IntEnum):
    """The parts that a span can play. Each has its own mention score."""

    ENTITY = 0
    RELATED = 1
    COREFERENT = 2
    TRIGGER = 3
    ARGUMENT = 4


Mentions = dict[Beam, list[WordSpan]]


@dataclass(frozen=True)
class SpanLimits:
    """The widest candidate span, and the most sentence breaks inside one."""

    width: int
    breaks: int


@dataclass(frozen=True)
class SpanGraph:
    """The spans that some beam kept, in text order.

    prior: a beam's mention scores, from the rows of its spans and their vectors.
    """

    words: Words
    word_vectors: Tensor  # (words, width)
    word_keys: Tensor  # (words, 2) hashes of a word and of its first letters
    starts: Tensor  # (spans,)
    ends: Tensor  # (spans,)
    sentences: Tensor  # (spans,) of the first word
    vectors: Tensor  # (spans, width)
    kept: Tensor  # (spans, beams) booleans
    prior: Callable[[Beam, Tensor, Tensor], Tensor]
    entity_types: Tensor | None = None  # (spans, width) added to arguments alone

    def beam(self, beam: Beam) -> Nodes:
        return self.nodes(self.kept[:, beam].nonzero()[:, 0], beam)

    def nodes(self, rows: Tensor, beam: Beam) -> Nodes:
        vectors = self.vectors[rows]
        return Nodes(rows, vectors, self.prior(beam, rows, vectors))

    def with_vectors(self, rows: Tensor, vectors: Tensor) -> SpanGraph:
        return replace(self, vectors=self.vectors.index_copy(0, rows, vectors))

    @cached_property
    def spans(self) -> list[WordSpan]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    def places(self, rows: Tensor) -> Tensor:
        """Returns (rows, 2): their starts and ends."""
        return torch.stack([self.starts[rows], self.ends[rows]], dim=1)

    def spans_at(self, rows: Tensor) -> list[WordSpan]:
        return [(start, end) for start, end in self.places(rows).tolist()]


@dataclass(frozen=True)
class Nodes:
    """Some of a graph's spans, in text order."""

    rows: Tensor  # (nodes,) their rows in the graph
    vectors: Tensor  # (nodes, width)
    prior: Tensor  # (nodes,) the mention score, which is added to their logits


@dataclass(frozen=True)
class Scored:
    """Spans or pairs of spans, with a logit for each label.

    exclusive: the labels compete in one softmax with "none", whose logit is 0.
        Otherwise each label is its own yes or no.
    """

    rows: Tensor  # (items,) or (items, 2)
    logits: Tensor  # (items, labels)
    exclusive: bool = False

    @property
    def probabilities(self) -> Tensor:
        if self.exclusive:
            return pad(self.logits, (1, 0)).softmax(1)[:, 1:]
        return self.logits.sigmoid()

    @classmethod
    def from_probabilities(cls, rows: Tensor, p: Tensor, exclusive: bool) -> Scored:
        against = 1 - (p.sum(1, keepdim=True) if exclusive else p)
        return cls(rows, (p / against.clamp_min(1e-9)).log(), exclusive)
