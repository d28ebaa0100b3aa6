"""A user's files as train, dev and perhaps test."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import combinations
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...annotations import declare_labels
from ...annotations.labels import LABELLED, count_labels
from ...annotations.rows import get_rows
from ...annotations.scope import declares_labels
from ...annotations.slicing import is_annotated, split_doc
from ...annotations.storage import EVENTS, FIELDS, ID, ROLES
from ...formats import read_docs
from ...formats.brat import is_brat
from ...formats.files import JSON_SUFFIXES, suffix
from ...formats.reading import data_files
from ...progress import track
from ...text.sentences import ensure_sentences
from ..corpus import Splits

DEV_SHARE = 0.15
MAX_DEV_WORDS = 20_000  # more tells little more, and slows every evaluation
FEW_DOCS = 10  # with fewer, long ones are cut up so that dev can have a part
PASSAGE = 200
_NAMES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_NAMES |= dict.fromkeys("dev devel development val valid validation".split(), "dev")


def read_splits(
    sources: Sequence[Path],
    dev: Path | None,
    nlp: Language,
    lost: Counter[str],
    *,
    adding: bool = False,
) -> Splits:
    """
    sources: each is one corpus, with labels of its own.
    adding: the labels join a trained pipeline's, of which these Docs say nothing.
    """
    splits: Splits = {"train": [], "dev": [], "test": []}
    corpora: dict[tuple[Path, str], list[Doc]] = defaultdict(list)
    parts = [(s, split, path) for s in sources for split, path in _parts(s, lost)]
    if dev:
        if any(split == "dev" for _, split, _ in parts):
            raise ValueError(f"The data has a dev split already. Leave out {dev}.")
        parts.append((sources[0] if len(sources) == 1 else dev, "dev", dev))
    for source, split, path in parts:
        for doc in _annotated(path, nlp, lost):
            splits[split].append(doc)
            corpora[source, str(doc.user_data.get(FIELDS, {}).get("dataset"))] += [doc]
    _declare(list(corpora.values()), adding)
    held_out = {_wording(doc) for doc in splits["dev"] + splits["test"]}
    train = [doc for doc in splits["train"] if _wording(doc) not in held_out]
    repeats = len(splits["train"]) - len(train)
    lost["training documents whose text is also in dev or test"] += repeats
    if not train:
        raise ValueError("Every training document is also in dev or test. Part them.")
    splits["train"] = train
    if not splits["dev"]:
        splits["train"], splits["dev"] = _hold_out(train)
    return {split: docs for split, docs in splits.items() if docs}


def _parts(source: Path, lost: Counter[str]) -> list[tuple[str, Path]]:
    """A folder is split already if most of its names say train, and dev or test."""
    inside = sorted(source.glob("[!.]*")) if source.is_dir() else []
    named = {path: _splits_in(path) for path in inside if _is_data(path)}
    parts = [(split, path) for path, splits in named.items() for split in splits]
    others = sum(not splits for splits in named.values())
    if not {split for split, _ in parts} > {"train"} or 2 * others > len(named):
        return [("train", source)]
    for (_, a), (_, b) in combinations(parts, 2):
        if a.name.split(".")[0] == b.name.split(".")[0]:
            names = f"{a.name} and {b.name}" if a != b else a.name
            raise ValueError(
                f"{source} has {names}. Give each split once, by its name."
            )
    lost["files and folders beside train, dev and test"] += others
    return parts


def _is_data(path: Path) -> bool:
    if path.is_dir():
        return is_brat(path) or bool(data_files(path))
    return suffix(path) in (".ann", ".spacy", *JSON_SUFFIXES)


def _splits_in(path: Path) -> list[str]:
    words = re.findall("[a-z]+", path.name.lower()) if suffix(path) != ".ann" else ()
    return sorted({_NAMES[word] for word in words if word in _NAMES})


def _annotated(path: Path, nlp: Language, lost: Counter[str]) -> list[Doc]:
    docs = list(track(read_docs(path, nlp, lost=lost), f"Reading {path.name}"))
    kept = [doc for doc in docs if doc.text.strip() and is_annotated(doc)]
    if not kept:
        raise ValueError(f"{path} has no entities, relations, clusters or events.")
    lost["documents with no text or no annotated layer"] += len(docs) - len(kept)
    return kept


def _declare(corpora: list[list[Doc]], adding: bool) -> None:
    """A label that a corpus never uses was not looked for, so it is no negative."""
    used = [set(count_labels(docs)) for docs in corpora]
    every = set().union(*used)
    for docs, own in zip(corpora, used, strict=True):
        layers = LABELLED if adding else {layer for layer, _ in every - own}
        for doc in docs:
            declared = {
                layer: [label for its, label in own if its == layer]
                for layer in sorted(layers)
                if get_rows(doc, EVENTS if layer == ROLES else layer) is not None
                and not declares_labels(doc, layer)
            }
            declare_labels(doc, **declared)


def _wording(doc: Doc) -> bytes:
    return sha256("".join(doc.text.split()).encode()).digest()


def _hold_out(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    """By a hash of the text: copies stay together, and more data moves few Docs.

    The last Doc with some label stays in train.
    """
    if len(docs) < FEW_DOCS:
        docs = [part for doc in docs for part in _passages(doc)]
    copies: dict[bytes, list[Doc]] = defaultdict(list)
    for doc in docs:
        copies[_wording(doc)].append(doc)
    left, words = count_labels(docs), sum(map(len, docs))
    wanted, size = min(DEV_SHARE * words, MAX_DEV_WORDS), 0
    dev: set[Doc] = set()
    for _, same in sorted(copies.items()):
        if size >= wanted:
            break
        labels, length = count_labels(same), sum(map(len, same))
        spare = all(left[label] > count for label, count in labels.items())
        if spare and size + length <= words / 2:
            dev.update(same)
            left, size = left - labels, size + length
    if not dev or (left and not count_labels(dev)):
        raise ValueError(
            "There is too little data to set labelled documents aside as dev. "
            "Annotate more, or name dev data with --dev."
        )
    return [d for d in docs if d not in dev], [d for d in docs if d in dev]


def _passages(doc: Doc) -> list[Doc]:
    ensure_sentences(doc)
    parts = split_doc(doc, min(PASSAGE, len(doc) // FEW_DOCS))
    if len(parts) > 1 and ID in doc.user_data:
        for number, part in enumerate(parts, 1):
            part.user_data[ID] = f"{doc.user_data[ID]}, part {number}"
    return parts
