"""Training and prediction on a GPU. They skip without one, or without CuPy."""

import pickle

import pytest
import spacy
import torch
from thinc.api import has_cupy

from spacy_dygie import entity_score
from spacy_dygie.text.words import read_words

from .toy import ARREST, BANK, CNN, bert, build_pipeline, references, results, train

pytestmark = pytest.mark.skipif(
    not (torch.cuda.is_available() and has_cupy), reason="needs a GPU and CuPy"
)


@pytest.fixture
def gpu(ace):
    """`ace` has been loaded before it, and stays on the CPU."""
    spacy.require_gpu()
    yield
    spacy.require_cpu()


def test_prediction_agrees_with_the_cpu(ace, request):
    expected = results(ace(ARREST))
    request.getfixturevalue("gpu")
    assert results(spacy.load(ace.path)(ARREST)) == expected
    assert results(pickle.loads(pickle.dumps(ace))(ARREST)) == expected


def test_a_text_does_not_depend_on_its_batch(ace, gpu):
    nlp, texts = spacy.load(ace.path), [ARREST, BANK * 40, "Hi", BANK]
    for text, among in zip(texts, nlp.pipe(texts), strict=True):
        alone = nlp(text)
        assert results(among) == results(alone)
        ours, theirs = (
            [*map(entity_score, d.spans["entities"])] for d in (among, alone)
        )
        assert ours == pytest.approx(theirs, abs=0.001)


def test_tensors_stay_on_the_device(ace, gpu):
    nlp = spacy.load(ace.path)
    docs = [nlp.make_doc(ARREST)]
    scores = list(nlp.get_pipe("span_graph").scores(docs, read_words(docs)))
    assert len(scores) == 4
    assert all(g.vectors.is_cuda and g.word_vectors.is_cuda for _, g, _ in scores)


@pytest.mark.parametrize("transformer", [False, True])
def test_what_it_learns_there_loads_on_a_cpu(gpu, tiny_bert, tmp_path, transformer):
    nlp = build_pipeline(encoder=bert(tiny_bert) if transformer else CNN)
    train(nlp, steps=300)
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    loaded = spacy.load(tmp_path)
    for gold in references(loaded):
        assert results(loaded(gold.text)) == results(gold)
