"""Cutting words into encoder windows, and windows into padded batches."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..text.words import DOC_STRIDE

MAX_BATCH_PIECES = 2048
MIN_FILL = 0.8  # of a batch's longest window; a shorter one starts a new batch


def cut_windows(
    sizes: Sequence[int], sentences: Sequence[int], limit: int
) -> list[range]:
    """Runs of words with at most `limit` pieces, that hold every word once.

    A window is whole sentences of one Doc, unless one sentence overflows it.
    """
    windows = []
    start = filled = 0
    for number, group in groupby(range(len(sizes)), key=sentences.__getitem__):
        words = list(group)
        needed = sum(sizes[word] for word in words)
        breaks = number % DOC_STRIDE == 0 or filled + needed > limit
        for word in words:
            if filled and (breaks or filled + sizes[word] > limit):
                windows.append(range(start, word))
                start, filled = word, 0
            breaks = False
            filled += sizes[word]
    if filled:
        windows.append(range(start, len(sizes)))
    return windows


def batch_by_size(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Groups of windows of like length, the longest first in each."""
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        longest = lengths[batch[0]] if batch else 0
        if (
            longest * (len(batch) + 1) > MAX_BATCH_PIECES
            or lengths[i] < MIN_FILL * longest
        ):
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
