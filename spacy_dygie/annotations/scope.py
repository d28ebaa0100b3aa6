"""What a Doc's annotation covers: which layers, which labels, and where.

Each statement is a span over the whole Doc, so it still covers just its own part
after `Doc.from_docs`. Its label is the layer; its kb_id is one label, or none.
"""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from . import storage
from .offsets import Offsets, Place
from .storage import ENTITIES, EVENTS, RELATIONS, ROLES

_SCOPE = "scope"
_NO_LABEL = "(none)"  # stands for an empty list, as an empty kb_id stands for all

Region = tuple[Place, frozenset[str] | None]
"""A stretch of text and the labels annotated in it; None stands for all."""


def declare_labels(
    doc: Doc,
    *,
    entities: Iterable[str] | None = None,
    relations: Iterable[str] | None = None,
    events: Iterable[str] | None = None,
    roles: Iterable[str] | None = None,
) -> None:
    """Say that only these labels were looked for: others are unknown, not absent."""
    given = {ENTITIES: entities, RELATIONS: relations, EVENTS: events, ROLES: roles}
    for layer, labels in given.items():
        if labels is None:
            continue
        if isinstance(labels, str):
            raise TypeError(f"`{layer}` must be a list of labels, not one string.")
        _restate(doc, layer, ["", *(sorted(labels) or [_NO_LABEL])])


def declares_labels(doc: Doc, layer: str | None = None) -> bool:
    stated = storage.read_spans(doc, _SCOPE)
    return any(span.kb_id and layer in (None, span.label_) for span in stated)


def mark_annotated(doc: Doc, layer: str) -> None:
    """Record that a layer was just set, or unset, for the whole Doc."""
    if storage.get_group(doc, layer) is None:
        _restate(doc, layer, [])
    else:
        _restate(doc, layer, [""], keep_declared=True)


def _restate(
    doc: Doc, layer: str, labels: list[str], *, keep_declared: bool = False
) -> None:
    spans = [
        span
        for span in storage.read_spans(doc, _SCOPE)
        if span.label_ != layer or (keep_declared and span.kb_id)
    ]
    if len(doc):
        spans += [Span(doc, 0, len(doc), layer, kb_id=label) for label in labels]
    storage.set_group(doc, _SCOPE, spans)


class Scope:
    """Where one layer of a Doc is annotated; a later region overrides an earlier."""

    def __init__(self, doc: Doc, layer: str, offsets: Offsets) -> None:
        whole: list[Region] = []
        declared: dict[Place, set[str]] = {}
        for span in storage.read_spans(doc, _SCOPE):
            if span.label_ == layer:
                place = offsets(span)
                if span.kb_id:
                    declared.setdefault(place, set()).add(span.kb_id_)
                else:
                    whole.append((place, None))
        self.regions: list[Region] = []
        if storage.get_group(doc, EVENTS if layer == ROLES else layer) is not None:
            self.regions += whole or [((0, offsets.edges[-1]), None)]
            self.regions += [(at, frozenset(labels)) for at, labels in declared.items()]

    def covers(self, place: Place, label: str | None = None) -> bool:
        for (start, end), labels in reversed(self.regions):
            if start <= place[0] < end:
                return labels is None or label is None or label in labels
        return False


def copy_scope(part: Span, target: Doc) -> None:
    """Give `target`, a Doc of the tokens of `part`, the scope that they had."""
    kept = []
    stated = storage.read_spans(part.doc, _SCOPE)
    for span in stated:
        start, end = max(span.start, part.start), min(span.end, part.end)
        if start < end:
            place = start - part.start, end - part.start
            kept.append(Span(target, *place, span.label_, kb_id=span.kb_id_))
    for layer in {span.label_ for span in stated} - {span.label_ for span in kept}:
        if not storage.get_group(target, layer):
            storage.set_group(target, layer, None)
    storage.set_group(target, _SCOPE, kept)
