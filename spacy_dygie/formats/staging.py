"""Writing in two steps: Docs become plain data where they are, and that is written."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .docbin import docbin_bytes
from .files import open_text
from .outputs import replacing
from .tables import TABLE_FORMATS, table_rows, write_tables
from .writing import JSON_FORMATS, counting_losses, write_docs, write_lines


def stage(docs: list[Doc], format: str, lost: Counter[str]) -> Any:
    """For a JSON format, the lines themselves."""
    if format in TABLE_FORMATS:
        return [table_rows(doc, lost) for doc in counting_losses(docs, format, lost)]
    if format in JSON_FORMATS:
        lines = io.StringIO()
        write_lines(counting_losses(docs, format, lost), lines, format, lost)
        return lines.getvalue()
    return docbin_bytes(docs)


def write_staged(
    staged: Iterable[Any], path: Path, format: str, lost: Counter[str]
) -> None:
    if format in TABLE_FORMATS:
        write_tables((rows for part in staged for rows in part), path, format)
    elif format in JSON_FORMATS:
        with replacing(path) as temporary, open_text(temporary, "wt") as file:
            file.writelines(staged)
    else:
        write_docs(staged_docs(staged), path, format, lost)


def staged_docs(staged: Iterable[bytes]) -> Iterator[Doc]:
    for data in staged:
        yield from DocBin().from_bytes(data).get_docs(Vocab())
