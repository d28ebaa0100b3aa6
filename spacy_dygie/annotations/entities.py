"""Entity mentions: `doc.spans["entities"]`, a plain group as spancat's is."""

from collections.abc import Iterable, Sequence

import numpy
from spacy.tokens import Doc, Span

from . import storage
from .scope import mark_annotated
from .storage import ENTITIES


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
    else:
        spans = list(spans)
        scores = [1.0] * len(spans) if scores is None else scores
        stored = sorted(
            storage.stored_span(doc, (s, s.label_, p), kb_id=s.kb_id, span_id=s.id)
            for s, p in zip(spans, scores, strict=True)
        )
        storage.set_group(doc, ENTITIES, stored)
        in_order = [entity_score(span) for span in stored]
        doc.spans[ENTITIES].attrs["scores"] = numpy.array(in_order, dtype="float32")
    mark_annotated(doc, ENTITIES)


def entity_score(span: Span) -> float:
    """The probability of a span of `doc.spans["entities"]`; 1.0 for gold."""
    return storage.stored_score(span)


def add_to_ents(doc: Doc) -> None:
    """Put the best mentions that overlap nothing into `doc.ents`, beside its own."""
    taken = numpy.isin(doc.to_array("ENT_IOB"), (1, 3))
    chosen = []
    for span in sorted(
        get_entities(doc) or (), key=lambda s: (-entity_score(s), -len(s))
    ):
        if not taken[span.start : span.end].any():
            taken[span.start : span.end] = True
            chosen.append(Span(doc, span.start, span.end, span.label, kb_id=span.kb_id))
    rest = "unmodified" if doc.has_annotation("ENT_IOB") else "outside"
    doc.set_ents(chosen, default=rest)


def typed_span(doc: Doc, start: int, end: int) -> Span:
    """The span at these characters, with its entity type if it is an entity."""
    label = storage.indexed(doc, ENTITIES, _types).get((start, end), "")
    return storage.span_at(doc, start, end, label)


def _types(doc: Doc, layer: str) -> dict[tuple[int, int], str]:
    best_last = sorted(storage.read_spans(doc, layer), key=entity_score)
    return {(span.start_char, span.end_char): span.label_ for span in best_last}
