"""span_rel: directed, labelled relations between spans."""

from collections.abc import Iterator
from typing import ClassVar

from torch import Tensor

from ..annotations import storage
from ..layers.graph import Beam, Mentions, Scored, SpanGraph, WordSpan
from .gold import Gold
from .labels import Found, label_loss
from .task import TaskPipe

Pair = tuple[WordSpan, WordSpan]


class SpanRel(TaskPipe):
    layer = storage.RELATIONS
    attribute = "doc._.relations"
    metrics: ClassVar = {"threshold": "relation_f"}

    def mentions(self, gold: Gold) -> Mentions:
        return {Beam.RELATED: [span for pair, _ in self._gold(gold) for span in pair]}

    def observe(self, gold: Gold) -> None:
        self.label_set.observe(self._gold(gold), self.mentions(gold).values())
        self.observe_links(gold)

    def model_inputs(self, graph: SpanGraph, gold: Gold | None) -> tuple:
        return graph, self.reach

    def graph_loss(self, graph: SpanGraph, scores: Scored, gold: Gold) -> Tensor:
        pairs = [(graph.spans[h], graph.spans[t]) for h, t in scores.rows.tolist()]
        known = gold.annotated(self.layer, self.labels)[[head[0] for head, _ in pairs]]
        return label_loss(scores, self.label_set.truth(pairs, self._gold(gold)), known)

    def decode(self, graph: SpanGraph, scores: Scored) -> Iterator[Found]:
        found = self.label_set.decode(scores, self.threshold)
        rows, pairs = scores.rows[found.items].unique(return_inverse=True)
        found = found.where(self.compatible(graph, rows, Beam.RELATED)[pairs].all(1))
        heads, tails = (
            self.label_set.parts(graph.spans_at(ends), found)
            for ends in scores.rows[found.items].unbind(1)
        )
        return ([head, tail] for head, tail in zip(heads, tails, strict=True))

    def _gold(self, gold: Gold) -> list[tuple[Pair, str]]:
        return [((h.span, t.span), h.label) for h, t in gold.items[self.layer]]
