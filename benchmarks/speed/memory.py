"""Peak memory, each case in a process of its own. It needs Linux."""

import multiprocessing
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import spacy
from inputs import SHIPPED, Texts, abstracts, corpus, news
from spacy.tokens import Doc
from spacy.training import Example

from spacy_dygie import extract
from spacy_dygie.training.optimizer import build_optimizer


def _measured(case: Callable, *arguments: object) -> tuple:
    result = case(*arguments)
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return result, int(peak) / 2**20


def _apart(case: Callable, *arguments: object) -> tuple:
    """Its result, and its peak in GiB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, case, *arguments).result()


def _book(sample: Texts, warm_up: list[str]) -> float:
    nlp = spacy.load(SHIPPED)
    list(nlp.pipe(warm_up))
    start = perf_counter()
    nlp("\n\n".join(sample.texts))
    return sample.words / (perf_counter() - start)


def _collection(size: int, sentences: list[str]) -> None:
    """Each text has a word that no other has."""
    texts = [[f"{s} Ref{i}."] for i, s in enumerate(islice(cycle(sentences), size))]
    with TemporaryDirectory() as folder:
        source = Texts(texts, 0).write(Path(folder, "texts.jsonl"))
        del texts
        extract(source, Path(folder, "results.jsonl"))


def _training() -> None:
    docs = iter(corpus("open-ace", "train"))
    doc, nlp = next(docs), spacy.load(SHIPPED)
    while len(doc) < 5000:
        doc = Doc.from_docs([doc, next(docs)])
    optimizer = build_optimizer(10**6)
    for _ in range(2):
        nlp.update([Example(nlp.make_doc(doc.text), doc)], drop=0.15, sgd=optimizer)


def books() -> dict[str, float]:
    found = {}
    for words in (10_000, 100_000):
        speed, peak = _apart(_book, news(words), abstracts().texts)
        found[f"one text of {words:,} words, words a second"] = speed
        found[f"one text of {words:,} words, GiB"] = peak
    return found


def memory() -> dict[str, float]:
    sentences = sum(news(100_000).sentences, [])
    found = {
        f"`extract` over {size:,} texts, GiB": _apart(_collection, size, sentences)[1]
        for size in (2_000, 20_000)
    }
    return found | {"training on one text of 5,000 words, GiB": _apart(_training)[1]}
