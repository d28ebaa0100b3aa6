"""What every component does alone, and all four together."""

import gc
import weakref

import pytest
import spacy
import srsly
from spacy.tokens import Doc, Span

from spacy_dygie import entity_score
from spacy_dygie.formats import blank_pipeline
from spacy_dygie.pipeline.event_extractor import EventExtractor
from spacy_dygie.pipeline.task import WAITING, TaskPipe

from ..toy import (
    ARREST,
    BANK,
    COMPONENTS,
    annotated,
    arrest,
    as_examples,
    build_pipeline,
    references,
    results,
    train,
)

LAYERS = dict(
    zip(COMPONENTS, ("clusters", "entities", "relations", "events"), strict=True)
)


def test_all_four_overfit_then_save_and_load(trained, trained_path):
    from_bytes = build_pipeline().from_bytes(trained.to_bytes())
    for nlp in (trained, spacy.load(trained_path), from_bytes):
        for gold in references(nlp):
            assert results(nlp(gold.text)) == results(gold)
    scores = trained.evaluate(as_examples(trained))
    assert {scores[key] for key in scores if key.endswith("_f")} == {1.0}


@pytest.mark.parametrize("name", COMPONENTS)
def test_each_trains_alone(name):
    nlp = build_pipeline([name])
    assert set(train(nlp, steps=120)) == {"span_graph", name}
    for gold in references(nlp):
        expected = dict.fromkeys(LAYERS.values()) | {
            LAYERS[name]: results(gold)[LAYERS[name]]
        }
        assert results(nlp(gold.text)) == expected


@pytest.mark.parametrize("name", COMPONENTS)
def test_no_labels_is_an_error_before_training(name):
    nlp = build_pipeline([name])
    with pytest.raises(ValueError, match=f"{name} has nothing to learn"):
        train(nlp, references(nlp)[2:], steps=0)


def test_labels_can_be_added_by_hand():
    nlp = build_pipeline()
    for name in COMPONENTS:
        assert [nlp.get_pipe(name).add_label("X") for _ in "12"] == [1, 0]
    nlp.initialize()
    assert nlp.pipe_labels["span_rel"] == ["X"]
    assert nlp(ARREST)._.events is not None


def test_scores_are_probabilities(trained):
    doc = trained(BANK)
    group = doc.spans["entities"]
    assert group.attrs["scores"].tolist() == pytest.approx([*map(entity_score, group)])
    scored = [*doc._.relations, *doc._.events, *doc._.events[0].arguments]
    assert all(0.4 <= item.score <= 1 for item in scored)


def test_ents_are_flat_and_keep_what_was_there(trained):
    assert len(trained(BANK).ents) == len(trained(BANK).spans["entities"]) - 1
    doc = trained.make_doc(ARREST)
    doc.ents = [Span(doc, 3, 4, "SURNAME", kb_id="Q1")]
    ents = [(e.text, e.label_, e.kb_id_) for e in trained(doc).ents]
    assert ents == [
        ("Police", "ORG", ""),
        ("Lee", "SURNAME", "Q1"),
        ("Leeds", "GPE", ""),
        ("She", "PER", ""),
    ]


@pytest.mark.parametrize("texts", [[""], [" \n"], ["", "\n", ""], ["", ARREST, " "]])
def test_no_candidates(trained, texts):
    for doc in trained.pipe(texts):
        if not doc.text.strip():
            assert results(doc) == dict.fromkeys(LAYERS.values(), [])
        else:
            assert results(doc) == results(arrest(trained))


@pytest.mark.parametrize("name", COMPONENTS)
def test_disabling_one_changes_no_other(trained, trained_path, name):
    expected = results(trained(BANK)) | {LAYERS[name]: None}
    with trained.select_pipes(disable=[name]):
        assert results(trained(BANK)) == expected
    assert results(trained(BANK, disable=[name])) == expected
    nlp = spacy.load(trained_path, disable=[name])
    assert results(nlp(BANK)) == expected
    nlp.enable_pipe(name)
    assert results(nlp(BANK)) == results(trained(BANK))


def test_a_subset_can_be_excluded_removed_or_sourced(trained_path):
    excluded = spacy.load(trained_path, exclude=["span_rel", "event_extractor"])
    removed, sourced = spacy.load(trained_path), spacy.blank("en")
    for name in ("span_rel", "event_extractor"):
        removed.remove_pipe(name)
    source = spacy.load(trained_path)
    for name in ("span_graph", "coref_prop", "span_ner"):
        sourced.add_pipe(name, source=source)
    for nlp in (excluded, removed, sourced):
        doc = nlp(ARREST)
        assert results(doc) == results(arrest(nlp)) | {
            "relations": None,
            "events": None,
        }
        assert not WAITING[doc]  # the others did not run


@pytest.mark.parametrize("name", COMPONENTS)
def test_each_says_what_it_needs(trained, trained_path, name):
    with pytest.raises(ValueError, match="needs span_graph"):
        trained(ARREST, disable=["span_graph"])
    alone = spacy.blank("en")
    alone.add_pipe(name, source=spacy.load(trained_path))
    with pytest.raises(ValueError, match=f"{name} needs span_graph"):
        alone(ARREST)
    fresh = blank_pipeline()
    fresh.add_pipe(name)
    with pytest.raises(ValueError, match=f"{name} needs a span_graph"):
        train(fresh, steps=0)
    with pytest.raises(ValueError, match="no weights yet"):
        build_pipeline([name])(ARREST)


def test_a_component_refuses_another_pipelines_span_graph(trained_path):
    nlp = build_pipeline(["span_ner"])
    train(nlp, steps=1)
    nlp.add_pipe("span_rel", source=spacy.load(trained_path))
    with pytest.raises(ValueError, match="the one that it was trained with"):
        nlp(ARREST)
    train(nlp, steps=1, initialize=False)
    assert nlp(ARREST)._.relations is not None


@pytest.mark.parametrize("enabled", [["span_graph"], ["span_graph", "span_ner"], None])
def test_no_state_stays_on_a_finished_doc(trained, enabled):
    with trained.select_pipes(enable=enabled or trained.pipe_names):
        doc = trained(ARREST)
    assert doc.user_data == {} and doc.tensor.size == 0
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None


def test_after_another_pipeline_and_around_a_retokenizer(trained_path):
    source, nlp = spacy.load(trained_path), spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": ["fraud"]})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "NAME", "pattern": "Ann Lee"}])
    for name in source.pipe_names:
        nlp.add_pipe(name, source=source)
    nlp.add_pipe("merge_entities", after="span_graph")
    doc = nlp(ARREST)
    assert len(list(doc.sents)) == 1
    assert (doc[2].text, doc[2].ent_type_) == ("Ann Lee", "NAME")
    assert doc._.events[0].arguments[1].span.text == "Ann Lee"


def test_links_may_cross_sentences_where_the_data_does():
    nlp = build_pipeline(["span_ner", "span_rel", "event_extractor"])
    gold = annotated(
        nlp,
        "It hit Yahoo! Japan. Bo died.",
        entities=[("Yahoo! Japan", "ORG")],
        relations=[("Bo", "AT", "Yahoo! Japan")],
        events=[("Die", "died", ("Cause", "hit")), ("Attack", "hit")],
    )
    train(nlp, [gold], steps=100)
    doc = nlp(gold.text)
    assert len(list(doc.sents)) == 3
    assert results(doc) == results(gold)


def test_a_later_format_is_refused(trained, tmp_path):
    trained.to_disk(tmp_path)
    path = tmp_path / "span_rel" / "cfg"
    srsly.write_json(path, srsly.read_json(path) | {"format": 2})
    with pytest.raises(ValueError, match="span_rel was saved in format 2"):
        spacy.load(tmp_path)


@pytest.mark.parametrize(
    ("enabled", "running"),
    [
        (["span_ner"], ["coref_prop", "span_ner"]),
        (["event_extractor"], ["coref_prop", "span_ner", "event_extractor"]),
        ([], []),
    ],
)
def test_a_disabled_component_runs_only_to_feed_another(
    trained, monkeypatch, enabled, running
):
    ran, inputs = [], TaskPipe.given
    for kind in (TaskPipe, EventExtractor):
        monkeypatch.setattr(
            kind, "given", lambda p, d: ran.append(p.name) or inputs(p, d)
        )
    with trained.select_pipes(enable=["span_graph", *enabled]):
        trained(ARREST)
    assert ran == running


def test_a_bad_text_in_a_worker_is_an_error_not_a_gap(trained):
    with pytest.raises(ValueError, match="surrogates"):
        list(trained.pipe([ARREST, "half \ud83d a character"], n_process=2))


def test_one_doc_twice_in_a_batch(trained):
    docs = trained.pipe([trained.make_doc(ARREST)] * 2)
    assert [len(doc._.events) for doc in docs] == [2, 2]


def test_given_tokens_are_read_as_they_are(trained):
    words = [token.text for token in trained.make_doc(ARREST)]
    doc = trained(Doc(trained.vocab, words=words))
    assert [token.text for token in doc] == words
    assert [event.trigger.text for event in doc._.events] == ["arrested", "charged"]


def test_flat_keeps_one_of_two_nested_entities(trained, trained_path):
    flat = spacy.load(trained_path, config={"components.span_ner.flat": True})
    nested = {"Bank of Peru", "Peru"}
    docs = trained(BANK), flat(BANK)
    found = [{span.text for span in doc.spans["entities"]} for doc in docs]
    assert [len(names & nested) for names in found] == [2, 1]
    assert found[0] - nested == found[1] - nested
