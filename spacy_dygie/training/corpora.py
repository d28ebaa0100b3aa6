"""The corpora that the project workflow knows: their assets and their splits."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..formats import read_docs
from ..formats.open_ace import PARTS, read_open_ace

Splits = dict[str, list[Doc]]


@dataclass(frozen=True)
class Corpus:
    folders: tuple[str, ...]  # under assets/
    read: Callable[[Path, Language], Splits]


def _open_ace(assets: Path, nlp: Language) -> Splits:
    """`dev` is the real news alone: the other parts are easier, and kept apart."""
    splits: Splits = defaultdict(list)
    for part in PARTS:
        for split, doc in read_open_ace(assets, part, nlp):
            apart = split == "dev" and part != "voa"
            splits[f"dev-{part}" if apart else split].append(doc)
    return splits


def _scierc(assets: Path, nlp: Language) -> Splits:
    return {
        split: list(read_docs(assets / "scierc" / f"{split}.json", nlp))
        for split in ("train", "dev", "test")
    }


CORPORA = {
    "open-ace": Corpus(("m2e2", "redocred"), _open_ace),
    "scierc": Corpus(("scierc",), _scierc),
}


def get_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise ValueError(
            f"There is no corpus {name!r}. Choose from {', '.join(CORPORA)}."
        )
    return CORPORA[name]
