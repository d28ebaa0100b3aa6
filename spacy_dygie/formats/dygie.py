"""The original DyGIE++ format: tokens, counted through the document, ends inclusive."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import get_clusters, get_entities, get_events, get_relations
from ..annotations.storage import ID, Record, Row, stored_score
from ..text.sentences import ensure_sentences
from .characters import Labels, annotate

_SHAPES = {
    "ner": "[start, end, label]",
    "relations": "[start, end, start, end, label]",
    "events": "[[token, type], [start, end, role], ...]",
    "clusters": "[[start, end], ...]",
}


def from_dygie(record: dict[str, Any], nlp: Language, lost: Counter[str]) -> Doc:
    sentences = record.get("sentences")
    if not isinstance(sentences, list) or not all(
        isinstance(sentence, list) and all(isinstance(token, str) for token in sentence)
        for sentence in sentences
    ):
        raise ValueError(
            '"sentences" must be a list of sentences, each a list of tokens.'
        )
    for key in record.keys() - {"doc_key", "sentences", *_SHAPES}:
        lost[f'"{key}" fields, which a Doc has no place for'] += 1
    words = [[token.strip() for token in s if token.strip()] for s in sentences]
    flat = [word for sentence in words for word in sentence]
    doc = Doc(
        nlp.vocab,
        words=flat,
        spaces=[i + 1 < len(flat) for i in range(len(flat))],
        sent_starts=[i == 0 for sentence in words for i in range(len(sentence))],
    )
    reader = _Reader(record, doc, lost)
    entities, relations, clusters, events = (
        None if record.get(key) is None else list(reader.items(key))
        for key in ("ner", "relations", "clusters", "events")
    )
    rows = None if entities is None else [item[0] for item in entities]
    annotate(doc, Labels(rows, relations, clusters, events))
    if "doc_key" in record:
        doc.user_data[ID] = record["doc_key"]
    return doc


class _Reader:
    def __init__(self, record: dict[str, Any], doc: Doc, lost: Counter[str]) -> None:
        self.record, self.doc, self.lost = record, doc, lost
        sentences = record["sentences"]
        self.edges = list(accumulate(map(len, sentences), initial=0))
        # A Doc has no empty tokens, so the file's numbers run ahead of its own.
        solid = (bool(token.strip()) for sentence in sentences for token in sentence)
        self.numbers = list(accumulate(solid, initial=0))

    def items(self, key: str) -> Iterator[Record]:
        for sentence, item in self._listed(key):
            parts = _parts(key, item)
            for start, end, _ in parts:
                if not 0 <= start <= end < self.edges[-1]:
                    raise ValueError(
                        f'"{key}" has {item}, but the document has tokens 0 to '
                        f"{self.edges[-1] - 1}. Ends must be inclusive."
                    )
            if sentence is not None:
                self._check_sentence(key, item, parts, sentence)
            rows = [self._row(*part) for part in parts]
            self.lost["spans of empty tokens alone"] += rows.count(None)
            needed = {"clusters": 0, "relations": 2}.get(key, 1)
            if all(rows[:needed]):
                yield [row for row in rows if row]

    def _listed(self, key: str) -> Iterator[tuple[int | None, Any]]:
        lists = self.record[key]
        if not isinstance(lists, list) or not all(isinstance(x, list) for x in lists):
            raise ValueError(f'"{key}" must be a list of lists.')
        if key == "clusters":
            return ((None, item) for item in lists)
        if len(lists) != len(self.edges) - 1:
            raise ValueError(
                f'it has {len(self.edges) - 1} sentences but {len(lists)} "{key}" '
                "lists. Give each sentence one list, even an empty one."
            )
        return ((number, item) for number, items in enumerate(lists) for item in items)

    def _check_sentence(self, key: str, item: Any, parts: list, sentence: int) -> None:
        low, high = self.edges[sentence : sentence + 2]
        if not any(start < high and end >= low for start, end, _ in parts):
            raise ValueError(
                f'"{key}" has {item} under the sentence of tokens {low} to {high - 1}. '
                "Count offsets from the start of the document, not of the sentence."
            )

    def _row(self, start: int, end: int, label: str) -> Row | None:
        span = self.doc[self.numbers[start] : self.numbers[end + 1]]
        return (
            Row(span.start_char, span.end_char, label.strip(), 1.0)
            if len(span)
            else None
        )


def _parts(key: str, item: Any) -> list[tuple[int, int, str]]:
    """The item's spans. Numbers after a label, such as scores, are passed over."""
    match key, item:
        case "ner", [int(start), int(end), str(label), *_]:
            return [(start, end, label)]
        case "relations", [int(a), int(b), int(c), int(d), str(label), *_]:
            return [(a, b, label), (c, d, label)]
        case (("events" | "clusters"), [*spans]) if spans or key == "clusters":
            parts = []
            for span in spans:
                match key, span:
                    case "events", [int(start), int(end), str(label), *_]:
                        parts.append((start, end, label))
                    case "events", [int(token), str(label), *_] if not parts:
                        parts.append((token, token, label))
                    case "clusters", [int(start), int(end)]:
                        parts.append((start, end, ""))
            if len(parts) == len(spans):
                return parts
    raise ValueError(f'"{key}" has {item!r} where {_SHAPES[key]} belongs.')


def to_dygie(doc: Doc, lost: Counter[str]) -> dict[str, Any]:
    """A trigger of several tokens is written as [start, end, type]."""
    spans = (span for group in doc.spans.values() for span in group)
    lost["documents' scores"] += any(stored_score(span) != 1 for span in spans)
    ensure_sentences(doc)
    sentences = [[t.text for t in s if not t.is_space] for s in doc.sents]
    sentences = [sentence for sentence in sentences if sentence]
    edges = list(accumulate(map(len, sentences)))
    numbers = list(accumulate((not token.is_space for token in doc), initial=0))

    def at(span: Span) -> list[Any]:
        return [numbers[span.start], numbers[span.end] - 1]

    def by_sentence(items: list[tuple[Span, list[Any]]]) -> list[list[Any]]:
        lists: list[list[Any]] = [[] for _ in sentences]
        for anchor, item in items:
            lists[bisect_right(edges, numbers[anchor.start])].append(item)
        return lists

    record = {"doc_key": doc.user_data.get(ID), "sentences": sentences}
    if (entities := get_entities(doc)) is not None:
        record["ner"] = by_sentence([(s, [*at(s), s.label_]) for s in entities])
    if (relations := get_relations(doc)) is not None:
        pairs = [(r.head, [*at(r.head), *at(r.tail), r.label]) for r in relations]
        record["relations"] = by_sentence(pairs)
    if (clusters := get_clusters(doc)) is not None:
        record["clusters"] = [[at(m) for m in cluster.mentions] for cluster in clusters]
    if (events := get_events(doc)) is not None:
        items = []
        for event in events:
            trigger = [*sorted(set(at(event.trigger))), event.label]
            arguments = [[*at(a.span), a.role] for a in event.arguments]
            items.append((event.trigger, [trigger, *arguments]))
        record["events"] = by_sentence(items)
    return record
