"""The span graph: what the components of one batch read and pass on."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from torch import Tensor
from torch.nn.functional import logsigmoid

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


@dataclass(frozen=True)
class SpanLimits:
    """The widest candidate span, and the most sentence breaks inside one."""

    width: int
    breaks: int


@dataclass(frozen=True)
class SpanGraph:
    """The spans that some beam kept, in text order."""

    words: Words
    word_vectors: Tensor  # (words, width)
    word_keys: Tensor  # (words, 2) hashes of a word and of its first letters
    starts: Tensor  # (spans,)
    ends: Tensor  # (spans,)
    sentences: Tensor  # (spans,) of the first word
    vectors: Tensor  # (spans, width)
    mention_logits: Tensor  # (spans, beams)
    kept: Tensor  # (spans, beams) booleans

    def beam(self, beam: Beam) -> "Nodes":
        rows = self.kept[:, beam].nonzero()[:, 0]
        prior = logsigmoid(self.mention_logits[rows, beam])
        return Nodes(rows, self.vectors[rows], prior)

    def with_vectors(self, rows: Tensor, vectors: Tensor) -> "SpanGraph":
        return replace(self, vectors=self.vectors.index_copy(0, rows, vectors))

    @cached_property
    def spans(self) -> list[WordSpan]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    def spans_at(self, rows: Tensor) -> list[WordSpan]:
        return [self.spans[row] for row in rows.tolist()]


@dataclass(frozen=True)
class Nodes:
    """Some of a graph's spans, in text order."""

    rows: Tensor  # (nodes,) their rows in the graph
    vectors: Tensor  # (nodes, width)
    prior: Tensor  # (nodes,) the log probability of being a mention at all


@dataclass(frozen=True)
class Scored:
    """Spans or pairs of spans, with a logit for each label."""

    rows: Tensor  # (items,) or (items, 2)
    logits: Tensor  # (items, labels)
