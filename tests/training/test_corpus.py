import pytest
from spacy.tokens import Doc

from spacy_dygie import declare_labels
from spacy_dygie.formats import write_docs
from spacy_dygie.formats.summary import count_annotations
from spacy_dygie.pipeline.gold import Gold
from spacy_dygie.text.sentences import ensure_sentences
from spacy_dygie.training.corpus import build_corpus

from ..toy import annotated, arrest, bank, results


@pytest.fixture
def read(blank, tmp_path):
    def read(docs, **settings):
        write_docs(docs, tmp_path / "data.spacy")
        return list(build_corpus(tmp_path, **settings)(blank))

    return read


@pytest.mark.parametrize("gold_preproc", [False, True])
def test_span_groups_are_kept_and_never_shown_to_the_model(blank, read, gold_preproc):
    doc = bank(blank)
    ensure_sentences(doc)
    (example,) = read([doc], gold_preproc=gold_preproc)
    assert results(example.reference) == results(doc)
    assert not example.predicted.spans
    assert example.predicted.has_annotation("SENT_START") == gold_preproc


def test_max_length_cuts_between_sentences_and_through_no_label(blank, read):
    linked = annotated(blank, "Ann left. Bo wept.", relations=[("Bo", "MISSES", "Ann")])
    declare_labels(linked, relations=["MISSES"])
    docs = [arrest(blank), linked]
    for doc in docs:
        ensure_sentences(doc)
    doc = Doc.from_docs(docs)
    examples = read([doc], max_length=3)
    parts = [example.reference for example in examples]
    assert [part[0].text for part in parts] == ["Police", "She", "Ann"]
    before, after = count_annotations([doc]), count_annotations(parts)
    assert all(
        before[k] == after[k] for k in ("entities", "relations", "events", "arguments")
    )
    assert (
        repr(parts[1]._.events)
        == "[Event(Charge 'charged', Person='She', Crime='fraud')]"
    )
    assert parts[2]._.events is None
    known = Gold(examples[2:]).annotated("relations", ["MISSES", "PHYS"])
    assert known.tolist() == [[True, False]] * 6


def test_passages_come_beside_the_whole_doc(blank, read):
    doc = arrest(blank)
    ensure_sentences(doc)
    assert [len(example) for example in read([doc], passages=[10, 99])] == [15, 9, 6]


def test_gold_is_aligned_by_characters(blank, read):
    doc = Doc(
        blank.vocab, words=["anti-Assad", "IL-2", "R"], spaces=[True, False, False]
    )
    doc.spans["entities"] = [doc.char_span(0, 10, "A"), doc.char_span(11, 15, "B")]
    gold = Gold(read([doc]))
    assert gold.words.forms == ["anti", "-", "Assad", "IL-2R"]
    assert gold.firsts("entities") == [((0, 3), "A"), ((3, 4), "B")]


def test_no_annotated_example_is_an_error(blank, read):
    with pytest.raises(ValueError, match="No Doc in"):
        read([blank("Plain text.")])
