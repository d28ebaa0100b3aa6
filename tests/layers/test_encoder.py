import numpy
import pytest
import safetensors.torch
import srsly
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from spacy_dygie.layers.encoder import build_encoder
from spacy_dygie.layers.shim import shim_of
from spacy_dygie.layers.weights import dump_weights, load_weights
from spacy_dygie.layers.windows import Batching, cut_windows, plan_passes
from spacy_dygie.text.sentences import ensure_sentences


@pytest.fixture(scope="module")
def encoder(tiny_bert):
    return build_encoder(tiny_bert, window=512).initialize()  # more than it can take


def encode(encoder, blank, *texts):
    docs = [blank(text) for text in texts]
    for doc in docs:
        ensure_sentences(doc)
    arrays = encoder.predict(docs)
    return [a[[not t.is_space for t in d]] for a, d in zip(arrays, docs, strict=True)]


@given(st.lists(st.lists(st.integers(1, 8), min_size=1, max_size=9), max_size=9))
def test_windows_hold_every_word_once_and_keep_sentences_whole(sentences):
    sizes = [size for sentence in sentences for size in sentence]
    numbers = [n for n, sentence in enumerate(sentences) for _ in sentence]
    windows = [window.kept for window in cut_windows(sizes, numbers, 20, None)]
    assert [word for window in windows for word in window] == list(range(len(sizes)))
    assert all(0 < sum(sizes[word] for word in window) <= 20 for window in windows)
    for window in windows[1:]:
        number = numbers[window.start]
        assert numbers[window.start - 1] != number or sum(sentences[number]) > 20


@given(
    st.lists(st.lists(st.integers(1, 8), min_size=1, max_size=9), max_size=9),
    st.sampled_from([1, 3, 5]),
)
def test_context_is_read_around_each_word_and_fits_the_window(sentences, context):
    sizes = [size for sentence in sentences for size in sentence]
    numbers = [n for n, sentence in enumerate(sentences) for _ in sentence]
    windows = cut_windows(sizes, numbers, 20, context)
    assert [word for w in windows for word in w.kept] == list(range(len(sizes)))
    for read, kept in windows:
        assert set(kept) <= set(read) and sum(sizes[word] for word in read) <= 20
        assert all(abs(numbers[w] - numbers[kept[0]]) <= context // 2 for w in read)


@pytest.mark.parametrize("context", [1, 3, 5])
def test_a_sentence_sees_just_its_context(tiny_bert, blank, context):
    encoder = build_encoder(tiny_bert, context=context).initialize()
    texts = ("a\n\nb\n\nc\n\nd\n\ne", "x\n\nb\n\nc\n\nd\n\ne")
    one, other = encode(encoder, blank, *texts)
    changed = numpy.abs(one - other).max(axis=1) > 1e-5
    assert changed.tolist() == [i <= context // 2 for i in range(5)]


def test_context_stops_at_the_edge_of_a_doc(tiny_bert, blank):
    encoder = build_encoder(tiny_bert, context=3).initialize()
    (alone,), (_, among) = encode(encoder, blank, "b"), encode(encoder, blank, "a", "b")
    numpy.testing.assert_allclose(alone, among, atol=1e-5)


def test_an_even_context_is_refused(tiny_bert):
    with pytest.raises(ValueError, match="context must be 1, 3, 5"):
        build_encoder(tiny_bert, context=2)


def test_a_cut_encoder_gives_that_layer_of_the_whole_one(tiny_bert, blank):
    data = build_encoder(tiny_bert, layers=1).initialize().to_bytes()
    loaded = build_encoder("gone", layers=1, mixed_precision=False).from_bytes(data)
    (vectors,) = encode(loaded, blank, "a b")
    pieces = AutoTokenizer.from_pretrained(tiny_bert)("a b", return_tensors="pt")
    whole = AutoModel.from_pretrained(tiny_bert)(**pieces, output_hidden_states=True)
    expected = whole.hidden_states[1][0, 1:-1].detach()
    numpy.testing.assert_allclose(vectors, expected, atol=1e-5)


def test_only_the_layers_above_the_frozen_ones_learn(tiny_bert, blank):
    encoder = build_encoder(tiny_bert, frozen_layers=1).initialize()
    doc = blank("Ann left.")
    ensure_sentences(doc)
    vectors, backprop = encoder.begin_update([doc])
    backprop(vectors)
    weights = dict(shim_of(encoder).module.named_parameters())
    learning = {name for name, weight in weights.items() if weight.grad is not None}
    assert learning and learning == {name for name in weights if ".layer.1." in name}


@pytest.mark.parametrize(
    "settings",
    [
        {"layers": 3},
        {"layers": 0},
        {"frozen_layers": 2},
        {"frozen_layers": -1},
        {"layers": 1, "frozen_layers": 1},
    ],
)
def test_layers_that_the_encoder_lacks_are_refused(tiny_bert, settings):
    with pytest.raises(ValueError, match=r"layers is -?\d, but .* has [12]"):
        build_encoder(tiny_bert, **settings).initialize()


def test_masking_hides_whole_words_and_only_in_training(tiny_bert, blank):
    encoder = build_encoder(tiny_bert, masking=0.3).initialize()
    module, read = shim_of(encoder).module, []
    embedding = module.transformer.get_input_embeddings()
    embedding.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0][:112]))
    doc = blank("abcde " * 22)  # with the special pieces, 112
    for token in doc:
        token.is_sent_start = token.i == 0
    torch.manual_seed(0)
    encoder.begin_update([doc])
    encoder.predict([doc])
    trained, predicted = read
    hidden = (trained[1:-1] == module.mask).view(22, 5)
    assert torch.equal(hidden.any(1), hidden.all(1))
    assert 2 <= hidden.all(1).sum() <= 12
    assert [trained[0], trained[-1]] == [*module.opening, *module.closing]
    assert module.mask not in predicted


def test_masking_needs_a_mask_token(tiny_bert, tmp_path):
    AutoModel.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_bert, mask_token=None).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="no mask token"):
        build_encoder(str(tmp_path), masking=0.1).initialize()


@given(st.lists(st.integers(1, 512), max_size=60), st.sampled_from([0.8, 1.0]))
def test_passes_are_bounded_and_padded_as_asked(lengths, fill):
    passes = list(plan_passes(lengths, Batching(2048, fill)))
    planned = [i for blocks in passes for block in blocks for i in block]
    assert sorted(planned) == list(range(len(lengths)))
    for blocks in passes:
        padded = sum(len(block) * max(lengths[i] for i in block) for block in blocks)
        assert fill * padded <= sum(lengths[i] for b in blocks for i in b) <= padded
        assert padded <= 2048


def test_every_word_is_encoded(encoder, blank):
    text = "overlong " * 400 + "x" * 20_000 + " 中文" * 50 + " \ufffd end"
    (vectors,) = encode(encoder, blank, text)
    assert len(vectors) == 453
    assert numpy.abs(vectors).sum(axis=1).min() > 0


def test_typography_does_not_reach_the_encoder(encoder, blank):
    clean, messy = encode(
        encoder, blank, 'He said "Ann\'s gone".', "He  said\r\n“Ann’s\xa0gone”."
    )
    numpy.testing.assert_allclose(clean, messy, atol=1e-5)


def test_a_doc_is_encoded_alike_in_any_batch(encoder, blank):
    (alone,) = encode(encoder, blank, "Ann left town.")
    _, _, among, _ = encode(
        encoder, blank, "Some other words", "", "Ann left town.", "Hi"
    )
    numpy.testing.assert_allclose(alone, among, atol=1e-5)


def test_a_special_piece_in_a_text_is_only_text(encoder):
    module = shim_of(encoder).module
    assert module.closing[0] not in module.pieces("[SEP]")


def test_weights_are_safetensors_and_load_without_the_source(encoder, blank):
    data = encoder.to_bytes()
    saved = srsly.msgpack_loads(srsly.msgpack_loads(data)["shims"][0][0])
    assert "case.weight" in safetensors.torch.load(saved["weights"])
    loaded = build_encoder("no/such-model", window=512).from_bytes(data)
    numpy.testing.assert_array_equal(
        *(encode(e, blank, "Ann left.")[0] for e in (loaded, encoder))
    )


def test_eight_bits_err_by_half_a_step_and_only_once():
    state = {
        "W": torch.randn(128, 256) * torch.logspace(-2, 1, 128)[:, None],
        "b": torch.randn(9),
    }
    data = dump_weights(state, eight_bit=True)
    loaded = load_weights(data)
    step = state["W"].abs().amax(1, keepdim=True) / 127
    assert len(data) < 0.28 * len(dump_weights(state, eight_bit=False))
    assert ((loaded["W"] - state["W"]).abs() <= 0.501 * step).all()
    assert torch.equal(loaded["b"], state["b"])
    torch.testing.assert_close(
        load_weights(dump_weights(loaded, eight_bit=True)), loaded
    )
