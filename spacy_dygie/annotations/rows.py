"""Setting a layer from character offsets, as models and file readers give them."""

from collections.abc import Iterable

from spacy.tokens import Doc

from . import storage
from .entities import set_entities
from .scope import mark_annotated


def set_rows(doc: Doc, layer: str, records: Iterable[storage.Record]) -> None:
    if layer == storage.ENTITIES:
        rows = [row for record in records for row in record]
        spans = [storage.span_at(doc, row.start, row.end, row.label) for row in rows]
        set_entities(doc, spans, [row.score for row in rows])
    else:
        parts = [
            [(storage.span_at(doc, r.start, r.end), r.label, r.score) for r in record]
            for record in records
        ]
        storage.write_records(doc, layer, parts)
        mark_annotated(doc, layer)
