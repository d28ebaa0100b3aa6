"""From a chunk of texts to its part of the output."""

from collections import Counter
from contextlib import nullcontext
from typing import Any, NamedTuple

import srsly
from spacy.language import Language

from ..formats.staging import stage
from ..formats.summary import count_annotations
from ..formats.texts import to_docs
from .source import Chunk

MAX_STRINGS = 200_000
"""Once the vocabulary has these, and so the common words, it forgets a chunk's."""


class Part(NamedTuple):
    """Plain data, which can travel and be stored. The counts are as in `Summary`."""

    staged: list[Any]
    counts: Counter[str]
    lost: Counter[str]
    skipped: list[str]

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(list(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> Part:
        fields: Any = srsly.msgpack_loads(data)
        staged, counts, lost, skipped = fields
        return cls(staged, Counter(counts), Counter(lost), skipped)


def annotate_chunk(nlp: Language, format: str, chunk: Chunk) -> Part:
    """A text that the pipeline fails on costs no other."""
    try:
        return _annotate(nlp, format, chunk)
    except Exception as error:
        if len(chunk) == 1:
            cause = f"the pipeline failed on it ({type(error).__name__}: {error})."
            return Part([], Counter(), Counter(), [f"{chunk[0].where}: {cause}"])
    whole = Part([], Counter(), Counter(), [])
    for text in chunk:
        part = annotate_chunk(nlp, format, [text])
        whole.staged.extend(part.staged)
        whole.counts.update(part.counts)
        whole.lost.update(part.lost)
        whole.skipped.extend(part.skipped)
    return whole


def _annotate(nlp: Language, format: str, chunk: Chunk) -> Part:
    lost: Counter[str] = Counter()
    skipped: list[str] = []
    is_full = len(nlp.vocab.strings) > MAX_STRINGS
    with nlp.memory_zone() if is_full else nullcontext():
        docs = list(nlp.pipe(to_docs(chunk, nlp, skipped.append)))
        return Part([stage(docs, format, lost)], count_annotations(docs), lost, skipped)
