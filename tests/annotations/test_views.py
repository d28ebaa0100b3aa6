import gc
import operator
import pickle
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spacy_dygie
from spacy_dygie import Argument, Cluster, Event, Relation, entity_score, set_entities
from spacy_dygie.annotations.offsets import Offsets
from spacy_dygie.annotations.scope import Scope

from ..toy import ROOT, annotated, arrest, bank, find, results

ROUND_TRIPS = {
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    ),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": lambda doc: doc.copy(),
    "from_docs": lambda doc: Doc.from_docs([doc]),
}


def test_unset_is_none_and_empty_is_a_list(blank):
    doc = blank("Prices fell.")
    assert (doc._.events, doc._.relations, doc._.coref_clusters) == (None, None, None)
    assert doc[:]._.events is None
    doc._.events = []
    assert (doc._.events, doc._.relations) == ([], None)
    doc._.events = None
    assert doc._.events is None


@pytest.mark.parametrize("trip", ROUND_TRIPS)
def test_results_and_scores_survive(blank, trip):
    doc = bank(blank)
    quit_ = Argument("Cause", find(doc, "stepped down"), 0.123456)
    doc._.events = [*doc._.events, Event("Riot", find(doc, "Rebels"), [quit_], 0.5)]
    set_entities(doc, doc.spans["entities"], [0.9, 0.8, 0.7, 0.6, 1.0])
    after = ROUND_TRIPS[trip](doc)
    assert results(after) == results(doc)
    assert after._.events == doc._.events
    assert after._.events[1].arguments[0].score == 0.123456
    assert [entity_score(s) for s in after.spans["entities"]] == [0.9, 0.8, 0.7, 0.6, 1]
    assert after._.events[-1].arguments[0].resolved.text == "chief"


@pytest.mark.parametrize("trip", ROUND_TRIPS)
def test_none_and_empty_stay_apart(blank, trip):
    after = ROUND_TRIPS[trip](annotated(blank, "Prices fell.", events=[]))
    assert (after._.events, after._.relations) == ([], None)


@given(st.data())
def test_any_events_come_back(blank, data):
    doc = blank("a b c d e f g h")
    spans = st.builds(lambda i, n: doc[i : i + n], st.integers(0, 7), st.integers(1, 3))
    labels, scores = st.sampled_from(["A", "+", "p=1", "é:"]), st.floats(0, 1)
    arguments = st.lists(st.builds(Argument, labels, spans, scores), max_size=3)
    events = data.draw(
        st.lists(st.builds(Event, labels, spans, arguments, scores), max_size=5)
    )
    doc._.events = events
    in_order = sorted(events, key=lambda e: (e.trigger.start, e.trigger.end))
    assert Doc(doc.vocab).from_bytes(doc.to_bytes())._.events == in_order


def test_joined_docs_keep_their_links_apart(blank):
    doc = Doc.from_docs([arrest(blank), arrest(blank)])
    assert [[m.start for m in c.mentions] for c in doc._.coref_clusters] == [
        [2, 9],
        [17, 24],
    ]
    assert [e.arguments[0].resolved.start for e in doc._.events] == [0, 2, 15, 17]
    assert [(r.head.start, r.tail.start) for r in doc._.relations] == [(2, 5), (17, 20)]


@pytest.mark.parametrize(
    "change",
    [
        lambda items: items.append(items[0]),
        lambda items: items.extend(items),
        lambda items: operator.iadd(items, items),
        lambda items: operator.setitem(items, 0, None),
        lambda items: items.pop(),
    ],
)
def test_changing_a_view_raises(blank, change):
    doc = arrest(blank)
    clusters = doc._.coref_clusters
    for items in (
        doc._.events,
        doc._.events[0].arguments,
        clusters,
        clusters[0].mentions,
    ):
        with pytest.raises(TypeError, match="Assign a new one"):
            change(items)


def test_a_span_has_the_items_inside_it(blank):
    doc = arrest(blank)
    assert [e.label for e in doc[:9]._.events] == ["Arrest"]
    assert [e.label for e in doc[9:]._.events] == ["Charge"]
    assert [len(span._.relations) for span in (doc[:9], doc[:5], doc[9:])] == [1, 0, 0]


def test_spans_carry_their_entity_type(blank):
    doc = arrest(blank)
    assert [a.span.label_ for a in doc._.events[0].arguments] == ["ORG", "PER", ""]
    doc.spans["entities"] = [find(doc, "Police", "PER")]
    assert [a.span.label_ for a in doc._.events[0].arguments] == ["PER", "", ""]


def test_resolved(blank):
    doc = arrest(blank)
    she, fraud = doc._.events[1].arguments
    assert (she.resolved.text, fraud.resolved) == ("Ann Lee", fraud.span)
    doc._.coref_clusters = []
    assert she.resolved == she.span


@pytest.mark.parametrize(
    ("text", "mentions", "main"),
    [
        ("She met a lawyer.", ["She", "lawyer"], "lawyer"),
        (
            "Today Prime Minister May said she left.",
            ["Prime Minister", "May", "she"],
            "May",
        ),
        ("As Lee said, Ann Lee left.", ["Lee", "Ann Lee"], "Ann Lee"),
        ("The Chinese leader left China.", ["Chinese", "China"], "China"),
        ("Its troops left the US.", ["Its", "US"], "US"),
    ],
)
def test_main_mention(blank, text, mentions, main):
    doc = annotated(blank, text, clusters=[mentions])
    assert doc._.coref_clusters[0].main.text == main


def test_items_print_readably(blank):
    doc = arrest(blank)
    assert (
        repr(doc._.events[1]) == "Event(Charge 'charged', Person='She', Crime='fraud')"
    )
    assert repr(doc._.relations) == "[Relation('Ann Lee' PHYS 'Leeds')]"
    assert repr(doc._.coref_clusters[0]) == "Cluster('Ann Lee', 'She')"


def test_merged_tokens_leave_no_stale_span(blank):
    doc = arrest(blank)
    before = results(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
        retokenizer.merge(doc[12:14])
    assert results(doc)["relations"] == before["relations"]
    assert [a.span.text for a in doc._.events[1].arguments] == ["She", "with fraud"]
    assert doc._.events[1].arguments[0].resolved.text == "Ann Lee"
    spacy_dygie.realign(doc)
    assert [s.text for s in doc.spans["entities"]] == [
        "Police",
        "Ann Lee",
        "Leeds",
        "She",
    ]
    assert results(doc.copy()) == results(doc)


def test_bad_values_are_refused_and_change_nothing(blank):
    doc, other = arrest(blank), arrest(blank)
    with pytest.raises(ValueError, match="another Doc"):
        doc._.events = other._.events
    with pytest.raises(TypeError, match="Expected a Span"):
        doc._.relations = [Relation(doc[0], doc[1:2], "X")]
    with pytest.raises(TypeError, match="Expected a Cluster"):
        doc._.coref_clusters = [[doc[0:1], doc[1:2]]]
    with pytest.raises(ValueError, match="empty"):
        doc._.coref_clusters = [Cluster([doc[1:1]])]
    assert results(doc) == results(other)


def test_docs_stored_in_format_1_open_whole(blank):
    stored = DocBin().from_disk(ROOT / "tests" / "stored" / "format-1.spacy")
    first, second = stored.get_docs(blank.vocab)
    assert (results(first), results(second)) == (
        results(arrest(blank)),
        results(bank(blank)),
    )
    assert [entity_score(span) for span in first.spans["entities"]] == [
        0.9,
        0.8,
        0.7,
        1,
    ]
    scope = Scope(second, "events", Offsets(second))
    assert [scope.covers((0, 1), label) for label in ("Quit", "Arrest")] == [
        True,
        False,
    ]


def test_a_later_format_is_refused(blank):
    doc = arrest(blank)
    doc.spans["dygie.format.2"] = doc.spans.pop("dygie.format.1")
    with pytest.raises(ValueError, match="format 2.*Upgrade"):
        _ = doc._.events


def test_reading_does_not_keep_a_doc_alive(blank):
    doc = arrest(blank)
    assert doc._.events[1].arguments[0].resolved
    reference = weakref.ref(doc)
    del doc
    gc.collect()
    assert reference() is None
