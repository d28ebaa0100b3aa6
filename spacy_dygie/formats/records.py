"""The JSON records in a file, and the fields of one that we only carry along."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, count
from typing import Any, TextIO

import srsly
from spacy.tokens import Doc

from ..annotations.storage import FIELDS, ID
from .files import located

MAX_JSON = 250_000_000  # characters in one line, or in a file that is one array
MAX_DEPTH = 100
_TOO_DEEP = f"it is nested over {MAX_DEPTH} levels deep, which is the limit."


def _raise(message: str) -> None:
    raise ValueError(message)


def json_records(
    file: TextIO,
    name: object,
    fail: Callable[[str], None] = _raise,
    head: Iterable[str] = (),
) -> Iterator[tuple[str, Any]]:
    """Each record, with where it is: of JSON lines, one array, or one object.

    head: the lines that were already taken from the file.
    """
    first = True
    for number, line in enumerate(chain(head, _lines(file, name)), 1):
        if not line.strip():
            continue
        whole = first and (line.lstrip().startswith("[") or line.strip() == "{")
        first = False
        if whole:
            with located(name):
                line += file.read(MAX_JSON)
        if len(line) > MAX_JSON:
            raise ValueError(
                f"{name}, line {number}: it has over {MAX_JSON:,} characters, the "
                "limit for one JSON value. Write one document a line."
            )
        try:
            # Two files that were joined leave a byte-order mark in the middle.
            value = json.loads(line.lstrip("\ufeff").rstrip(), parse_float=_number)
        except json.JSONDecodeError as error:
            at = number + error.lineno - 1
            fail(f"{name}, line {at}: it is not valid JSON ({error.msg}).")
        except RecursionError:
            fail(f"{name}, line {number}: {_TOO_DEEP}")
        except ValueError:
            fail(f"{name}, line {number}: it has a number that is too long.")
        else:
            if whole and isinstance(value, list):
                places = (f"{name}, item {i}" for i in count(1))
                yield from zip(places, value, strict=False)
            else:
                yield f"{name}, line {number}", value


def _lines(file: TextIO, name: object) -> Iterator[str]:
    with located(name):
        while line := file.readline(MAX_JSON + 1):
            yield line


def _number(text: str) -> float:
    """A data frame writes the offset 3 as 3.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def write_json_lines(records: Iterable[Any], file: TextIO) -> None:
    for record in records:
        file.write(json.dumps(record, ensure_ascii=False) + "\n")


def user_data(name: Any, record: dict[str, Any], read: Collection[str]) -> dict:
    """A record's name, and those of its fields that were not read."""
    fields = {key: value for key, value in record.items() if key not in read}
    return storable(
        ({} if name is None else {ID: name}) | ({FIELDS: fields} if fields else {})
    )


def storable(data: dict[str, Any]) -> dict[str, Any]:
    """Refuses now what would stop a whole run when its Doc is written."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH + 1):
        inner = (v.values() if isinstance(v, dict) else v for v in level)
        level = [v for v in chain.from_iterable(inner) if isinstance(v, dict | list)]
        if not level:
            try:
                srsly.msgpack_dumps(data)
            except OverflowError:
                raise ValueError("it has a number that is too long.") from None
            return data
    raise ValueError(_TOO_DEEP)


def other_fields(doc: Doc, taken: Collection[str], lost: Counter[str]) -> dict:
    """The fields that a Doc carries, but for those whose names a format has taken."""
    fields = doc.user_data.get(FIELDS, {})
    lost.update(f'"{key}" fields' for key in fields if key in taken)
    return {key: value for key, value in fields.items() if key not in taken}
