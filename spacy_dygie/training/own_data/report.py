"""What some training data holds, and how much of it a config can learn."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import Config

from ...annotations.labels import LABELLED, count_labels
from ...annotations.storage import EVENTS, RELATIONS
from ...formats.summary import count_annotations
from ...pipeline.gold import Gold
from ...pipeline.span_graph import SpanGraphPipe
from ...pipeline.task import TaskPipe
from ..corpus import Splits, make_example
from .reach import REACHED, count_unreachable

RARE = 10  # a label with fewer examples than this in train is seldom learnt


@dataclass
class DataReport:
    """
    counts: by split, the documents, words and items.
    labels: by layer and label, its count in each split.
    rare: by layer, the labels with fewer than ten examples in train.
    settings: what the config has, or learns from train.
    gold: by kind, the items in train and dev.
    unreachable: by kind and cause, those of them that the config cannot predict.
    lost: by kind, what reading could not keep.
    """

    counts: dict[str, dict[str, int]]
    labels: dict[str, dict[str, dict[str, int]]]
    rare: dict[str, list[str]]
    settings: dict[str, Any]
    gold: dict[str, int]
    unreachable: dict[str, dict[str, int]]
    lost: dict[str, int]


def report_on(splits: Splits, config: Config, lost: Counter[str]) -> DataReport:
    """It loads no encoder, but for a trained pipeline that the config starts from."""
    nlp = load_model_from_config(config, auto_fill=True)
    filled = nlp.config.interpolate()
    given = filled["corpora"]["train"].get("gold_preproc", False)
    train, dev = (
        [make_example(nlp, doc, given) for doc in splits[s]] for s in ("train", "dev")
    )
    settings = {"components": nlp.pipe_names, **_limits(nlp.pipeline, train)}
    tokenizer = filled["nlp"]["tokenizer"]
    settings["tokenizer"] = [name for name, on in tokenizer.items() if on is True]
    settings["steps"] = filled["training"]["max_steps"]
    causes = count_unreachable(nlp, train + dev)
    labels = _labels(splits)
    return DataReport(
        counts={
            split: {"words": sum(not t.is_space for doc in docs for t in doc)}
            | count_annotations(docs)
            for split, docs in splits.items()
        },
        labels=labels,
        rare={
            layer: [label for label, counts in table.items() if counts["train"] < RARE]
            for layer, table in labels.items()
        },
        settings=settings,
        gold={kind: counts.total() for kind, counts in causes.items()},
        unreachable={
            kind: {cause: n for cause, n in counts.most_common() if cause != REACHED}
            for kind, counts in causes.items()
        },
        lost=dict(+lost),
    )


def _limits(pipeline: list[tuple[str, Any]], train: list[Example]) -> dict[str, int]:
    gold, limits = Gold(train), {}
    for _, pipe in pipeline:
        if isinstance(pipe, SpanGraphPipe):
            pipe.adapt(gold)
            limits["max_width"] = pipe.limits.width
        elif isinstance(pipe, TaskPipe):
            pipe.adapt(gold)
            pipe.require_labels()
            if pipe.layer in (RELATIONS, EVENTS):
                limits[f"{pipe.name}.reach"] = pipe.reach
    return limits


def _labels(splits: Splits) -> dict[str, dict[str, dict[str, int]]]:
    counts = {split: count_labels(docs) for split, docs in splits.items()}
    every = sorted(
        set().union(*counts.values()), key=lambda k: (-counts["train"][k], k)
    )
    tables = {
        layer: {
            label: {split: found[layer, label] for split, found in counts.items()}
            for its, label in every
            if its == layer
        }
        for layer in LABELLED
    }
    return {layer: table for layer, table in tables.items() if table}
