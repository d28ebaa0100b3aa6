"""Times each interface against bare bert-base, in turn in one run.

    python benchmarks/speed.py corpus/scierc/dev.spacy

The Docs' sentences feed the baseline and their raw text feeds us. Run nothing else
meanwhile. The figures go to benchmarks/results/speed.json.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import spacy
import srsly
import torch
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, minibatch_by_words
from transformers import AutoModel, AutoTokenizer

from spacy_dygie.formats import blank_pipeline, read_docs
from spacy_dygie.training.optimizer import build_optimizer

BASELINE = "google-bert/bert-base-cased"
SENTENCE = "Police arrested the former head of the port authority in Lagos on Tuesday."


def seconds(work: Callable[[], object], repeats: int = 3, warm: bool = True) -> float:
    times = []
    for _ in range(repeats + warm):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[warm:])


def process_seconds(*arguments: object, repeats: int = 3) -> float:
    command = [sys.executable, *map(str, arguments)]
    return seconds(
        lambda: subprocess.run(command, check=True, capture_output=True), repeats, False
    )


def bare_seconds(name: str, batches: list[list[str]], repeats: int = 3) -> float:
    """transformers alone: float32, one sentence a row, padded."""
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModel.from_pretrained(name),
    )

    @torch.inference_mode()
    def encode() -> None:
        for sentences in batches:
            model(**tokenizer(sentences, padding=True, return_tensors="pt"))

    return seconds(encode, repeats)


def training_seconds(nlp: Language, docs: list[Doc]) -> tuple[float, float]:
    """Of one pass over the Docs, and of the optimizer's steps within it."""
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    batches = list(minibatch_by_words(examples, 300, tolerance=0.3))
    optimizer = build_optimizer(10**6)
    for _ in range(2):  # the first pass warms up
        start, stepping = time.perf_counter(), 0.0
        for batch in batches:
            nlp.update(batch, drop=0.1, sgd=False)
            for _, pipe in nlp.pipeline:
                stepping += seconds(lambda p=pipe: p.finish_update(optimizer), 1, False)
    return time.perf_counter() - start, stepping


def main(
    data: Path,
    model: str = "en_dygie_ace",
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2",
    output: Path = Path("benchmarks/results/speed.json"),
) -> None:
    docs = list(read_docs(data, blank_pipeline()))[:20]
    texts, words = [doc.text for doc in docs], sum(map(len, docs))
    nlp = spacy.load(model)
    found: dict[str, float] = {"threads": torch.get_num_threads(), "words": words}

    def record(name: str, value: float) -> None:
        found[name] = round(value, 3)
        print(f"{name}: {found[name]}", flush=True)

    sentences = [[sentence.text for sentence in doc.sents] for doc in docs]
    record("baseline_words_per_s", words / bare_seconds(BASELINE, sentences))
    record("pipe_words_per_s", words / seconds(lambda: list(nlp.pipe(texts))))
    record("call_words_per_s", words / seconds(lambda: [*map(nlp, texts)]))
    record("sentence_ms", 1000 * seconds(lambda: nlp(SENTENCE), 50))
    record("sentence_bare_encoder_ms", 1000 * bare_seconds(encoder, [[SENTENCE]], 50))

    many = texts * (100_000 // words + 1)
    size = words * len(many) / len(texts)
    record("book_words_per_s", size / seconds(lambda: nlp("\n\n".join(many)), 1, False))
    record("peak_memory_gb", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20)
    record(
        "large_pipe_words_per_s", size / seconds(lambda: list(nlp.pipe(many)), 1, False)
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "texts.jsonl")
        srsly.write_jsonl(path, ({"text": text} for text in many))
        command = ["-m", "spacy_dygie", "extract", "--model", model]
        start_up = process_seconds(*command, "--text", "Hi")
        large = process_seconds(*command, path, repeats=1)
    record("extract_start_up_s", start_up)
    record("extract_words_per_s", size / (large - start_up))
    record("load_s", process_seconds("-c", f"import spacy; spacy.load({model!r})"))
    record(
        "import_spacy_transformers_s",
        process_seconds("-c", "import spacy_transformers"),
    )
    with_bert = "import spacy_transformers; from transformers import BertModel"
    record("import_with_bert_s", process_seconds("-c", with_bert))
    record("help_s", process_seconds("-m", "spacy_dygie", "--help"))

    total, stepping = training_seconds(spacy.load(model), docs)
    record("training_words_per_s", words / total)
    record("optimizer_share", stepping / total)
    srsly.write_json(output, found)


if __name__ == "__main__":
    typer.run(main)
