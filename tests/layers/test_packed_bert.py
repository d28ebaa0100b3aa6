"""Our BERT against that of transformers, and its 16-bit arithmetic."""

import pickle

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_dygie.layers.encoder import build_encoder, encode_words
from spacy_dygie.layers.modules import word_encoder
from spacy_dygie.layers.modules.linear import Dense
from spacy_dygie.layers.precision import choose_batching
from spacy_dygie.layers.shim import shim_of
from spacy_dygie.text.words import read_words
from spacy_dygie.training.optimizer import build_optimizer

from ..toy import ROOT

TEXTS = ["a b c d e", "f", "g h", "i j"]
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 64,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
    "initializer_range": 0.3,
}


@pytest.fixture(params=["bert", "roberta", "xlm-roberta", "mpnet", "electra"])
def source(request, tiny_bert, tmp_path):
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    torch.manual_seed(0)
    config = AutoConfig.for_model(request.param, vocab_size=70, **SIZES)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    return tmp_path


def encode(encoder, blank, texts, is_train=False):
    words = read_words([blank(text) for text in texts])
    return encode_words(encoder, words, is_train=is_train)


@pytest.mark.parametrize("device", ["cpu", "cuda"], ids="batched as on {}".format)
@pytest.mark.parametrize("is_train", [False, True])
def test_vectors_and_gradients_are_those_of_transformers(
    source, blank, monkeypatch, device, is_train
):
    def batching(_, dtype, **use):
        return choose_batching(torch.device(device), dtype, **use)

    monkeypatch.setattr(word_encoder, "choose_batching", batching)
    encoder = build_encoder(str(source), mixed_precision=False).initialize()
    ours, theirs = shim_of(encoder).module, AutoModel.from_pretrained(source)
    assert ours.packed == ("bert" in theirs.config.model_type)
    tokenizer = AutoTokenizer.from_pretrained(source)
    pieces = (tokenizer(text, return_tensors="pt").input_ids for text in TEXTS)
    expected = torch.cat([theirs(ids).last_hidden_state[0, 1:-1] for ids in pieces])
    vectors = encode(encoder, blank, TEXTS, is_train)
    assert_close(vectors, expected, atol=1e-4, rtol=0)
    if is_train:
        for output in (vectors, expected):
            output.sin().sum().backward()
        wanted = dict(theirs.named_parameters())
        for name, weight in ours.transformer.named_parameters():
            if weight.requires_grad:
                assert_close(weight.grad, wanted[name].grad, atol=1e-3, rtol=1e-3)


def test_a_text_has_the_same_bits_in_any_batch_and_on_any_threads(ace, blank):
    encoder = ace.get_pipe("span_graph").model.layers[0]
    parts = (ROOT / "docs/article.txt").read_text(encoding="utf-8").split("\n\n")
    texts = ["Hi", *parts, " ".join(parts), *parts[::-1]] * 2
    alone = torch.cat([encode(encoder, blank, [text]) for text in texts])
    torch.set_num_threads(2)
    try:
        assert_close(encode(encoder, blank, texts), alone, atol=1e-5, rtol=0)
    finally:
        torch.set_num_threads(1)


def test_prediction_follows_the_weights(tiny_bert, blank):
    encoder = build_encoder(tiny_bert).initialize()
    optimizer = build_optimizer(3, encoder_rate=0.05, average=0.9)

    def is_current():
        fresh = pickle.loads(pickle.dumps(encoder))
        return torch.equal(*(encode(e, blank, TEXTS) for e in (encoder, fresh)))

    for _ in range(2):
        encode(encoder, blank, TEXTS, is_train=True).sin().sum().backward()
        before = encode(encoder, blank, TEXTS)
        encoder.finish_update(optimizer)
        assert is_current() and not torch.equal(encode(encoder, blank, TEXTS), before)
    with encoder.use_params(optimizer.averages):
        assert is_current()
    assert is_current()


def test_a_layer_can_be_made_and_used_in_inference_mode():
    with torch.inference_mode():
        layer, x = Dense(8, 4), torch.randn(3, 8)
        layer.load_state_dict(torch.nn.Linear(8, 4).state_dict())
        assert_close(layer(x), x @ layer.weight.T + layer.bias)
