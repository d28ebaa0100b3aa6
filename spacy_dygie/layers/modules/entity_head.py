"""The model of span_ner."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import torch
from torch import Tensor, nn

from ..graph import Beam, Scored, SpanGraph
from .span_classifier import SpanClassifier

TypesFor = Literal["all", "arguments", "none"]


class EntityHead(nn.Module):
    """Types the spans, and passes an embedding of each one's type to later heads."""

    def __init__(
        self, *, width: int, hidden: int, labels: int, types_for: TypesFor, paper: bool
    ) -> None:
        super().__init__()
        self.types_for = types_for
        self.feeds_later = types_for != "none"
        self.classifier = SpanClassifier(
            width=width, hidden=hidden, labels=labels, paper=paper
        )
        self.types = nn.Parameter(torch.zeros(labels, width))

    def forward(
        self, graph: SpanGraph, believe: Callable[[Scored], Tensor]
    ) -> tuple[SpanGraph, Scored]:
        """believe: gives the weight of each type in the embedding: (spans, labels)."""
        nodes = graph.beam(Beam.ENTITY)
        scored = self.classifier(nodes)
        if self.types_for == "none":
            return graph, scored
        types = believe(scored) @ self.types
        if self.types_for == "all":
            return graph.with_vectors(nodes.rows, nodes.vectors + types), scored
        table = torch.zeros_like(graph.vectors).index_copy(0, nodes.rows, types)
        return replace(graph, entity_types=table), scored
