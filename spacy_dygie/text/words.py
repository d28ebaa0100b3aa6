"""A batch of Docs as one flat run of words. White space is not a word."""

from collections.abc import Sequence
from copy import copy
from itertools import pairwise

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from .forms import plain_form, token_texts
from .sentences import ensure_sentences

MAX_SENTENCE = 120
"""A longer sentence is read in pieces, since its pairs grow with its square."""

DOC_STRIDE = 1 << 32

Ints = NDArray[numpy.int64]


class Words:
    """
    forms: each word's plain form.
    tokens: (words,) its token's number, counted through the batch.
    characters: (words, 2) its start and end in its Doc's text.
    sentences: (words,) its sentence's number. A Doc's begin at a multiple of
        DOC_STRIDE, so no reach in sentences leads into another Doc.
    doc_edges: (docs + 1,) where each Doc's words begin.
    """

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.forms: list[str] = []
        rows = [numpy.zeros((0, 4), dtype="int64")]
        self.doc_edges = [0]
        first_token = 0
        for number, doc in enumerate(docs):
            forms = list(map(plain_form, token_texts(doc)))
            kept = numpy.flatnonzero([bool(form) for form in forms])
            self.forms += filter(None, forms)
            self.doc_edges.append(len(self.forms))
            if len(kept):
                start, size = doc.to_array(["IDX", "LENGTH"]).astype("int64")[kept].T
                sentences = _sentence_numbers(doc, kept) + number * DOC_STRIDE
                columns = [kept + first_token, sentences, start, start + size]
                rows.append(numpy.stack(columns, axis=1))
            first_token += len(doc)
        table = numpy.concatenate(rows)
        self.tokens: Ints = table[:, 0].copy()
        self.sentences: Ints = table[:, 1].copy()
        self.characters: Ints = table[:, 2:]

    def __len__(self) -> int:
        return len(self.forms)

    def part(self, run: range) -> Words:
        """Those words alone, counted from the first of them."""
        part, rows = copy(self), slice(run.start, run.stop)
        for name in ("forms", "tokens", "characters", "sentences"):
            setattr(part, name, getattr(self, name)[rows])
        part.doc_edges = [min(max(e - run.start, 0), len(run)) for e in self.doc_edges]
        return part


def read_words(docs: Sequence[Doc]) -> Words:
    """Also marks the sentences of each Doc that has none."""
    for doc in docs:
        ensure_sentences(doc)
    return Words(docs)


def _sentence_numbers(doc: Doc, kept: Ints) -> Ints:
    starts = [s.start for s in doc.sents] if doc.has_annotation("SENT_START") else [0]
    edges = numpy.unique([0, *numpy.searchsorted(kept, starts), len(kept)]).tolist()
    opens = numpy.zeros(len(kept), dtype="int64")
    for start, end in pairwise(edges):
        pieces = -(-(end - start) // MAX_SENTENCE)
        opens[start : end : -(-(end - start) // pieces)] = 1
    return opens.cumsum() - 1
