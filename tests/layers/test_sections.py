"""Long Docs in sections, and the choice among overlapping spans."""

from unittest import mock

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_dygie.layers import sections
from spacy_dygie.layers.overlaps import best_disjoint
from spacy_dygie.text.words import Words

from ..toy import ARREST, BANK, results

LENGTHS = st.lists(st.lists(st.integers(1, 6), max_size=14), min_size=1, max_size=4)


def words_of(blank, docs):
    marks = [[i == 0 for size in sizes for i in range(size)] for sizes in docs]
    return Words([Doc(blank.vocab, ["a"] * len(m), sent_starts=m) for m in marks])


@given(docs=LENGTHS, reach=st.integers(0, 2))
def test_each_word_is_encoded_once_and_kept_once_with_its_reach(blank, docs, reach):
    words, encoded = words_of(blank, docs), []

    def encode(run):
        encoded.extend(run)
        return torch.tensor(run)

    with mock.patch.multiple(sections, SECTION=20, LOOK_BACK=5):
        cut = list(sections.with_vectors(sections.cut_sections(words, reach), encode))
    assert encoded == [w for (_, kept), _ in cut for w in kept] == [*range(len(words))]
    for (read, kept), vectors in cut:
        assert vectors.tolist() == list(read)
        near = abs(words.sentences[:, None] - words.sentences[kept]).min(1) <= reach
        assert set(near.nonzero()[0]) <= set(read)


@pytest.fixture
def short_sections(monkeypatch):
    monkeypatch.setattr(sections, "SECTION", 250)
    monkeypatch.setattr(sections, "LOOK_BACK", 100)


def test_sections_lose_and_double_nothing(trained, request):
    text = f"{ARREST} {BANK} " * 30
    whole = results(trained(text))
    request.getfixturevalue("short_sections")
    cut = results(trained(text))
    assert len(whole["events"]) >= 120
    assert cut | {"clusters": None} == whole | {"clusters": None}


def test_a_chain_is_carried_through_the_sections_in_any_batch(ace, short_sections):
    news = "Maria Santos visited a school. She met its teachers. Prices rose. " * 70
    doc, (_, among, _) = ace(news), ace.pipe([ARREST, news, BANK])
    assert results(doc) == results(among)
    names = [
        sum(m.text == "Maria Santos" for m in c.mentions) for c in doc._.coref_clusters
    ]
    assert [count for count in names if count] == [70]
    mentions = [(m.start, m.end) for c in doc._.coref_clusters for m in c.mentions]
    assert len(mentions) == len(set(mentions))


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 4), st.integers(0, 9))))
def test_the_best_spans_are_kept_as_one_would_by_hand(spans):
    expected, taken = [False] * len(spans), set()
    for i in sorted(range(len(spans)), key=lambda i: -spans[i][2]):
        own = range(spans[i][0], spans[i][0] + spans[i][1])
        if all(own == other or not set(own) & set(other) for other in taken):
            expected[i] = True
            taken.add(own)
    starts, widths, scores = torch.tensor(spans, dtype=torch.int64).view(-1, 3).T
    places = torch.stack([starts, starts + widths], dim=1)
    assert best_disjoint(places, scores).tolist() == expected
