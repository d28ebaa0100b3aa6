"""Our own JSON: a text with its results at character offsets (see docs/formats.md)."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from reprlib import repr as briefly
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import (
    Event,
    entity_score,
    get_clusters,
    get_entities,
    get_events,
    get_relations,
)
from ..annotations.storage import ID, Row
from .characters import Labels, build_doc
from .files import within_limit
from .records import other_fields, user_data

KEYS = {"id", "text", "entities", "relations", "events", "clusters"}


def to_json(doc: Doc, lost: Counter[str] | None = None) -> dict[str, Any]:
    """A layer that is not annotated is null."""
    text = doc.text

    def at(span: Span) -> dict[str, Any]:
        start, end = span.start_char, span.end_char
        return {"start": start, "end": end, "text": text[start:end]}

    def event(e: Event) -> dict[str, Any]:
        arguments = [
            {"role": a.role, **at(a.span), "score": a.score, "resolved": at(a.resolved)}
            for a in e.arguments
        ]
        return {
            "label": e.label,
            "trigger": at(e.trigger),
            "score": e.score,
            "arguments": arguments,
        }

    return {
        "id": doc.user_data.get(ID),
        "text": text,
        "entities": _each(
            get_entities(doc),
            lambda s: {"label": s.label_, **at(s), "score": entity_score(s)},
        ),
        "relations": _each(
            get_relations(doc),
            lambda r: {
                "label": r.label,
                "head": at(r.head),
                "tail": at(r.tail),
                "score": r.score,
            },
        ),
        "events": _each(get_events(doc), event),
        "clusters": _each(
            get_clusters(doc),
            lambda c: {"main": at(c.main), "mentions": [at(m) for m in c.mentions]},
        ),
        **other_fields(doc, KEYS, Counter() if lost is None else lost),
    }


def text_of(record: Any) -> str:
    text = record.get("text") if isinstance(record, dict) else None
    if not isinstance(text, str):
        raise ValueError('it has no "text". Each record must be {"text": "..."}.')
    text.encode()  # JSON can spell half a character, which no Doc can hold
    return within_limit(text)


def row_of(text: str, span: Any, label: str = "", scored: Any = None) -> Row:
    """scored: what holds the score, if the span does not."""
    start, end = span["start"], span["end"]
    if span.get("text", text[start:end]) != text[start:end]:
        raise ValueError(
            f"characters {start} to {end} are {briefly(text[start:end])}, not "
            f"{briefly(span['text'])}. Offsets count characters, and ends are "
            "exclusive."
        )
    score = (scored or span).get("score")
    return Row(start, end, label.strip(), 1.0 if score is None else float(score))


@contextmanager
def shaped() -> Iterator[None]:
    """Explain the errors of a record that is not as its format has it."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        cause = f"lacks {error}" if isinstance(error, KeyError) else "has another shape"
        raise ValueError(f"an annotation {cause}. See docs/formats.md.") from None


def from_json(record: dict[str, Any], nlp: Language) -> Doc:
    text = text_of(record)
    row = partial(row_of, text)
    with shaped():
        labels = Labels(
            entities=_each(record.get("entities"), lambda e: row(e, e["label"])),
            relations=_each(
                record.get("relations"),
                lambda r: [row(r[end], r["label"], r) for end in ("head", "tail")],
            ),
            clusters=_each(
                record.get("clusters"), lambda c: [*map(row, c["mentions"])]
            ),
            events=_each(
                record.get("events"),
                lambda e: [
                    row(e["trigger"], e["label"], e),
                    *(row(a, a["role"]) for a in e.get("arguments") or ()),
                ],
            ),
        )
    doc = build_doc(nlp, text, labels)
    doc.user_data |= user_data(record.get("id"), record, KEYS)
    return doc


def _each(items: Any, convert: Callable[[Any], Any]) -> list[Any] | None:
    return None if items is None else [convert(item) for item in items]
