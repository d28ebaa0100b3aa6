"""Cutting an annotated Doc into shorter ones."""

from itertools import pairwise

import numpy
from spacy.tokens import Doc, Span

from . import storage
from .entities import get_entities
from .scope import copy_scope
from .storage import CLUSTERS, ENTITIES, EVENTS, RELATIONS


def is_annotated(doc: Doc) -> bool:
    return any(storage.get_group(doc, layer) is not None for layer in storage.LAYERS)


def bare_copy(doc: Doc) -> Doc:
    """The Doc's tokens and sentences, and nothing else."""
    return Doc(
        doc.vocab,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        sent_starts=[token.is_sent_start for token in doc],
    )


def split_doc(doc: Doc, max_length: int) -> list[Doc]:
    """Parts of at most `max_length` tokens, where its sentences and labels allow.

    No cut goes through a span, a relation or an event. A cluster is shared out.
    """
    if len(doc) <= max_length or not doc.has_annotation("SENT_START"):
        return [doc]
    extents = [(span.start_char, span.end_char) for span in get_entities(doc) or ()]
    for record in storage.read_records(doc, CLUSTERS):
        extents += [(row.start, row.end) for row in record]
    for layer in (RELATIONS, EVENTS):
        for record in storage.read_records(doc, layer):
            extents.append((min(r.start for r in record), max(r.end for r in record)))
    bound = numpy.zeros(len(doc.text) + 1, dtype=bool)
    for first, last in extents:
        bound[first + 1 : last] = True
    cuts = [s.start for s in doc.sents if not bound[s.start_char]] + [len(doc)]
    edges = [0]
    for cut, following in pairwise(cuts):
        if cut > edges[-1] and following - edges[-1] > max_length:
            edges.append(cut)
    return [_slice(doc[start:end]) for start, end in pairwise([*edges, len(doc)])]


def _slice(part: Span) -> Doc:
    doc, shift = part.as_doc(), part.start_char

    def inside(start: int, end: int) -> bool:
        return shift <= start and end <= part.end_char

    if (entities := get_entities(part.doc)) is not None:
        kept = [
            Span(doc, s.start - part.start, s.end - part.start, s.label, kb_id=s.kb_id)
            for s in entities
            if inside(s.start_char, s.end_char)
        ]
        storage.set_group(doc, ENTITIES, kept)
    for layer in (RELATIONS, CLUSTERS, EVENTS):
        if storage.get_group(part.doc, layer) is not None:
            records = (
                [
                    (storage.span_at(doc, start - shift, end - shift), label, score)
                    for start, end, label, score in record
                    if inside(start, end)
                ]
                for record in storage.indexed(part.doc, layer, storage.read_records)
            )
            storage.write_records(doc, layer, filter(None, records))
    copy_scope(part, doc)
    return doc
