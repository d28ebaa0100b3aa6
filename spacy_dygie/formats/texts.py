"""Raw texts to annotate: from files, folders, JSONL, Parquet or standard input."""

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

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
from .parquet import parquet_records
from .records import MAX_JSON, json_records, storable, user_data

STDIN = Path("-")
# Standard input has no suffix, so its first line must tell.
_JSON_START = re.compile(r'\s*(\[?\s*\{\s*("|$)|\[\s*$)')

Report = Callable[[str], None]
_SUFFIXES = (*TEXT_SUFFIXES, *JSON_SUFFIXES, ".parquet")


class Text(NamedTuple):
    """A document that is not yet tokenized."""

    where: str
    record: str  # as JSON


def find_files(inputs: Iterable[Path], report: Report) -> list[Path]:
    """The inputs, with each folder replaced by the files of texts under it."""
    files = []
    for path in inputs:
        if path.is_dir():
            inside = files_under(path)
            found = [f for f in inside if suffix(f) in _SUFFIXES]
            if not found:
                raise ValueError(f"{path} holds no .txt, .md, .jsonl or .parquet file.")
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


def read_texts(files: Iterable[Path], fail: Report) -> Iterator[Text]:
    """What cannot be read goes to `fail`, and does not cost the others."""
    for path in files:
        try:
            yield from _read(path, fail)
        except (ValueError, OSError) as error:
            fail(str(error))


def plain_text(name: Any, text: str) -> Text:
    return Text(str(name), json.dumps({"id": name, "text": text}, default=str))


def to_docs(texts: Iterable[Text], nlp: Language, fail: Report) -> Iterator[Doc]:
    """Bare Docs. A record that makes none goes to `fail`."""
    for where, record in texts:
        try:
            with located(where):
                doc = _from_record(json.loads(record), nlp)
        except ValueError as error:
            fail(str(error))
        else:
            doc.user_data.setdefault(ID, where)
            yield doc


def bare_doc(nlp: Language, text: str, data: dict[str, Any]) -> Doc:
    doc = nlp.make_doc(text)
    doc.user_data |= data
    return doc


def _read(path: Path, fail: Report) -> Iterator[Text]:
    if path == STDIN:
        stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", newline="")
        with located("stdin"):
            head = [stdin.readline(MAX_JSON + 1)]
            while head[-1].isspace():
                head.append(stdin.readline(MAX_JSON + 1))
        if _JSON_START.match(head[-1]):
            yield from _records(json_records(stdin, "stdin", fail, head), fail)
        else:
            yield _text(stdin, "stdin", "".join(head))
    elif suffix(path) == ".spacy":
        for number, doc in enumerate(read_docbin(path, Vocab()), 1):
            name = doc.user_data.get(ID, f"{path}, document {number}")
            yield plain_text(name, doc.text)
    elif suffix(path) == ".parquet":
        yield from _records(parquet_records(path), fail)
    else:
        with open_text(path) as file:
            if suffix(path) in JSON_SUFFIXES:
                yield from _records(json_records(file, path, fail), fail)
            else:
                yield _text(file, str(path))


def _text(file: TextIO, name: str, head: str = "") -> Text:
    with located(name):
        text = within_limit(head + file.read(MAX_TEXT + 1))
        if "\0" in text:
            raise ValueError("it is not plain UTF-8 text. Save it as that.")
        return plain_text(name, text)


def _records(records: Iterable[tuple[str, Any]], fail: Report) -> Iterator[Text]:
    for where, record in records:
        try:
            with located(where):
                storable({"record": record})
        except ValueError as error:
            fail(str(error))
        else:
            yield Text(where, json.dumps(record))


def _from_record(record: Any, nlp: Language) -> Doc:
    """A DyGIE++ record keeps its tokens and sentences, and carries its gold along."""
    tokenized = isinstance(record, dict) and is_dygie(record)
    if tokenized and ("doc_key" in record or "text" not in record):
        return from_dygie(record, nlp, Counter(), side=None)
    return bare_doc(nlp, text_of(record), user_data(record.get("id"), record, KEYS))
