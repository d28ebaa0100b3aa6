"""How annotations lie in a Doc's span groups (see docs/formats.md).

Span groups are the only store that every spaCy round trip keeps. `Doc.from_docs`
drops a group's attrs, so everything is held by the spans and by their order.
"""

import struct
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import srsly
from spacy.tokens import Doc, Span, SpanGroup

FORMAT_VERSION = 1

ENTITIES = "entities"
RELATIONS = "relations"
CLUSTERS = "clusters"
EVENTS = "events"
ROLES = "roles"
LAYERS = (ENTITIES, RELATIONS, CLUSTERS, EVENTS)

ID = "id"
"""The key of a document's name in `doc.user_data`."""

FIELDS = "fields"
"""The key of its record's other fields, which are carried along unread."""

TOKEN_FIELDS = "dygie.fields"
"""The same, for those fields of a DyGIE++ record that count its tokens."""

_PREFIX = "dygie."
_STAMP = _PREFIX + "format."
_SCORE = "p="
_CONTINUES = "+"


class Row(NamedTuple):
    """One stored span, by characters: these outlive a change of tokens."""

    start: int
    end: int
    label: str
    score: float


Record = list[Row]
"""One item: a trigger and its arguments, a head and its tail, or a cluster."""

Part = tuple[Span, str, float]
"""A span with the label and the score to store it under."""


def group_key(layer: str) -> str:
    return layer if layer == ENTITIES else _PREFIX + layer


def is_ours(key: str) -> bool:
    return key == ENTITIES or key.startswith(_PREFIX)


def get_group(doc: Doc, layer: str) -> SpanGroup | None:
    for key in doc.spans:
        if key.startswith(_STAMP) and key != f"{_STAMP}{FORMAT_VERSION}":
            raise ValueError(
                f"This Doc's annotations have format {key.removeprefix(_STAMP)}, but "
                f"this release reads format {FORMAT_VERSION}. Upgrade spacy-dygie."
            )
    return doc.spans.get(group_key(layer))


def read_spans(doc: Doc, layer: str) -> list[Span]:
    """A layer's spans, on the tokens that the Doc has now."""
    group = get_group(doc, layer)
    return _present_spans(group) if group else []


def set_group(doc: Doc, layer: str, spans: Iterable[Span] | None) -> None:
    get_group(doc, layer)  # refuses a Doc of another format
    if spans is None:
        doc.spans.pop(group_key(layer), None)
    else:
        doc.spans[group_key(layer)] = list(spans)
        doc.spans[f"{_STAMP}{FORMAT_VERSION}"] = []


def as_row(doc: Doc, part: Part) -> Row:
    span, label, score = part
    if not isinstance(span, Span):
        raise TypeError(f"Expected a Span, such as doc[2:3], but got {span!r}.")
    if span.doc is not doc:
        raise ValueError(f"The span {span.text!r} belongs to another Doc.")
    return Row(span.start_char, span.end_char, label, score)


def stored_span(
    doc: Doc, row: Row, *, kb_id: str | int = 0, span_id: str | int = 0
) -> Span:
    start, end, label, score = row
    if start >= end:
        raise ValueError(f"The span at character {start} is empty.")
    if score != 1:
        # A string, not a raw number: spaCy looks ids up in the string store.
        span_id = f"{_SCORE}{float(score)!r}"
    return span_at(doc, start, end, label, kb_id=kb_id, span_id=span_id)


def stored_score(span: Span) -> float:
    strings: Any = span.doc.vocab.strings
    name = span.id_ if span.id in strings else ""
    return float(name.removeprefix(_SCORE)) if name.startswith(_SCORE) else 1.0


def span_at(doc: Doc, start: int, end: int, label: str = "", **fields: Any) -> Span:
    """The tokens that now cover the characters from `start` to `end`."""
    span = doc.char_span(start, end, label, alignment_mode="expand", **fields)
    if span is None:
        raise ValueError(f"The Doc has no token at characters {start} to {end}.")
    return span


def write_records(doc: Doc, layer: str, records: Iterable[Record]) -> None:
    """Store the records in the text order of their first spans."""
    stored = [
        [stored_span(doc, r, kb_id=_CONTINUES if i else 0) for i, r in enumerate(rows)]
        for rows in records
    ]
    stored.sort(key=lambda spans: (spans[0].start_char, spans[0].end_char))
    set_group(doc, layer, (span for spans in stored for span in spans))


def read_records(doc: Doc, layer: str) -> list[Record]:
    records: list[Record] = []
    for span in read_spans(doc, layer):
        if not span.kb_id:
            records.append([])
        row = Row(span.start_char, span.end_char, span.label_, stored_score(span))
        records[-1].append(row)
    return records


_indexes: WeakKeyDictionary[Doc, dict[Any, tuple[Any, ...]]] = WeakKeyDictionary()


def indexed[T](doc: Doc, layer: str, build: Callable[[Doc, str], T]) -> T:
    """`build(doc, layer)`, kept until the layer or the tokens change.

    Without this, a loop over a book's sentences would read every layer once a
    sentence. The result must hold no Span, which would keep its Doc alive.
    """
    group = get_group(doc, layer)
    sizes = (len(doc), len(group or ()))
    known = _indexes.setdefault(doc, {})
    entry = known.get((layer, build))
    if entry is None or entry[0] is not group or entry[1] != sizes:
        entry = known[layer, build] = (group, sizes, build(doc, layer))
    return entry[2]


def realign(doc: Doc) -> Doc:
    """Repair the span groups after tokens were merged or split.

    A span that now begins or ends inside a token grows to the whole token.
    """
    for key, group in list(doc.spans.items()):
        if is_ours(key):
            spans = _present_spans(group)
            doc.spans[key] = SpanGroup(doc, name=key, attrs=group.attrs, spans=spans)
    return doc


def _present_spans(group: SpanGroup) -> list[Span]:
    fields: list[tuple[Any, ...]]
    try:
        fields = [(s.id, s.kb_id, s.label, s.start_char, s.end_char) for s in group]
    except IndexError:
        # After a merge a span may lie past the last token, and spaCy will not hand
        # it out. Its characters can still be had from the group's bytes.
        saved: Any = srsly.msgpack_loads(group.to_bytes())
        fields = [struct.unpack(">QQQ8xll", span) for span in saved["spans"]]
    doc = group.doc
    return [
        span_at(doc, start, end, label, kb_id=kb_id, span_id=span_id)
        for span_id, kb_id, label, start, end in fields
    ]
