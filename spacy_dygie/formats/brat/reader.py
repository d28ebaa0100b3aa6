"""From a folder of brat files to Docs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...annotations.rows import unset_unused_layers
from ...annotations.scope import declare_labels
from ...annotations.storage import ID, Record, Row
from ...progress import track
from ..characters import Labels, build_doc, merge_clusters
from ..files import files_under, read_text, suffix
from .entries import UNTYPED, Entries, Link, read_entries, role_of
from .offsets import place_spans


@dataclass
class Standoff:
    """One document, before it has tokens."""

    name: str
    text: str
    spans: list[Row]  # the triggers too
    labels: Labels

    def to_doc(self, nlp: Language, labels: Labels) -> Doc:
        doc = build_doc(nlp, self.text, labels)
        doc.user_data[ID] = self.name
        return doc


def is_brat(path: Path) -> bool:
    files = files_under(path) if path.is_dir() else [path]
    return any(suffix(file) == ".ann" for file in files)


def brat_files(path: Path) -> list[Path]:
    return [file for _, *pair in _pair_files(path, Counter()) for file in pair]


def read_brat(path: Path, nlp: Language, lost: Counter[str]) -> Iterator[Doc]:
    documents = list(read_standoff(path, lost))
    events = [event for document in documents for event in document.labels.events or ()]
    triggers_only = max(map(len, events), default=0) == 1
    docs = [d.to_doc(nlp, d.labels) for d in track(documents, "Tokenizing")]
    for doc in unset_unused_layers(docs):
        if triggers_only:
            declare_labels(doc, roles=[])
        yield doc


def read_standoff(path: Path, lost: Counter[str]) -> Iterator[Standoff]:
    """path: a .ann file, or a folder with such files at any depth."""
    for name, ann, txt in _pair_files(path, lost):
        text = read_text(txt)
        entries = read_entries(ann, lost)
        rows = place_spans(text, entries.spans, lost)
        yield Standoff(name, text, list(rows.values()), _labels(entries, rows, lost))


def _pair_files(path: Path, lost: Counter[str]) -> Iterator[tuple[str, Path, Path]]:
    if not path.exists():
        raise ValueError(f"{path} does not exist.")
    if not is_brat(path):
        raise ValueError(f"{path} is neither a .ann file nor a folder that holds one.")
    folder = path if path.is_dir() else path.parent
    files = files_under(path) if path.is_dir() else [*folder.iterdir()]
    texts = {_stem(file): file for file in files if suffix(file) == ".txt"}
    anns = [f for f in files if suffix(f) == ".ann"] if path.is_dir() else [path]
    if path.is_dir() and (alone := texts.keys() - set(map(_stem, anns))):
        lost[".txt files with no .ann file"] += len(alone)
    for ann in anns:
        stem = _stem(ann)
        if stem not in texts:
            raise ValueError(f"{ann} has no text. Put {stem.name}.txt beside it.")
        yield stem.relative_to(folder).as_posix(), ann, texts[stem]


def _stem(file: Path) -> Path:
    unzipped = file.with_suffix("") if file.suffix.lower() == ".gz" else file
    return unzipped.with_suffix("")


def _labels(entries: Entries, rows: dict[str, Row], lost: Counter[str]) -> Labels:
    triggers = {name: event.ends[0][1] for name, event in entries.events.items()}
    # An event that is an argument, or a relation's end, stands for its trigger.
    targets = rows | {name: rows[t] for name, t in triggers.items() if t in rows}

    def record(link: Link, labels: list[str]) -> Record:
        for _, name in link.ends:
            if name not in targets:
                raise ValueError(
                    f"{link.where}: the file has no span or event {name}. Add it, or "
                    "remove what refers to it."
                )
        ends = zip(link.ends, labels, strict=True)
        return [targets[name]._replace(label=label) for (_, name), label in ends]

    events = [
        record(e, [e.label, *(role_of(role) for role, _ in e.ends[1:])])
        for e in entries.events.values()
    ]
    for relation in entries.relations:
        if [role for role, _ in relation.ends] != ["Arg1", "Arg2"]:
            lost["relations' names for their ends, read as head and tail"] += 1
    for equivalence in entries.equivalences:
        if equivalence.label != "Equiv":
            lost[f'"{equivalence.label}" labels of equivalences, read as clusters'] += 1
    links = [record(e, [""] * len(e.ends)) for e in entries.equivalences]
    taken = {*triggers.values(), *(n for n, r in rows.items() if r.label == UNTYPED)}
    events_at = Counter(row[:2] for name, row in targets.items() if name in triggers)
    for link in (*entries.events.values(), *entries.relations):
        named = (targets[name] for _, name in link.ends if name in triggers)
        if shared := sum(events_at[row[:2]] > 1 for row in named):
            lost["choices among the events of one trigger, read as the trigger"] += (
                shared
            )
    return Labels(
        entities=[row for name, row in rows.items() if name not in taken],
        relations=[record(r, [r.label] * 2) for r in entries.relations],
        clusters=merge_clusters(links),
        events=events,
    )
