import torch

from spacy_dygie.layers.graph import Beam, SpanLimits
from spacy_dygie.layers.modules.activation import gelu
from spacy_dygie.layers.modules.pair_scorer import pairs_in_ranges, pairs_in_reach
from spacy_dygie.layers.modules.pooling import RunningMean
from spacy_dygie.layers.modules.pruning import Pruner, enumerate_spans
from spacy_dygie.text.words import DOC_STRIDE

from .graphs import every_word


def as_pairs(first, second):
    return list(zip(first.tolist(), second.tolist(), strict=True))


def test_spans_cross_only_the_allowed_breaks_and_never_docs():
    sentences = torch.tensor([0, 0, 1, DOC_STRIDE])
    inside = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]
    assert as_pairs(*enumerate_spans(sentences, SpanLimits(2, 0))) == inside
    assert as_pairs(*enumerate_spans(sentences, SpanLimits(2, 1))) == sorted(
        [*inside, (1, 3)]
    )


def test_pruning_is_by_sentence_and_training_adds_the_gold():
    logits = torch.tensor([5.0, 1, 4, 3, 2, 6, -9, -1])[:, None]
    sentences, widths = (
        torch.tensor([0] * 6 + [1] * 2),
        torch.ones(8, dtype=torch.int64),
    )
    pruner = Pruner(threshold=0.1, spans_per_word=0.5, negatives_per_word=0.1)
    kept = pruner(logits, sentences, widths, None)
    assert kept.nonzero()[:, 0].tolist() == [0, 2, 3, 5, 7]
    gold = torch.isin(torch.arange(8), torch.tensor([1, 5]))[:, None]
    kept = pruner(logits - 3.5, sentences, widths, gold)
    assert kept.nonzero()[:, 0].tolist() == [0, 1, 2, 5, 7]


def test_means_do_not_drift_over_a_book():
    rows = torch.randn(200_000, 2) + 5
    means = RunningMean(rows)(torch.tensor([199_998, 7]), torch.tensor([200_000, 7]))
    torch.testing.assert_close(means, torch.stack([rows[-2:].mean(0), torch.zeros(2)]))


def test_pairs(blank):
    lows, highs = torch.tensor([0, 3, 1]), torch.tensor([2, 3, 2])
    assert as_pairs(*pairs_in_ranges(lows, highs)) == [(0, 0), (0, 1), (2, 1)]
    graph = every_word(blank, "A\n\nB\n\nC", "D")
    nodes = graph.beam(Beam.RELATED)
    near = [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2), (3, 3)]
    assert as_pairs(*pairs_in_reach(graph, nodes, nodes, 1)) == near


def test_gelu_predicts_as_it_trains():
    inputs = torch.linspace(-12, 12, 1001)
    with torch.no_grad():
        predicted = gelu(inputs)
    assert torch.allclose(predicted, torch.nn.functional.gelu(inputs), atol=1e-5)
    assert torch.equal(inputs, torch.linspace(-12, 12, 1001))
