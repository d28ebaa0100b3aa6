"""Raw texts to annotate: from files, folders, JSONL or standard input."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from .files import json_records, located, open_text, suffix
from .jsonl import text_of

STDIN = Path("-")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md")
# Standard input has no suffix, so its first line must tell.
_JSON_START = re.compile(r'\s*(\[?\s*\{\s*("|$)|\[\s*$)')

Text = tuple[Any, str]
"""An id and a text."""


def find_files(inputs: Iterable[Path], report: Callable[[str], None]) -> list[Path]:
    """The inputs, with each folder replaced by the text and JSON files under it."""
    files = []
    for path in inputs:
        if path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and not any(p.startswith(".") for p in file.relative_to(path).parts)
            ]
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


def read_texts(files: Iterable[Path], fail: Callable[[str], None]) -> Iterator[Text]:
    """What cannot be read goes to `fail`, and does not cost the other texts."""
    for path in files:
        try:
            yield from _read(path, fail)
        except (ValueError, OSError) as error:
            fail(str(error))


def _read(path: Path, fail: Callable[[str], None]) -> Iterator[Text]:
    if path == STDIN:
        stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", newline="")
        with located("stdin"):
            head = [stdin.readline()]
            while head[-1].isspace():
                head.append(stdin.readline())
        is_json = _JSON_START.match(head[-1]) is not None
        yield from _parse(chain(head, stdin), "stdin", is_json, fail)
    else:
        with open_text(path) as file:
            yield from _parse(file, str(path), suffix(path) in JSON_SUFFIXES, fail)


def _parse(
    lines: Iterable[str], name: str, is_json: bool, fail: Callable[[str], None]
) -> Iterator[Text]:
    if not is_json:
        with located(name):
            text = "".join(lines)
            if "\0" in text:
                raise ValueError("it is not plain UTF-8 text. Save it as that.")
        yield name, text
        return
    for where, record in json_records(lines, name, fail):
        try:
            with located(where):
                text = text_of(record)
        except ValueError as error:
            fail(str(error))
        else:
            yield record.get("id", where), text
