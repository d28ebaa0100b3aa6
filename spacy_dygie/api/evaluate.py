"""evaluate()"""

from pathlib import Path
from typing import Any

from spacy.scorer import Scorer

from ..formats.outputs import refuse_overwriting, write_json
from ..formats.reading import source_files
from ..pipeline.loading import Pipeline, load_pipeline
from ..progress import track
from ..training.corpus import build_corpus
from .paths import AnyPath


def evaluate(
    model: Pipeline,
    data: AnyPath,
    *,
    output: AnyPath | None = None,
    gold_preproc: bool = False,
    gpu_id: int = -1,
) -> dict[str, Any]:
    """The scores of docs/evaluation.md, which `output` gets as JSON.

    gold_preproc: use the data's own tokens and sentences, not its raw text.
    """
    refuse_overwriting([Path(output)] if output else [], source_files(Path(data)))
    nlp = load_pipeline(model, gpu_id)
    examples = list(build_corpus(Path(data), gold_preproc)(nlp))
    docs = nlp.pipe(example.predicted for example in examples)
    for doc, example in zip(
        track(docs, "Predicting", len(examples)), examples, strict=True
    ):
        example.predicted = doc
    scores = Scorer(nlp).score(examples)
    if output:
        write_json(Path(output), scores)
    return scores
