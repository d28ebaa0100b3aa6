"""Finding files, opening them, and naming them in errors."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from glob import glob
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, TextIO

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md")
MAX_TEXT = 20_000_000  # characters in one document: some thirty long books


def suffix(path: Path) -> str:
    """The file's type, whether or not it is compressed."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def files_under(folder: Path) -> list[Path]:
    # Unlike Path.rglob, it follows links and skips what editors and macOS hide.
    names = glob("**", root_dir=folder, recursive=True)  # noqa: PTH207
    return sorted(folder / name for name in names if not (folder / name).is_dir())


def open_bytes(path: Path, mode: str = "rb") -> BinaryIO:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, mode)


def open_text(path: Path, mode: str = "rt") -> TextIO:
    """Line ends stay as they are, so that offsets index the file's own text."""
    encoding = "utf-8-sig" if mode == "rt" else "utf-8"
    return TextIOWrapper(open_bytes(path, f"{mode[0]}b"), encoding, newline="")


def read_text(path: Path) -> str:
    with located(path), open_text(path) as file:
        return within_limit(file.read(MAX_TEXT + 1))


def within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise ValueError(
            f"the text has over {MAX_TEXT:,} characters, the limit for one document. "
            "Split it."
        )
    return text


@contextmanager
def located(where: object) -> Iterator[None]:
    """Name the place in any error that reading it raises."""
    try:
        yield
    except UnicodeError:
        raise ValueError(f"{where}: the text is not UTF-8. Save it as UTF-8.") from None
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{where}: {error}") from None
