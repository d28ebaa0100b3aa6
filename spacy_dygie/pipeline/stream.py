"""Annotating an endless stream of texts in bounded memory."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

ZONE_TOKENS = 100_000


def annotate_docs(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Be done with one Doc before you take the next.

    docs: made as they are asked for. The vocabulary then forgets the words of
        earlier ones, which would otherwise pile up.
    """
    docs = iter(docs)
    exhausted = False

    def zone() -> Iterator[Doc]:
        nonlocal exhausted
        size = 0
        for doc in docs:
            yield doc
            size += len(doc) + 1
            if size >= ZONE_TOKENS:
                return
        exhausted = True

    while not exhausted:
        with nlp.memory_zone():
            yield from nlp.pipe(zone())
