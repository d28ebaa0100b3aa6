"""PHEE (Sun et al. 2022): drug events, one sentence a Doc, under TextEE's split."""

from collections import Counter
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .dygie import from_dygie
from .files import located, open_text
from .records import json_records
from .textee import split_sentences


def read_phee(assets: Path, nlp: Language, lost: Counter[str]) -> dict[str, list[Doc]]:
    """Events alone: PHEE's entity and relation lists are empty placeholders."""
    docs = {}
    for name in ("train", "dev", "test"):  # PHEE's own split, which TextEE regroups
        path = assets / "phee" / f"{name}.json"
        with open_text(path) as file:
            for where, line in json_records(file, path):
                with located(where):
                    doc = from_dygie(_record(line), nlp, lost)
                lost["sentences whose id a later one has"] += line["id"] in docs
                docs[line["id"]] = doc
    return split_sentences(docs, assets / "textee" / "phee", lost)


def _record(line: Any) -> dict[str, Any]:
    match line:
        case {"id": str(name), "sentence": words, "event": events}:
            return {"doc_key": name, "sentences": [words], "events": [events]}
    raise ValueError(
        'a line needs "id", "sentence" and "event". Use the files in PHEE\'s data/eeqa.'
    )
