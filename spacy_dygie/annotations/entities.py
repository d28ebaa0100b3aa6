"""Entity mentions: `doc.spans["entities"]`, a plain group as spancat's is."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

import numpy
from spacy.tokens import Doc, Span

from . import storage
from .scope import mark_annotated
from .storage import ENTITIES

_ORDER = "start_char", "end_char", "label", "kb_id", "id"  # as spans compare


def get_entities(doc: Doc) -> list[Span] | None:
    """Every mention, on the Doc's present tokens; None if not annotated."""
    annotated = storage.get_group(doc, ENTITIES) is not None
    return storage.read_spans(doc, ENTITIES) if annotated else None


def set_entities(
    doc: Doc, spans: Iterable[Span] | None, scores: Sequence[float] | None = None
) -> None:
    """Store labelled spans, in text order, with a score each if there are any."""
    if spans is None:
        storage.set_group(doc, ENTITIES, None)
        mark_annotated(doc, ENTITIES)
        return
    spans = list(spans)
    scores = [1.0] * len(spans) if scores is None else scores
    rows = (
        storage.as_row(doc, (span, span.label_, score))
        for span, score in zip(spans, scores, strict=True)
    )
    stored = (
        storage.stored_span(doc, row, kb_id=span.kb_id, span_id=span.id)
        for row, span in zip(rows, spans, strict=True)
    )
    store_entities(doc, stored)


def store_entities(doc: Doc, stored: Iterable[Span]) -> None:
    """stored: as `storage.stored_span` makes them."""
    stored = sorted(stored, key=attrgetter(*_ORDER))
    storage.set_group(doc, ENTITIES, stored)
    scores = [entity_score(span) for span in stored]
    doc.spans[ENTITIES].attrs["scores"] = numpy.array(scores, dtype="float32")
    mark_annotated(doc, ENTITIES)


def entity_score(span: Span) -> float:
    """The probability of a span of `doc.spans["entities"]`; 1.0 for gold."""
    return storage.stored_score(span)


def add_to_ents(doc: Doc) -> None:
    """Put the best mentions that overlap nothing into `doc.ents`, beside its own.

    The mentions must just have been stored.
    """
    taken = [tag in (1, 3) for tag in doc.to_array("ENT_IOB").tolist()]
    group, chosen = doc.spans[ENTITIES], []
    scored = zip(group.attrs["scores"].tolist(), group, strict=True)
    for _, span in sorted(scored, key=lambda pair: (-pair[0], -len(pair[1]))):
        if not any(taken[span.start : span.end]):
            taken[span.start : span.end] = [True] * len(span)
            chosen.append(Span(doc, span.start, span.end, span.label))
    rest = "unmodified" if doc.has_annotation("ENT_IOB") else "outside"
    doc.set_ents(chosen, default=rest)


def typed_span(doc: Doc, start: int, end: int) -> Span:
    """The span at these characters, with its entity type if it is an entity."""
    label = storage.indexed(doc, ENTITIES, _types).get((start, end), "")
    return storage.span_at(doc, start, end, label)


def _types(doc: Doc, layer: str) -> dict[tuple[int, int], str]:
    best_last = sorted(storage.read_spans(doc, layer), key=entity_score)
    return {(span.start_char, span.end_char): span.label_ for span in best_last}
