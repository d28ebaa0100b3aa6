import gzip
import json
from collections import Counter

import pytest
import srsly

from spacy_dygie import convert, declare_labels, entity_score
from spacy_dygie.formats import read_docs, write_docs
from spacy_dygie.formats.summary import count_annotations

from ..toy import ARREST, annotated, results

RECORD = {
    "doc_key": "d1",
    "sentences": [["Zoë", "left", "Acme", "."], ["She", "stepped", "down", "."]],
    "ner": [[[0, 0, "PER"], [2, 2, "ORG"]], [[4, 4, "PER"]]],
    "relations": [[[0, 0, 2, 2, "AFF"]], [[4, 4, 2, 2, "AFF"]]],
    "clusters": [[[0, 0], [4, 4]]],
    "events": [[[[1, "Go"], [0, 0, "Who"]]], [[[5, "Quit"], [4, 4, "Who"]]]],
    "_trigger_ends": [[1], [6]],
}
LINE = json.dumps(RECORD, ensure_ascii=False)


@pytest.fixture
def read(blank, tmp_path):
    def read(content, name="data.jsonl", lost=None):
        path = tmp_path / name
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_docs(path, blank, lost=lost))

    return read


def test_reads_every_layer(read):
    (doc,) = read(LINE)
    assert [s.text for s in doc.sents] == ["Zoë left Acme .", "She stepped down ."]
    assert doc.user_data["id"] == "d1"
    assert [(s.text, s.label_) for s in doc.spans["entities"]] == [
        ("Zoë", "PER"),
        ("Acme", "ORG"),
        ("She", "PER"),
    ]
    assert (
        repr(doc._.relations)
        == "[Relation('Zoë' AFF 'Acme'), Relation('She' AFF 'Acme')]"
    )
    assert (
        repr(doc._.events)
        == "[Event(Go 'left', Who='Zoë'), Event(Quit 'stepped down', Who='She')]"
    )
    assert repr(doc._.coref_clusters) == "[Cluster('Zoë', 'She')]"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", f"{LINE}\n{LINE}"),
        ("a.jsonl", f"\ufeff\r\n{LINE}\r\n\r\n\ufeff{LINE}\r\n \r\n"),
        ("a.json", json.dumps([RECORD, RECORD], indent=2)),
        ("a.jsonl", f"{LINE}\n" + LINE.replace('0, "PER"', '0.0, " PER "')),
        ("a.JSONL.gz", gzip.compress(f"{LINE}\n{LINE}\n".encode(), mtime=0)),
    ],
    ids=["json", "windows", "array", "data frame", "gzip"],
)
def test_ordinary_files_read_as_clean_ones(read, name, content):
    assert [results(doc) for doc in read(content, name)] == [results(read(LINE)[0])] * 2


def test_a_missing_layer_is_unannotated_and_extra_keys_are_carried(read):
    (doc,) = read({"sentences": [["Hi"]], "ner": [[]], "weight": 2})
    assert results(doc) == {
        "entities": [],
        "relations": None,
        "clusters": None,
        "events": None,
    }
    assert doc.user_data["fields"] == {"weight": 2}


def test_empty_tokens_and_sentences_keep_offsets_right(read):
    lost = Counter()
    sentences, ner = (
        [["", "A"], [], ["B", "", "C"]],
        [[[0, 1, "X"]], [], [[3, 3, "Y"], [4, 4, "Z"]]],
    )
    (doc,) = read({"sentences": sentences, "ner": ner}, lost=lost)
    assert [(s.text, s.label_) for s in doc.spans["entities"]] == [
        ("A", "X"),
        ("C", "Z"),
    ]
    assert +lost == {"spans of empty tokens alone": 1}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ner": [[]] * 12}, '2 sentences but 12 "ner" lists'),
        ({"ner": [[], [[0, 0, "PER"]]]}, "not of the sentence"),
        ({"ner": [[], [[7, 8, "PER"]]]}, "Ends must be inclusive"),
        (
            {"relations": [[[0, 0, "AFF"]], []]},
            r"where \[start, end, start, end, label\]",
        ),
        (
            {"events": [[[[0, 0, "Who"], [1, "Go"]]], []], "_trigger_ends": None},
            r"where \[\[token, type\]",
        ),
        ({"_trigger_ends": [[1], []]}, "one token for each event"),
        ({"ner": [[[0, 0, " "]], []]}, "has an empty label"),
        ({"sentences": ["Zoë left."]}, "each a list of tokens"),
    ],
)
def test_errors_name_the_file_line_document_and_cause(read, change, cause):
    with pytest.raises(ValueError, match=f"data.jsonl, line 3, document d1: .*{cause}"):
        read(f"{LINE}\n\n{json.dumps(RECORD | change)}")


def test_broken_files_are_named(read):
    with pytest.raises(ValueError, match="data.jsonl, line 2: it is not valid JSON"):
        read(f"{LINE}\n{LINE[:40]}")
    with pytest.raises(ValueError, match="data.jsonl: the text is not UTF-8"):
        read(LINE.encode("utf-16"))
    with pytest.raises(ValueError, match="data.spacy is not a DocBin"):
        read(LINE, "data.spacy")


def test_writes_what_it_read(read, tmp_path):
    write_docs(read(LINE), tmp_path / "out.jsonl", "dygie")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == RECORD


def test_a_label_inside_a_token_splits_it(read):
    (doc,) = read(
        {"text": "IL-2R binds", "entities": [{"start": 0, "end": 4, "label": "P"}]}
    )
    assert (doc.text, doc.spans["entities"][0].text) == ("IL-2R binds", "IL-2")
    with pytest.raises(
        ValueError, match="line 1: characters 0 to 3 are 'IL-', not 'IL-2'"
    ):
        read(
            {
                "text": "IL-2R",
                "entities": [{"start": 0, "end": 3, "text": "IL-2", "label": "P"}],
            }
        )


def test_a_trigger_may_give_its_own_end(read):
    (doc,) = read({"sentences": [["Go", "on"]], "events": [[[[0, 1, "Go"]]]]})
    assert doc._.events[0].trigger.text == "Go on"


PREDICTIONS = {
    "predicted_ner": [[[2, 2, "GPE", 1.3863, 0.8]], []],
    "predicted_relations": [[[0, 0, 2, 2, "AFF", 0.0, 0.5]], []],
    "predicted_clusters": [[[2, 2], [4, 4]]],
    "predicted_events": [[[[1, "Go", 2.1972, 0.9], [0, 0, "Who", 0.4055, 0.6]]], []],
}


def test_predictions_are_read_where_there_is_no_gold_or_on_request(read, tmp_path):
    (alone,) = read({"sentences": RECORD["sentences"]} | PREDICTIONS)
    (gold,) = read(RECORD | PREDICTIONS)
    (asked,) = read_docs(tmp_path / "data.jsonl", format="dygie-predicted")
    assert results(gold) == results(read(RECORD)[0])
    assert results(alone) == results(asked) != results(gold)
    (event,), (relation,) = asked._.events, asked._.relations
    assert (event.score, event.arguments[0].score, relation.score) == (0.9, 0.6, 0.5)
    assert entity_score(asked.spans["entities"][0]) == 0.8


@pytest.mark.parametrize("side", ["dygie", "dygie-predicted"])
def test_a_record_comes_back_whole_through_a_docbin(tmp_path, side):
    sentences = [RECORD["sentences"][0], [*RECORD["sentences"][1], "", " x"]]
    others = {"dataset": "ace", "_note": [1, 2], "sentences": sentences}
    record = RECORD | PREDICTIONS | others
    (tmp_path / "a.json").write_text(json.dumps(record))
    convert(tmp_path / "a.json", tmp_path / "b.spacy", from_format=side)
    summary = convert(tmp_path / "b.spacy", tmp_path / "c.json", to_format="dygie")
    assert json.loads((tmp_path / "c.json").read_bytes()) == record
    assert not summary.lost


def test_a_file_of_predictions_has_no_gold_fields(trained, blank, tmp_path):
    empty = annotated(blank, "Prices fell.", entities=[])
    write_docs([empty, trained(ARREST)], tmp_path / "out.jsonl", "dygie")
    first, second = srsly.read_jsonl(tmp_path / "out.jsonl")
    assert first["predicted_ner"] == [[]] and "ner" not in first | second
    assert second["predicted_events"][0][0][0][:2] == [1, "Arrest"]


def test_what_a_format_cannot_hold_is_counted(read, tmp_path):
    lost, (doc,) = Counter(), read(RECORD | PREDICTIONS | {"text": "x"})
    declare_labels(doc, events=["Go", "Quit"])
    write_docs([doc], tmp_path / "out.jsonl", lost=lost)
    assert set(+lost) == {
        "declarations of the labels that are annotated",
        "documents' sentence boundaries",
        *(f'"{key}" fields' for key in [*PREDICTIONS, "text"]),
    }


def test_scierc_counts(blank, corpora):
    docs = [
        d
        for path in (corpora / "scierc").glob("*.json")
        for d in read_docs(path, blank)
    ]
    assert count_annotations(docs) == {
        "documents": 500,
        "sentences": 2687,
        "entities": 8094,
        "relations": 4648,
        "clusters": 1015,
    }
