"""One Doc as the plain data that the page's script lays out."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations.offsets import Offsets, Place
from ..annotations.storage import ID, LAYERS
from ..text.sentences import sentence_starts
from ..text.words import MAX_SENTENCE
from .comparison import Item, compared_items

MAX_UNIT = 24  # characters: a longer token is cut, so that a line can break inside it

Attention = Sequence[tuple[Span, Sequence[tuple[Span, float]]]]


def describe(doc: Doc, gold: Doc | None, attention: Attention) -> dict[str, Any]:
    """
    units: the tokens, cut where a gold span needs it, each with any space or line
        break after it.
    blocks: the first unit of each sentence, and the end.
    places: each span's first unit, and the one after its last.
    A layer's item is [place, label, score, verdict, parts].
    """
    at, layers = Offsets(doc), compared_items(doc, gold)
    heard = [(at(m), [(at(a), w) for a, w in others]) for m, others in attention]
    used = {p.place for items in layers.values() for item in items for p in item.walk()}
    used |= {place for own, others in heard for place in (own, *dict(others))}
    places = {place: number for number, place in enumerate(sorted(used))}
    units, index = _units(doc, at, {edge for place in used for edge in place})

    def plain(item: Item) -> list[Any]:
        parts = [plain(part) for part in item.parts]
        return [places[item.place], item.label, item.score, item.verdict, parts]

    edges = sorted({index[at.edges[i]] for i in sentence_starts(doc)} | {len(units)})
    step = 2 * MAX_SENTENCE  # an endless sentence is drawn a part at a time too
    blocks = [start for a, b in pairwise(edges) for start in range(a, b, step)]
    return {
        "name": str(doc.user_data.get(ID, "")),
        "compared": gold is not None,
        "units": units,
        "blocks": [*blocks, len(units)],
        "places": [_among_units(place, index, len(units)) for place in places],
        **{layer: [*map(plain, layers.get(layer, ()))] for layer in LAYERS},
        "attention": {
            places[own]: [(places[place], weight) for place, weight in others]
            for own, others in heard
        },
    }


def _among_units(place: Place, index: dict[int, int], units: int) -> tuple[int, int]:
    """A span of white space alone borrows the unit beside it."""
    start = min(index[place[0]], units - 1)
    return start, max(index[place[1]], start + 1)


def _units(doc: Doc, at: Offsets, cuts: set[int]) -> tuple[list[str], dict[int, int]]:
    """Also gives the unit that begins at each of the offsets."""
    units: list[str] = []
    index = {}
    for token, (first, last) in zip(doc, pairwise(at.edges), strict=True):
        inner = [
            i for i in range(first, last) if i in cuts or not (i - first) % MAX_UNIT
        ]
        solid = [i for i, character in enumerate(token.text) if not character.isspace()]
        solid.append(len(token.text))
        for start, end in pairwise([*inner, last]):
            index[start] = len(units)
            units.append(token.text[solid[start - first] : solid[end - first]])
        if units and token.is_space and "\n" in token.text:
            units[-1] = f"{units[-1].rstrip()}\n"
        elif units and (token.whitespace_ or token.is_space):
            units[-1] += "" if units[-1][-1].isspace() else " "
    return units, index | {at.edges[-1]: len(units)}
