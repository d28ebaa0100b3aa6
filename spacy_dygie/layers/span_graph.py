"""The thinc layer that encodes a batch of Docs and builds its span graph."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from torch import Tensor, nn

from ..text.words import Words
from .encoder import ENCODER, encode_words
from .graph import Mentions, SpanLimits
from .modules.paper_spans import BeamSizes, PaperSpans
from .modules.pruning import Pruner
from .modules.span_embedding import SpanEmbedding
from .shim import TorchShim, shim_of, to_torch


class GraphInput(NamedTuple):
    docs: list[Doc]
    words: Words
    limits: SpanLimits
    gold: Mentions | None = None  # joins the beams in training
    given: Mentions | None = None  # found by an earlier component, and never pruned
    vectors: Tensor | None = None  # (words, width) if the encoder has run already


@registry.architectures("spacy-dygie.SpanGraph.v1")
def build_span_graph(
    encoder: Model[list[Doc], list[Floats2d]],
    width: int = 256,
    threshold: float = 0.02,
    spans_per_word: float = 0.8,
    negatives_per_word: float = 0.15,
) -> Model:
    """Its backprop callback takes the summed loss of everything that read the graph.

    encoder: any layer that gives one vector a token.
    width: of a span's vector. For the other settings, see `Pruner`.
    """
    pruner = Pruner(threshold, spans_per_word, negatives_per_word)
    return _span_graph(encoder, partial(SpanEmbedding, width=width, pruner=pruner))


@registry.architectures("spacy-dygie.PaperSpanGraph.v1")
def build_paper_span_graph(
    encoder: Model[list[Doc], list[Floats2d]],
    hidden: int = 150,
    related_per_word: float = 0.5,
    coreferent_per_word: float = 0.3,
    triggers_per_word: float = 0.3,
    arguments_per_word: float = 0.8,
) -> Model:
    """The span embedding and the pruners of the paper. hidden: the pruners' width."""
    sizes = BeamSizes(
        related_per_word, coreferent_per_word, triggers_per_word, arguments_per_word
    )
    return _span_graph(encoder, partial(PaperSpans, hidden=hidden, sizes=sizes))


def _span_graph(encoder: Model, build: Callable[..., nn.Module]) -> Model:
    return Model(
        "dygie-span-graph",
        _forward,
        init=_initialize,
        layers=[encoder],
        dims={"nO": None},
        attrs={"dropout_rate": 0.0},
        shims=[TorchShim(build)],
    )


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    """X: some Docs."""
    encoder = model.layers[0]
    encoder.initialize(X=X)
    shim_of(model).make(input_width=int(encoder.predict(X[:1])[0].shape[1]))
    model.set_dim("nO", shim_of(model).module.width)


def _forward(
    model: Model, batch: GraphInput, is_train: bool
) -> tuple[Any, Callable[[Tensor], None]]:
    vectors = batch.vectors
    if is_train:
        vectors, backprop_encoder = _encode(model, batch.docs, batch.words, is_train)
    elif vectors is None:
        vectors = word_reader(model, batch.docs, batch.words)(range(len(batch.words)))
    outputs = shim_of(model).run(
        vectors,
        batch.words,
        batch.limits,
        batch.gold,
        batch.given,
        is_train=is_train,
        dropout=model.attrs["dropout_rate"],
    )

    def backprop(loss: Tensor) -> None:
        if loss.requires_grad:
            loss.backward()
        if is_train:
            backprop_encoder()

    return outputs, backprop


def word_reader(
    model: Model, docs: list[Doc], words: Words
) -> Callable[[range], Tensor]:
    """Gives the vectors of a run of sentences. Our encoder reads just that run."""
    encoder = model.layers[0]
    if encoder.name == ENCODER:
        return lambda run: encode_words(encoder, words.part(run), is_train=False)
    _require_upstream(encoder, docs)
    vectors, _ = _encode(model, docs, words, is_train=False)
    return lambda run: vectors[run.start : run.stop]


def _encode(
    model: Model, docs: list[Doc], words: Words, is_train: bool
) -> tuple[Tensor, Callable[[], None]]:
    """The words' vectors, and what hands their gradient on to the encoder."""
    arrays, backprop_encoder = model.layers[0](docs, is_train)
    tokens = torch.cat([xp2torch(a) for a in arrays if len(a)]).requires_grad_(is_train)

    def backprop() -> None:
        if tokens.grad is not None:
            parts = tokens.grad.split([len(array) for array in arrays])
            backprop_encoder([torch2xp(part) for part in parts])

    return tokens[to_torch(words.tokens)], backprop


def _require_upstream(encoder: Model, docs: list[Doc]) -> None:
    """A listener whose component has not run would answer with zeros."""
    names = {node.name for node in encoder.walk()}
    for doc in filter(len, docs):
        if "transformer-listener" in names and getattr(doc._, "trf_data", None) is None:
            missing = "transformer"
        elif "tok2vec-listener" in names and not doc.tensor.size:
            missing = "tok2vec"
        else:
            continue
        raise ValueError(
            f"span_graph listens to a {missing} component, which has not run on this "
            "Doc. Enable it, and place it before span_graph."
        )
