"""A trained pipeline's scores, with all that is needed to repeat its run."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import dot_to_object

from ..visualize.scores import METRICS
from .configs import ENCODER
from .corpus import build_corpus

F1s = dict[str, float]


def f1_scores(nlp: Language, path: Path) -> F1s:
    """In percent. The data is read as the pipeline's config reads its dev data."""
    scores = nlp.evaluate(build_corpus(path, _gold_preproc(nlp))(nlp))
    found = {metric: scores.get(f"{metric}_f") for metric in METRICS}
    return {metric: round(100 * f, 2) for metric, f in found.items() if f is not None}


def run_record(nlp: Language, corpus: Path) -> dict[str, Any]:
    """corpus: a folder of splits. Each is scored, but for train."""
    config = nlp.config.interpolate()
    splits = sorted(path for path in corpus.glob("*.spacy") if path.stem != "train")
    return {
        **{path.stem: f1_scores(nlp, path) for path in splits},
        "input": "gold tokens and sentences" if _gold_preproc(nlp) else "raw text",
        "encoder": dot_to_object(config, ENCODER),
        "seed": config["system"]["seed"],
        **{key: value for key, value in nlp.meta["training"].items() if key != "run"},
    }


def _gold_preproc(nlp: Language) -> bool:
    return nlp.config.interpolate()["corpora"]["dev"].get("gold_preproc", False)
