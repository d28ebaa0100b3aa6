"""From a DyGIE++ record to a Doc."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from reprlib import repr as briefly
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...annotations.storage import TOKEN_FIELDS, Record, Row
from ..characters import Labels, annotate
from ..records import storable, user_data

GOLD, PREDICTED = "", "predicted_"
"""The two sides of a record, by what their fields' names begin with."""

SHAPES = {
    "ner": "[start, end, label]",
    "relations": "[start, end, start, end, label]",
    "clusters": "[[start, end], ...]",
    "events": "[[token, type], [start, end, role], ...]",
}

Part = tuple[int, int, str, float]


def is_dygie(record: dict[str, Any]) -> bool:
    return "sentences" in record and "entities" not in record


def trigger_ends(side: str) -> str:
    """The original passes over a list a sentence whose name begins with "_"."""
    return f"_{side}trigger_ends"


def keys_of(side: str) -> set[str]:
    return {*(side + key for key in SHAPES), trigger_ends(side)}


def sides_of(record: dict[str, Any]) -> list[str]:
    return [
        side
        for side in (GOLD, PREDICTED)
        if any(record.get(side + key) is not None for key in SHAPES)
    ]


def from_dygie(
    record: dict[str, Any], nlp: Language, lost: Counter[str], side: str | None = GOLD
) -> Doc:
    """side: the fields to read; None for neither. The Doc carries the rest along."""
    sentences = record.get("sentences")
    if not isinstance(sentences, list) or not all(
        isinstance(sentence, list) and all(isinstance(token, str) for token in sentence)
        for sentence in sentences
    ):
        raise ValueError(
            '"sentences" must be a list of sentences, each a list of tokens.'
        )
    words = [[token.strip() for token in s if token.strip()] for s in sentences]
    flat = [word for sentence in words for word in sentence]
    doc = Doc(
        nlp.vocab,
        words=flat,
        spaces=[i + 1 < len(flat) for i in range(len(flat))],
        sent_starts=[i == 0 for sentence in words for i in range(len(sentence))],
    )
    if side is not None:
        reader = _Reader(record, side, doc, lost)
        entities, relations, clusters, events = map(reader.layer, SHAPES)
        rows = None if entities is None else [item[0] for item in entities]
        annotate(doc, Labels(rows, relations, clusters, events))
    bound = {"event_clusters", *keys_of(GOLD), *keys_of(PREDICTED)}
    bound |= {k for k, v in record.items() if k[:1] == "_" and isinstance(v, list)}
    read = {"doc_key", "sentences", *bound}
    doc.user_data |= user_data(record.get("doc_key"), record, read)
    unread = bound if side is None else bound - keys_of(side)
    carried = {key: value for key, value in record.items() if key in unread}
    if carried or sentences != list(filter(None, words)):
        doc.user_data |= storable({TOKEN_FIELDS: {"sentences": sentences, **carried}})
    return doc


class _Reader:
    def __init__(
        self, record: dict[str, Any], side: str, doc: Doc, lost: Counter[str]
    ) -> None:
        self.record, self.side, self.doc, self.lost = record, side, doc, lost
        sentences = record["sentences"]
        self.edges = list(accumulate(map(len, sentences), initial=0))
        # A Doc has no empty tokens, so the file's numbers run ahead of its own.
        solid = (bool(token.strip()) for sentence in sentences for token in sentence)
        self.numbers = list(accumulate(solid, initial=0))

    def layer(self, kind: str) -> list[Record] | None:
        annotated = self.record.get(self.side + kind) is not None
        return list(self._items(kind, self.side + kind)) if annotated else None

    def _items(self, kind: str, key: str) -> Iterator[Record]:
        listed = self._listed(key)
        ends = self._trigger_ends(len(listed)) if kind == "events" else {}
        for number, (sentence, item) in enumerate(listed):
            if (parts := _parts(kind, item)) is None:
                raise ValueError(
                    f'"{key}" has {briefly(item)} where {SHAPES[kind]} belongs.'
                )
            if number in ends:
                parts[0] = (parts[0][0], ends[number], *parts[0][2:])
            self._check(key, item, parts, sentence)
            rows = [self._row(*part) for part in parts]
            self.lost["spans of empty tokens alone"] += rows.count(None)
            needed = {"clusters": 0, "relations": 2}.get(kind, 1)
            if all(rows[:needed]):
                yield [row for row in rows if row]

    def _listed(self, key: str) -> list[tuple[int | None, Any]]:
        lists = self.record[key]
        if not isinstance(lists, list) or not all(isinstance(x, list) for x in lists):
            raise ValueError(f'"{key}" must be a list of lists.')
        if key.endswith("clusters"):
            return [(None, item) for item in lists]
        if len(lists) != len(self.edges) - 1:
            raise ValueError(
                f'it has {len(self.edges) - 1} sentences but {len(lists)} "{key}" '
                "lists. Give each sentence one list, even an empty one."
            )
        return [(number, item) for number, items in enumerate(lists) for item in items]

    def _trigger_ends(self, events: int) -> dict[int, int]:
        if self.record.get(key := trigger_ends(self.side)) is None:
            return {}
        ends = [end for _, end in self._listed(key)]
        if len(ends) != events or not all(isinstance(end, int) for end in ends):
            raise ValueError(f'"{key}" must have one token for each event.')
        return dict(enumerate(ends))

    def _check(
        self, key: str, item: Any, parts: list[Part], sentence: int | None
    ) -> None:
        if not all(0 <= start <= end < self.edges[-1] for start, end, *_ in parts):
            raise ValueError(
                f'"{key}" has {briefly(item)}, but the document has tokens 0 to '
                f"{self.edges[-1] - 1}. Ends must be inclusive."
            )
        if sentence is None:
            return
        low, high = self.edges[sentence : sentence + 2]
        if not any(start < high and end >= low for start, end, *_ in parts):
            raise ValueError(
                f'"{key}" has {briefly(item)} under the sentence of tokens {low} to '
                f"{high - 1}. Count offsets from the start of the document, not of "
                "the sentence."
            )

    def _row(self, start: int, end: int, label: str, score: float) -> Row | None:
        span = self.doc[self.numbers[start] : self.numbers[end + 1]]
        score = score if self.side == PREDICTED else 1.0
        row = Row(span.start_char, span.end_char, label.strip(), score)
        return row if len(span) else None


def _parts(kind: str, item: Any) -> list[Part] | None:
    """The item's spans; None if it has another shape."""
    match kind, item:
        case "ner", [int(start), int(end), str(label), *rest]:
            return [(start, end, label, _score(rest))]
        case "relations", [int(a), int(b), int(c), int(d), str(label), *rest]:
            return [(a, b, label, _score(rest)), (c, d, label, _score(rest))]
        case (("events" | "clusters"), [*spans]) if spans or kind == "clusters":
            parts = []
            for span in spans:
                match kind, span:
                    case "events", [int(start), int(end), str(label), *rest]:
                        parts.append((start, end, label, _score(rest)))
                    case "events", [int(token), str(label), *rest] if not parts:
                        parts.append((token, token, label, _score(rest)))
                    case "clusters", [int(start), int(end)]:
                        parts.append((start, end, "", 1.0))
            if len(parts) == len(spans):
                return parts
    return None


def _score(rest: list[Any]) -> float:
    """A prediction's label is followed by its logit, then its probability."""
    return float(rest[-1]) if rest and isinstance(rest[-1], int | float) else 1.0
