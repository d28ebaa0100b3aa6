"""Results as four flat tables, and those as CSV or Parquet files."""

import csv
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from spacy.tokens import Doc, Span

from ..annotations import (
    entity_score,
    get_clusters,
    get_entities,
    get_events,
    get_relations,
)
from ..annotations.mentions import resolve
from ..annotations.rows import filling_events
from ..annotations.storage import ID
from ..text.sentences import sentence_starts
from ..text.words import MAX_SENTENCE
from .files import open_bytes, suffix
from .outputs import replacing
from .parquet import import_pyarrow

TABLE_FORMATS = ("csv", "parquet")
COLUMNS = {
    "entities": "document label text start end score resolved cluster sentence".split(),
    "relations": """document head label tail score
        head_label head_start head_end head_resolved
        tail_label tail_start tail_end tail_resolved sentence""".split(),
    "events": "document event label trigger start end score sentence".split(),
    "arguments": """document event event_label trigger role text label start end score
        resolved filler_event""".split(),
}
_WHOLE_NUMBERS = ("start", "end", "event", "cluster")
_COUNTS = {"event": "event", "filler_event": "event", "cluster": "cluster"}
_NUMBERED = {
    table: [(i, _COUNTS[name]) for i, name in enumerate(names) if name in _COUNTS]
    for table, names in COLUMNS.items()
}
_ROWS_AT_ONCE = 50_000
# A spreadsheet takes these for formulas, but reads a signed number as a number.
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)\s*[=+\-@]")

Rows = list[dict[str, Any]]


class DocRows(NamedTuple):
    """One Doc's rows, in which its events and clusters are numbered from 1."""

    name: str | None
    events: int
    clusters: int
    rows: list[tuple[str, tuple]]  # a table's name, and the cells after `document`


def to_tables(docs: Doc | Iterable[Doc]) -> dict[str, Rows]:
    """The rows of `entities`, `relations`, `events` and `arguments`."""
    tables: dict[str, Rows] = {name: [] for name in COLUMNS}
    docs = [docs] if isinstance(docs, Doc) else docs
    for name, row in _numbered(table_rows(doc, Counter()) for doc in docs):
        tables[name].append(dict(zip(COLUMNS[name], row, strict=True)))
    return tables


def table_paths(path: Path, format: str) -> dict[str, Path]:
    """`out.csv` stands for `out.events.csv` and the rest; a folder holds them."""
    if suffix(path) != f".{format}":
        return {name: path / f"{name}.{format}" for name in COLUMNS}
    cut = path.name.lower().rindex(f".{format}")
    stem, ending = path.name[:cut], path.name[cut:]
    return {name: path.with_name(f"{stem}.{name}{ending}") for name in COLUMNS}


def write_tables(docs: Iterable[DocRows], path: Path, format: str) -> None:
    """None of the four takes the place of an older one until all are whole."""
    kind = _CsvTable if format == "csv" else _ParquetTable
    with ExitStack() as outputs:
        paths = table_paths(path, format)
        new = {name: outputs.enter_context(replacing(p)) for name, p in paths.items()}
        tables = {}
        for name, columns in COLUMNS.items():
            file = outputs.enter_context(open_bytes(new[name], "wb"))
            tables[name] = kind(file, columns)
            outputs.callback(tables[name].close)
        for name, row in _numbered(docs):
            tables[name].add(row)


def table_rows(doc: Doc, lost: Counter[str]) -> DocRows:
    around, rows = _sentence_finder(doc), list[tuple[str, tuple]]()
    clusters, events = get_clusters(doc) or [], get_events(doc) or []
    cluster_of = {
        _at(mention): number
        for number, cluster in enumerate(clusters, 1)
        for mention in cluster.mentions
    }
    entities = get_entities(doc) or []
    others = cluster_of.keys() - set(map(_at, entities))
    lost["coreferent mentions that are not entities"] += len(others)
    for e in entities:
        found = e.label_, e.text, *_at(e), entity_score(e), resolve(e).text
        rows.append(("entities", (*found, cluster_of.get(_at(e)), around(e))))
    for r in get_relations(doc) or ():
        triple = r.head.text, r.label, r.tail.text, r.score
        ends = *_end(r.head), *_end(r.tail)
        rows.append(("relations", (*triple, *ends, around(r.head, r.tail))))
    for i, fillers in enumerate(filling_events(doc)):
        event, trigger = events[i], events[i].trigger
        key = i + 1, event.label, trigger.text
        rows.append(("events", (*key, *_at(trigger), event.score, around(trigger))))
        for a, filler in zip(event.arguments, fillers, strict=True):
            *span, resolved = _end(a.span)
            nested = None if filler is None else filler + 1
            filled = a.role, a.span.text, *span, a.score, resolved, nested
            rows.append(("arguments", (*key, *filled)))
    name = str(doc.user_data[ID]) if ID in doc.user_data else None
    return DocRows(name, len(events), len(clusters), rows)


def _numbered(docs: Iterable[DocRows]) -> Iterator[tuple[str, tuple]]:
    """Events and clusters are numbered through all the Docs, so one column joins."""
    earlier = {"event": 0, "cluster": 0}
    for number, (name, events, clusters, rows) in enumerate(docs):
        for table, cells in rows:
            row: list[Any] = [str(number) if name is None else name, *cells]
            for column, kind in _NUMBERED[table]:
                if row[column] is not None:
                    row[column] += earlier[kind]
            yield table, tuple(row)
        earlier["event"] += events
        earlier["cluster"] += clusters


def _sentence_finder(doc: Doc) -> Callable[..., str]:
    """Gives the sentences that hold some spans, or the near part of endless ones."""
    edges, text = [*sentence_starts(doc), len(doc)], doc.text

    def around(*spans: Span) -> str:
        first, last = min(s.start for s in spans), max(s.end for s in spans) - 1
        start = max(edges[bisect_right(edges, first) - 1], first - MAX_SENTENCE)
        end = min(edges[bisect_right(edges, last)], last + MAX_SENTENCE)
        return " ".join(text[doc[start].idx : doc[start:end].end_char].split())

    return around


def _at(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def _end(span: Span) -> tuple[Any, ...]:
    return span.label_ or None, *_at(span), resolve(span).text


class _CsvTable:
    def __init__(self, file: BinaryIO, columns: list[str]) -> None:
        # Without the byte-order mark, Excel misreads accents.
        self.file = TextIOWrapper(file, "utf-8-sig", newline="")
        self.writer = csv.writer(self.file)
        self.writer.writerow(columns)

    def add(self, row: tuple) -> None:
        self.writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
            for cell in row
        )

    def close(self) -> None:
        self.file.close()


class _ParquetTable:
    def __init__(self, file: BinaryIO, columns: list[str]) -> None:
        pyarrow = import_pyarrow()
        types = dict.fromkeys(_WHOLE_NUMBERS, "int64") | {"score": "double"}
        self.schema = pyarrow.schema(
            (name, types.get(name.split("_")[-1], "string")) for name in columns
        )
        self.writer = pyarrow.parquet.ParquetWriter(file, self.schema)
        self.batch = pyarrow.record_batch
        self.rows: list[tuple] = []

    def add(self, row: tuple) -> None:
        self.rows.append(row)
        if len(self.rows) == _ROWS_AT_ONCE:
            self._flush()

    def _flush(self) -> None:
        if self.rows:
            columns = list(map(list, zip(*self.rows, strict=True)))
            self.writer.write_batch(self.batch(columns, schema=self.schema))
        self.rows = []

    def close(self) -> None:
        self._flush()
        self.writer.close()
