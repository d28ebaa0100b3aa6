"""The components' thinc layers.

Gradients travel with the graph's tensors, not through these layers' callbacks, so
that all losses reach the encoder in the one backward pass of the span graph.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy import registry
from thinc.api import Model
from torch import nn

from .modules.heads import CorefHead, EntityHead, EventHead, RelationHead
from .shim import TorchShim, shim_of


@registry.architectures("spacy-dygie.EntityHead.v1")
def build_entity_head(hidden: int = 256) -> Model:
    return _head("entity", partial(EntityHead, hidden=hidden))


@registry.architectures("spacy-dygie.RelationHead.v1")
def build_relation_head(hidden: int = 256) -> Model:
    return _head("relation", partial(RelationHead, hidden=hidden))


@registry.architectures("spacy-dygie.CorefHead.v1")
def build_coref_head(
    hidden: int = 128, antecedents: int = 80, rounds: int = 1
) -> Model:
    """
    antecedents: how many earlier mentions a mention may link to.
    rounds: of CorefProp. With 0 the component only finds clusters.
    """
    build = partial(CorefHead, hidden=hidden, antecedents=antecedents, rounds=rounds)
    return _head("coref", build)


@registry.architectures("spacy-dygie.EventHead.v1")
def build_event_head(hidden: int = 256) -> Model:
    return _head("event", partial(EventHead, hidden=hidden))


def _head(task: str, build: Callable[..., nn.Module]) -> Model:
    return Model(
        f"dygie-{task}-head",
        _forward,
        attrs={"dropout_rate": 0.0},
        shims=[TorchShim(build)],
    )


def _forward(model: Model, inputs: tuple, is_train: bool) -> tuple[Any, Callable]:
    dropout = model.attrs["dropout_rate"]
    outputs = shim_of(model).run(*inputs, is_train=is_train, dropout=dropout)
    return outputs, lambda gradient: gradient
