"""From Docs to a folder that brat opens."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from spacy.tokens import Doc

from ...annotations.rows import filling_events, get_rows
from ...annotations.storage import (
    CLUSTERS,
    ENTITIES,
    EVENTS,
    ID,
    LAYERS,
    RELATIONS,
    Row,
)
from ..characters import merge_clusters
from ..outputs import replacing_folder
from .entries import UNTYPED, role_of

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"|?*]|^\.')
_MAX_NAME = 60  # characters: a file's name has 255 bytes


def write_brat(docs: Iterable[Doc], folder: Path, lost: Counter[str]) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(
            f"{folder} exists, and may hold someone's annotations. Name a new folder."
        )
    schema, taken = _Schema(), set[str]()
    unannotated: Counter[str] = Counter()
    with replacing_folder(folder) as new:
        new.mkdir()
        for number, doc in enumerate(docs):
            stem = new / _file_name(str(doc.user_data.get(ID, number)), taken, lost)
            stem.parent.mkdir(parents=True, exist_ok=True)
            entries = "".join(
                f"{line}\n" for line in _Writer(doc, schema, lost).lines()
            )
            # A reader takes the first byte-order mark for the file's, not the text's.
            mark = "\ufeff" * doc.text.startswith("\ufeff")
            for suffix, text in {".txt": mark + doc.text, ".ann": entries}.items():
                Path(f"{stem}{suffix}").write_bytes(text.encode())
            unannotated.update(x for x in LAYERS if get_rows(doc, x) is None)
        (new / "annotation.conf").write_bytes(schema.text().encode())
    for layer in schema.layers:
        lost[f"documents' marks that {layer} are not annotated"] += unannotated[layer]


def _file_name(name: str, taken: set[str], lost: Counter[str]) -> str:
    """The id as a path that stays inside the folder, and that no other has."""
    wanted = name.removesuffix(".txt").replace("\\", "/")
    parts = [part for part in wanted.split("/") if part.strip(". ")]
    safe = "/".join(_NOT_IN_NAMES.sub("_", part)[:_MAX_NAME] for part in parts) or "_"
    choices = (f"{safe}-{n}" if n > 1 else safe for n in count(1))
    chosen = next(choice for choice in choices if choice.casefold() not in taken)
    taken.add(chosen.casefold())
    lost["ids that cannot be file names as they are"] += chosen != wanted
    return chosen


class _Schema:
    """The types that were written, for annotation.conf: brat edits no others."""

    def __init__(self) -> None:
        self.layers: set[str] = set()
        self.entities: set[str] = set()
        self.relations: set[str] = set()
        self.events: dict[str, set[str]] = defaultdict(set)

    def text(self) -> str:
        ends = "Arg1:<ANY>, Arg2:<ANY>"
        lines = ["[entities]", *sorted(self.entities), "[relations]"]
        lines += [f"{name}\t{ends}" for name in sorted(self.relations)]
        lines += [f"Equiv\t{ends}, <REL-TYPE>:symmetric-transitive"]
        lines += [f"<OVERLAP>\t{ends}, <OVL-TYPE>:<ANY>", "[events]"]
        for name, roles in sorted(self.events.items()):
            arguments = ", ".join(f"{role}*:<ANY>" for role in sorted(roles))
            lines.append(f"{name}\t{arguments}".strip())
        return "\n".join([*lines, "[attributes]", ""])


class _Writer:
    def __init__(self, doc: Doc, schema: _Schema, lost: Counter[str]) -> None:
        self.doc, self.text, self.schema, self.lost = doc, doc.text, schema, lost
        self.spans: list[str] = []
        self.names: dict[tuple[int, int], str] = {}  # what a link to a place refers to

    def lines(self) -> list[str]:
        layers = {layer: get_rows(self.doc, layer) or [] for layer in LAYERS}
        self.schema.layers |= {layer for layer, records in layers.items() if records}
        for (entity,) in layers[ENTITIES]:
            self.schema.entities.add(label := self._label(entity))
            self.names.setdefault(entity[:2], self._span(entity, label))
        links = list(self._events())
        for number, (head, tail) in enumerate(layers[RELATIONS], 1):
            self.schema.relations.add(label := self._label(head))
            ends = f"Arg1:{self._name(head)} Arg2:{self._name(tail)}"
            links.append(f"R{number}\t{label} {ends}")
        clusters = layers[CLUSTERS]
        joined = len(clusters) - len(merge_clusters(clusters))
        self.lost["divisions between clusters that share a mention"] += joined
        links += [f"*\tEquiv {' '.join(map(self._name, c))}" for c in clusters]
        return [*self.spans, *links]

    def _events(self) -> Iterator[str]:
        events = get_rows(self.doc, EVENTS) or []
        triggers: dict[tuple, str] = {}
        for number, (trigger, *_) in enumerate(events, 1):
            if trigger[:3] not in triggers:
                triggers[trigger[:3]] = self._span(trigger, self._label(trigger))
            self.names.setdefault(trigger[:2], f"E{number}")
        for i, fillers in enumerate(filling_events(self.doc)):
            trigger, *arguments = events[i]
            label = self._label(trigger)
            ends, seen = [f"{label}:{triggers[trigger[:3]]}"], Counter[str]()
            for argument, filler in zip(arguments, fillers, strict=True):
                seen[role := self._label(argument)] += 1
                name = self._name(argument) if filler is None else f"E{filler + 1}"
                name = triggers[trigger[:3]] if name == f"E{i + 1}" else name
                ends.append(f"{self._numbered(role, seen[role])}:{name}")
            self.schema.events[label] |= set(seen)
            yield f"E{i + 1}\t{' '.join(ends)}"

    def _numbered(self, role: str, nth: int) -> str:
        self.lost["numbers that end roles' names"] += role_of(role) != role
        return f"{role}{nth}" if nth > 1 and role_of(f"{role}{nth}") == role else role

    def _label(self, row: Row) -> str:
        label = re.sub(r"[\s:]", "_", row.label) or UNTYPED
        self.lost["spaces and colons in labels, written as _"] += label != row.label
        return label

    def _name(self, row: Row) -> str:
        if row[:2] not in self.names:
            self.schema.entities.add(UNTYPED)
            self.names[row[:2]] = self._span(row, UNTYPED)
        return self.names[row[:2]]

    def _span(self, row: Row, label: str) -> str:
        """One that crosses a line break has a fragment for each line."""
        lines = list(_LINE.finditer(self.text, row.start, row.end))
        if not lines:
            raise ValueError(f"The span at character {row.start} is only white space.")
        offsets = ";".join(f"{line.start()} {line.end()}" for line in lines)
        quote = " ".join(line[0] for line in lines)
        name = f"T{len(self.spans) + 1}"
        self.spans.append(f"{name}\t{label} {offsets}\t{quote}")
        return name
