"""Any layer by character offsets, as models and files give and take them."""

from collections.abc import Iterable

from spacy.tokens import Doc

from . import storage
from .entities import entity_score, get_entities, store_entities
from .scope import mark_annotated


def get_rows(doc: Doc, layer: str) -> list[storage.Record] | None:
    if storage.get_group(doc, layer) is None:
        return None
    if layer != storage.ENTITIES:
        return storage.indexed(doc, layer, storage.read_records)
    return [
        [storage.Row(s.start_char, s.end_char, s.label_, entity_score(s))]
        for s in get_entities(doc) or ()
    ]


def set_rows(doc: Doc, layer: str, records: Iterable[storage.Record]) -> None:
    if layer == storage.ENTITIES:
        rows = (row for record in records for row in record)
        store_entities(doc, (storage.stored_span(doc, row) for row in rows))
    else:
        storage.write_records(doc, layer, records)
        mark_annotated(doc, layer)


def has_scores(doc: Doc) -> bool:
    records = (r for layer in storage.LAYERS for r in get_rows(doc, layer) or ())
    return any(row.score != 1 for record in records for row in record)


def unset_unused_layers(docs: list[Doc]) -> list[Doc]:
    """For files that cannot say what is annotated: a layer is if any Doc uses it."""
    for layer in storage.LAYERS:
        if not any(storage.get_group(doc, layer) for doc in docs):
            for doc in docs:
                storage.set_group(doc, layer, None)
                mark_annotated(doc, layer)
    return docs


def filling_events(doc: Doc) -> list[list[int | None]]:
    """For each event's arguments: the index of the event that fills it, or None.

    An argument is an event where it is another event's trigger, and is no entity.
    """
    events = get_rows(doc, storage.EVENTS) or []
    entities = {entity[:2] for (entity,) in get_rows(doc, storage.ENTITIES) or ()}
    triggered: dict[tuple[int, int], list[int]] = {}
    for index, (trigger, *_) in enumerate(events):
        if trigger[:2] not in entities:
            triggered.setdefault(trigger[:2], []).append(index)
    return [
        [next((j for j in triggered.get(a[:2], ()) if j != i), None) for a in arguments]
        for i, (_, *arguments) in enumerate(events)
    ]
