"""TextEE's splits (Huang et al. 2024): for each split, a file of sentence ids."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path


def split_sentences[T](
    sentences: Mapping[str, T], folder: Path, lost: Counter[str]
) -> dict[str, list[T]]:
    """Share out the sentences, which are keyed by id. They keep their order."""
    splits: dict[str, list[T]] = {"train": [], "dev": [], "test": []}
    places: dict[str, str] = {}
    for split in splits:
        path = folder / f"{split}.txt"
        for name in path.read_text(encoding="utf-8").split():
            if name not in sentences:
                raise ValueError(
                    f"{path}: the corpus has no sentence {name}. Delete the "
                    "downloaded corpus and its split, and fetch them again."
                )
            if places.setdefault(name, split) != split:
                raise ValueError(
                    f"{path}: {name} is in {places[name]}.txt too. Take all three "
                    "lists from the same one of TextEE's splits."
                )
    for name, sentence in sentences.items():
        if name in places:
            splits[places[name]].append(sentence)
        else:
            lost["sentences that are in no split"] += 1
    return splits
