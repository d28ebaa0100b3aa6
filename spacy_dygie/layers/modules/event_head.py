"""The model of event_extractor."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor, nn

from ..graph import Beam, Nodes, Scored, SpanGraph
from .pair_scorer import PairScorer, pairs_in_reach
from .paper_pairs import PaperPairScorer
from .propagation import GatedUpdate, Message
from .span_classifier import SpanClassifier

NO_EVENT = -1

Choose = Callable[[Scored], Tensor]
"""Picks events among the scored triggers: (events, 2), an index and a type each."""


class EventHead(nn.Module):
    """Runs EventProp, types the triggers, and scores each event's arguments.

    An event's type is added to its trigger's vector. The paper leaves it out: it
    types every single word, and scores arguments for the whole trigger beam.
    """

    def __init__(
        self,
        *,
        width: int,
        hidden: int,
        labels: int,
        roles: int,
        rounds: int,
        paper: bool,
    ) -> None:
        super().__init__()
        self.roles = roles
        self.rounds = rounds
        self.feeds_later = False
        self.paper = paper
        self.classifier = SpanClassifier(
            width=width, hidden=hidden, labels=labels, paper=paper
        )
        # A corpus may have no roles, and torch has no layer without outputs.
        sizes = {"width": width, "hidden": hidden, "outputs": max(roles, 1)}
        self.scorer: nn.Module
        if paper:
            self.scorer = PaperPairScorer(**sizes, pairing="argument")
        else:
            self.types = nn.Embedding(labels, width)
            nn.init.normal_(self.types.weight, std=0.5)
            self.scorer = PairScorer(**sizes, bias=-4.0)
        if rounds:
            self.to_triggers = Message(labels=sizes["outputs"], width=width)
            self.to_arguments = Message(labels=sizes["outputs"], width=width)
            self.update_triggers = GatedUpdate(width)
            self.update_arguments = GatedUpdate(width)

    def forward(
        self, graph: SpanGraph, choose: Choose, reach: int
    ) -> tuple[SpanGraph, tuple[Scored, Tensor, Scored]]:
        """Returns the triggers, the events chosen, and their arguments.

        An event is a trigger's index and a type: (events, 2), in text order. An
        argument's rows are an event's index and a row of the graph. Later heads do not
        see what EventProp changed.
        """
        beam, fillers = graph.beam(Beam.TRIGGER), graph.beam(Beam.ARGUMENT)
        if graph.entity_types is not None:
            typed = fillers.vectors + graph.entity_types[fillers.rows]
            fillers = replace(fillers, vectors=typed)
        seen = graph
        if self.rounds:
            beam, fillers = self.propagate(graph, beam, fillers, reach)
            seen = graph.with_vectors(beam.rows, beam.vectors)
        find = self._events_of_beam if self.paper else self._typed_events
        triggers, chosen, events = find(seen, beam, choose)
        i, j = pairs_in_reach(graph, events, fillers, reach)
        if self.paper:  # a trigger outside the beam is an event without arguments
            inside = graph.kept[events.rows[i], Beam.TRIGGER]
            i, j = i[inside], j[inside]
        logits = self.scorer(graph, events, fillers, i, j)[:, : self.roles]
        rows = torch.stack([i, fillers.rows[j]], dim=1)
        return graph, (triggers, chosen, Scored(rows, logits, exclusive=self.paper))

    def propagate(
        self, graph: SpanGraph, triggers: Nodes, fillers: Nodes, reach: int
    ) -> tuple[Nodes, Nodes]:
        """EventProp: arguments update triggers, and the new triggers update them."""
        i, j = pairs_in_reach(graph, triggers, fillers, reach)
        for _ in range(self.rounds):
            h, g = triggers.vectors, fillers.vectors
            v = self.scorer(graph, triggers, fillers, i, j)
            h = self.update_triggers(h, self.to_triggers(v, i, j, g, len(h)))
            triggers = replace(triggers, vectors=h)
            v = self.scorer(graph, triggers, fillers, i, j)
            g = self.update_arguments(g, self.to_arguments(v, j, i, h, len(g)))
            fillers = replace(fillers, vectors=g)
        return triggers, fillers

    def _typed_events(
        self, graph: SpanGraph, beam: Nodes, choose: Choose
    ) -> tuple[Scored, Tensor, Nodes]:
        triggers = self.classifier(beam)
        chosen = choose(triggers)
        index, label = chosen.unbind(1)
        vectors = beam.vectors[index] + self.types(label)
        events = Nodes(beam.rows[index], vectors, vectors.new_zeros(len(chosen)))
        return triggers, chosen, events

    def _events_of_beam(
        self, graph: SpanGraph, beam: Nodes, choose: Choose
    ) -> tuple[Scored, Tensor, Nodes]:
        """The rest of the beam joins the chosen events, with the type NO_EVENT."""
        in_beam = graph.kept[:, Beam.TRIGGER]
        rows = ((graph.ends - graph.starts == 1) | in_beam).nonzero()[:, 0]
        triggers = self.classifier(graph.nodes(rows, Beam.TRIGGER))
        chosen = choose(triggers)
        others = in_beam[rows].index_fill(0, chosen[:, 0], False).nonzero()
        others = torch.cat([others, torch.full_like(others, NO_EVENT)], dim=1)
        chosen = torch.cat([chosen, others])
        chosen = chosen[chosen[:, 0].argsort(stable=True)]
        return triggers, chosen, graph.nodes(rows[chosen[:, 0]], Beam.TRIGGER)
