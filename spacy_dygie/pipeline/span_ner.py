"""span_ner: entity mentions, nested ones included."""

from collections.abc import Iterator

from spacy.tokens import Doc
from torch import Tensor

from ..annotations import storage
from ..annotations.entities import add_to_ents
from ..layers.graph import Beam, Scored, SpanGraph, WordSpan
from .gold import Gold
from .task import Found, TaskPipe


class SpanNER(TaskPipe):
    layer = storage.ENTITIES
    attribute = 'doc.spans["entities"]'

    def mentions(self, gold: Gold) -> dict[Beam, list[WordSpan]]:
        return {Beam.ENTITY: [span for span, _ in gold.firsts(self.layer)]}

    def observe(self, gold: Gold) -> None:
        self.label_set.observe(gold.firsts(self.layer), self.mentions(gold).values())

    def graph_loss(self, graph: SpanGraph, scores: Scored, gold: Gold) -> Tensor:
        return self.span_loss(graph, scores, gold)

    def decode(self, graph: SpanGraph, scores: Scored) -> Iterator[Found]:
        spans, labels = graph.spans_at(scores.rows), self.labels
        found = self.label_set.decode_spans(scores.logits, spans, self.threshold)
        return ([(spans[i], labels[label], score)] for i, label, score in found)

    def annotate(self, doc: Doc, records: list[storage.Record]) -> None:
        super().annotate(doc, records)
        add_to_ents(doc)
