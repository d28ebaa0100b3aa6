"""Predicting a batch: the span graph, then each component's model in turn."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.storage import Record, Row
from ..layers.graph import SpanGraph, SpanLimits
from ..layers.sections import cut_sections, with_vectors
from ..layers.span_graph import GraphInput, word_reader
from ..layers.windows import Window
from ..text.words import Words
from .joint import mentions_of
from .labels import Found
from .task import TaskPipe

Scores = Iterator[tuple[TaskPipe, SpanGraph, Any]]
"""Each component, with the graph as it leaves it and its model's scores."""


def score_sections(
    model: Model,
    limits: SpanLimits,
    pipes: Sequence[TaskPipe],
    docs: list[Doc],
    words: Words,
    reach: int | None,
) -> Iterator[tuple[Window, Scores]]:
    """A graph counts words from its section's start.

    reach: the most sentence breaks that a link crosses; None for a single section.
    """
    if not words or not pipes:
        return
    given = {pipe: pipe.given(docs) for pipe in pipes}

    def scores(batch: GraphInput) -> Scores:
        graph, _ = model.predict(batch)
        for pipe in pipes:
            graph, scored = pipe.model.predict(pipe.model_inputs(graph, given[pipe]))
            yield pipe, graph, scored

    sections = iter([Window(range(len(words)), range(len(words)))])
    # What is given counts words through the whole batch.
    if reach is not None and all(gold is None for gold in given.values()):
        sections = cut_sections(words, reach + limits.breaks)
    for section, vectors in with_vectors(sections, word_reader(model, docs, words)):
        part, known = words.part(section.read), mentions_of(given)
        yield section, scores(GraphInput(docs, part, limits, None, known, vectors))


def decode_sections(
    sections: Iterable[tuple[Window, Scores]], wanted: Sequence[TaskPipe]
) -> dict[TaskPipe, list[Found]]:
    parts: dict[TaskPipe, list[tuple[range, list[Found]]]] = {p: [] for p in wanted}
    for (read, kept), scores in sections:
        for pipe, graph, scored in scores:
            if pipe in parts:
                found = [_shifted(f, read.start) for f in pipe.decode(graph, scored)]
                parts[pipe].append((kept, found))
    return {pipe: pipe.join(own) for pipe, own in parts.items()}


def _shifted(item: Found, by: int) -> Found:
    return [((start + by, end + by), label, p) for (start, end), label, p in item]


def records_by_doc(items: Iterable[Found], words: Words) -> list[list[Record]]:
    """From a batch's words back to each Doc's characters."""
    records: list[list[Record]] = [[] for _ in words.doc_edges[1:]]
    at = words.characters.item
    for found in items:
        number = bisect_right(words.doc_edges, found[0][0][0]) - 1
        rows = [Row(at(a, 0), at(b - 1, 1), label, p) for (a, b), label, p in found]
        records[number].append(rows)
    return records
