"""What must match, for each metric (see docs/evaluation.md).

Each function gives one pair of Docs' counts by metric and by label, and nothing for
a layer that the reference leaves unannotated.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc, Span

from ..annotations import get_clusters, get_entities, get_events, get_relations
from ..annotations.offsets import Offsets, Place, shared_offsets
from ..annotations.scope import Scope
from ..annotations.storage import CLUSTERS, ENTITIES, EVENTS, RELATIONS, ROLES
from .coreference import coreference_counts
from .counts import Counts, match

Tally = dict[tuple[str, str], Counts]
"""Counts by (metric, label). The label is empty where a metric has none."""

Claim = tuple[str, str, tuple]
"""A metric, a label, and all else that must be equal."""

Covers = Callable[[str, Span, str], bool]


def count_entities(predicted: Doc, reference: Doc) -> Tally:
    def claims(doc: Doc, at: Offsets, covers: Covers) -> Iterator[Claim]:
        for span in get_entities(doc) or ():
            if covers(ENTITIES, span, span.label_):
                yield "entity", span.label_, at(span)

    return _count(predicted, reference, ENTITIES, claims, ["entity"])


def count_relations(predicted: Doc, reference: Doc) -> Tally:
    typed = all(get_entities(doc) is not None for doc in (predicted, reference))

    def claims(doc: Doc, at: Offsets, covers: Covers) -> Iterator[Claim]:
        types: dict[Place, set[str]] = defaultdict(set)
        for span in get_entities(doc) or ():
            types[at(span)].add(span.label_)
        for relation in get_relations(doc) or ():
            if covers(RELATIONS, relation.head, relation.label):
                ends = at(relation.head), at(relation.tail)
                yield "relation", relation.label, ends
                if typed:
                    both = tuple(frozenset(types[end]) for end in ends)
                    yield "relation_strict", relation.label, (ends, both)

    metrics = ["relation", "relation_strict"] if typed else ["relation"]
    return _count(predicted, reference, RELATIONS, claims, metrics)


EVENT_METRICS = [
    "trigger_id",
    "trigger",
    "argument_id",
    "argument",
    "argument_attached",
]


def count_events(predicted: Doc, reference: Doc) -> Tally:
    def claims(doc: Doc, at: Offsets, covers: Covers) -> Iterator[Claim]:
        for event in get_events(doc) or ():
            if not covers(EVENTS, event.trigger, event.label):
                continue
            trigger = at(event.trigger)
            yield "trigger_id", "", trigger
            yield "trigger", event.label, trigger
            for argument in event.arguments:
                if covers(ROLES, event.trigger, argument.role):
                    filler = (at(argument.span), event.label)
                    yield "argument_id", "", filler
                    yield "argument", argument.role, filler
                    yield "argument_attached", argument.role, (filler, trigger)

    return _count(predicted, reference, EVENTS, claims, EVENT_METRICS)


def count_coreference(predicted: Doc, reference: Doc) -> Tally:
    ours, theirs = shared_offsets(predicted, reference)
    scope = Scope(reference, CLUSTERS, theirs)
    if not scope.regions:
        return {}

    def clusters(doc: Doc, at: Offsets) -> list[set[Place]]:
        places = (map(at, cluster.mentions) for cluster in get_clusters(doc) or ())
        sets = (set(filter(scope.covers, cluster)) for cluster in places)
        return [cluster for cluster in sets if len(cluster) > 1]

    counts = coreference_counts(clusters(predicted, ours), clusters(reference, theirs))
    return {(metric, ""): count for metric, count in counts.items()}


def _count(
    predicted: Doc,
    reference: Doc,
    layer: str,
    claims: Callable[[Doc, Offsets, Covers], Iterable[Claim]],
    metrics: list[str],
) -> Tally:
    ours, theirs = shared_offsets(predicted, reference)
    scopes = {name: Scope(reference, name, theirs) for name in (layer, ROLES)}
    if not scopes[layer].regions:
        return {}

    def in_scope(name: str, span: Span, label: str) -> bool:
        return scopes[name].covers(ours(span), label)

    sides: dict[tuple[str, str], tuple[set, set]] = defaultdict(lambda: (set(), set()))
    for metric, label, rest in claims(predicted, ours, in_scope):
        sides[metric, label][0].add(rest)
    for metric, label, rest in claims(reference, theirs, lambda *_: True):
        sides[metric, label][1].add(rest)
    empty = {(metric, ""): Counts() for metric in metrics}
    return empty | {key: match(*sets) for key, sets in sides.items()}
