"""span_ner: entity mentions, nested ones included."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

from spacy.tokens import Doc
from torch import Tensor

from ..annotations import storage
from ..annotations.entities import add_to_ents
from ..layers.graph import Beam, Mentions, Scored, SpanGraph
from ..layers.shim import to_torch
from .gold import Gold
from .labels import Found, label_loss
from .task import TaskPipe


class SpanNER(TaskPipe):
    layer = storage.ENTITIES
    attribute = 'doc.spans["entities"]'
    metrics: ClassVar = {"threshold": "entity_f"}

    def __init__(self, *args: Any, gold_types: bool, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.gold_types = gold_types

    def mentions(self, gold: Gold) -> Mentions:
        return {Beam.ENTITY: [span for span, _ in gold.firsts(self.layer)]}

    def observe(self, gold: Gold) -> None:
        self.label_set.observe(gold.firsts(self.layer), self.mentions(gold).values())

    def model_inputs(self, graph: SpanGraph, gold: Gold | None) -> tuple:
        return graph, partial(self._believe, graph, gold if self.gold_types else None)

    def _believe(self, graph: SpanGraph, gold: Gold | None, scores: Scored) -> Tensor:
        """The types that later components are told: the gold ones, where given."""
        if gold is None:
            return scores.probabilities
        truth, known = map(to_torch, self.span_truth(graph, scores, gold))
        return truth.float().where(known, scores.probabilities)

    def graph_loss(self, graph: SpanGraph, scores: Scored, gold: Gold) -> Tensor:
        return label_loss(scores, *self.span_truth(graph, scores, gold))

    def decode(self, graph: SpanGraph, scores: Scored) -> Iterator[Found]:
        places = graph.places(scores.rows)
        found = self.label_set.decode_spans(scores, places, self.threshold)
        spans = graph.spans_at(scores.rows[found.items])
        return ([part] for part in self.label_set.parts(spans, found))

    def annotate(self, doc: Doc, records: list[storage.Record]) -> None:
        super().annotate(doc, records)
        add_to_ents(doc)
