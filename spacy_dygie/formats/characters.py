"""Building an annotated Doc from a text and labels at character offsets."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import (
    Argument,
    Cluster,
    Event,
    Relation,
    set_clusters,
    set_entities,
    set_events,
    set_relations,
)
from ..annotations.storage import Record, Row, span_at


@dataclass
class Labels:
    """A document's annotations by characters. None is a layer that is not annotated."""

    entities: list[Row] | None = None
    relations: list[Record] | None = None  # a head with the label, and a tail
    clusters: list[Record] | None = None
    events: list[Record] | None = None  # a trigger, then the arguments
    sentence_starts: list[int] = field(default_factory=list)

    def rows(self) -> Iterable[Row]:
        yield from self.entities or ()
        for records in (self.relations, self.clusters, self.events):
            for record in records or ():
                yield from record


def build_doc(nlp: Language, text: str, labels: Labels) -> Doc:
    """Tokenize the text, splitting any token that a label begins or ends inside."""
    cuts = set(labels.sentence_starts)
    for row in labels.rows():
        if (
            not (0 <= row.start < row.end <= len(text))
            or text[row.start : row.end].isspace()
        ):
            raise ValueError(
                f"the span from {row.start} to {row.end} is empty or lies outside the "
                f"text's {len(text)} characters. Ends are exclusive."
            )
        cuts |= {row.start, row.end}
    words, spaces, starts = [], [], []
    for token in nlp.make_doc(text):
        first, last = token.idx, token.idx + len(token)
        inner = [i for i in range(first + 1, last) if i in cuts]
        for start, end in pairwise([first, *inner, last]):
            words.append(text[start:end])
            spaces.append(end == last and bool(token.whitespace_))
            starts.append(start)
    opening = {0, *labels.sentence_starts}
    marks = [start in opening for start in starts] if labels.sentence_starts else None
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=marks)  # type: ignore[arg-type]
    annotate(doc, labels)
    return doc


def annotate(doc: Doc, labels: Labels) -> None:
    def span(row: Row, label: str = "") -> Span:
        return span_at(doc, row.start, row.end, label)

    if labels.entities is not None:
        spans = [span(row, row.label) for row in labels.entities]
        set_entities(doc, spans, [row.score for row in labels.entities])
    if labels.relations is not None:
        pairs = labels.relations
        set_relations(
            doc, [Relation(span(h), span(t), h.label, h.score) for h, t in pairs]
        )
    if labels.clusters is not None:
        set_clusters(
            doc, [Cluster([*map(span, rows)]) for rows in labels.clusters if rows]
        )
    if labels.events is not None:
        events = []
        for trigger, *rows in labels.events:
            arguments = [Argument(row.label, span(row), row.score) for row in rows]
            events.append(Event(trigger.label, span(trigger), arguments, trigger.score))
        set_events(doc, events)
