"""The model of span_rel."""

import torch
from torch import nn

from ..graph import Beam, Scored, SpanGraph
from .pair_passing import SecondOrderScorer
from .pair_scorer import PairScorer, pairs_in_reach
from .paper_pairs import PaperPairScorer
from .propagation import GatedUpdate, Message


class RelationHead(nn.Module):
    """Scores ordered pairs, and runs RelProp along the relations in both directions:

    u_i = Σ_j A_out ReLU(V_ij) ⊙ g_j + Σ_j A_in ReLU(V_ji) ⊙ g_j
    """

    def __init__(
        self,
        *,
        width: int,
        hidden: int,
        labels: int,
        rounds: int,
        paper: bool,
        passes: int = 0,
    ) -> None:
        super().__init__()
        self.rounds = rounds
        self.feeds_later = rounds > 0
        self.paper = paper
        sizes = {"width": width, "hidden": hidden, "outputs": labels}
        self.scorer: nn.Module
        if paper:
            self.scorer = PaperPairScorer(**sizes, pairing="relation")
        elif passes:
            self.scorer = SecondOrderScorer(**sizes, bias=-4.0, passes=passes)
        else:
            self.scorer = PairScorer(**sizes, bias=-4.0)
        if rounds:
            self.outgoing = Message(labels=labels, width=width)
            self.incoming = Message(labels=labels, width=width)
            self.update = GatedUpdate(width)

    def forward(self, graph: SpanGraph, reach: int) -> tuple[SpanGraph, Scored]:
        nodes = graph.beam(Beam.RELATED)
        i, j = pairs_in_reach(graph, nodes, nodes, reach)
        i, j = i[i != j], j[i != j]
        v = self.scorer(graph, nodes, nodes, i, j)
        for _ in range(self.rounds):
            g = nodes.vectors
            u = self.outgoing(v, i, j, g, len(g)) + self.incoming(v, j, i, g, len(g))
            graph = graph.with_vectors(nodes.rows, self.update(g, u))
            nodes = graph.nodes(nodes.rows, Beam.RELATED)
            v = self.scorer(graph, nodes, nodes, i, j)
        pairs = torch.stack([nodes.rows[i], nodes.rows[j]], dim=1)
        return graph, Scored(pairs, v, exclusive=self.paper)
