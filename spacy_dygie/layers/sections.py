"""A long Doc is scored in overlapping sections, so that its tensors stay small."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy
import torch
from torch import Tensor

from ..text.words import Words
from .windows import Window

SECTION = 6000  # words, not counting the overlap
LOOK_BACK = 800  # words before a section, among which its mentions find antecedents


def cut_sections(words: Words, reach: int) -> Iterator[Window]:
    """Short Docs share a section. A long one is cut alike in any batch.

    reach: how many sentences away an item's other spans may be.
    """
    pending = 0
    for first, after in pairwise(words.doc_edges):
        if after - first > SECTION:
            if pending < first:
                yield Window(range(pending, first), range(pending, first))
            yield from _cut(words, first, after, reach)
            pending = after
    if pending < len(words):
        yield Window(range(pending, len(words)), range(pending, len(words)))


def _cut(words: Words, first: int, after: int, reach: int) -> Iterator[Window]:
    sentences = words.sentences[first:after]

    def opening(word: int, later: int = 0) -> int:
        """The first word of its sentence, or of one that many sentences later."""
        return first + int(sentences.searchsorted(words.sentences[word] + later))

    parts = -(-(after - first) // SECTION)
    marks = numpy.linspace(first, after, parts, endpoint=False, dtype="int64")
    for start, stop in pairwise([*map(opening, marks), after]):
        back = min(opening(max(start - LOOK_BACK, first)), opening(start, -reach))
        yield Window(range(back, opening(stop - 1, reach + 1)), range(start, stop))


def with_vectors(
    sections: Iterator[Window], encode: Callable[[range], Tensor]
) -> Iterator[tuple[Window, Tensor]]:
    """Each section with its words' vectors. No word is encoded twice."""
    held, end = torch.empty(0), 0
    for section in sections:
        start, stop = section.read.start, section.read.stop
        shared = [held[start - end :]] if start < end else []
        fresh = [encode(range(end, stop))] if end < stop else []
        held, end = torch.cat(shared + fresh), stop
        yield section, held
