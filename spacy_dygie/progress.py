"""A progress bar, where standard error is a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sized

from tqdm import tqdm

DELAY = 1  # second: quick work prints nothing


def track[T](
    items: Iterable[T],
    what: str,
    total: int | None = None,
    *,
    unit: str = "docs",
    done: int = 0,
    size: Callable[[T], int] = lambda item: 1,
) -> Iterator[T]:
    """done: of the total, before the first of these items. size: an item's units."""
    total = total or (len(items) if isinstance(items, Sized) else None)
    screen = shutil.get_terminal_size()  # tqdm draws nothing if a terminal tells none
    with tqdm(
        desc=what,
        total=total,
        leave=False,
        unit=f" {unit}",
        initial=done,
        ncols=screen.columns - 1,
        nrows=screen.lines,
        delay=DELAY,
        disable=None,
    ) as bar:
        for item in items:
            yield item
            bar.update(size(item))


def report(message: str) -> None:
    """To standard error, above any bar."""
    tqdm.write(message, file=sys.stderr)
