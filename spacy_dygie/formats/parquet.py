"""The rows of a Parquet file, as records."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .files import located, open_bytes

_ROWS_AT_ONCE = 1024


def import_pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ModuleNotFoundError:
        raise ValueError("Parquet needs pyarrow. Run: pip install pyarrow") from None
    return pyarrow


def parquet_records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each with where it is. A value that JSON lacks, such as a date, becomes text."""
    with located(path), open_bytes(path) as file:
        table = import_pyarrow().parquet.ParquetFile(file)
        if "text" not in table.schema_arrow.names:
            columns = ", ".join(table.schema_arrow.names)
            raise ValueError(f'it has no column "text", only {columns}.')
        batches = table.iter_batches(_ROWS_AT_ONCE)
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"{path}, row {number}", json.loads(json.dumps(row, default=_as_text))


def _as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
