"""Annotating an endless stream of texts in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import ID

ZONE_CHARACTERS = 500_000


def annotate_texts(nlp: Language, texts: Iterable[tuple[Any, str]]) -> Iterator[Doc]:
    """A Doc for each (id, text). Be done with one before you take the next.

    The vocabulary forgets the words of earlier Docs, which would otherwise pile up.
    """
    texts = iter(texts)
    exhausted = False

    def zone() -> Iterator[tuple[str, Any]]:
        nonlocal exhausted
        size = 0
        for name, text in texts:
            yield text, name
            size += len(text)
            if size >= ZONE_CHARACTERS:
                return
        exhausted = True

    while not exhausted:
        with nlp.memory_zone():
            for doc, name in nlp.pipe(zone(), as_tuples=True):
                doc.user_data[ID] = name
                yield doc
