import gzip
from collections import Counter

import pytest
from typer.testing import CliRunner

from spacy_dygie.annotations.offsets import Offsets
from spacy_dygie.annotations.scope import Scope
from spacy_dygie.cli import app
from spacy_dygie.formats import read_docs, write_docs

from ..toy import results

TEXT = "Zoë 🎉 left Acme.\nShe was hired by Núñez Ltd.\n"
ANN = """\
T1\tPER 0 3\tZoë
T2\tORG 11 15\tAcme
T3\tPER 17 20\tShe
T4\tORG 34 43\tNúñez Ltd
T5\tQuit 6 10\tleft
E1\tQuit:T5 Who:T1 Place:T2
R1\tAFF Arg1:T3 Arg2:T4\t
*\tEquiv T1 T3
"""
CLEAN = [
    "Zoë PER, Acme ORG, She PER, Núñez Ltd ORG",
    "[Relation('She' AFF 'Núñez Ltd')]",
    "[Event(Quit 'left', Who='Zoë', Place='Acme')]",
    "[Cluster('Zoë', 'She')]",
]


def entities(doc):
    return ", ".join(f"{span.text} {span.label_}" for span in doc.spans["entities"])


def shown(doc):
    layers = doc._.relations, doc._.events, doc._.coref_clusters
    return [entities(doc), *map(repr, layers)]


def moved(offsets):
    """ANN, with the five spans at these offsets."""
    ann = ANN
    old = ["0 3", "11 15", "17 20", "34 43", "6 10"]
    for before, after in zip(old, offsets.split(", "), strict=True):
        ann = ann.replace(f" {before}\t", f" {after}\t")
    return ann


@pytest.fixture
def write(tmp_path):
    def write(text=TEXT, ann=ANN, name="a"):
        stem = tmp_path / "corpus" / name
        stem.parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in ((".txt", text), (".ann", ann)):
            if content is not None:
                data = content.encode() if isinstance(content, str) else content
                stem.with_name(stem.name + suffix).write_bytes(data)
        return tmp_path / "corpus"

    return write


@pytest.fixture
def read(blank, write):
    def read(text=TEXT, ann=ANN, lost=None):
        (doc,) = read_docs(write(text, ann) / "a.ann", blank, lost=lost)
        return doc

    return read


def test_reads_every_layer(read):
    lost = Counter()
    doc = read(lost=lost)
    assert (shown(doc), doc.text, doc.user_data["id"]) == (CLEAN, TEXT, "a")
    assert not +lost


CRLF = TEXT.replace("\n", "\r\n")
TWO_A_LINE_END = "0 3, 11 15, 18 21, 35 44, 6 10"


@pytest.mark.parametrize(
    ("text", "ann"),
    [
        pytest.param(CRLF, ANN.replace("\n", "\r\n"), id="CRLF as one"),
        pytest.param(CRLF, moved(TWO_A_LINE_END), id="CRLF as two"),
        pytest.param(TEXT, moved(TWO_A_LINE_END), id="CRLF since made LF"),
        pytest.param(f"\ufeff{TEXT}", f"\ufeff{ANN}", id="mark"),
        pytest.param(
            f"\ufeff{TEXT}", moved("1 4, 12 16, 18 21, 35 44, 7 11"), id="mark counted"
        ),
        pytest.param(TEXT, moved("0 3, 12 16, 18 21, 35 44, 7 11"), id="UTF-16 units"),
        pytest.param(
            f"\ufeff{CRLF}", moved("1 4, 13 17, 20 23, 37 46, 8 12"), id="all at once"
        ),
        pytest.param(TEXT, moved("0 4, 10 15, 16 21, 34 43, 6 10"), id="padded spans"),
        pytest.param(TEXT, ANN.replace("\n", " \n\n").strip(), id="blank lines"),
        pytest.param(TEXT, "\n".join(ANN.split("\n")[::-1]), id="any order"),
        pytest.param(
            TEXT, ANN.replace("Arg1:T3 Arg2:T4", "Arg2:T4 Arg1:T3"), id="tail first"
        ),
    ],
)
def test_ordinary_files_read_as_the_clean_one(read, text, ann):
    doc = read(text, ann)
    assert (shown(doc), doc.text) == (CLEAN, text.lstrip("\ufeff"))


def test_what_a_doc_cannot_hold_is_counted(read):
    lost = Counter()
    extra = (
        "A1\tNegated E1\nM2\tCertainty E1 Low\nN1\tReference T2 Wiki:7\tAcme\n"
        "#1\tAnnotatorNotes T1\tThe founder?\nThe second line of the note.\n"
    )
    ann = ANN.replace("Equiv", "Alias").replace("Arg1", "Of").replace("Arg2", "To")
    assert shown(read(ann=extra + ann, lost=lost)) == CLEAN
    assert lost == {
        "attributes, which a Doc has no place for": 2,
        "normalizations, which a Doc has no place for": 1,
        "notes, which a Doc has no place for": 1,
        '"Alias" labels of equivalences, read as clusters': 1,
        "relations' names for their ends, read as head and tail": 1,
    }


@pytest.mark.parametrize(
    ("entry", "span", "loss"),
    [
        ("0 4;9 12\tturn off", "turn it\r\noff", "gaps of discontinuous spans"),
        ("9 12;0 4\toff turn", "turn it\r\noff", "gaps of discontinuous spans"),
        ("5 7;9 12\tit off", "it\r\noff", None),
        ("5 12\tit\noff", "it\r\noff", None),
        ("5 11\tit\r\noff", "it\r\noff", None),
        ("5 7\tit\noff", "it", "ends of quoted texts"),
    ],
)
def test_spans_in_pieces_and_over_lines(read, entry, span, loss):
    lost = Counter()
    doc = read("turn it\r\noff", f"T1\tX {entry}\nT2\tY 0 4\tturn\n", lost)
    assert {(s.text, s.label_) for s in doc.spans["entities"]} == {
        (span, "X"),
        ("turn", "Y"),
    }
    assert [(loss in what, n) for what, n in lost.items()] == [(True, 1)] * bool(loss)


def test_a_label_inside_a_token_splits_it(read):
    doc = read("proIL2R binds", "T1\tProtein 3 6\tIL2")
    assert [token.text for token in doc] == ["pro", "IL2", "R", "binds"]
    assert (doc.text, entities(doc)) == ("proIL2R binds", "IL2 Protein")


@pytest.mark.parametrize("format", ["spacy", "jsonl", "dygie", "brat"])
def test_tangled_events_survive_a_round_trip(read, blank, tmp_path, format):
    doc = read(
        "Foo blocks binding of Bar",
        "T1\tP 0 3\tFoo\nT2\tP 22 25\tBar\nT3\tStop 4 10\tblocks\n"
        "T4\tBind 11 18\tbinding\n"
        "E1\tStop:T3 Theme:E2 Cause:T1 Site:T1\n"
        "E2\tBind:T4 Theme:T1 Theme2:T2\n"
        "E3\tBind:T4 Arg0:T1 A1:T2\n"
        "R1\tBefore Arg1:E1 Arg2:E3\n",
    )
    assert [*map(repr, doc._.events), *map(repr, doc._.relations)] == [
        "Event(Stop 'blocks', Theme='binding', Cause='Foo', Site='Foo')",
        "Event(Bind 'binding', Theme='Foo', Theme='Bar')",
        "Event(Bind 'binding', Arg0='Foo', A1='Bar')",
        "Relation('blocks' Before 'binding')",
    ]
    write_docs([doc], tmp_path / f"out.{format}", format)
    (after,) = read_docs(tmp_path / f"out.{format}", blank)
    assert results(after) == results(doc)


def test_equivalences_that_share_a_mention_are_one_cluster(read):
    spans = "".join(
        f"T{i}\tX {2 * i} {2 * i + 1}\t{c}\n" for i, c in enumerate("abcdef")
    )
    links = "*\tEquiv T0 T1\n*\tEquiv T4 T5\n*\tEquiv T2 T3\n*\tEquiv T3 T0\n"
    assert (
        repr(read("a b c d e f", spans + links)._.coref_clusters)
        == "[Cluster('a', 'b', 'c', 'd'), Cluster('e', 'f')]"
    )


def test_a_folder_is_read_at_any_depth(blank, write):
    write(name="b/c/1.2")
    write(name="._a", ann=b"\x00\x05\xff")
    write(name="notes", ann=None)
    folder, lost = write(), Counter()
    (folder / "Z.TXT.gz").write_bytes(gzip.compress(TEXT.encode()))
    (folder / "Z.ANN").write_bytes(ANN.encode())
    (folder / "annotation.conf").write_text("[entities]")
    found = {d.user_data["id"]: shown(d) for d in read_docs(folder, blank, lost=lost)}
    assert found == {"a": CLEAN, "b/c/1.2": CLEAN, "Z": CLEAN}
    assert lost == {".txt files with no .ann file": 1}


def test_a_layer_is_annotated_if_any_file_uses_it(blank, write):
    write("Ann left.", "T1\tQuit 4 8\tleft\nE1\tQuit:T1", "a")
    folder = write("It rained.", "", "b")
    nothing = dict.fromkeys(["entities", "relations", "clusters", "events"])
    assert results(next(read_docs(folder / "b.ann", blank))) == nothing

    def second():
        doc = list(read_docs(folder, blank))[1]
        return results(doc), Scope(doc, "roles", Offsets(doc)).covers((0, 1), "Who")

    assert second() == (nothing | {"events": []}, False)
    write(name="c")
    assert second() == (dict.fromkeys(nothing, []), True)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("T9\tORG 11 14\tAcme", "quotes 'Acme', but its offsets hold 'Acm'.*exclusive"),
        ("T9\tORG 90 94\tAcme", "do not fit in the text"),
        ("T9\tORG 15 11\tAcme", "do not fit in the text"),
        ("T9\tORG 3 4\t ", "only white space"),
        ("T9\tORG 11 15\tAcme\nInc.", "quotes 'Acme.nInc.'"),
        ("T9\tORG 11 15", "Write it as T1<tab>Type start end<tab>text"),
        ("T9 ORG 11 15 Acme", "begins with an id and a tab"),
        ("T1\tORG 11 15\tAcme", "the id T1 is taken"),
        ("E9\tQuit:T5 Who", "Write it as E1"),
        ("E9\tQuit:T7", "no span or event T7"),
        ("E9\tQuit:E1", "the trigger E1 is not a span"),
        ("R9\tAFF Arg1:T1", "Write it as R1"),
        ("R9\tAFF Arg1:T1 Arg2:E7", "no span or event E7"),
        ("*\tEquiv T1 T7", "no span or event T7"),
        ("X9\tAFF T1", "is not a brat entry"),
    ],
)
def test_errors_name_the_file_line_and_cause(read, entry, cause):
    with pytest.raises(ValueError, match=f"a.ann, line 9: .*{cause}"):
        read(ann=ANN + entry)


def test_an_entry_without_tabs_is_not_taken_for_the_rest_of_a_note(read):
    with pytest.raises(ValueError, match="a.ann, line 2: .*an id and a tab"):
        read(ann="#1\tAnnotatorNotes T1\tcheck\nT1 PER 0 3 Zoë")


def test_an_error_names_the_wrong_span_not_the_first_after_a_line_end(read):
    with pytest.raises(ValueError, match="line 4: .* hold 'Núñez Lt'"):
        read(CRLF, moved("0 3, 11 15, 17 20, 34 42, 6 10"))


def test_missing_and_broken_files_are_named(read, blank, tmp_path):
    with pytest.raises(ValueError, match="is a folder with no .ann"):
        list(read_docs(tmp_path, blank))
    with pytest.raises(ValueError, match="neither a .ann file nor a folder"):
        list(read_docs(tmp_path, blank, "brat"))
    with pytest.raises(ValueError, match="a.ann has no text. Put a.txt beside it"):
        read(text=None)
    with pytest.raises(ValueError, match="a.txt: the text is not UTF-8"):
        read(text=TEXT.encode("utf-16"))
    with pytest.raises(ValueError, match="a.ann: the text is not UTF-8"):
        read(ann=ANN.encode("cp1252"))


def test_the_commands_take_a_folder(blank, write, tmp_path):
    def dygie(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)

    folder = write(ann=ANN + "A1\tNegated E1\n")
    output = dygie("convert", folder, tmp_path / "out.spacy").output
    assert "4 entities" in output and "Not kept: 1 attributes" in output
    assert [*map(shown, read_docs(tmp_path / "out.spacy", blank))] == [CLEAN]
    dygie("view", folder, "--output", tmp_path / "out.html")
    assert "Núñez" in (tmp_path / "out.html").read_text(encoding="utf-8")
    for source in (folder, folder / "a.ann"):
        with pytest.raises(ValueError, match="a.txt is also an input"):
            dygie("convert", source, folder / "a.txt", "--to", "jsonl")
