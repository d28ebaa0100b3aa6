from collections import Counter

import pytest
import srsly

from spacy_dygie import read_docs

TEXT = "Ann Lee left Acme. She won."


def span(text, label=None):
    start = TEXT.index(text)
    return {"start": start, "end": start + len(text), "label": label}


def link(head, label, child):
    ends = {"head_span": span(head), "child_span": span(child)}
    return {"head": 0, "child": 0, "label": label, "color": "#ffd882", **ends}


EXAMPLE = {
    "text": TEXT,
    "_input_hash": 1,
    "_view_id": "relations",
    "meta": {"source": "mine"},
    "tokens": [span(word) for word in ("Ann", "Lee", "left", "Acme")],
    "spans": [span("Ann Lee", "PER"), span("Acme", "ORG")],
    "relations": [link("Ann Lee", "LEFT", "Acme"), link("She", "COREF", "Ann Lee")],
    "answer": "accept",
}


@pytest.fixture
def read(blank, tmp_path):
    def read(*records, lost=None):
        srsly.write_jsonl(tmp_path / "db.jsonl", records)
        return list(read_docs(tmp_path / "db.jsonl", blank, lost=lost))

    return read


def test_reads_spans_relations_and_coreference(read):
    (doc,) = read(EXAMPLE)
    assert [(s.text, s.label_) for s in doc.spans["entities"]] == [
        ("Ann Lee", "PER"),
        ("Acme", "ORG"),
    ]
    assert repr(doc._.relations) == "[Relation('Ann Lee' LEFT 'Acme')]"
    assert repr(doc._.coref_clusters) == "[Cluster('Ann Lee', 'She')]"
    assert doc._.events is None
    assert doc.user_data == {"fields": {"meta": {"source": "mine"}}}


def test_only_accepted_examples_are_gold(read):
    lost = Counter()
    answers = ("reject", "accept", "ignore")
    assert len(read(*(EXAMPLE | {"answer": a} for a in answers), lost=lost)) == 1
    assert lost['examples with the answer "reject"'] == 1


def test_a_layer_is_annotated_if_any_example_uses_it(read):
    nothing = {"text": "Hi", "_input_hash": 2, "answer": "accept"}
    first, _ = read(nothing, EXAMPLE | {"relations": []})
    assert (list(first.spans["entities"]), first._.relations) == ([], None)


def test_an_end_without_its_span_is_the_entity_around_its_token(read):
    (doc,) = read(EXAMPLE | {"relations": [{"head": 2, "child": 1, "label": "WHO"}]})
    assert repr(doc._.relations) == "[Relation('left' WHO 'Ann Lee')]"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"spans": [span("Acme", "ORG") | {"text": "Ann"}]}, "are 'Acme', not 'Ann'"),
        ({"relations": [{"head": 9, "child": 1, "label": "X"}]}, "another shape"),
        ({"spans": [{"label": "X"}]}, "lacks 'start'"),
    ],
)
def test_errors_name_the_line_and_the_cause(read, change, cause):
    with pytest.raises(ValueError, match=f"db.jsonl, line 2: .*{cause}"):
        read(EXAMPLE, EXAMPLE | change)
