"""Setting the components' thresholds on dev data."""

from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean

from spacy.language import Language
from spacy.training import Example

from ..annotations.storage import Record
from ..pipeline.task import WAITING, TaskPipe

GRID = tuple(n / 20 for n in range(2, 17))  # 0.1 to 0.8
SMOOTHING = 2  # neighbours on each side: a small dev set's best point is mostly luck


def tune_thresholds(nlp: Language, examples: Iterable[Example]) -> dict[str, float]:
    """Set each threshold, in the config too, to the one that scores best.

    The model runs once, at the lowest threshold. Returns the values, by dotted name.
    """
    examples = list(examples)
    frozen = nlp.config["training"]["frozen_components"]
    pipes = [
        pipe
        for name, pipe in nlp.pipeline
        if isinstance(pipe, TaskPipe) and pipe.scorer and name not in frozen
    ]
    before = {(p, key): getattr(p, key) for p in pipes for key in p.metrics}
    for pipe, key in before:
        setattr(pipe, key, GRID[0])
    docs = [example.predicted for example in examples]
    # Ours are passed over but not disabled, or span_graph would predict none of them.
    for _, other in nlp.pipeline:
        if other not in pipes:
            docs = list(getattr(other, "pipe", partial(map, other))(docs))
    found = {pipe: [WAITING[doc][pipe] for doc in docs] for pipe in pipes}
    examples = [
        Example(doc, e.reference) for doc, e in zip(docs, examples, strict=True)
    ]
    chosen = {}
    for (pipe, key), default in before.items():
        value = _best(_scorer(pipe, key, found[pipe], examples), default)
        setattr(pipe, key, value)
        nlp.get_pipe_config(pipe.name)[key] = chosen[f"{pipe.name}.{key}"] = value
    return chosen


def _scorer(
    pipe: TaskPipe, key: str, found: list[list[Record]], examples: list[Example]
) -> Callable[[float], float]:
    def score(threshold: float) -> float:
        setattr(pipe, key, threshold)
        for example, records in zip(examples, found, strict=True):
            pipe.annotate(example.predicted, pipe.passing(records))
        return pipe.score(examples).get(pipe.metrics[key]) or 0.0

    return score


def _best(score: Callable[[float], float], default: float) -> float:
    """Of equally good thresholds, the nearest to the default."""
    scores = [score(threshold) for threshold in GRID]

    def merit(i: int) -> tuple[float, float]:
        near = scores[max(i - SMOOTHING, 0) : i + SMOOTHING + 1]
        return round(fmean([*near, scores[i]]), 9), -abs(GRID[i] - default)

    return GRID[max(range(len(GRID)), key=merit)]
