"""Relations, clusters and events, read from and written to a Doc.

A getter returns None for a layer that is not annotated. Given a Span, it returns
the items that lie wholly inside it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from spacy.tokens import Doc, Span

from . import storage
from .entities import typed_span
from .items import Argument, Cluster, Event, FrozenList, Relation
from .scope import mark_annotated
from .storage import CLUSTERS, EVENTS, RELATIONS, Part


def get_relations(text: Doc | Span) -> list[Relation] | None:
    def build(parts: list[Part]) -> Relation:
        (head, label, score), (tail, _, _) = parts
        return Relation(head, tail, label, score)

    return _read(text, RELATIONS, build)


def set_relations(doc: Doc, relations: Iterable[Relation] | None) -> None:
    def parts(r: Relation) -> list[Part]:
        return [(r.head, r.label, r.score), (r.tail, r.label, r.score)]

    _write(doc, RELATIONS, relations, Relation, parts)


def get_clusters(text: Doc | Span) -> list[Cluster] | None:
    return _read(text, CLUSTERS, lambda parts: Cluster([part[0] for part in parts]))


def set_clusters(doc: Doc, clusters: Iterable[Cluster] | None) -> None:
    _write(doc, CLUSTERS, clusters, Cluster, lambda c: [(m, "", 1) for m in c.mentions])


def get_events(text: Doc | Span) -> list[Event] | None:
    """An event is inside a Span when its trigger is, wherever its arguments are."""

    def build(parts: list[Part]) -> Event:
        (trigger, label, score), *rest = parts
        arguments = [Argument(role, span, p) for span, role, p in rest]
        return Event(label, trigger, arguments, score)

    return _read(text, EVENTS, build, anchors=1)


def set_events(doc: Doc, events: Iterable[Event] | None) -> None:
    def parts(event: Event) -> list[Part]:
        arguments = [(a.span, a.role, a.score) for a in event.arguments]
        return [(event.trigger, event.label, event.score), *arguments]

    _write(doc, EVENTS, events, Event, parts)


def _read[T](
    text: Doc | Span,
    layer: str,
    build: Callable[[list[Part]], T],
    anchors: int | None = None,
) -> list[T] | None:
    doc = text.doc
    if storage.get_group(doc, layer) is None:
        return None
    records = storage.indexed(doc, layer, storage.read_records)
    if isinstance(text, Span):
        start, end = text.start_char, text.end_char
        low, high = (
            bisect_left(records, edge, key=lambda record: record[0].start)
            for edge in (start, end)
        )
        records = [
            record
            for record in records[low:high]
            if all(start <= row.start and row.end <= end for row in record[:anchors])
        ]
    return FrozenList(
        build([(typed_span(doc, r.start, r.end), r.label, r.score) for r in record])
        for record in records
    )


def _write[T](
    doc: Doc,
    layer: str,
    items: Iterable[T] | None,
    kind: type[T],
    parts: Callable[[T], list[Part]],
) -> None:
    if items is None:
        storage.set_group(doc, layer, None)
    else:
        records = []
        for item in items:
            if not isinstance(item, kind):
                raise TypeError(f"Expected a {kind.__name__}, but got {item!r}.")
            records.append([storage.as_row(doc, part) for part in parts(item)])
        storage.write_records(doc, layer, records)
    mark_annotated(doc, layer)
