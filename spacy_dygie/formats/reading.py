"""Annotated Docs from a file or a folder, in whichever format it has."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import register_extensions
from ..annotations.rows import unset_unused_layers
from .brat import brat_files, is_brat, read_brat
from .docbin import read_docbin
from .dygie import GOLD, PREDICTED, from_dygie, is_dygie, sides_of
from .files import JSON_SUFFIXES, files_under, located, open_text, suffix
from .jsonl import from_json
from .names import READ, checked, format_by_suffix
from .prodigy import from_prodigy, is_prodigy
from .records import json_records


def blank_pipeline(**tokenizer: bool) -> Language:
    """English, tokenized as our configs do it, with no model."""
    settings = {
        "tokenizer": {"@tokenizers": "spacy-dygie.Tokenizer.v1", **tokenizer},
        "after_creation": {"@callbacks": "spacy-dygie.AnyLength.v1"},
    }
    return spacy.blank("en", config={"nlp": settings})


def read_docs(
    path: str | Path,
    nlp: Language | None = None,
    format: str | None = None,
    lost: Counter[str] | None = None,
) -> Iterator[Doc]:
    """
    path: a file, or a folder with such files at any depth.
    nlp: gives the vocabulary and the tokenizer.
    format: by default the file's name and its records tell.
    lost: counts, by kind, what could not be kept.
    """
    register_extensions()
    path, lost = Path(path), Counter() if lost is None else lost
    nlp, format = nlp or blank_pipeline(), checked(format, READ, "read")
    if not path.exists():
        raise ValueError(f"{path} does not exist.")
    if format == "brat" or (not format and is_brat(path)):
        if path.is_dir() and (others := data_files(path)):
            lost["JSON and .spacy files beside brat's"] += len(others)
        yield from read_brat(path, nlp, lost)
        return
    if not (files := data_files(path)):
        raise ValueError(f"{path} is a folder with no .ann, .jsonl or .spacy file.")
    for file in files:
        if checked(format or format_by_suffix(file), READ, "read") == "spacy":
            yield from read_docbin(file, nlp.vocab)
        else:
            yield from _read_json(file, nlp, format, lost)


def data_files(path: Path) -> list[Path]:
    """The file itself, or the JSON and DocBin files in a folder."""
    if not path.is_dir():
        return [path]
    return [f for f in files_under(path) if suffix(f) in (".spacy", *JSON_SUFFIXES)]


def source_files(path: Path) -> list[Path]:
    """The files that reading `path` opens, whatever its format."""
    return brat_files(path) if is_brat(path) else data_files(path)


def _read_json(
    path: Path, nlp: Language, format: str | None, lost: Counter[str]
) -> Iterator[Doc]:
    examples = []  # Prodigy's, whose layers only the whole file tells
    with open_text(path) as file:
        for number, (where, record) in enumerate(json_records(file, path)):
            if not isinstance(record, dict):
                raise ValueError(f"{where}: a document must be a JSON object.")
            if not (number or format or is_dygie(record)) and is_prodigy(record):
                format = "prodigy"
            name = record.get("doc_key", record.get("id"))
            with located(where if name is None else f"{where}, document {name}"):
                if format == "prodigy":
                    examples.append(from_prodigy(record, nlp, lost))
                    continue
                doc = _from_record(record, nlp, format, lost)
            yield doc
    yield from unset_unused_layers([doc for doc in examples if doc is not None])


def _from_record(
    record: dict[str, Any], nlp: Language, format: str | None, lost: Counter[str]
) -> Doc:
    if format == "jsonl" or not (format or is_dygie(record)):
        return from_json(record, nlp)
    predicted = format == "dygie-predicted" or sides_of(record) == [PREDICTED]
    return from_dygie(record, nlp, lost, PREDICTED if predicted else GOLD)
