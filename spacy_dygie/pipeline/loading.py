"""A trained pipeline by its name or its folder."""

from pathlib import Path

import spacy
from spacy.language import Language

DEFAULT_MODEL = "en_dygie_ace"

Pipeline = str | Path | Language


def load_pipeline(model: Pipeline, gpu_id: int = -1) -> Language:
    if isinstance(model, Language):
        return model
    if not (spacy.util.is_package(str(model)) or Path(model, "config.cfg").exists()):
        cure = "Give a trained pipeline's folder, or the name of an installed one."
        if model == DEFAULT_MODEL:
            cure = f"In the project's folder, run: pip install ./pipelines/{model}"
        raise ValueError(f"There is no pipeline {str(model)!r}. {cure}")
    if Path(model, "model-best").is_dir():
        raise ValueError(
            f"{model} is a run's folder. Name {Path(model, 'model-best')}."
        )
    use_gpu(gpu_id)
    return spacy.load(model)


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
