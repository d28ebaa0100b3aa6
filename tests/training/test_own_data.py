"""Splits, plans and reports for a user's data."""

from collections import Counter

import pytest
import spacy

from spacy_dygie import check, train, write_docs
from spacy_dygie.annotations.labels import count_labels
from spacy_dygie.annotations.offsets import Offsets
from spacy_dygie.annotations.scope import Scope
from spacy_dygie.training.own_data import plan_config, read_splits
from spacy_dygie.training.own_data.tokenizing import choose_tokenizer
from spacy_dygie.training.rehearsal import with_rehearsal

from ..toy import ARREST, ROOT, annotated, arrest

FIRMS = "Acme Globex Initech Hooli Vandelay Umbrella Cyberdyne Tyrell".split()
GOODS = "heaters toasters bicycles kettles".split()


def recall(nlp, firm, good, label="Supplier"):
    return annotated(
        nlp,
        f"{firm} Inc recalled its {good} last week.",
        entities=[(f"{firm} Inc", label)],
        events=[("Recall", "recalled", ("Product", good))],
    )


@pytest.fixture
def recalls(blank):
    return [recall(blank, firm, good) for firm in FIRMS for good in GOODS]


@pytest.fixture
def split(blank, tmp_path):
    def split(*corpora, lost=None, **options):
        paths = [tmp_path / f"{n}.jsonl" for n in range(len(corpora))]
        for docs, path in zip(corpora, paths, strict=True):
            write_docs(docs, path)
        return read_splits(
            paths, None, blank, Counter() if lost is None else lost, **options
        )

    return split


def texts(docs):
    return {doc.text for doc in docs}


def test_dev_is_a_share_that_order_and_copies_do_not_change(split, recalls):
    splits = split(recalls)
    assert (len(splits["train"]), len(splits["dev"])) == (27, 5)
    again = split(recalls[::-1] * 2)
    assert texts(again["dev"]) == texts(splits["dev"])
    assert not texts(again["dev"]) & texts(again["train"])


def test_no_label_is_left_to_dev_alone(split, blank, recalls):
    unique = [recall(blank, f"Firm{n}", "toys", f"L{n}") for n in range(30)]
    assert texts(unique) <= texts(split(recalls + unique)["train"])


def test_one_long_document_is_cut_between_sentences(split, blank):
    text = " ".join(f"Firm{n}x fell." for n in range(40))
    doc = annotated(blank, text, [(f"Firm{n}x", "ORG") for n in range(40)])
    counts = [
        sum(len(d.spans["entities"]) for d in docs) for docs in split([doc]).values()
    ]
    assert sum(counts) == 40 and 4 <= counts[1] <= 10


def test_too_little_data_or_none_is_an_error(split, blank, recalls):
    with pytest.raises(ValueError, match="too little data"):
        split(recalls[:1])
    with pytest.raises(ValueError, match="0.jsonl has no entities"):
        split([blank("Hi")])
    with pytest.raises(ValueError, match="no labels in any layer"):
        plan_config(split([annotated(blank, f"Hi {n}", []) for n in range(20)]))


def test_a_folder_keeps_its_own_splits_and_train_loses_their_copies(
    blank, recalls, tmp_path
):
    write_docs(recalls[:20], tmp_path / "train", "brat")
    write_docs(recalls[19:25], tmp_path / "Valid_v2.jsonl")
    write_docs(recalls[25:], tmp_path / "test.spacy")
    lost = Counter()
    splits = read_splits([tmp_path], None, blank, lost)
    assert {k: len(docs) for k, docs in splits.items()} == {
        "train": 19,
        "dev": 6,
        "test": 7,
    }
    assert +lost == {"training documents whose text is also in dev or test": 1}
    write_docs(recalls, tmp_path / "train.spacy")
    with pytest.raises(ValueError, match="has train and train.spacy"):
        read_splits([tmp_path], None, blank, lost)


@pytest.mark.parametrize("format", ["brat", "jsonl"])
def test_documents_about_trains_and_tests_are_no_splits(
    blank, recalls, tmp_path, format
):
    names = ["train", "test", *"abcdefghij"]
    for doc, name in zip(recalls, names, strict=False):
        doc.user_data["id"] = name
        if format == "jsonl":
            write_docs([doc], tmp_path / "data" / f"{name}.json")
    if format == "brat":
        write_docs(recalls[:12], tmp_path / "data", format)
    splits = read_splits([tmp_path / "data"], None, blank, Counter())
    assert {k: len(docs) for k, docs in splits.items()} == {"train": 10, "dev": 2}


@pytest.mark.parametrize("apart", ["files", "dataset", None])
def test_one_corpus_says_nothing_of_anothers_labels(split, blank, recalls, apart):
    others = [recall(blank, f"Firm{n}", "toys", "Maker") for n in range(9)]
    for doc in others if apart == "dataset" else ():
        doc.user_data["fields"] = {"dataset": "other"}
    corpora = (recalls, others) if apart == "files" else (recalls + others,)
    doc = split(*corpora)["train"][0]
    scope = Scope(doc, "entities", Offsets(doc))
    assert scope.covers((0, 1), "Supplier")
    assert scope.covers((0, 1), "Maker") == (apart is None)


def test_the_plan_follows_the_data(split, blank, recalls):
    config = plan_config(split(recalls))
    assert config["nlp"]["pipeline"] == ["span_graph", "span_ner", "event_extractor"]
    assert (config["training"]["max_steps"], config["selection"]["thresholds"]) == (
        400,
        False,
    )
    larger = plan_config({"train": [arrest(blank)] * 1000, "dev": [arrest(blank)] * 40})
    assert len(larger["nlp"]["pipeline"]) == 5
    assert (larger["training"]["max_steps"], larger["selection"]["thresholds"]) == (
        800,
        True,
    )


def test_the_tokenizer_follows_the_data(blank, recalls):
    assert choose_tokenizer(recalls) == {"fine": False, "lines": False}
    glued = spacy.tokens.Doc(blank.vocab, words=["Add", "1x", "PBS"], spaces=[1, 0, 0])
    glued.spans["entities"] = [glued.char_span(6, 9, "Reagent")]
    assert choose_tokenizer([glued]) == {"fine": True, "lines": False}
    steps = annotated(
        blank, "Spin 5 mins. Max speed\nWait", relations=[("Spin", "AT", "Max")]
    )
    assert choose_tokenizer([steps]) == {"fine": False, "lines": True}


def test_the_report_counts_rare_labels_and_what_is_out_of_reach(
    blank, recalls, tmp_path
):
    far = annotated(
        blank,
        "Big Old Acme Inc recalled them. The toys were bad.",
        entities=[("Big Old Acme Inc", "Supplier"), ("bad", "Flaw")],
        relations=[("Acme", "MAKES", "toys")],
        events=[("Recall", "recalled", ("Product", "toys"), ("By", "Acme"))],
    )
    write_docs([*recalls, recall(blank, "Bo", "toys", "Maker")], tmp_path / "a.jsonl")
    write_docs([far], tmp_path / "b.jsonl")
    report = check(tmp_path / "a.jsonl", dev=tmp_path / "b.jsonl")
    assert (report.counts["train"]["events"], report.counts["dev"]["words"]) == (33, 12)
    assert report.labels["entities"]["Flaw"] == {"train": 0, "dev": 1}
    assert report.rare["entities"] == ["Maker", "Flaw"]
    assert report.gold == {
        "entities": 35,
        "relations": 1,
        "events": 34,
        "arguments": 35,
    }
    assert report.unreachable == {
        "entities": {"too wide": 1, "a label not in train": 1},
        "relations": {"no component": 1},
        "events": {},
        "arguments": {
            "too many sentences apart": 1,
            "a role not in train for its type": 1,
        },
    }
    with pytest.raises(ValueError, match="coref_prop has nothing to learn"):
        check(tmp_path / "a.jsonl", config=ROOT / "configs/base.cfg")


def test_thirty_sentences_add_labels_to_the_shipped_pipeline(
    ace, blank, recalls, tmp_path
):
    write_docs(recalls, tmp_path / "data", "brat")
    train(tmp_path / "data", tmp_path / "run", base=ace.path, steps=40)
    nlp = spacy.load(tmp_path / "run/model-best")
    doc = nlp("Wonka Inc recalled its lamps on Monday.")
    (event,) = (event for event in doc._.events if event.label == "Recall")
    assert [(a.role, a.span.text) for a in event.arguments] == [("Product", "lamps")]
    found = {(span.text, span.label_) for span in doc.spans["entities"]}
    assert {("Wonka Inc", "Supplier"), ("Wonka Inc", "ORG")} <= found
    assert "Justice.Arrest-Jail" in [event.label for event in nlp(ARREST)._.events]


def test_a_base_rehearses_only_the_labels_that_the_data_leaves_to_it(
    ace, blank, monkeypatch
):
    monkeypatch.setattr("spacy_dygie.training.rehearsal.LEAST_WORDS", 300)
    own = annotated(blank, "Bo met Al.", [("Bo", "PER")])
    docs = with_rehearsal([own], str(ace.path), blank)
    rehearsed = [doc for doc in docs if doc is not own]
    assert sum(map(len, docs)) == pytest.approx(2 * sum(map(len, rehearsed)), abs=4)
    labels = count_labels(rehearsed)
    assert labels["entities", "GPE"] and not labels["entities", "PER"]
    scope = Scope(rehearsed[0], "entities", Offsets(rehearsed[0]))
    assert [scope.covers((0, 1), x) for x in ("GPE", "PER", "New")] == [
        True,
        False,
        False,
    ]


def test_a_run_never_writes_over_what_it_reads(recalls, trained_path, tmp_path):
    write_docs(recalls, data := tmp_path / "data" / "train.spacy")
    with pytest.raises(ValueError, match="inside the data"):
        train(data.parent, data.parent / "run")
    with pytest.raises(ValueError, match="also an input"):
        train(data, data.parent)
    with pytest.raises(ValueError, match="would replace"):
        train(data, trained_path.parent, base=trained_path)
