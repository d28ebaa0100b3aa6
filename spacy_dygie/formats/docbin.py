"""spaCy's own `.spacy` files. A Doc's id travels in its user data."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        docs = DocBin().from_disk(path)
    except ValueError:
        raise ValueError(f"{path} is not a DocBin, or is cut short.") from None
    return docs.get_docs(vocab)


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    DocBin(docs=docs, store_user_data=True).to_disk(path)
