"""Each expected figure is worked out in the comment beside it."""

import pytest
from pytest import approx
from spacy.tokens import Doc
from spacy.training import Example

from spacy_dygie import declare_labels
from spacy_dygie.scoring.coreference import coreference_counts
from spacy_dygie.scoring.scorers import (
    score_coreference,
    score_entities,
    score_events,
    score_relations,
)

from ..toy import annotated, arrest

TEXT = "A B C D E F G H I"


@pytest.fixture
def pair(blank):
    def build(predicted, gold):
        return [
            Example(annotated(blank, TEXT, **predicted), annotated(blank, TEXT, **gold))
        ]

    return build


def pr(scores, name):
    return scores[f"{name}_p"], scores[f"{name}_r"]


def test_entities(pair):
    gold = [("A B", "X"), ("B", "Y"), ("D", "Y"), ("E", "Z")]
    predicted = [("A B", "X"), ("A B", "X"), ("B", "X"), ("D", "Y")]
    scores = score_entities(pair({"entities": predicted}, {"entities": gold}))
    assert pr(scores, "entity") == approx((2 / 3, 2 / 4))  # the repeat counts once
    assert scores["entity_f"] == approx(4 / 7)
    assert scores["entity_per_type"] == {
        "X": approx({"p": 1 / 2, "r": 1, "f": 2 / 3}),
        "Y": approx({"p": 1, "r": 1 / 2, "f": 2 / 3}),
        "Z": {"p": 0, "r": 0, "f": 0},  # a label that the model lacks is missed
    }


def test_relations_need_direction_and_strictly_types(pair):
    gold = {
        "entities": [("A", "X"), ("B", "X"), ("C", "X")],
        "relations": [
            ("A", "R", "B"),
            ("A", "R", "C"),
            ("B", "S", "C"),
            ("B", "R", "C"),
        ],
    }
    predicted = {
        "entities": [("A", "X"), ("B", "X"), ("C", "Y")],
        "relations": [("A", "R", "B"), ("A", "R", "C"), ("C", "S", "B")],
    }
    scores = score_relations(pair(predicted, gold))
    assert pr(scores, "relation") == approx((2 / 3, 2 / 4))  # C-B is backwards
    assert pr(scores, "relation_strict") == approx((1 / 3, 1 / 4))  # C is mistyped
    assert scores["relation_per_type"]["R"]["r"] == approx(2 / 3)


def test_events(pair):
    gold = [
        ("Hit", "A", ("Agent", "B"), ("Target", "C")),
        ("Die", "A", ("Victim", "C")),
        ("Go", "D E", ("Agent", "F")),
    ]
    predicted = [
        ("Hit", "A", ("Agent", "B"), ("Agent", "C")),  # one right, one in a wrong role
        ("Go", "D", ("Agent", "F")),  # a right argument on a wrong trigger
        ("Go", "G", ("Agent", "F")),  # the same argument again
        ("Die", "D E", ("Victim", "F")),  # a trigger of the wrong type
    ]
    scores = score_events(pair({"events": predicted}, {"events": gold}))
    assert pr(scores, "trigger_id") == approx((2 / 4, 2 / 2))
    assert pr(scores, "trigger") == approx((1 / 4, 1 / 3))
    # Predicted (span, type): B Hit, C Hit, F Go, F Die. Gold has C Die for the last.
    assert pr(scores, "argument_id") == approx((3 / 4, 3 / 4))
    assert pr(scores, "argument") == approx((2 / 4, 2 / 4))
    assert pr(scores, "argument_attached") == approx((1 / 5, 1 / 4))
    assert scores["argument_per_type"]["Agent"] == approx(
        {"p": 2 / 3, "r": 1, "f": 0.8}
    )


def test_coreference(pair):
    gold, predicted = ["ABC", "DEFG"], ["AB", "CD", "FGHI"]
    scores = score_coreference(pair({"clusters": predicted}, {"clusters": gold}))
    # Links A-B and F-G are kept, of 1 + 1 + 3 predicted and 2 + 3 gold.
    assert pr(scores, "muc") == approx((2 / 5, 2 / 5))
    # P: (4/2 + 1/2 + 1/2 + 4/4) / 8.  R: (4/3 + 1/3 + 1/4 + 4/4) / 7.
    assert pr(scores, "b_cubed") == approx((1 / 2, 35 / 84))
    # ABC with AB is 4/5 and DEFG with FGHI is 4/8: over 3 clusters, and over 2.
    assert pr(scores, "ceaf_e") == approx((1.3 / 3, 1.3 / 2))
    assert scores["coref_f"] == approx((0.4 + 5 / 11 + 0.52) / 3)


def test_ceaf_pairs_clusters_for_the_best_total():
    # Pairing the first of each gives 6/10 and no more; crossed, it is 4/7 twice.
    counts = coreference_counts([set("abcfg"), set("de")], [set("abcde"), set("fg")])
    assert counts["ceaf_e"].right == approx(8 / 7)


def test_nothing_predicted_scores_zero(blank):
    examples = [Example(blank(arrest(blank).text), arrest(blank))]
    assert score_coreference(examples)["coref_f"] == 0
    assert score_events(examples)["argument_f"] == 0


def test_an_unannotated_layer_is_not_scored(pair):
    examples = pair({"entities": [("A", "X")], "clusters": ["AB"]}, {"events": []})
    assert score_entities(examples)["entity_f"] is None
    assert score_coreference(examples)["coref_f"] is None
    assert score_events(examples)["trigger_f"] == 0


def test_undeclared_labels_are_not_errors(pair):
    examples = pair(
        {"entities": [("A", "X"), ("B", "Y"), ("C", "X")]}, {"entities": [("A", "X")]}
    )
    declare_labels(examples[0].reference, entities=["X"])
    assert pr(score_entities(examples), "entity") == (1 / 2, 1)


def test_other_tokens_and_spaces_are_aligned_by_characters(blank):
    gold = Doc(blank.vocab, words=["IL-2", "R", "binds", "Ann", "Lee", "."])
    gold.spans["entities"] = [gold.char_span(0, 4, "X"), gold.char_span(13, 20, "X")]
    predicted = Doc(blank.vocab, words=["IL-2R", "binds", "Ann", "\n", "Lee", "."])
    predicted.spans["entities"] = [predicted.char_span(12, 21, "X")]
    # "IL-2" cannot be reached on these tokens, so it is missed.
    assert pr(score_entities([Example(predicted, gold)]), "entity") == (1, 1 / 2)


def test_different_texts_are_refused(blank):
    with pytest.raises(ValueError, match="differ in more than white space"):
        score_entities([Example(blank("Other text."), arrest(blank))])
