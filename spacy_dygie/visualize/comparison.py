"""A Doc's items, each with how it stands against the gold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from spacy.tokens import Doc

from ..annotations import get_clusters
from ..annotations.offsets import Offsets, Place
from ..annotations.rows import get_rows
from ..annotations.scope import Scope
from ..annotations.storage import CLUSTERS, ENTITIES, EVENTS, RELATIONS, ROLES, span_at

UNJUDGED, RIGHT, FALSE, MISSED = "", "right", "false", "missed"


@dataclass
class Item:
    """A labelled span. parts: a relation's tail, an event's arguments, or mentions."""

    place: Place
    label: str = ""
    score: float = 1.0
    verdict: str = UNJUDGED
    parts: list[Item] = field(default_factory=list)

    def walk(self) -> Iterator[Item]:
        yield self
        yield from self.parts


def compared_items(doc: Doc, gold: Doc | None) -> dict[str, list[Item]]:
    """By layer. They match as in scoring; an argument needs its event to match too."""
    items = _items(doc)
    if gold is None:
        return items
    expected, offsets = _items(gold), Offsets(gold)
    roles = Scope(gold, ROLES, offsets)
    for layer in items.keys() & expected.keys():
        scope = Scope(gold, layer, offsets)
        if layer == CLUSTERS:
            _compare_clusters(items[layer], expected[layer], scope)
        else:
            _compare(
                items[layer], expected[layer], scope, roles if layer == EVENTS else None
            )
    for layer in expected.keys() - items.keys():  # no component looked for these
        items[layer] = [_missed(item) for item in expected[layer]]
    return items


def _items(doc: Doc) -> dict[str, list[Item]]:
    at, items = Offsets(doc), {}
    for layer in (ENTITIES, RELATIONS, EVENTS):
        if (records := get_rows(doc, layer)) is not None:
            spans = (
                [Item(at(span_at(doc, r.start, r.end)), r.label, r.score) for r in rows]
                for rows in records
            )
            items[layer] = [replace(first, parts=rest) for first, *rest in spans]
    if (clusters := get_clusters(doc)) is not None:
        items[CLUSTERS] = [
            Item(at(c.main), parts=[Item(at(mention)) for mention in c.mentions])
            for c in clusters
        ]
    return items


def _missed(item: Item) -> Item:
    return replace(item, verdict=MISSED, parts=[_missed(part) for part in item.parts])


def _compare(
    found: list[Item], expected: list[Item], scope: Scope, roles: Scope | None
) -> None:
    """roles: given for events, whose parts are judged one by one."""

    def key(item: Item) -> tuple:
        ends = () if roles else [part.place for part in item.parts]
        return item.place, item.label, *ends

    wanted: dict[tuple, list[Item]] = {}
    for item in expected:
        wanted.setdefault(key(item), []).append(item)
    for item in found:
        if not scope.covers(item.place, item.label):
            continue
        same = wanted.get(key(item), [])
        item.verdict = RIGHT if same else FALSE
        if roles:
            _compare_arguments(item, [a for event in same for a in event.parts], roles)
    for item in found:
        wanted.pop(key(item), None)
    found += [_missed(item) for same in wanted.values() for item in same]


def _compare_arguments(event: Item, expected: list[Item], roles: Scope) -> None:
    wanted = {(a.place, a.label): a for a in expected}
    given = {(a.place, a.label) for a in event.parts}
    for argument in event.parts:
        if roles.covers(event.place, argument.label):
            right = (argument.place, argument.label) in wanted
            argument.verdict = RIGHT if right else FALSE
    event.parts += [_missed(a) for key, a in wanted.items() if key not in given]


def _compare_clusters(found: list[Item], expected: list[Item], scope: Scope) -> None:
    """Clusters are paired one to one, those that share the most mentions first."""
    expected = [cluster for cluster in expected if len(cluster.parts) > 1]
    homes = {m.place: j for j, cluster in enumerate(expected) for m in cluster.parts}
    shared = Counter(
        (i, homes[m.place])
        for i, cluster in enumerate(found)
        for m in cluster.parts
        if m.place in homes
    )
    partners: dict[int, Item] = {}
    unpaired = dict(enumerate(expected))
    for (i, j), _ in shared.most_common():
        if i not in partners and j in unpaired:
            partners[i] = unpaired.pop(j)
    for i, cluster in enumerate(found):
        wanted = {m.place: m for m in partners[i].parts} if i in partners else {}
        for mention in cluster.parts:
            if len(cluster.parts) > 1 and scope.covers(mention.place):
                mention.verdict = RIGHT if wanted.pop(mention.place, None) else FALSE
        cluster.parts += map(_missed, wanted.values())
    found += map(_missed, unpaired.values())
