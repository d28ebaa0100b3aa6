"""The components' scorers: counts summed over a corpus, under spaCy's kind of keys."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean
from typing import Any

from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example

from . import tasks
from .counts import Counts

Scores = dict[str, Any]

COREFERENCE_METRICS = ["muc", "b_cubed", "ceaf_e"]


def score(
    count: Callable[[Doc, Doc], tasks.Tally],
    metrics: list[str],
    examples: Iterable[Example],
    **kwargs: Any,
) -> Scores:
    """`<metric>_p`, `_r` and `_f`, which are None without gold, and `_per_type`."""
    totals: dict[str, dict[str, Counts]] = defaultdict(lambda: defaultdict(Counts))
    for example in examples:
        for (metric, label), counts in count(
            example.predicted, example.reference
        ).items():
            totals[metric][label] += counts
    scores: Scores = {}
    for metric in metrics:
        by_label = totals[metric]
        overall = sum(by_label.values(), Counts()).prf()
        scores |= {f"{metric}_{k}": v if by_label else None for k, v in overall.items()}
        if labels := sorted(filter(None, by_label)):
            scores[f"{metric}_per_type"] = {
                name: by_label[name].prf() for name in labels
            }
    return scores


score_entities = partial(score, tasks.count_entities, ["entity"])
score_relations = partial(score, tasks.count_relations, ["relation", "relation_strict"])
score_events = partial(score, tasks.count_events, tasks.EVENT_METRICS)


def score_coreference(examples: Iterable[Example], **kwargs: Any) -> Scores:
    scores = score(tasks.count_coreference, COREFERENCE_METRICS, examples)
    for part in "prf":
        three = [scores[f"{metric}_{part}"] for metric in COREFERENCE_METRICS]
        scores[f"coref_{part}"] = None if None in three else fmean(three)
    return scores


@registry.scorers("spacy-dygie.EntityScorer.v1")
def build_entity_scorer() -> Callable[..., Scores]:
    return score_entities


@registry.scorers("spacy-dygie.RelationScorer.v1")
def build_relation_scorer() -> Callable[..., Scores]:
    return score_relations


@registry.scorers("spacy-dygie.EventScorer.v1")
def build_event_scorer() -> Callable[..., Scores]:
    return score_events


@registry.scorers("spacy-dygie.CorefScorer.v1")
def build_coref_scorer() -> Callable[..., Scores]:
    return score_coreference
