"""From Docs to DyGIE++ records."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from math import log
from typing import Any

from spacy.tokens import Doc

from ...annotations.rows import get_rows, has_scores
from ...annotations.storage import (
    CLUSTERS,
    ENTITIES,
    EVENTS,
    ID,
    RELATIONS,
    TOKEN_FIELDS,
    Record,
    Row,
    span_at,
)
from ...text.sentences import sentence_starts
from ..records import other_fields
from .reader import GOLD, PREDICTED, keys_of, sides_of, trigger_ends

_TAKEN = {"doc_key", "sentences", *keys_of(GOLD), *keys_of(PREDICTED)}


def to_dygie(
    docs: Iterable[Doc], lost: Counter[str], *, predicted: bool = False
) -> Iterator[dict[str, Any]]:
    """A file has one side: if any Doc has scores, all are predictions."""
    if not predicted:
        docs = list(docs)
        predicted = any(map(_is_prediction, docs))
    for number, doc in enumerate(docs):
        writer = _Writer(doc, PREDICTED if predicted else GOLD, lost)
        yield {
            "doc_key": doc.user_data.get(ID, str(number)),
            **other_fields(doc, _TAKEN, lost),
            **writer.carried,
            **writer.layers(),
        }


def _is_prediction(doc: Doc) -> bool:
    return has_scores(doc) or GOLD in sides_of(doc.user_data.get(TOKEN_FIELDS, {}))


class _Writer:
    """A Doc that was read from this format gets back its empty tokens."""

    def __init__(self, doc: Doc, side: str, lost: Counter[str]) -> None:
        self.doc, self.side = doc, side
        words = [token.text for token in doc if not token.is_space]
        carried = doc.user_data.get(TOKEN_FIELDS, {"sentences": []})
        if words != [t.strip() for s in carried["sentences"] for t in s if t.strip()]:
            lost.update(f'"{key}" fields' for key in carried.keys() - {"sentences"})
            parts = (doc[a:b] for a, b in pairwise([*sentence_starts(doc), len(doc)]))
            sentences = ([t.text for t in part if not t.is_space] for part in parts)
            carried = {"sentences": list(filter(None, sentences))}
        lost["documents' spacing"] += doc.text != " ".join(words)
        self.carried = {k: v for k, v in carried.items() if k not in keys_of(side)}
        self.edges = list(accumulate(map(len, carried["sentences"])))
        tokens = (token for sentence in carried["sentences"] for token in sentence)
        self.numbers = [i for i, token in enumerate(tokens) if token.strip()]
        self.words_before = list(accumulate((not t.is_space for t in doc), initial=0))

    def layers(self) -> dict[str, Any]:
        entities, relations, clusters, events = (
            get_rows(self.doc, layer)
            for layer in (ENTITIES, RELATIONS, CLUSTERS, EVENTS)
        )
        found: dict[str, Any] = {}
        if entities is not None:
            found["ner"] = self._grouped(entities, [self._part(e) for (e,) in entities])
        if relations is not None:
            items = [[*self._at(head), *self._part(tail)] for head, tail in relations]
            found["relations"] = self._grouped(relations, items)
        if clusters is not None:
            found["clusters"] = [[self._at(m) for m in cluster] for cluster in clusters]
        wide = {}
        if events is not None:
            items = [[self._part(row) for row in event] for event in events]
            ends = [trigger.pop(1) for trigger, *_ in items]
            found["events"] = self._grouped(events, items)
            if ends != [trigger[0] for trigger, *_ in items]:
                wide[trigger_ends(self.side)] = self._grouped(events, ends)
        return {self.side + key: value for key, value in found.items()} | wide

    def _at(self, row: Row) -> list[Any]:
        span = span_at(self.doc, row.start, row.end)
        first, after = self.words_before[span.start], self.words_before[span.end]
        if first == after:
            raise ValueError(f"The span at character {row.start} is only white space.")
        return [self.numbers[first], self.numbers[after - 1]]

    def _part(self, row: Row) -> list[Any]:
        if self.side == GOLD:
            return [*self._at(row), row.label]
        p = min(max(row.score, 1e-5), 1 - 1e-5)
        return [*self._at(row), row.label, round(log(p / (1 - p)), 4), row.score]

    def _grouped(self, records: list[Record], items: list[Any]) -> list[list[Any]]:
        """Each item, under the sentence of its record's first span."""
        lists: list[list[Any]] = [[] for _ in self.edges]
        for (anchor, *_), item in zip(records, items, strict=True):
            lists[bisect_right(self.edges, self._at(anchor)[0])].append(item)
        return lists
