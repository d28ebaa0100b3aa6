"""The texts of a run, and the chunks in which they are handed out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..formats.files import TEXT_SUFFIXES, suffix
from ..formats.texts import Text, find_files, plain_text, read_texts
from ..progress import report

CHUNK_CHARACTERS = 40_000  # a second or two of work, which is what a kill costs
CHUNK_TEXTS = 256

Chunk = list[Text]


class Source:
    """`skipped` says why each text that could not be read or annotated was not."""

    def __init__(self, inputs: Iterable[Path], texts: Iterable[str] = ()) -> None:
        self.files = find_files(inputs, report)
        self.texts = [texts] if isinstance(texts, str) else list(texts)
        self.skipped: list[str] = []

    def __iter__(self) -> Iterator[Text]:
        for number, text in enumerate(self.texts, 1):
            yield plain_text(f"text {number}", text)
        yield from read_texts(self.files, self.skip)

    @property
    def total(self) -> int | None:
        """The number of texts, where it is known without reading them."""
        countable = all(suffix(file) in TEXT_SUFFIXES for file in self.files)
        return len(self.files) + len(self.texts) if countable else None

    def chunks(self) -> Iterator[Chunk]:
        chunk, size = [], 0
        for text in self:
            chunk.append(text)
            size += len(text.record)
            if size >= CHUNK_CHARACTERS or len(chunk) == CHUNK_TEXTS:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def skip(self, message: str) -> None:
        self.skipped.append(message)
        report(f"Skipped {message}")
