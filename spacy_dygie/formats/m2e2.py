"""M2E2's text part (Li et al. 2020): news events, under TextEE's split."""

import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .dygie import from_dygie
from .files import located
from .textee import split_sentences

Sentence = dict[str, Any]

_ARCHIVE = Path("m2e2", "m2e2_annotations.zip")
_MEMBER = "m2e2_annotations/text_only_event.json"


def read_m2e2(assets: Path, nlp: Language, lost: Counter[str]) -> dict[str, list[Doc]]:
    """A Doc holds those sentences of one article that are in one split.

    TextEE splits by sentence, so most articles have a Doc in every split, and a
    Doc's sentences are in order but not always neighbours.
    """
    splits = split_sentences(m2e2_sentences(assets), assets / "textee" / "m2e2", lost)
    docs: dict[str, list[Doc]] = {split: [] for split in splits}
    for split, sentences in splits.items():
        for record in _articles(sentences):
            with located(f"{assets / _ARCHIVE}, article {record['doc_key']}"):
                docs[split].append(from_dygie(record, nlp, lost))
    return docs


def m2e2_sentences(assets: Path) -> dict[str, Sentence]:
    """The corpus's records by id, which is the article's name, "_" and a number."""
    path = assets / _ARCHIVE
    try:
        with zipfile.ZipFile(path) as archive:
            sentences = json.loads(archive.read(_MEMBER))
    except zipfile.BadZipFile, KeyError:
        raise ValueError(
            f"{path}: it is not a whole zip archive that holds {_MEMBER}. "
            "Delete it and fetch it again."
        ) from None
    return {sentence["sentence_id"]: sentence for sentence in sentences}


def _articles(sentences: list[Sentence]) -> Iterator[dict[str, Any]]:
    articles: dict[str, dict[int, Sentence]] = defaultdict(dict)
    for sentence in sentences:
        name, _, number = sentence["sentence_id"].rpartition("_")
        articles[name][int(number)] = sentence
    for name, numbered in articles.items():
        yield _record(name, [numbered[number] for number in sorted(numbered)])


def _record(name: str, sentences: list[Sentence]) -> dict[str, Any]:
    words, entities, events = [], [], []
    offset = 0

    def at(span: dict[str, Any], label: str) -> list[Any]:
        return [offset + span["start"], offset + span["end"] - 1, label]

    for sentence in sentences:
        words.append(sentence["words"])  # "sentence" lacks its last punctuation mark
        mentions = sentence["golden-entity-mentions"]
        entities.append([at(mention, mention["entity-type"]) for mention in mentions])
        events.append(
            [
                [at(event["trigger"], event["event_type"])]
                + [at(argument, argument["role"]) for argument in event["arguments"]]
                for event in sentence["golden-event-mentions"]
            ]
        )
        offset += len(sentence["words"])
    return {"doc_key": name, "sentences": words, "ner": entities, "events": events}
