"""The model of coref_prop."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from ...text.words import DOC_STRIDE
from ..graph import Beam, Nodes, Scored, SpanGraph
from .pair_scorer import PairScorer, pairs_in_ranges
from .paper_pairs import PaperPairScorer
from .propagation import GatedUpdate


@dataclass(frozen=True)
class Antecedents(Scored):
    attention: Tensor | None = None  # as the logits: the weights of the last round


class CorefHead(nn.Module):
    """Scores antecedents, and runs CorefProp: u_i = Σ_j P(j | i) g_j.

    "No antecedent" counts as j = i, so a first mention keeps its vector, and the
    scores of the last round are final. The paper drops that share, and scores once
    more after the last round.
    """

    def __init__(
        self, *, width: int, hidden: int, antecedents: int, rounds: int, paper: bool
    ) -> None:
        super().__init__()
        self.antecedents = antecedents
        self.rounds = rounds
        self.feeds_later = rounds > 0
        self.paper = paper
        sizes = {"width": width, "hidden": hidden, "outputs": 1}
        self.scorer = (
            PaperPairScorer(**sizes, pairing="antecedent")
            if paper
            else PairScorer(**sizes, bias=-3.0)
        )
        self.update = GatedUpdate(width)

    def forward(self, graph: SpanGraph) -> tuple[SpanGraph, Antecedents]:
        """Column k of the logits is for the mention k places back; 0 is for none."""
        nodes = graph.beam(Beam.COREFERENT)
        own = torch.arange(len(nodes.rows), device=nodes.rows.device)
        docs = graph.sentences[nodes.rows] // DOC_STRIDE
        lows = torch.maximum(own - self.antecedents, torch.searchsorted(docs, docs))
        i, j = pairs_in_ranges(lows, own)
        steps = torch.arange(self.antecedents + 1, device=own.device)
        back = (own[:, None] - steps).clamp_min(0)
        logits = self._score(graph, nodes, i, j)
        p = None
        for left in reversed(range(self.rounds)):
            p = logits.softmax(1) * (steps > 0) if self.paper else logits.softmax(1)
            u = embedding_bag(back, nodes.vectors, per_sample_weights=p, mode="sum")
            graph = graph.with_vectors(nodes.rows, self.update(nodes.vectors, u))
            if left or self.paper:
                nodes = graph.nodes(nodes.rows, Beam.COREFERENT)
                logits = self._score(graph, nodes, i, j)
        return graph, Antecedents(nodes.rows, logits, attention=p)

    def _score(self, graph: SpanGraph, nodes: Nodes, i: Tensor, j: Tensor) -> Tensor:
        scores = self.scorer(graph, nodes, nodes, i, j)[:, 0]
        empty = scores.new_full((len(nodes.rows), self.antecedents), -torch.inf)
        return pad(empty.index_put((i, i - j - 1), scores), (1, 0))
