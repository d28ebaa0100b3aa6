"""Callbacks for a training config."""

from collections.abc import Callable

from spacy import registry
from spacy.language import Language
from spacy.util import resolve_dot_names

from ..pipeline.component import require_plugin
from ..pipeline.gold import Gold
from ..pipeline.span_graph import SpanGraphPipe
from ..pipeline.task import TaskPipe


@registry.callbacks("spacy-dygie.AddLabels.v1")
def build_add_labels() -> Callable[[Language], Language]:
    """For `initialize.after_init`: fits sourced components to the training data."""
    return _add_labels


def _add_labels(nlp: Language) -> Language:
    require_plugin(nlp)
    config = nlp.config.interpolate()
    # `spacy train` initializes with the sourced and the frozen components disabled.
    sourced = [
        pipe
        for name, pipe in nlp.components
        if name in nlp.disabled
        and name not in config["training"]["frozen_components"]
        and isinstance(pipe, TaskPipe | SpanGraphPipe)
    ]
    if sourced:
        (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
        gold = Gold(corpus(nlp))
        for pipe in sourced:
            pipe.adapt(gold)
    return nlp
