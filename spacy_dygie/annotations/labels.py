"""Which labels some Docs use."""

from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc

from .rows import get_rows
from .storage import ENTITIES, EVENTS, RELATIONS, ROLES

LABELLED = (ENTITIES, RELATIONS, EVENTS, ROLES)


def count_labels(docs: Iterable[Doc]) -> Counter[tuple[str, str]]:
    """By layer and label."""
    counts: Counter[tuple[str, str]] = Counter()
    for doc in docs:
        for layer in (ENTITIES, RELATIONS, EVENTS):
            for first, *others in get_rows(doc, layer) or ():
                counts[layer, first.label] += 1
                if layer == EVENTS:
                    counts.update((ROLES, argument.label) for argument in others)
    return counts
