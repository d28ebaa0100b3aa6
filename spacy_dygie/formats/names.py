"""The formats by name."""

from pathlib import Path

from .files import suffix

_BOTH_WAYS = ("spacy", "jsonl", "dygie", "dygie-predicted", "brat")
READ = (*_BOTH_WAYS, "prodigy")
WRITTEN = (*_BOTH_WAYS, "csv", "parquet", "graphml")


def format_by_suffix(path: Path) -> str | None:
    """None where the name does not tell, as with the kinds of JSON."""
    name = suffix(path).removeprefix(".")
    return name if name in ("spacy", "csv", "parquet", "graphml") else None


def checked(format: str | None, known: tuple[str, ...], verb: str) -> str | None:
    if format not in (None, *known):
        raise ValueError(
            f"There is no format {format!r} to {verb}. Choose from {', '.join(known)}."
        )
    return format
