"""Cutting words into encoder windows, and windows into passes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from torch import Tensor

from ..text.words import DOC_STRIDE


class Window(NamedTuple):
    """The words that the encoder reads together, and those whose vectors it keeps."""

    read: range
    kept: range


class Batching(NamedTuple):
    max_pieces: int  # in one pass
    min_fill: float = 1.0  # of a block's longest window; a shorter one starts another
    window_step: int = 1  # a window is padded to a multiple of this
    pass_step: int = 1  # and a pass to a multiple of this

    @property
    def pads_windows(self) -> bool:
        return self.min_fill < 1 or self.window_step > 1


class Block(NamedTuple):
    """Windows of one length. A pass is some blocks, end to end."""

    windows: int
    length: int
    real: Tensor | None  # (windows, length) which pieces are not padding


def block_rows(blocks: Sequence[Block], rows: int) -> list[int]:
    """How many of a pass's rows each block has, and how many are left over."""
    sizes = [block.windows * block.length for block in blocks]
    return [*sizes, rows - sum(sizes)]


def round_up(size: int, step: int) -> int:
    return size + -size % step


def cut_windows(
    sizes: Sequence[int], sentences: Sequence[int], limit: int, context: int | None
) -> list[Window]:
    """Windows of at most `limit` pieces, which keep every word once.

    sizes, sentences: each word's number of pieces, and its sentence.
    context: the sentences that a window reads, around the one that it keeps. With None
        it reads and keeps as many whole sentences of one Doc as fit.
    """
    runs = _runs(sizes, sentences, limit, pack=context is None)
    side = (context or 1) // 2
    filled = list(accumulate(sizes, initial=0))
    windows = []
    for number, kept in enumerate(runs):
        start, stop = kept.start, kept.stop
        # The nearest sentences come first, for as long as there is room.
        near = range(max(number - side, 0), min(number + side + 1, len(runs)))
        for other in (runs[i] for i in sorted(near, key=lambda i: abs(i - number))):
            low, high = min(start, other.start), max(stop, other.stop)
            close = abs(sentences[other.start] - sentences[kept.start]) <= side
            if close and filled[high] - filled[low] <= limit:
                start, stop = low, high
        windows.append(Window(range(start, stop), kept))
    return windows


def _runs(
    sizes: Sequence[int], sentences: Sequence[int], limit: int, *, pack: bool
) -> list[range]:
    """Whole sentences, unless one overflows the limit."""
    runs = []
    start = filled = 0
    for number, group in groupby(range(len(sizes)), key=sentences.__getitem__):
        words = list(group)
        needed = sum(sizes[word] for word in words)
        breaks = not pack or number % DOC_STRIDE == 0 or filled + needed > limit
        for word in words:
            if filled and (breaks or filled + sizes[word] > limit):
                runs.append(range(start, word))
                start, filled = word, 0
            breaks = False
            filled += sizes[word]
    if filled:
        runs.append(range(start, len(sizes)))
    return runs


def plan_passes(
    lengths: Sequence[int], batching: Batching
) -> Iterator[list[list[int]]]:
    """The windows of each block of each pass, the longest first."""
    blocks: list[list[int]] = []
    filled = 0
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        longest = lengths[blocks[-1][0]] if blocks else 0
        joins = bool(blocks) and lengths[i] >= batching.min_fill * longest
        if blocks and filled + (longest if joins else lengths[i]) > batching.max_pieces:
            yield blocks
            blocks, filled, joins = [], 0, False
        if not joins:
            blocks.append([])
        blocks[-1].append(i)
        filled += lengths[blocks[-1][0]]
    if blocks:
        yield blocks
