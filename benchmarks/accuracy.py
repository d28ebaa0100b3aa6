"""Scores the trained Open-ACE pipeline, and the shipped 8-bit one, from raw text.

    python benchmarks/accuracy.py

Run it after `spacy project run train`. It writes benchmarks/results/open-ace.json.
"""

from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.language import Language

from spacy_dygie.training.corpus import build_corpus
from spacy_dygie.visualize.terminal import METRICS


def f1(nlp: Language, path: Path) -> dict[str, float]:
    scores = nlp.evaluate(build_corpus(path)(nlp))
    return {metric: round(100 * scores[f"{metric}_f"], 2) for metric in METRICS}


def main(
    trained: Path = Path("training/open-ace/model-best"),
    shipped: Path = Path("pipelines/en_dygie_ace/en_dygie_ace"),
    corpus: Path = Path("corpus/open-ace"),
    output: Path = Path("benchmarks/results/open-ace.json"),
) -> None:
    nlp, unrounded = spacy.load(shipped), spacy.load(trained)
    config = nlp.config.interpolate()
    found: dict[str, Any] = {
        "encoder": config["components"]["span_graph"]["model"]["encoder"]["name"],
        "seed": config["system"]["seed"],
        "steps": config["training"]["max_steps"],
    }
    for split in ("dev", "dev-wikipedia", "dev-written"):
        found[split] = f1(nlp, corpus / f"{split}.spacy")
        found[f"{split} in 32 bits"] = f1(unrounded, corpus / f"{split}.spacy")
    srsly.write_json(output, found)


if __name__ == "__main__":
    typer.run(main)
