"""Which entity types a change to the model put right, and which it made wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations import get_entities
from ..annotations.offsets import Offsets, Place, shared_offsets
from ..annotations.scope import Scope
from ..annotations.storage import ENTITIES

NO_ENTITY = "(none)"


class Corrections(NamedTuple):
    """Two confusion matrices: counts of spans by their right and their wrong type."""

    corrected: Counter[tuple[str, str]]
    broken: Counter[tuple[str, str]]


def count_corrections(versions: Iterable[tuple[Doc, Doc, Doc]]) -> Corrections:
    """versions: the gold, and the predictions before and after the change."""
    counts, compared = Corrections(Counter(), Counter()), False
    for docs in versions:
        if any(get_entities(doc) is None for doc in docs):
            continue
        compared = True
        scope = Scope(docs[0], ENTITIES, shared_offsets(docs[1], docs[0])[1])
        gold, before, after = (_types(doc, scope) for doc in docs)
        for place in gold.keys() | before.keys() | after.keys():
            right, old, new = (t.get(place, NO_ENTITY) for t in (gold, before, after))
            if old != right == new:
                counts.corrected[right, old] += 1
            elif old == right != new:
                counts.broken[right, new] += 1
    if not compared:
        raise ValueError(
            "Corrections need entities, in the gold and from the pipeline."
        )
    return counts


def _types(doc: Doc, scope: Scope) -> dict[Place, str]:
    at, labels = Offsets(doc), defaultdict(set)
    for span in get_entities(doc) or ():
        if scope.covers(at(span), span.label_):
            labels[at(span)].add(span.label_)
    return {place: " + ".join(sorted(names)) for place, names in labels.items()}
