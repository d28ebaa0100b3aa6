"""coref_prop: clusters of mentions, and CorefProp for the components after it."""

from collections.abc import Iterator

import torch
from torch import Tensor

from ..annotations import storage
from ..layers.graph import Beam, Mentions, Scored, SpanGraph, WordSpan
from .gold import Gold
from .labels import Found, marginal_loss
from .task import TaskPipe


class CorefProp(TaskPipe):
    layer = storage.CLUSTERS
    attribute = "doc._.coref_clusters"

    def mentions(self, gold: Gold) -> Mentions:
        clusters = gold.items[self.layer]
        return {Beam.COREFERENT: [span for cluster in clusters for span, _ in cluster]}

    def observe(self, gold: Gold) -> None:
        mentions = [
            mention for cluster in gold.items[self.layer] for mention in cluster
        ]
        self.label_set.observe(mentions, self.mentions(gold).values())

    def sizes(self) -> dict[str, int]:
        return {}

    def graph_loss(self, graph: SpanGraph, scores: Scored, gold: Gold) -> Tensor:
        """-log Σ P(j | i) over a mention's right antecedents, or else over "none"."""
        logits, spans = scores.logits, graph.spans_at(scores.rows)
        clusters = gold.items[self.layer]
        numbers = {span: n for n, cluster in enumerate(clusters) for span, _ in cluster}
        cluster = scores.rows.new_tensor([numbers.get(span, -1) for span in spans])
        own, back = (torch.arange(n, device=logits.device) for n in logits.shape)
        right = cluster[(own[:, None] - back).clamp_min(0)] == cluster[:, None]
        right &= (cluster >= 0)[:, None] & logits.isfinite()
        right[:, 0] = ~right[:, 1:].any(dim=1)
        losses = marginal_loss(logits, right)
        starts = [start for start, _ in spans]
        known = gold.annotated(self.layer, self.labels)[starts, 0]
        return losses @ losses.new_tensor(known)

    def decode(self, graph: SpanGraph, scores: Scored) -> Iterator[Found]:
        """Each mention joins the cluster that holds most of its probability."""
        best = scores.logits.softmax(1).topk(min(8, scores.logits.shape[1]), dim=1)
        steps, probabilities = best.indices, best.values
        own = torch.arange(len(steps), device=steps.device)
        choices = (own[:, None] - steps).clamp_min(0)
        allowed = self.compatible(graph, scores.rows, Beam.COREFERENT)
        probabilities = probabilities * allowed[choices]
        alone = (probabilities * (steps == 0)).sum(1)
        linking = own[allowed & (probabilities.sum(1) > 2 * alone)]
        firsts: dict[int, int] = {}  # the first mention of each one's cluster
        clusters: dict[int, list[int]] = {}
        columns = linking, choices[linking], probabilities[linking]
        for i, mentions, shares in zip(*(c.tolist() for c in columns), strict=True):
            votes = {i: 0.0}
            for mention, share in zip(mentions, shares, strict=True):
                first = firsts.get(mention, mention)
                votes[first] = votes.get(first, 0.0) + share
            if (first := max(votes, key=votes.__getitem__)) != i:
                firsts[i] = first
                clusters.setdefault(first, [first]).append(i)
        for first in sorted(clusters):
            spans = graph.spans_at(scores.rows[clusters[first]])
            yield [(span, "", 1.0) for span in spans]

    def join(self, sections: list[tuple[range, list[Found]]]) -> list[Found]:
        """A cluster continues that of its last mention in the section before."""
        clusters: list[Found] = []
        homes: dict[WordSpan, Found] = {}
        for kept, found in sections:
            for mentions in found:
                mentions = [m for m in mentions if m[0][0] < kept.stop]
                if len(mentions) < 2 or mentions[-1][0][0] < kept.start:
                    continue
                known = [homes[span] for span, _, _ in mentions if span in homes]
                home = known[-1] if known else []
                clusters += [] if known else [home]
                new = [mention for mention in mentions if mention[0] not in homes]
                home += new
                homes |= {span: home for span, _, _ in new}
        return sorted(map(sorted, clusters))
