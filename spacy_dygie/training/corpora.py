"""The corpora that the project workflow knows: their assets and their splits."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from spacy.language import Language

from ..formats import read_docs, write_docs
from ..formats.ace05 import read_ace05
from ..formats.genia import read_genia
from ..formats.m2e2 import read_m2e2
from ..formats.open_ace import PARTS, read_open_ace
from ..formats.phee import read_phee
from ..formats.wlp import read_wlp
from .corpus import Splits


@dataclass(frozen=True)
class Corpus:
    """
    folders: under assets/.
    read: takes assets/, a pipeline, and a counter of what it leaves out.
    licensed: `read` also takes the licence holder's `source`, and `options`.
    """

    folders: tuple[str, ...]
    read: Callable[..., Splits]
    licensed: bool = False


def _open_ace(assets: Path, nlp: Language, lost: Counter[str]) -> Splits:
    """`dev` is the real news alone: the other parts are easier, and kept apart."""
    splits: Splits = defaultdict(list)
    for part in PARTS:
        for split, doc in read_open_ace(assets, part, nlp):
            apart = split == "dev" and part != "voa"
            splits[f"dev-{part}" if apart else split].append(doc)
    return splits


def _scierc(assets: Path, nlp: Language, lost: Counter[str]) -> Splits:
    return {
        split: list(read_docs(assets / "scierc" / f"{split}.json", nlp, lost=lost))
        for split in ("train", "dev", "test")
    }


CORPORA = {
    "open-ace": Corpus(("m2e2", "redocred"), _open_ace),
    "scierc": Corpus(("scierc",), _scierc),
    "genia": Corpus(("genia",), read_genia),
    "wlp": Corpus(("wlp",), read_wlp),
    "phee": Corpus(("phee", "textee/phee"), read_phee),
    "m2e2": Corpus(("m2e2", "textee/m2e2"), read_m2e2),
    "ace05": Corpus(("ace05-splits",), partial(read_ace05, events=False), True),
    "ace05-e": Corpus(("ace05-splits",), partial(read_ace05, events=True), True),
}


def get_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise ValueError(
            f"There is no corpus {name!r}. Choose from {', '.join(CORPORA)}. "
            "For data of your own, give a name and its place: --vars.corpus mine "
            "--vars.source FOLDER"
        )
    return CORPORA[name]


def read_corpus(
    name: str,
    assets: Path,
    nlp: Language,
    lost: Counter[str],
    source: Path | None = None,
    options: Sequence[str] = (),
) -> Splits:
    corpus = get_corpus(name)
    if not corpus.licensed:
        if source or options:
            raise ValueError(
                f"A source and options are for ace05 and ace05-e, not for {name}. "
                "For data of your own, choose a new name: --vars.corpus mine"
            )
        return corpus.read(assets, nlp, lost)
    if source is None:
        raise ValueError(
            f"{name} is licensed, and cannot be downloaded. Name your copy of "
            "LDC2006T06 with --vars.source FOLDER."
        )
    return corpus.read(assets, nlp, lost, source=source, options=options)


def write_splits(splits: Splits, folder: Path) -> None:
    for split, docs in splits.items():
        write_docs(docs, folder / f"{split}.spacy")
