import datetime

import pandas
import pytest
import spacy
import srsly
from spacy.language import Language

from spacy_dygie import extract, to_tables

from ..toy import ARREST, BANK


@Language.component("fails_on_seven")
def fails_on_seven(doc):
    if doc.user_data["id"] == 7:
        raise RuntimeError("out of memory")
    return doc


def test_a_text_that_fails_costs_no_other(texts, trained_path, tmp_path):
    nlp = spacy.load(trained_path)
    nlp.add_pipe("fails_on_seven")
    summary = extract(texts, output := tmp_path / "out.jsonl", model=nlp)
    assert [r["id"] for r in srsly.read_jsonl(output)] == [*range(7), *range(8, 20)]
    (message,) = summary.skipped
    assert "line 8" in message and "RuntimeError: out of memory" in message
    assert summary.counts["documents"] == 19


def test_a_full_vocabulary_grows_no_more(texts, trained_path, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_dygie.extraction.worker.MAX_STRINGS", 0)
    nlp = spacy.load(trained_path)
    size = len(nlp.vocab.strings)
    summary = extract(texts, tmp_path / "out.jsonl", model=nlp)
    assert summary.counts["events"] >= 40 and len(nlp.vocab.strings) == size


def test_tables_are_numbered_through_the_chunks(texts, trained, tmp_path):
    extract(texts, tmp_path / "out.parquet", model=trained)
    tables = to_tables(trained.pipe(r["text"] for r in srsly.read_jsonl(texts)))
    for name, column in {"arguments": "event", "entities": "cluster"}.items():
        written = pandas.read_parquet(tmp_path / f"out.{name}.parquet")[column].dropna()
        assert written.tolist() == [r[column] for r in tables[name] if r[column]]
        assert written.max() >= 20


def test_parquet_rows_keep_their_columns(trained, tmp_path):
    day = datetime.date(2020, 1, 2)
    columns = {"id": [1, 2, 3], "text": [ARREST, None, BANK], "day": [day] * 3}
    (folder := tmp_path / "in").mkdir()
    pandas.DataFrame(columns).to_parquet(folder / "a.parquet")
    pandas.DataFrame({"body": [ARREST]}).to_parquet(folder / "b.parquet")
    (folder / "c.parquet").write_text("cut short")
    summary = extract(folder, output := tmp_path / "out.jsonl", model=trained)
    written = [(r["id"], r["day"], r["text"]) for r in srsly.read_jsonl(output)]
    assert written == [(1, "2020-01-02", ARREST), (3, "2020-01-02", BANK)]
    null, unnamed, damaged = sorted(summary.skipped)
    assert 'a.parquet, row 2: it has no "text"' in null
    assert 'b.parquet: it has no column "text", only body' in unnamed
    assert "c.parquet: " in damaged


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"workers": 2}, "needs Ray"),
        ({"workers": 0, "ray": True}, "1 or more"),
        ({"ray": "ray://127.0.0.1:10001"}, "on a node of the cluster"),
    ],
)
def test_settings_that_cannot_work(texts, trained_path, tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        extract(texts, tmp_path / "out.jsonl", model=trained_path, **options)
    assert list(tmp_path.iterdir()) == [texts]
