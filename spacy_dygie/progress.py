"""A progress bar, where standard error is a terminal."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
DELAY = 1  # second: quick work prints nothing


def track(
    items: Iterable[T],
    what: str,
    total: int | None = None,
    *,
    unit: str = "docs",
    done: int = 0,
) -> Iterator[T]:
    """done: of the total, before the first of these items."""
    size = shutil.get_terminal_size()  # tqdm draws nothing if a terminal tells none
    with tqdm(
        items,
        what,
        total,
        leave=False,
        unit=f" {unit}",
        initial=done,
        ncols=size.columns - 1,
        nrows=size.lines,
        delay=DELAY,
        disable=None,
    ) as bar:
        yield from bar


def report(message: str) -> None:
    """To standard error, above any bar."""
    tqdm.write(message, file=sys.stderr)
