"""The texts and pipelines that are timed. What is missing is fetched or trained."""

import subprocess
import sys
from collections import defaultdict
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import srsly
from spacy.tokens import Doc

from spacy_dygie.formats import blank_pipeline, read_docs
from spacy_dygie.formats.m2e2 import m2e2_sentences

SHIPPED = "en_dygie_ace"
SMALL = "sentence-transformers/all-MiniLM-L12-v2"
BASE = "google-bert/bert-base-cased"
BASE_RUN = Path("training", "speed")
BASE_STEPS = 500
DYGIE = [sys.executable, "-m", "spacy_dygie"]


class Texts(NamedTuple):
    sentences: list[list[str]]  # of each text
    words: int

    @property
    def texts(self) -> list[str]:
        return [" ".join(sentences) for sentences in self.sentences]

    def write(self, path: Path) -> Path:
        srsly.write_jsonl(path, ({"text": text} for text in self.texts))
        return path


def dygie(*arguments: object) -> None:
    subprocess.run([*DYGIE, *map(str, arguments)], check=True, capture_output=True)


@cache
def corpus(name: str, split: str) -> list[Doc]:
    if not (folder := Path("corpus", name)).exists():
        dygie("project", "fetch", name)
        dygie("project", "prepare", name, folder)
    return list(read_docs(folder / f"{split}.spacy"))


def abstracts() -> Texts:
    docs = corpus("scierc", "dev")[:20]
    return Texts([[s.text for s in doc.sents] for doc in docs], sum(map(len, docs)))


@cache
def _articles() -> list[list[str]]:
    dygie("project", "fetch", "m2e2")
    articles = defaultdict(dict)
    for key, record in m2e2_sentences(Path("assets")).items():
        name, _, number = key.rpartition("_")
        articles[name][int(number)] = f"{record['sentence']}."
    return [[own[n] for n in sorted(own)] for _, own in sorted(articles.items())]


@cache
def news(words: int) -> Texts:
    """Whole articles of M2E2, none twice, until they have so many words."""
    nlp, articles = blank_pipeline(), _articles()
    sizes = accumulate(len(nlp(" ".join(article))) for article in articles)
    count, size = next((n, size) for n, size in enumerate(sizes, 1) if size >= words)
    return Texts(articles[:count], size)


def base_pipeline() -> Path:
    """Trained long enough that its beams and results have a real size."""
    if not (BASE_RUN / "model-last").exists():
        corpus("open-ace", "train")
        config, length = BASE_RUN / "config.cfg", ["--steps", BASE_STEPS]
        dygie("project", "configure", "open-ace", config, "--encoder", BASE, *length)
        dygie("train", config, "--output", BASE_RUN)
    return BASE_RUN / "model-best"
