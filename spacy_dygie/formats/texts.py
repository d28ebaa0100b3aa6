"""Raw texts to annotate: from files, folders, JSONL or standard input."""

import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..annotations.storage import ID
from .docbin import read_docbin
from .dygie import from_dygie, is_dygie
from .files import (
    JSON_SUFFIXES,
    MAX_TEXT,
    TEXT_SUFFIXES,
    files_under,
    located,
    open_text,
    suffix,
    within_limit,
)
from .jsonl import KEYS, text_of
from .records import MAX_JSON, json_records, user_data

STDIN = Path("-")
# Standard input has no suffix, so its first line must tell.
_JSON_START = re.compile(r'\s*(\[?\s*\{\s*("|$)|\[\s*$)')

Report = Callable[[str], None]


def find_files(inputs: Iterable[Path], report: Report) -> list[Path]:
    """The inputs, with each folder replaced by the text and JSON files under it."""
    files = []
    for path in inputs:
        if path.is_dir():
            inside = files_under(path)
            found = [f for f in inside if suffix(f) in TEXT_SUFFIXES + JSON_SUFFIXES]
            if not found:
                raise ValueError(f"{path} holds no .txt, .md or .jsonl file.")
            if len(found) < len(inside):
                report(f"{path}: passed over {len(inside) - len(found)} other files.")
            files += found
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise ValueError(
                f"{path} does not exist. To pass a text itself, use --text."
            )
    return files


def read_texts(files: Iterable[Path], nlp: Language, fail: Report) -> Iterator[Doc]:
    """Bare Docs. What cannot be read goes to `fail`, and does not cost the others."""
    for path in files:
        try:
            yield from _read(path, nlp, fail)
        except (ValueError, OSError) as error:
            fail(str(error))


def bare_doc(nlp: Language, text: str, data: dict[str, Any]) -> Doc:
    doc = nlp.make_doc(text)
    doc.user_data |= data
    return doc


def _read(path: Path, nlp: Language, fail: Report) -> Iterator[Doc]:
    if path == STDIN:
        stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", newline="")
        with located("stdin"):
            head = [stdin.readline(MAX_JSON + 1)]
            while head[-1].isspace():
                head.append(stdin.readline(MAX_JSON + 1))
        if _JSON_START.match(head[-1]):
            yield from _records(stdin, "stdin", nlp, fail, head)
        else:
            yield _text(stdin, "stdin", nlp, "".join(head))
    elif suffix(path) == ".spacy":
        # The pipeline's vocabulary may forget the file's words before it is read out.
        for number, doc in enumerate(read_docbin(path, Vocab()), 1):
            name = doc.user_data.get(ID, f"{path}, document {number}")
            yield bare_doc(nlp, doc.text, {ID: name})
    else:
        with open_text(path) as file:
            if suffix(path) in JSON_SUFFIXES:
                yield from _records(file, str(path), nlp, fail, [])
            else:
                yield _text(file, str(path), nlp)


def _text(file: TextIO, name: str, nlp: Language, head: str = "") -> Doc:
    with located(name):
        text = within_limit(head + file.read(MAX_TEXT + 1))
        if "\0" in text:
            raise ValueError("it is not plain UTF-8 text. Save it as that.")
        return bare_doc(nlp, text, user_data(name, {}, ()))


def _records(
    file: TextIO, name: str, nlp: Language, fail: Report, head: list[str]
) -> Iterator[Doc]:
    for where, record in json_records(file, name, fail, head):
        try:
            with located(where):
                doc = _from_record(record, nlp)
        except ValueError as error:
            fail(str(error))
        else:
            doc.user_data.setdefault(ID, where)
            yield doc


def _from_record(record: Any, nlp: Language) -> Doc:
    """A DyGIE++ record keeps its tokens and sentences, and carries its gold along."""
    tokenized = isinstance(record, dict) and is_dygie(record)
    if tokenized and ("doc_key" in record or "text" not in record):
        return from_dygie(record, nlp, Counter(), side=None)
    return bare_doc(nlp, text_of(record), user_data(record.get("id"), record, KEYS))
