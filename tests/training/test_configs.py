"""The corpora's overlays and the variants."""

import pytest
import spacy
import torch
from spacy.util import load_model_from_config

from spacy_dygie.layers.shim import shims_of
from spacy_dygie.training.configs import configure
from spacy_dygie.training.corpora import CORPORA

from ..toy import ARREST, ROOT, as_examples, references, results, train

CONFIGS = ROOT / "configs"
VARIANTS = sorted(path.stem for path in (CONFIGS / "variants").glob("*.cfg"))


def build(tiny_bert, *variants, **beams):
    config = configure(CONFIGS, "ace05-e", variants=variants, encoder=tiny_bert)
    config["components"]["span_graph"]["model"] |= beams
    torch.manual_seed(0)
    return load_model_from_config(config)


def test_an_overlay_makes_one_complete_config():
    config = configure(CONFIGS, "scierc", encoder="other", steps=7).interpolate()
    assert [*config["components"]] == config["nlp"]["pipeline"]
    assert "event_extractor" not in config["components"]
    assert config["components"]["span_graph"]["model"]["encoder"]["name"] == "other"
    assert config["training"]["optimizer"]["total_steps"] == 7
    assert config["training"]["score_weights"]["relation_f"] > 0


def test_a_named_encoder_takes_none_of_the_replaced_ones_settings():
    plain, replaced = (
        configure(CONFIGS, "scierc", variants=v, encoder="other")
        for v in ([], ["large"])
    )
    assert plain == replaced


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_variant_brings_no_component_back(corpus):
    plain, paper = (configure(CONFIGS, corpus, variants=v) for v in ([], ["paper"]))
    assert set(plain["components"]) == set(paper["components"])
    assert (CONFIGS / f"{corpus}.meta.json").exists()


def test_an_unknown_variant_is_named():
    with pytest.raises(ValueError, match=r"no variant 'papr'\. Choose from .*paper"):
        configure(CONFIGS, "phee", variants=["papr"])


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_takes_a_step_and_saves(tiny_bert, tmp_path, variant):
    nlp = build(tiny_bert, *["paper"] * variant.startswith("paper-"), variant)
    examples = as_examples(nlp)
    nlp.initialize(lambda: examples)
    losses = nlp.update(examples, sgd=nlp.create_optimizer(), drop=0.1)
    assert all(0 < losses[name] < float("inf") for name in nlp.pipe_names[1:])
    nlp.to_disk(tmp_path)
    assert results(spacy.load(tmp_path)(ARREST)) == results(nlp(ARREST))


def test_the_papers_model_learns_all_four_tasks(tiny_bert):
    # One Doc is too little for pruners that never see gold, so the beams hold all.
    kinds = ("related", "coreferent", "triggers", "arguments")
    beams = {f"{kind}_per_word": 2.0 for kind in kinds}
    nlp = build(tiny_bert, "paper", "rel-prop", "event-prop", **beams)
    nlp.get_pipe("span_graph").max_width = 2
    docs = references(nlp)[:1]  # it has one label an item, and one-word triggers
    train(nlp, docs, steps=120, head_rate=1e-3)
    assert results(nlp(ARREST)) == results(docs[0])


def test_under_a_frozen_encoder_only_the_lstm_learns(tiny_bert):
    nlp = build(tiny_bert, "frozen-lstm")
    train(nlp, steps=0)
    shims = shims_of(nlp.get_pipe("span_graph").model.layers[0])
    before = [shim.to_bytes() for shim in shims]
    train(nlp, steps=2, initialize=False, drop=0.1)
    same = [shim.to_bytes() == old for shim, old in zip(shims, before, strict=True)]
    assert same == [True, False]
