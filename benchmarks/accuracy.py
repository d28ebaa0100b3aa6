"""Scores the trained Open-ACE pipeline, and the shipped 8-bit one, from raw text.

    python benchmarks/accuracy.py

Run it after `spacy project run train`. It writes benchmarks/results/en_dygie_ace.json.
"""

from pathlib import Path
from typing import Any

import spacy
import srsly
import typer

from spacy_dygie.training.results import f1_scores


def main(
    trained: Path = Path("training/open-ace/model-best"),
    shipped: Path = Path("pipelines/en_dygie_ace/en_dygie_ace"),
    corpus: Path = Path("corpus/open-ace"),
    output: Path = Path("benchmarks/results/en_dygie_ace.json"),
) -> None:
    # In float32 arithmetic, the figures are the same on every processor.
    plain = {"components.span_graph.model.encoder.mixed_precision": False}
    nlp, unrounded = (spacy.load(path, config=plain) for path in (shipped, trained))
    config = nlp.config.interpolate()
    found: dict[str, Any] = {
        "encoder": config["components"]["span_graph"]["model"]["encoder"]["name"],
        "seed": config["system"]["seed"],
        "steps": config["training"]["max_steps"],
    }
    for split in ("dev", "dev-wikipedia", "dev-written"):
        found[split] = f1_scores(nlp, corpus / f"{split}.spacy")
        found[f"{split} in 32 bits"] = f1_scores(unrounded, corpus / f"{split}.spacy")
    srsly.write_json(output, found)


if __name__ == "__main__":
    typer.run(main)
