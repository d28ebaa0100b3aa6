"""The four task heads. Each reads the graph, and returns it with its own scores."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ...text.words import DOC_STRIDE
from ..graph import Beam, Nodes, Scored, SpanGraph
from .gate import GatedUpdate
from .pair_scorer import PairScorer, pairs_in_ranges, pairs_in_reach


class SpanClassifier(nn.Module):
    def __init__(self, *, width: int, hidden: int, labels: int) -> None:
        super().__init__()
        output = nn.Linear(hidden, labels)
        nn.init.constant_(output.bias, -2.0)
        self.layers = nn.Sequential(
            nn.Dropout(0.0), nn.Linear(width, hidden), nn.GELU(), output
        )

    def forward(self, nodes: Nodes) -> Scored:
        return Scored(nodes.rows, self.layers(nodes.vectors) + nodes.prior[:, None])


class EntityHead(nn.Module):
    """Types the spans, and adds each one's predicted type to its vector."""

    def __init__(self, *, width: int, hidden: int, labels: int) -> None:
        super().__init__()
        self.classifier = SpanClassifier(width=width, hidden=hidden, labels=labels)
        self.types = nn.Parameter(torch.zeros(labels, width))

    def forward(self, graph: SpanGraph) -> tuple[SpanGraph, Scored]:
        nodes = graph.beam(Beam.ENTITY)
        scored = self.classifier(nodes)
        typed = nodes.vectors + scored.logits.sigmoid() @ self.types
        return graph.with_vectors(nodes.rows, typed), scored


class RelationHead(nn.Module):
    def __init__(self, *, width: int, hidden: int, labels: int) -> None:
        super().__init__()
        self.scorer = PairScorer(width=width, hidden=hidden, outputs=labels, bias=-4.0)

    def forward(self, graph: SpanGraph, reach: int) -> tuple[SpanGraph, Scored]:
        nodes = graph.beam(Beam.RELATED)
        i, j = pairs_in_reach(graph, nodes, nodes, reach)
        i, j = i[i != j], j[i != j]
        pairs = torch.stack([nodes.rows[i], nodes.rows[j]], dim=1)
        return graph, Scored(pairs, self.scorer(graph, nodes, nodes, i, j))


class CorefHead(nn.Module):
    """Scores antecedents, and runs CorefProp: u_i = Σ_j P(j | i) g_j.

    "No antecedent" counts as j = i, so a first mention keeps its vector.
    """

    def __init__(
        self, *, width: int, hidden: int, antecedents: int, rounds: int
    ) -> None:
        super().__init__()
        self.antecedents = antecedents
        self.rounds = rounds
        self.scorer = PairScorer(width=width, hidden=hidden, outputs=1, bias=-3.0)
        self.update = GatedUpdate(width)

    def forward(self, graph: SpanGraph) -> tuple[SpanGraph, Scored]:
        """Column k of the logits is for the mention k places back; 0 is for none."""
        nodes = graph.beam(Beam.COREFERENT)
        own = torch.arange(len(nodes.rows), device=nodes.rows.device)
        docs = graph.sentences[nodes.rows] // DOC_STRIDE
        lows = torch.maximum(own - self.antecedents, torch.searchsorted(docs, docs))
        i, j = pairs_in_ranges(lows, own)
        back = own[:, None] - torch.arange(self.antecedents + 1, device=own.device)
        for _ in range(max(self.rounds, 1)):
            g = nodes.vectors
            scores = self.scorer(graph, nodes, nodes, i, j)[:, 0]
            empty = g.new_full((len(g), self.antecedents), -torch.inf)
            logits = pad(empty.index_put((i, i - j - 1), scores), (1, 0))
            if self.rounds:
                u = nn.functional.embedding_bag(
                    back.clamp_min(0),
                    g,
                    per_sample_weights=logits.softmax(1),
                    mode="sum",
                )
                nodes = Nodes(nodes.rows, self.update(g, u), nodes.prior)
        return graph.with_vectors(nodes.rows, nodes.vectors), Scored(nodes.rows, logits)


class EventHead(nn.Module):
    """Types the triggers, then scores arguments for each (trigger, type) chosen."""

    def __init__(self, *, width: int, hidden: int, labels: int, roles: int) -> None:
        super().__init__()
        self.classifier = SpanClassifier(width=width, hidden=hidden, labels=labels)
        self.types = nn.Embedding(labels, width)
        nn.init.normal_(self.types.weight, std=0.5)
        # A corpus may have no roles, and torch has no layer without outputs.
        self.scorer = PairScorer(
            width=width, hidden=hidden, outputs=max(roles, 1), bias=-4.0
        )
        self.roles = roles

    def forward(
        self, graph: SpanGraph, choose: Callable[[Scored], Tensor], reach: int
    ) -> tuple[SpanGraph, tuple[Scored, Tensor, Scored]]:
        """Returns the triggers, the events chosen, and their arguments.

        An event is a trigger's index and a type: (events, 2), in text order. An
        argument's rows are an event's index and a row of the graph.
        """
        triggers = self.classifier(graph.beam(Beam.TRIGGER))
        chosen = choose(triggers)
        rows = triggers.rows[chosen[:, 0]]
        vectors = graph.vectors[rows] + self.types(chosen[:, 1])
        events = Nodes(rows, vectors, vectors.new_zeros(len(rows)))
        fillers = graph.beam(Beam.ARGUMENT)
        i, j = pairs_in_reach(graph, events, fillers, reach)
        logits = self.scorer(graph, events, fillers, i, j)[:, : self.roles]
        arguments = Scored(torch.stack([i, fillers.rows[j]], dim=1), logits)
        return graph, (triggers, chosen, arguments)
