"""The ACE 2005 reader, on invented documents."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from spacy_dygie.annotations import (
    get_clusters,
    get_entities,
    get_events,
    get_relations,
)
from spacy_dygie.annotations.storage import ID
from spacy_dygie.formats import read_docs, write_docs
from spacy_dygie.formats.ace05 import read_ace05
from spacy_dygie.formats.ace05.corpus import read_splits
from spacy_dygie.formats.ace05.document import apf_path, read_document
from spacy_dygie.formats.ace05.selection import Recipe
from spacy_dygie.formats.jsonl import to_json
from spacy_dygie.text.sentences import ensure_sentences

from ..ace05_sample import (
    CONVERSATION,
    EVENT_SPLITS,
    NEWSWIRE,
    RELATION_SPLITS,
    USENET,
    WEBLOG,
    document,
    write_ldc_folder,
)

MOVED = "wrong offsets (moved to the quoted text close by)"


@pytest.fixture
def ldc(tmp_path):
    return write_ldc_folder(tmp_path / "corpora", tmp_path / "assets")


@pytest.fixture
def read_all(blank, ldc, tmp_path):
    def read_all(source=ldc, events=True, options=()):
        settings = {"source": source, "events": events, "options": options}
        return read_ace05(tmp_path / "assets", blank, Counter(), **settings)

    return read_all


@pytest.fixture
def read(blank, tmp_path):
    def read(sample, *options, events=True):
        lost = Counter()
        doc = read_document(
            sample.write(tmp_path), blank, Recipe(events, options), lost
        )
        return doc, +lost

    return read


def story(text, things, *layers, **shifts):
    return document(
        "X.1", "nw", f"<TEXT>\n{text}\n</TEXT>\n", things, *layers, **shifts
    )


def words(span):
    return " ".join(span.text.split())


def entities(doc):
    return {(words(span), span.label_) for span in get_entities(doc)}


def relations(doc):
    return [(words(r.head), r.label, words(r.tail)) for r in get_relations(doc)]


def events(doc):
    return [
        (e.label, words(e.trigger), *(f"{a.role}={words(a.span)}" for a in e.arguments))
        for e in get_events(doc)
    ]


def clusters(doc):
    return [[words(span) for span in cluster.mentions] for cluster in get_clusters(doc)]


def as_json(splits):
    return {split: [to_json(doc) for doc in docs] for split, docs in splits.items()}


NAMED = {
    ("Police", "ORG"),
    ("Mara Voss", "PER"),
    ("chief", "PER"),
    ("Velmora", "GPE"),
    ("Pike&amp;Reed", "ORG"),
    ("Ostrey", "GPE"),
    ("brother", "PER"),
}
PRONOUNS = {("She", "PER"), ("her", "PER")}
ARREST = ("Justice.Arrest-Jail", "arrested", "Agent=Police", "Person=Mara Voss")
FLIGHT = ("Movement.Transport", "flew", "Destination=Ostrey")


def test_ace05_e_keeps_what_the_paper_keeps(read):
    doc, lost = read(NEWSWIRE)
    assert entities(doc) == NAMED
    assert relations(doc) == [("brother", "PHYS.Located", "Ostrey")]
    assert events(doc) == [ARREST, FLIGHT]
    assert clusters(doc) == [["Mara Voss", "chief"]]
    assert lost == {
        "pronouns (see the option pronouns)": 2,
        "times and values (see the option times-and-values)": 2,
        "relations with a time (see the option times-and-values)": 1,
        "relations with an end that is not kept": 1,
        "events with a long trigger (see the option multi-token-triggers)": 1,
        "arguments whose mention is not kept": 3,
    }


def test_ace05_keeps_pronouns_and_has_coarse_relations_and_no_events(read):
    doc, lost = read(NEWSWIRE, events=False)
    assert entities(doc) == NAMED | PRONOUNS
    assert relations(doc) == [
        ("Mara Voss", "PHYS", "Velmora"),
        ("her", "PER-SOC", "brother"),
        ("brother", "PHYS", "Ostrey"),
    ]
    assert clusters(doc) == [["Mara Voss", "chief", "She", "her"]]
    assert get_events(doc) is None
    assert lost == {
        "times and values (see the option times-and-values)": 2,
        "times of relations": 1,
        "events (see the corpus ace05-e)": 3,
    }


def test_times_and_values_bring_no_pronouns(read):
    doc, _ = read(NEWSWIRE, "times-and-values")
    assert entities(doc) == NAMED | {("Tuesday", "TIMEX2"), ("fraud", "VALUE")}
    assert events(doc) == [(*ARREST, "Time=Tuesday", "Crime=fraud"), FLIGHT]
    assert ("Mara Voss", "PHYS.Located", "Velmora") in relations(doc)


def test_pronouns_bring_their_links(read):
    doc, _ = read(NEWSWIRE, "pronouns")
    assert entities(doc) == NAMED | PRONOUNS
    assert events(doc) == [ARREST, (*FLIGHT[:2], "Artifact=She", FLIGHT[2])]
    assert ("her", "PER-SOC.Family", "brother") in relations(doc)


def test_multi_token_triggers(read):
    doc, _ = read(NEWSWIRE, "multi-token-triggers")
    leaving = ("Personnel.End-Position", "stepped down", "Entity=Pike&amp;Reed")
    assert events(doc) == [ARREST, leaving, FLIGHT]


def test_extents_bring_no_other_arguments(read):
    doc, _ = read(NEWSWIRE, "extents")
    changed = {("chief", "PER"), ("the chief of Pike&amp;Reed", "PER")}
    assert entities(doc) ^ NAMED == changed
    assert events(doc) == [ARREST, FLIGHT]


def test_an_unknown_option_lists_the_known(read_all):
    with pytest.raises(ValueError, match="'pronoun'.*times-and-values, pronouns"):
        read_all(options=["pronoun"])


def test_offsets_skip_a_tag_of_several_lines_and_count_characters(read):
    doc, lost = read(USENET)
    assert "anybody" not in doc.text
    assert "&lt;z...@example.org&gt;" in doc.text
    assert clusters(doc) == [["Zoë Marsh", "Zoë"], ["Velmora", "Velmora"]]
    assert MOVED not in lost


def test_a_label_inside_a_token_splits_it(read):
    doc, _ = read(USENET)
    inner = get_clusters(doc)[1].mentions[1]
    assert doc[inner.start - 1 : inner.end].text == "antiVelmora"


def test_tags_end_sentences_even_for_a_pipeline_that_has_only_the_text(read, blank):
    doc, _ = read(CONVERSATION)
    raw = blank.make_doc(doc.text)
    ensure_sentences(raw)
    for each in (doc, raw):
        assert [words(sentence) for sentence in each.sents] == [
            CONVERSATION.name,
            "STORY",
            "2003-02-11",
            "LINDQVIST",
            "I met the mayor of Velmora last night.",
            "ABARA",
            "Did Tomas Brandt like that, Lindqvist?",
        ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("[[E1-1|Hurrah! Radio]] hired [[E2-1|Weil]].", ()),
        (
            "[[E1-1|Hurrah]]! Radio hired [[E2-1|Weil]].",
            (["A.B Arg-1=E2-1 Arg-2=E1-1"],),
        ),
        ("[[E1-1|Hurrah]]! Radio [[V1|hired]] Weil.", ([], ["A.B V1 Entity=E1-1"])),
    ],
)
def test_no_sentence_ends_inside_a_label_or_a_link(read, text, links):
    doc, _ = read(story(f"{text} It closed.", {"E1": "ORG", "E2": "PER"}, *links))
    sentences = [words(sentence) for sentence in doc.sents]
    assert sentences[3:] == ["Hurrah! Radio hired Weil.", "It closed."]


@pytest.mark.parametrize("shift", [-4, -1, 1, 4])
def test_offsets_that_are_slightly_off_are_repaired(read, shift):
    shifts = dict.fromkeys(["E2-1", "E4-1", "V1"], shift)
    doc, lost = read(replace(NEWSWIRE, shifts=shifts))
    assert to_json(doc) == to_json(read(NEWSWIRE)[0])
    assert lost[MOVED] == 3


@pytest.mark.parametrize("shift", [2, 40, 4000])
def test_an_ambiguous_or_distant_quote_is_counted_and_not_guessed(read, shift):
    sample = story(
        "[[E1-1|Bo]], Bo and [[E2-1|Ines]] [[V1|met]].",
        {"E1": "PER", "E2": "PER"},
        ["PER-SOC.Family Arg-1=E1-1 Arg-2=E2-1"],
        ["Contact.Meet V1 Entity=E1-1 Entity=E2-1"],
        shifts={"E1-1": shift},
    )
    doc, lost = read(sample)
    assert events(doc) == [("Contact.Meet", "met", "Entity=Ines")]
    assert lost == {
        "mentions whose quoted text cannot be placed": 1,
        "relations with an end that is not kept": 1,
        "arguments whose mention is not kept": 1,
    }


def test_white_space_is_no_part_of_a_label(read):
    doc, lost = read(story("Ask[[E1-1| Ines\n]]now[[E1-2| ]]please.", {"E1": "PER"}))
    assert [span.text for span in get_entities(doc)] == ["Ines"]
    assert lost == {"mentions whose quoted text cannot be placed": 1}


def test_repeats_are_dropped(read):
    sample = story(
        "[[E1-1|Bo]] [[E2-1|Li]] [[V1|left]] [[E3-1|Ostrey]] [[T1-1|today]].",
        {"E1": "PER", "E2": "PER", "E3": "GPE", "T1": "timex2"},
        ["PHYS.Near Arg-1=E1-1 Arg-2=E3-1"] * 2,
        [
            "Movement.Transport V1 Origin=E3-1 Time-Within=T1-1 Time-Holds=T1-1",
            "Movement.Transport V1 Time-Within=T1-1 Origin=E3-1",
        ],
    )
    doc, lost = read(sample, "times-and-values")
    assert relations(doc) == [("Bo", "PHYS.Near", "Ostrey")]
    assert events(doc) == [
        ("Movement.Transport", "left", "Origin=Ostrey", "Time=today")
    ]
    assert lost == {f"repeated {k}": 1 for k in ("relations", "events", "arguments")}


def test_a_span_of_two_entities_is_one_mention_in_one_cluster(read):
    text = "[[E1-1|Bo]] [[E2-1|Bo]] met [[E1-2|Li]] and [[E2-2|Al]] or [[E2-3|Ed]]."
    doc, lost = read(story(text, {"E1": "PER", "E2": "PER"}, shifts={"E2-1": -3}))
    assert len(get_entities(doc)) == 4
    assert clusters(doc) == [["Bo", "Li"], ["Al", "Ed"]]
    assert lost == {
        "repeated mentions": 1,
        "places of a mention in a second cluster": 1,
    }


@pytest.mark.parametrize("with_events", [True, False])
def test_each_split_has_its_documents_and_survives_saving(
    read_all, blank, tmp_path, with_events
):
    splits = read_all(events=with_events)
    for split, samples in (EVENT_SPLITS if with_events else RELATION_SPLITS).items():
        assert [doc.user_data[ID] for doc in splits[split]] == [s.name for s in samples]
        write_docs(splits[split], tmp_path / "split.spacy")
        saved = list(read_docs(tmp_path / "split.spacy", blank))
        assert list(map(to_json, saved)) == as_json(splits)[split]
        for doc in saved:
            assert relations(doc) and clusters(doc)
            assert bool(get_events(doc)) == with_events


@pytest.mark.parametrize(
    "path", ["..", "ace_2005_td_v7", "ace_2005_td_v7/data/English"]
)
def test_any_folder_on_the_way_is_a_source(read_all, ldc, path):
    assert as_json(read_all(ldc / path)) == as_json(read_all())


def test_a_copy_with_windows_line_ends_reads_the_same(read_all, tmp_path):
    expected = as_json(read_all())
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert as_json(read_all()) == expected


def test_a_wrong_source_is_explained(read_all, tmp_path):
    with pytest.raises(ValueError, match="nowhere is not a folder.*LDC2006T06"):
        read_all(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="assets has no timex2norm.*LDC2006T06"):
        read_all(tmp_path / "assets")


def test_missing_documents_give_one_error(read_all, ldc):
    next(ldc.rglob(f"timex2norm/{USENET.name}.sgm")).unlink()
    next(ldc.rglob(f"timex2norm/{WEBLOG.name}.apf.xml")).unlink()
    with pytest.raises(ValueError, match=f"2 of the 5 .*{USENET.name}, {WEBLOG.name}"):
        read_all()


def test_two_copies_are_not_mixed(read_all, ldc):
    shutil.copytree(ldc, ldc.with_name("backup"))
    with pytest.raises(ValueError, match="twice.*backup.*one copy"):
        read_all(ldc.parent)


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("\n")])
def test_a_missing_or_empty_list_is_named(read_all, tmp_path, spoil):
    spoil(tmp_path / "assets/ace05-splits/events/dev.filelist")
    with pytest.raises(ValueError, match="dev.filelist: .*missing.*project.yml"):
        read_all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</document>", "", "not valid XML"),
        ("document", "page", "not an APF file"),
        (' TYPE="GPE"', "", r"line \d+, <entity> has no TYPE"),
        ('START="', 'START="x', r"line \d+, 'x\d+' and '\d+' are not both offsets"),
    ],
)
def test_a_damaged_apf_file_is_named(read_all, ldc, old, new, message):
    path = apf_path(next(ldc.rglob(f"timex2norm/{WEBLOG.name}.sgm")))
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"{path.name}: .*{message}.*Unpack"):
        read_all()


def test_an_edited_text_is_refused(read_all, ldc):
    path = next(ldc.rglob(f"timex2norm/{WEBLOG.name}.sgm"))
    path.write_text("A note that somebody added.\n" + path.read_text())
    with pytest.raises(ValueError, match=f"{path.name}: this is not the text.*6 of"):
        read_all()


def test_the_published_lists(corpora):
    if not (corpora / "ace05-splits").is_dir():
        pytest.skip("needs the lists ace05-splits: see docs/development.md")
    for with_events, sizes in ((True, [529, 28, 40]), (False, [351, 80, 80])):
        splits = read_splits(corpora, events=with_events).values()
        assert [len(names) for names in splits] == sizes
        assert len(set().union(*splits)) == sum(sizes)
