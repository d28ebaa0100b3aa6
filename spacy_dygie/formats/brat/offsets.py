"""Finding a brat file's spans in its text, by the text that each one quotes.

Tools disagree on what an offset counts, and a checkout may change the line ends after
the annotation. A file is read in the first way under which every quote matches.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from ...annotations.storage import Row
from .entries import TextBound

Positions = Sequence[int]
"""For each offset of a file, the character of the text that it stands for."""


def place_spans(
    text: str, spans: dict[str, TextBound], lost: Counter[str]
) -> dict[str, Row]:
    """Each span by its id, without white space at its edges."""
    attempts = []
    for positions in _ways_to_count(text):
        wrong = [s for s in spans.values() if not _matches(text, s, positions)]
        if not wrong:
            return {name: _row(text, s, positions, lost) for name, s in spans.items()}
        attempts.append((len(wrong), wrong[0], _covered(text, wrong[0], positions)))
    _, span, covered = min(attempts, key=lambda attempt: attempt[0])
    found = "do not fit in the text" if covered is None else f"hold {covered[:80]!r}"
    raise ValueError(
        f"{span.where}: the entry quotes {span.quote!r}, but its offsets {found}. "
        "Offsets count characters from 0, and ends are exclusive. Correct them, or "
        "restore the .txt file as it was annotated."
    )


def _ways_to_count(text: str) -> Iterator[Positions]:
    yield range(len(text) + 1)
    units = list(re.finditer(r"\r\n|.", text, re.DOTALL))
    # The width of a byte-order mark, of a line end, and of an emoji (2 in JavaScript).
    for mark, line_end, emoji in product((0, 1), (None, 1, 2), (1, 2)):
        positions = [0] * mark
        for unit in units:
            if unit[0].endswith("\n"):
                width = line_end or len(unit[0])
            else:
                width = emoji if unit[0] > "\uffff" else 1
            positions += [unit.start()] * width
        yield [*positions, len(text)]


def _covered(text: str, span: TextBound, positions: Positions) -> str | None:
    if not all(start <= end < len(positions) for start, end in span.fragments):
        return None
    return " ".join(text[positions[a] : positions[b]] for a, b in span.fragments)


def _matches(text: str, span: TextBound, positions: Positions) -> bool:
    covered = _solid(_covered(text, span, positions) or "")
    if covered == _solid(span.quote):
        return bool(covered)
    # A span over a line break may have its offsets end with the first line.
    first, _, rest = span.quote.partition("\n")
    if not covered or covered != _solid(first):
        return False
    return _solid(text[positions[span.fragments[-1][1]] :]).startswith(_solid(rest))


def _row(text: str, span: TextBound, positions: Positions, lost: Counter[str]) -> Row:
    start = positions[min(start for start, _ in span.fragments)]
    end = positions[max(end for _, end in span.fragments)]
    whole, covered = text[start:end], _solid(_covered(text, span, positions) or "")
    # Fragments that only white space divides are brat's way to cross a line break.
    if len(_solid(whole)) > len(covered):
        lost["gaps of discontinuous spans, each read as its covering span"] += 1
    if covered != _solid(span.quote):
        lost["ends of quoted texts that run past their spans' offsets"] += 1
    start += len(whole) - len(whole.lstrip())
    return Row(start, start + len(whole.strip()), span.label, 1.0)


def _solid(text: str) -> str:
    """Editors trim lines and brat joins fragments, so white space is not compared."""
    return "".join(text.replace("\ufeff", "").split())
