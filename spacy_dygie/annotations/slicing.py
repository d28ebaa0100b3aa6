"""Cutting an annotated Doc into shorter ones."""

from bisect import bisect_left
from itertools import pairwise

import numpy
from spacy.tokens import Doc, Span

from . import storage
from .rows import get_rows, set_rows
from .scope import copy_scope
from .storage import CLUSTERS, Record


def is_annotated(doc: Doc) -> bool:
    return any(storage.get_group(doc, layer) is not None for layer in storage.LAYERS)


def bare_copy(doc: Doc | Span) -> Doc:
    """A new Doc with these tokens and sentences, and nothing else."""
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
    layers = {layer: get_rows(doc, layer) for layer in storage.LAYERS}
    if (clusters := layers[CLUSTERS]) is not None:
        # Mention by mention, each labelled with its cluster's number.
        numbered = enumerate(clusters)
        layers[CLUSTERS] = sorted(
            [row._replace(label=str(n))] for n, cluster in numbered for row in cluster
        )
    extents = [
        (min(row.start for row in record), max(row.end for row in record))
        for records in layers.values()
        for record in records or ()
    ]
    bound = numpy.zeros(len(doc.text) + 1, dtype=bool)
    for first, last in extents:
        bound[first + 1 : last] = True
    cuts = [s.start for s in doc.sents if not bound[s.start_char]] + [len(doc)]
    edges = [0]
    for cut, following in pairwise(cuts):
        if cut > edges[-1] and following - edges[-1] > max_length:
            edges.append(cut)
    return [_slice(doc[a:b], layers) for a, b in pairwise([*edges, len(doc)])]


def _slice(part: Span, layers: dict[str, list[Record] | None]) -> Doc:
    doc, shift = bare_copy(part), part.start_char
    for layer, records in layers.items():
        if records is None:
            continue
        low, high = (
            bisect_left(records, edge, key=lambda record: record[0].start)
            for edge in (shift, part.end_char)
        )
        inside = [
            [row._replace(start=row.start - shift, end=row.end - shift) for row in rows]
            for rows in records[low:high]
        ]
        set_rows(doc, layer, _regrouped(inside) if layer == CLUSTERS else inside)
    copy_scope(part, doc)
    return doc


def _regrouped(mentions: list[Record]) -> list[Record]:
    clusters: dict[str, Record] = {}
    for (mention,) in mentions:
        clusters.setdefault(mention.label, []).append(mention._replace(label=""))
    return list(clusters.values())
