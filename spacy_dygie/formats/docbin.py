"""spaCy's own `.spacy` files. A Doc's id travels in its user data."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotations import set_entities
from ..annotations.storage import is_ours
from .files import open_bytes

MAX_BYTES = 2_000_000_000  # unpacked: about 15 million words


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    with open_bytes(path) as file:
        try:
            packed = file.read(MAX_BYTES)
            if _fits(packed):
                yield from map(_with_ents, DocBin().from_bytes(packed).get_docs(vocab))
                return
        except ValueError, LookupError, TypeError, EOFError, OSError, zlib.error:
            raise ValueError(f"{path} is not a DocBin, or is cut short.") from None
    raise ValueError(
        f"{path} unpacks to over {MAX_BYTES:,} bytes, the limit for one DocBin. "
        "Split it into a folder of smaller ones."
    )


def _with_ents(doc: Doc) -> Doc:
    """Data that was made for spaCy's own recognizer has its entities in `doc.ents`."""
    complete = len(doc) and doc.has_annotation("ENT_IOB", require_complete=True)
    if complete and not any(map(is_ours, doc.spans)):
        set_entities(doc, doc.ents)
    return doc


def _fits(packed: bytes) -> bool:
    unpacker, size, step = zlib.decompressobj(), 0, 1 << 16
    for start in range(0, len(packed), step):
        size += len(unpacker.decompress(packed[start : start + step]))
        if size > MAX_BYTES:
            return False
    return True


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    with open_bytes(path, "wb") as file:
        file.write(docbin_bytes(docs))


def docbin_bytes(docs: Iterable[Doc]) -> bytes:
    return DocBin(docs=docs, store_user_data=True).to_bytes()
