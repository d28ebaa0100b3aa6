from collections import Counter

import pytest

from spacy_dygie import read_docs, write_docs

from ..toy import ARREST, annotated


def test_the_entries_are_brats(blank, tmp_path):
    doc = annotated(
        blank,
        "Foo blocks binding of Bar\nand Baz",
        entities=[("Foo", "P"), ("Bar\nand Baz", "P")],
        relations=[("Foo", "Near", "of")],
        clusters=[("Foo", "Bar\nand Baz")],
        events=[
            ("Stop", "blocks", ("Theme", "binding")),
            ("Bind", "binding", ("Theme", "Foo"), ("Theme", "Bar\nand Baz")),
        ],
    )
    write_docs([doc], tmp_path / "out", "brat")
    assert (tmp_path / "out/0.ann").read_text().splitlines() == [
        "T1\tP 0 3\tFoo",
        "T2\tP 22 25;26 33\tBar and Baz",
        "T3\tStop 4 10\tblocks",
        "T4\tBind 11 18\tbinding",
        "T5\tUNTYPED 19 21\tof",
        "E1\tStop:T3 Theme:E2",
        "E2\tBind:T4 Theme:T1 Theme2:T2",
        "R1\tNear Arg1:T1 Arg2:T5",
        "*\tEquiv T1 T2",
    ]
    conf = (tmp_path / "out/annotation.conf").read_text()
    assert "[entities]\nP\nUNTYPED\n" in conf and "Bind\tTheme*:<ANY>" in conf


def test_ids_become_files_of_their_own_inside_the_folder(blank, tmp_path):
    names = [
        "../up",
        "/root",
        "a",
        "A",
        "news/b.txt",
        ".hidden",
        "x" * 300,
        "",
        "c:\\d?",
    ]
    docs, lost = (
        [annotated(blank, f"n{i}", [(f"n{i}", "N")]) for i in range(9)],
        Counter(),
    )
    for doc, name in zip(docs, names, strict=True):
        doc.user_data["id"] = name
    write_docs(docs, tmp_path / "out", "brat", lost)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    after = {
        doc.text: doc.user_data["id"] for doc in read_docs(tmp_path / "out", blank)
    }
    assert len(after) == 9 and (after["n3"], after["n4"]) == ("A-2", "news/b")
    assert +lost == {"ids that cannot be file names as they are": 7}


def test_what_brat_cannot_hold_is_counted(blank, trained, tmp_path):
    odd = annotated(
        blank, "a b", [("a", "my type")], events=[("E", "a", ("Site2", "b"))]
    )
    lost = Counter()
    write_docs([odd, trained(ARREST)], tmp_path / "out", "brat", lost)
    assert set(+lost) == {
        "spaces and colons in labels, written as _",
        "numbers that end roles' names",
        "documents' scores",
        "documents' sentence boundaries",
        "documents' marks that relations are not annotated",
        "documents' marks that clusters are not annotated",
    }


def test_a_folder_with_files_is_never_written_over(blank, tmp_path):
    (tmp_path / "mine.ann").write_text("my work")
    with pytest.raises(ValueError, match="Name a new folder"):
        write_docs([blank("Hi")], tmp_path, "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.ann"]
