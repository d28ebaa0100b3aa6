"""The transformer encoder, as a thinc layer from Docs to token vectors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from spacy import registry
from spacy.tokens import Doc
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..text.words import Words
from .modules.sentence_lstm import SentenceLSTM
from .modules.word_encoder import WordEncoder
from .shim import TorchShim, shim_of, shims_of, to_torch

ENCODER = "dygie-encoder"

_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")


@registry.architectures("spacy-dygie.Encoder.v1")
def build_encoder(
    name: str,
    layers: int | None = None,
    window: int = 192,
    context: int | None = None,
    frozen: bool = False,
    frozen_layers: int = 0,
    lstm: int = 0,
    piece_dropout: float = 0.0,
    masking: float = 0.0,
    mixed_precision: bool = True,
) -> Model[list[Doc], list[Floats2d]]:
    """
    name: a model on the Hugging Face hub, or a folder. Only initializing reads it.
    layers: keep only the first so many of its layers; None for all.
    window: the most wordpieces that the transformer sees at once.
    context: read each sentence in the middle of this many, an odd number, as far as
        the window allows. None fills each window with sentences, and reads none twice.
    frozen: keep the transformer's weights as they are.
    frozen_layers: train only the layers above this many; 0 to train the input too.
    lstm: the width, in each direction, of a BiLSTM after the transformer; 0 for none.
    piece_dropout: the share of pieces that training zeroes, so that context must tell.
    masking: the share of whole words that training hides behind the mask token.
    mixed_precision: compute in bfloat16 where the hardware has it.
    """
    if context is not None and (context < 1 or context % 2 == 0):
        raise ValueError(f"context must be 1, 3, 5 and so on, or null, not {context}.")
    build = partial(
        WordEncoder,
        window=window,
        context=context,
        frozen=frozen,
        frozen_layers=frozen_layers,
        piece_dropout=piece_dropout,
        masking=masking,
        mixed_precision=mixed_precision,
    )
    shims: list[Any] = [TorchShim(build, pretrained=True)]
    if lstm:
        shims.append(TorchShim(partial(SentenceLSTM, hidden=lstm)))
    return Model(
        ENCODER,
        _forward,
        init=partial(_initialize, name, layers),
        dims={"nO": None},
        attrs={"dropout_rate": 0.0},
        shims=shims,
    )


def _initialize(
    name: str, layers: int | None, model: Model, X: Any = None, Y: Any = None
) -> None:
    shim = shim_of(model)
    if shim.is_built:
        return
    loaded = huggingface_from_pretrained(name, {}, {})
    config = loaded.transformer.config
    # Its masks, one for each pair of pieces, are slow to draw on a CPU.
    config.update({key: 0.0 for key in _ATTENTION_DROPOUT if hasattr(config, key)})
    if layers is not None:
        _keep_layers(config, layers, name)
    shim.make(
        config=config.to_json_string(),
        tokenizer=loaded.tokenizer.backend_tokenizer.to_str(),
        mask=loaded.tokenizer.mask_token_id,
    )
    ours, weights = shim.module.transformer, loaded.transformer.state_dict()
    ours.load_state_dict({key: weights[key] for key in ours.state_dict()})
    for lstm in shims_of(model)[1:]:
        lstm.make(input_width=shim.module.width)
    model.set_dim("nO", shims_of(model)[-1].module.width)


def _keep_layers(config: Any, layers: int, name: str) -> None:
    if not 0 < layers <= config.num_hidden_layers:
        raise ValueError(
            f"The encoder's layers is {layers}, but {name} has "
            f"{config.num_hidden_layers}. Set it to at most that, or to null for all."
        )
    config.num_hidden_layers = layers
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:layers]


def encode_words(model: Model, words: Words, *, is_train: bool) -> torch.Tensor:
    """Returns (words, width)."""
    vectors = shim_of(model).run(words, is_train=is_train)
    for lstm in shims_of(model)[1:]:
        dropout = model.attrs["dropout_rate"]
        vectors = lstm.run(vectors, words, is_train=is_train, dropout=dropout)
    return vectors


def _forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    words = Words(docs)
    vectors = encode_words(model, words, is_train=is_train)
    rows = to_torch(words.tokens)
    lengths = [len(doc) for doc in docs]
    tokens = vectors.new_zeros(sum(lengths), vectors.shape[1])
    tokens[rows] = vectors.detach()

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if vectors.requires_grad:
            vectors.backward(torch.cat([xp2torch(g) for g in gradients])[rows])
        return []

    return [torch2xp(part) for part in tokens.split(lengths)], backprop  # type: ignore[misc]
