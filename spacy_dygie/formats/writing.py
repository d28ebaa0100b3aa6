"""Docs to a file or a folder, in the format that was asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from spacy.tokens import Doc

from ..annotations.rows import get_rows, has_scores
from ..annotations.scope import declares_labels
from ..annotations.storage import ENTITIES, FIELDS, TOKEN_FIELDS, is_ours
from .brat import write_brat
from .docbin import write_docbin
from .dygie import to_dygie
from .files import JSON_SUFFIXES, open_text, suffix
from .jsonl import to_json
from .names import WRITTEN, checked, format_by_suffix
from .outputs import is_device, replacing
from .records import write_json_lines
from .tables import TABLE_FORMATS, table_paths, table_rows, write_tables

JSON_FORMATS = ("jsonl", "dygie", "dygie-predicted")
SENTENCES = "documents' sentence boundaries"
_LINGUISTIC = ("TAG", "POS", "LEMMA", "DEP")


def output_format(path: Path, format: str | None) -> str:
    format = checked(format, WRITTEN, "write") or format_by_suffix(path)
    if not (format or suffix(path) in JSON_SUFFIXES or is_device(path)):
        raise ValueError(
            f"The name {path} does not tell its format. End it in .jsonl, .spacy, "
            f".csv, .parquet or .graphml, or choose with --to: {', '.join(WRITTEN)}."
        )
    if format == "brat" and suffix(path) == ".ann":
        raise ValueError(f"{path}: brat is written as a folder. Name a new one.")
    return format or "jsonl"


def output_paths(path: Path, format: str | None) -> list[Path]:
    format = output_format(path, format)
    return [*table_paths(path, format).values()] if format in TABLE_FORMATS else [path]


def write_docs(
    docs: Iterable[Doc],
    path: str | Path,
    format: str | None = None,
    lost: Counter[str] | None = None,
) -> None:
    """An existing file is replaced only once the new one is whole.

    format: by default the name tells.
    lost: counts, by kind, what the format has no place for.
    """
    path, lost = Path(path), Counter() if lost is None else lost
    format = output_format(path, format)
    docs = docs if format == "spacy" else counting_losses(docs, format, lost)
    if format == "brat":
        write_brat(docs, path, lost)
    elif format in TABLE_FORMATS:
        write_tables((table_rows(doc, lost) for doc in docs), path, format)
    else:
        with replacing(path) as temporary:
            if format == "spacy":
                write_docbin(docs, temporary)
            elif format == "graphml":
                from .graph import write_graphml  # networkx is slow to import

                write_graphml(docs, temporary)
            else:
                with open_text(temporary, "wt") as file:
                    write_lines(docs, file, format, lost)


def write_lines(
    docs: Iterable[Doc], file: TextIO, format: str, lost: Counter[str]
) -> None:
    if format == "jsonl":
        records: Iterable = (to_json(doc, lost) for doc in docs)
    else:
        records = to_dygie(docs, lost, predicted=format == "dygie-predicted")
    write_json_lines(records, file)


def counting_losses(
    docs: Iterable[Doc], format: str, lost: Counter[str]
) -> Iterator[Doc]:
    for doc in docs:
        lost["declarations of the labels that are annotated"] += declares_labels(doc)
        fields = set() if format in JSON_FORMATS else {*doc.user_data.get(FIELDS, ())}
        if not format.startswith("dygie"):
            fields |= {*doc.user_data.get(TOKEN_FIELDS, ())} - {"sentences"}
        lost.update(f'"{key}" fields' for key in fields)
        lost.update(f'"{key}" span groups' for key in doc.spans if not is_ours(key))
        mentions = {row[:3] for (row,) in get_rows(doc, ENTITIES) or ()}
        ents = {(e.start_char, e.end_char, e.label_) for e in doc.ents}
        lost["doc.ents that are not among the entities"] += len(ents - mentions)
        if len(doc) and any(map(doc.has_annotation, _LINGUISTIC)):
            lost["documents' tags and parses"] += 1
        if format in ("jsonl", "brat") and len(doc) > 1:
            lost[SENTENCES] += doc.has_annotation("SENT_START")
        if format == "brat":
            lost["documents' scores"] += has_scores(doc)
        yield doc
