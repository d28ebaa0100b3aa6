"""event_extractor: typed triggers, and their arguments with roles."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor

from ..annotations import storage
from ..layers.graph import Beam, Mentions, Scored, SpanGraph, WordSpan
from ..layers.modules.event_head import NO_EVENT
from ..text.words import Words
from .gold import Gold, Labelled
from .labels import Found, LabelSet, label_loss
from .task import TaskPipe

EventScores = tuple[Scored, Tensor, Scored]


class EventExtractor(TaskPipe):
    """
    trigger_weight: of the triggers' loss, against that of the arguments.
    constrain_roles: give an event only the roles that its type was seen with.
    given_triggers: keep the events that are on a Doc, and only find their arguments.
    """

    layer = storage.EVENTS
    attribute = "doc._.events"
    metrics: ClassVar = {"threshold": "trigger_f", "argument_threshold": "argument_f"}

    def __init__(
        self,
        *args: Any,
        argument_threshold: float,
        trigger_weight: float,
        constrain_roles: bool,
        given_triggers: bool,
        **settings: Any,
    ) -> None:
        super().__init__(*args, **settings)
        self.argument_threshold = argument_threshold
        self.trigger_weight = trigger_weight
        self.constrain_roles = constrain_roles
        self.given_triggers = given_triggers

    @property
    def role_set(self) -> LabelSet:
        return LabelSet(self.cfg, storage.ROLES)

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(self.role_set.names)

    @property
    def schema(self) -> dict[str, list[str]]:
        """The roles that each event type was seen with."""
        return self.cfg.setdefault("schema", {})

    def sizes(self) -> dict[str, int]:
        return {"labels": len(self.labels), "roles": len(self.roles)}

    def has_new_labels(self, gold: Gold) -> bool:
        return super().has_new_labels(gold) or any(
            role not in self.schema.get(event.label, ())
            for (event, _), role in self._arguments(gold)
        )

    def mentions(self, gold: Gold) -> Mentions:
        return {
            Beam.TRIGGER: [span for span, _ in gold.firsts(self.layer)],
            Beam.ARGUMENT: [span for (_, span), _ in self._arguments(gold)],
        }

    def observe(self, gold: Gold) -> None:
        triggers = gold.firsts(self.layer)
        self.label_set.observe(triggers, [[span for span, _ in triggers]])
        fillers = ([span for span, _ in event[1:]] for event in gold.items[self.layer])
        self.role_set.observe(self._arguments(gold), fillers)
        self.observe_links(gold)
        for trigger, *arguments in gold.items[self.layer]:
            seen = {*self.schema.get(trigger.label, ()), *(a.label for a in arguments)}
            self.schema[trigger.label] = sorted(seen)

    def annotated(self, gold: Gold, beam: Beam) -> tuple[NDArray, NDArray]:
        fully, partly = super().annotated(gold, beam)
        if beam == Beam.TRIGGER or not self.roles:
            return fully, partly
        roles = gold.annotated(storage.ROLES, self.roles)
        return fully & roles.all(1), partly & roles.any(1)

    def given(self, docs: list[Doc]) -> Gold | None:
        if not self.given_triggers:
            return None
        if any(storage.get_group(doc, self.layer) is None for doc in docs):
            raise ValueError(
                f"{self.name} has given_triggers, so {self.attribute} must be set "
                "before span_graph runs: by trigger_ensemble, or by you."
            )
        return Gold(Example(doc, doc) for doc in docs)

    def passing(self, records: list[storage.Record]) -> list[storage.Record]:
        return [
            [trigger, *(a for a in arguments if a.score >= self.argument_threshold)]
            for trigger, *arguments in super().passing(records)
        ]

    def annotate(self, doc: Doc, records: list[storage.Record]) -> None:
        if self.given_triggers:  # each keeps its score, also one that was out of reach
            found = {trigger[:3]: arguments for trigger, *arguments in records}
            given = storage.read_records(doc, self.layer)
            records = [[trigger, *found.get(trigger[:3], ())] for trigger, *_ in given]
        super().annotate(doc, records)

    def score_triggers(self, docs: list[Doc], words: Words) -> tuple[SpanGraph, Scored]:
        """Every candidate trigger, before any threshold. The Docs must have words."""
        results = self.linked().scores(docs, words)
        return next((g, scores[0]) for pipe, g, scores in results if pipe is self)

    def model_inputs(self, graph: SpanGraph, gold: Gold | None) -> tuple:
        return graph, partial(self._choose, graph, gold), self.reach

    def _choose(self, graph: SpanGraph, gold: Gold | None, triggers: Scored) -> Tensor:
        """The events that get arguments: the gold or given ones, if there are any."""
        if gold is None:
            places = graph.places(triggers.rows)
            found = self.label_set.decode_spans(triggers, places, self.threshold)
            return torch.stack([found.items, found.labels], dim=1)
        index = {span: i for i, span in enumerate(graph.spans_at(triggers.rows))}
        chosen = sorted(
            (index[span], self.labels.index(label))
            for span, label in set(gold.firsts(self.layer))
            if span in index and label in self.labels
        )
        return triggers.rows.new_tensor(chosen).view(-1, 2)

    def graph_loss(self, graph: SpanGraph, scores: EventScores, gold: Gold) -> Tensor:
        triggers, chosen, arguments = scores
        events = self._events(graph, triggers, chosen)
        pairs = [(events[i], graph.spans[row]) for i, row in arguments.rows.tolist()]
        known = gold.annotated(storage.ROLES, self.roles)
        known = known[[event.span[0] for event, _ in pairs]]
        truth = self.role_set.truth(pairs, self._arguments(gold))
        trigger_loss = label_loss(triggers, *self.span_truth(graph, triggers, gold))
        return self.trigger_weight * trigger_loss + label_loss(arguments, truth, known)

    def decode(self, graph: SpanGraph, scores: EventScores) -> Iterator[Found]:
        triggers, chosen, arguments = scores
        owners, rows = arguments.rows.unbind(1)
        logits = arguments.logits.masked_fill(
            ~self._fitting_roles(chosen)[owners], -torch.inf
        )
        found = self.role_set.decode(
            replace(arguments, logits=logits), self.argument_threshold
        )
        rivals = graph.places(rows[found.items]), found.scores, owners[found.items]
        found = found.where(self.role_set.compatible(*rivals))
        certainty = triggers.probabilities[chosen[:, 0], chosen[:, 1]].tolist()
        named = zip(self._events(graph, triggers, chosen), certainty, strict=True)
        events: list[Found] = [[(*event, round(score, 4))] for event, score in named]
        parts = self.role_set.parts(graph.spans_at(rows[found.items]), found)
        for owner, part in zip(owners[found.items].tolist(), parts, strict=True):
            events[owner].append(part)
        return (event for event in events if event[0][1])

    def _fitting_roles(self, chosen: Tensor) -> Tensor:
        """Returns (events, roles): those that each may have."""
        schema, roles = self.schema if self.constrain_roles else {}, self.roles
        types, kinds = chosen[:, 1].unique(return_inverse=True)
        known = (schema.get(self.labels[label], roles) for label in types.tolist())
        fits = [[role in seen for role in roles] for seen in known]
        return chosen.new_tensor(fits).bool().view(len(types), len(roles))[kinds]

    def _events(
        self, graph: SpanGraph, triggers: Scored, chosen: Tensor
    ) -> list[Labelled]:
        labels = dict(enumerate(self.labels)) | {NO_EVENT: ""}
        spans, types = (
            graph.spans_at(triggers.rows[chosen[:, 0]]),
            chosen[:, 1].tolist(),
        )
        return [Labelled(span, labels[t]) for span, t in zip(spans, types, strict=True)]

    def _arguments(self, gold: Gold) -> list[tuple[tuple[Labelled, WordSpan], str]]:
        return [
            ((trigger, span), role)
            for trigger, *arguments in gold.items[self.layer]
            for span, role in arguments
        ]
