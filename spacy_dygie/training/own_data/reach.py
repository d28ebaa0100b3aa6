"""The gold that a pipeline could not predict, however well it were trained."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...annotations.offsets import shared_offsets
from ...annotations.rows import get_rows
from ...annotations.storage import (
    CLUSTERS,
    LAYERS,
    RELATIONS,
    Record,
    Row,
    span_at,
)
from ...pipeline.event_extractor import EventExtractor
from ...pipeline.task import TaskPipe
from ...text.words import read_words

REACHED = ""
Causes = dict[str, Counter[str]]
"""For each kind of item, how many are REACHED, and how many each cause keeps out."""


class Size(NamedTuple):
    on_tokens: bool
    words: int
    sentence: int
    last_sentence: int


class Ruler:
    """Measures a reference's spans in the words and sentences that a model reads."""

    def __init__(self, predicted: Doc, reference: Doc) -> None:
        ours, self.theirs = shared_offsets(predicted, reference)
        words = read_words([predicted])
        self.reference = reference
        self.starts = [ours.edges[token] for token in words.tokens]
        self.ends = [ours.edges[token + 1] for token in words.tokens]
        self.sentences = words.sentences.tolist()

    def measure(self, row: Row) -> Size:
        start, end = self.theirs(span_at(self.reference, row.start, row.end))
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end) - 1
        if first > last:  # it has only invisible characters
            return Size(False, 0, 0, 0)
        exact = (self.starts[first], self.ends[last]) == (start, end)
        return Size(
            exact, last - first + 1, self.sentences[first], self.sentences[last]
        )


def count_unreachable(nlp: Language, examples: Iterable[Example]) -> Causes:
    """The components must have observed their training data."""
    pipes = {p.layer: p for _, p in nlp.pipeline if isinstance(p, TaskPipe)}
    causes: Causes = defaultdict(Counter)
    for example in examples:
        ruler = Ruler(example.predicted, example.reference)
        for layer in LAYERS:
            for item in get_rows(example.reference, layer) or ():
                for kind, cause in _judge(item, layer, pipes.get(layer), ruler):
                    causes[kind][cause] += 1
    return dict(causes)


def _judge(
    item: Record, layer: str, pipe: TaskPipe | None, ruler: Ruler
) -> Iterator[tuple[str, str]]:
    kind = "coreferent mentions" if layer == CLUSTERS else layer
    if pipe is None:
        yield kind, "no component"
        return
    limits = pipe.linked().limits

    def span(row: Row) -> str:
        size = ruler.measure(row)
        return _first(
            {
                "an edge inside a token": not size.on_tokens,
                "too wide": size.words > limits.width,
                "a span across sentences": size.last_sentence - size.sentence
                > limits.breaks,
            }
        )

    def link(a: Row, b: Row) -> str:
        apart = abs(ruler.measure(a).sentence - ruler.measure(b).sentence)
        return span(b) or _first({"too many sentences apart": apart > pipe.reach})

    if layer == CLUSTERS:
        yield from ((kind, span(mention)) for mention in item)
        return
    first, *others = item
    cause = _first({"a label not in train": first.label not in pipe.labels})
    cause = cause or span(first)
    if layer == RELATIONS:
        loop = _first({"a span related to itself": first[:2] == others[0][:2]})
        cause = cause or loop or link(first, others[0])
    yield kind, cause
    if isinstance(pipe, EventExtractor):
        roles = pipe.schema.get(first.label, ()) if pipe.constrain_roles else pipe.roles
        for argument in others:
            new = _first(
                {"a role not in train for its type": argument.label not in roles}
            )
            yield "arguments", cause or new or link(first, argument)


def _first(causes: dict[str, bool]) -> str:
    return next((cause for cause, holds in causes.items() if holds), REACHED)
