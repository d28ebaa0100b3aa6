import sys

import pandas
import pytest

from spacy_dygie import to_tables, write_docs

from ..toy import annotated, arrest, bank


@pytest.fixture
def docs(blank):
    nested = [("Cause", "made", ("Effect", "fall")), ("Drop", "fall", ("Self", "fall"))]
    return [
        arrest(blank),
        bank(blank),
        annotated(blank, "It made it fall", events=nested),
    ]


def test_rows_say_what_was_found_and_join_by_event(docs):
    tables = to_tables(docs)
    assert [len(rows) for rows in tables.values()] == [9, 3, 7, 12]
    assert tables["entities"][3] == {
        "document": "0",
        "label": "PER",
        "text": "She",
        "start": 44,
        "end": 47,
        "score": 1.0,
        "resolved": "Ann Lee",
        "cluster": 1,
        "sentence": "She was charged with fraud.",
    }
    assert tables["entities"][-1]["cluster"] == 2
    relation = tables["relations"][0]
    assert [relation[key] for key in ("head", "label", "tail", "tail_label")] == [
        "Ann Lee",
        "PHYS",
        "Leeds",
        "GPE",
    ]
    events = {row["event"]: row["label"] for row in tables["events"]}
    assert len(events) == 7
    assert all(events[a["event"]] == a["event_label"] for a in tables["arguments"])
    fillers = [events.get(a["filler_event"]) for a in tables["arguments"]]
    assert fillers == [None] * 10 + ["Drop", None]


@pytest.mark.parametrize("name", ["csv", "csv.gz", "parquet"])
def test_pandas_reads_the_same_rows(docs, tmp_path, monkeypatch, name):
    monkeypatch.setattr("spacy_dygie.formats.tables._ROWS_AT_ONCE", 4)
    for number, doc in enumerate(docs):
        doc.user_data["id"] = f'Zoë, "{number}"\n'
    write_docs(docs, tmp_path / f"out.{name}")
    read = pandas.read_parquet if name == "parquet" else pandas.read_csv
    for table, rows in to_tables(docs).items():
        frame = read(tmp_path / f"out.{table}.{name}").astype(object)
        assert frame.where(frame.notna(), None).to_dict("records") == rows


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_an_empty_table_has_its_columns_and_other_files_stay(blank, tmp_path, format):
    (tmp_path / "notes.txt").write_text("mine")
    write_docs([blank("Hi")], tmp_path, format)
    frame = getattr(pandas, f"read_{format}")(tmp_path / f"events.{format}")
    assert frame.empty and "trigger" in frame
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "cell"),
    [(t, f"'{t}") for t in ("=1+1", "+A1", "-2+3", "@SUM(A1)")] + [("-20", "-20")],
)
def test_a_spreadsheet_runs_no_cell(blank, tmp_path, text, cell):
    doc = annotated(blank, text, [(text, text)])
    doc.user_data["id"] = text
    write_docs([doc], tmp_path, "csv")
    row = pandas.read_csv(tmp_path / "entities.csv", dtype=str).iloc[0]
    assert set(row[["document", "label", "text", "resolved", "sentence"]]) == {cell}


def test_an_endless_sentence_is_not_copied_into_every_row(blank):
    doc = annotated(blank, "word " * 2000 + "Ann " + "word " * 2000, [("Ann", "PER")])
    assert len(to_tables(doc)["entities"][0]["sentence"]) < 1300
    assert not doc.has_annotation("SENT_START")


def test_parquet_says_what_it_needs(docs, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        write_docs(docs, tmp_path / "out.parquet")
    assert not list(tmp_path.iterdir())
