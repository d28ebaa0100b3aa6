"""A progress bar, where standard error is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
DELAY = 1  # second: quick work prints nothing


def track(docs: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    total = total or length_hint(docs) or None
    with tqdm(
        docs, what, total, leave=False, unit=" docs", delay=DELAY, disable=None
    ) as bar:
        yield from bar


def report(message: str) -> None:
    """To standard error, above any bar."""
    tqdm.write(message, file=sys.stderr)
