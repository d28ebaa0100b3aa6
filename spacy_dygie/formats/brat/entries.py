"""The entries of one brat .ann file, as they are written."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from ..files import located, read_text

UNTYPED = "UNTYPED"
"""The type of a span that is no entity, but that a link needs."""

# brat numbers a role that repeats. PropBank's numbers tell different roles apart.
_NUMBERED = re.compile(r"(?!(?i:a|arg)-?\d+$)(.*\D)\d+")
_ENTRY = re.compile(r"([TERAMN#*]\S*) *\t(.*)")
_ENTRY_WITHOUT_TABS = re.compile(r"([TERAMN#]\d+|\*) +\S+[ :](\S+:)?[TE]?\d")
_SPAN = re.compile(r"\s*(\S+) +(\d+ +\d+(?: *; *\d+ +\d+)*) *\t(.*)", re.DOTALL)
_PAIR = re.compile(r"(\S+):(\S+)")

_SHAPES = {
    "T": "T1<tab>Type start end<tab>text",
    "E": "E1<tab>Type:T1 Role:T2",
    "R": "R1<tab>Type Arg1:T1 Arg2:T2",
    "*": "*<tab>Equiv T1 T2",
}
_UNKEPT = {"A": "attributes", "M": "attributes", "N": "normalizations", "#": "notes"}


class TextBound(NamedTuple):
    where: str
    label: str
    fragments: list[tuple[int, int]]
    quote: str


class Link(NamedTuple):
    """An event, a relation or an equivalence. An event's first end is its trigger."""

    where: str
    label: str
    ends: list[tuple[str, str]]  # a role and an id


@dataclass
class Entries:
    spans: dict[str, TextBound] = field(default_factory=dict)
    events: dict[str, Link] = field(default_factory=dict)
    relations: list[Link] = field(default_factory=list)
    equivalences: list[Link] = field(default_factory=list)


def read_entries(path: Path, lost: Counter[str]) -> Entries:
    entries = Entries()
    for where, name, body in _split_entries(path):
        kind = name[0]
        with located(where):
            if name in entries.spans or name in entries.events:
                raise ValueError(f"the id {name} is taken. Give each entry its own.")
            if kind == "T":
                entries.spans[name] = _text_bound(where, body)
            elif kind == "E":
                entries.events[name] = _event(where, body)
            elif kind == "R":
                entries.relations.append(_relation(where, body))
            elif kind == "*":
                entries.equivalences.append(_equivalence(where, body))
            else:
                lost[f"{_UNKEPT[kind]}, which a Doc has no place for"] += 1
    return entries


def role_of(name: str) -> str:
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] if numbered else name


def _split_entries(path: Path) -> Iterator[tuple[str, str, str]]:
    """Each entry's place, id and body. A quoted text or a note may hold line breaks."""
    lines = StringIO(read_text(path), newline="")
    found: list[tuple[str, str, list[str]]] = []
    for number, line in enumerate(lines, 1):
        where = f"{path}, line {number}"
        # Two files that were joined leave a byte-order mark in the middle.
        line = line.lstrip("\ufeff \t").rstrip("\r\n")
        if entry := _ENTRY.fullmatch(line):
            found.append((where, entry[1], [entry[2]]))
        elif not line.strip():
            continue
        elif found and found[-1][1][0] in "TN#" and not _ENTRY_WITHOUT_TABS.match(line):
            found[-1][2].append(line)
        else:
            raise ValueError(
                f"{where}: {line[:60]!r} is not a brat entry. Each begins with an id "
                f"and a tab, as in {_SHAPES.get(line[0], _SHAPES['T'])}"
            )
    return ((where, name, "\n".join(body)) for where, name, body in found)


def _text_bound(where: str, body: str) -> TextBound:
    if not (match := _SPAN.fullmatch(body)):
        raise _misshapen("T")
    label, offsets, quote = match.groups()
    if not quote.strip():
        raise ValueError("it quotes only white space. Quote the span, or remove it.")
    numbers = [int(number) for number in re.findall(r"\d+", offsets)]
    fragments = list(zip(numbers[::2], numbers[1::2], strict=True))
    return TextBound(where, label, fragments, quote)


def _event(where: str, body: str) -> Link:
    ends = _pairs("E", body.split())
    label, trigger = ends[0]
    if not trigger.startswith("T"):
        raise ValueError(f"the trigger {trigger} is not a span. Name a T entry.")
    return Link(where, label, ends)


def _relation(where: str, body: str) -> Link:
    words = body.split()
    if len(words) != 3:
        raise _misshapen("R")
    ends = _pairs("R", words[1:])
    return Link(where, words[0], ends[::-1] if ends[0][0] == "Arg2" else ends)


def _equivalence(where: str, body: str) -> Link:
    words = body.split()
    if len(words) < 2:
        raise _misshapen("*")
    return Link(where, words[0], [("", name) for name in words[1:]])


def _pairs(kind: str, words: list[str]) -> list[tuple[str, str]]:
    pairs = [(pair[1], pair[2]) for pair in map(_PAIR.fullmatch, words) if pair]
    if not pairs or len(pairs) < len(words):
        raise _misshapen(kind)
    return pairs


def _misshapen(kind: str) -> ValueError:
    return ValueError(f"the entry has another shape. Write it as {_SHAPES[kind]}")
