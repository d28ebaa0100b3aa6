import pytest
import spacy
import torch

from spacy_dygie import coref_attention, coref_corrections
from spacy_dygie.layers.shim import shim_of
from spacy_dygie.scoring.corrections import count_corrections

from ..toy import ARREST, annotated, arrest, references, results


def test_a_pronoun_attends_to_its_name_and_the_doc_is_left_alone(ace):
    doc = ace.make_doc(ARREST)
    before = doc.to_bytes()
    heard = {mention.text: others for mention, others in coref_attention(ace, doc)}
    (name, weight), *rest = heard["She"]
    assert name.text == "Ann Lee" and name.doc is doc
    assert 0.5 < weight <= weight + sum(w for _, w in rest) <= 1.001
    assert doc.to_bytes() == before


def test_each_change_is_counted_by_its_right_and_its_wrong_type(blank):
    def doc(*types):
        return annotated(
            blank, "a b c d e", [p for p in zip("abcde", types, strict=True) if p[1]]
        )

    gold = doc("X", "X", "", "X", "X")
    before, after = doc("Y", "X", "Y", "Y", "X"), doc("X", "", "", "Z", "X")
    corrected, broken = count_corrections([(gold, before, after)])
    assert corrected == {("X", "Y"): 1, ("(none)", "Y"): 1}
    assert broken == {("X", "(none)"): 1}


def test_a_ruined_propagation_breaks_what_was_right(trained_path, blank):
    nlp, sound = spacy.load(trained_path), spacy.load(trained_path)
    head = shim_of(nlp.get_pipe("coref_prop").model).module
    head.update.forward = lambda g, u: torch.zeros_like(g)
    ruined = results(nlp(ARREST))
    for without in (None, sound):
        corrected, broken = coref_corrections(nlp, references(blank), without)
        assert not corrected and broken.total() > 2
    assert results(nlp(ARREST)) == ruined != results(arrest(blank))


def test_they_say_what_they_need(trained, trained_path, blank):
    with pytest.raises(ValueError, match="no CorefProp"):
        coref_attention(spacy.load(trained_path, exclude=["coref_prop"]), blank("Hi"))
    with pytest.raises(ValueError, match="need entities"):
        coref_corrections(trained, [blank("Hi")])
