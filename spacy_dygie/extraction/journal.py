"""The finished parts of an output, kept beside it until it is whole."""

import hashlib
import json
import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..progress import report
from .source import Chunk
from .worker import Part

Run = Callable[[Iterable[Chunk]], Iterator[Part]]
"""Annotates chunks, and keeps their order."""


class Journal:
    """A part is filed under its texts and the recipe: it is reused only for both.

    recipe: all that decides a part besides its texts, as JSON values.
    """

    def __init__(self, database: sqlite3.Connection, recipe: Any) -> None:
        self.database = database
        self.recipe = recipe

    def __len__(self) -> int:
        return self.database.execute("SELECT count(*) FROM parts").fetchone()[0]

    def resume(self, run: Run, chunks: Iterable[Chunk]) -> Iterator[Part]:
        """The part of every chunk, in order. `run` gets those not yet filed."""
        waiting: deque[tuple[bytes, bool]] = deque()  # a key, and whether it is filed

        def unfinished() -> Iterator[Chunk]:
            for chunk in chunks:
                key = hashlib.sha256(json.dumps([self.recipe, chunk]).encode()).digest()
                filed = self._select("1", key) is not None
                waiting.append((key, filed))
                if not filed:
                    yield chunk

        def finished() -> Iterator[Part]:
            while waiting and waiting[0][1]:
                (data,) = self._select("data", waiting.popleft()[0])
                yield Part.from_bytes(zlib.decompress(data))

        for part in run(unfinished()):
            yield from finished()
            key, _ = waiting.popleft()
            if part.counts:
                row = key, zlib.compress(part.to_bytes(), 1)
                self.database.execute("REPLACE INTO parts VALUES (?, ?)", row)
            yield part
        yield from finished()

    def _select(self, column: str, key: bytes) -> Any:
        query = f"SELECT {column} FROM parts WHERE key = ?"
        return self.database.execute(query, [key]).fetchone()


def journal_path(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.resume")


@contextmanager
def open_journal(output: Path, recipe: Any) -> Iterator[Journal]:
    """It is deleted at the end, unless the run stops early with some work done."""
    path = journal_path(output)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)  # it holds the texts
    try:
        with closing(sqlite3.connect(path, 0, isolation_level=None)) as database:
            database.executescript(
                """PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS parts (key BLOB PRIMARY KEY, data BLOB);
                COMMIT"""
            )
            if len(journal := Journal(database, recipe)):
                report(f"Resuming the run that was writing {output}.")
            try:
                yield journal
            except BaseException:
                if not len(journal):
                    path.unlink()
                raise
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ValueError(f"Another run is writing {output}.") from None
        cure = "Delete it to start afresh."
        full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
        raise OSError(f"{path}: {error}. {'Make room.' if full else cure}") from None
    path.unlink()
