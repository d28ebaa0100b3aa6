import json
import sys
from pathlib import Path

import pytest
import srsly

from spacy_dygie.formats import read_docs, write_docs
from spacy_dygie.progress import track

from ..toy import ARREST, BANK, arrest, references, results


@pytest.fixture
def extract(dygie, trained_path):
    def call(*arguments, **options):
        output, errors = dygie(
            "extract", *arguments, "--model", trained_path, **options
        )
        return [json.loads(line) for line in output.splitlines()], errors

    return call


def test_extract_gives_character_offsets(extract):
    (record,), errors = extract("--text", ARREST)
    assert not errors
    assert list(record) == ["id", "text", "entities", "relations", "events", "clusters"]
    she = record["events"][1]["arguments"][0]
    assert (she["role"], she["start"], she["end"]) == ("Person", 44, 47)
    assert (
        she["resolved"]
        == record["clusters"][0]["main"]
        == record["relations"][0]["head"]
    )
    assert she["resolved"] == {"start": 16, "end": 23, "text": "Ann Lee"}


def test_extract_reads_files_folders_and_jsonl(extract, tmp_path):
    (tmp_path / "news" / "old").mkdir(parents=True)
    windows = ARREST.replace(". ", ".\r\n")
    (tmp_path / "news" / "old" / "a.txt").write_bytes(windows.encode("utf-8-sig"))
    (tmp_path / "news" / "photo.png").write_bytes(b"\x89PNG")
    (tmp_path / "empty.txt").touch()
    srsly.write_jsonl(tmp_path / "b.jsonl", [{"id": 7, "text": BANK}, {"text": "Hi"}])
    records, errors = extract("news", "empty.txt", "b.jsonl")
    assert not errors
    assert [(r["id"], r["text"]) for r in records] == [
        (str(Path("news", "old", "a.txt")), windows),
        ("empty.txt", ""),
        (7, BANK),
        ("b.jsonl, line 2", "Hi"),
    ]


@pytest.mark.parametrize(
    "stdin",
    [
        ARREST,
        json.dumps({"text": ARREST}),
        "\n" + json.dumps({"text": ARREST}, indent=1),
    ],
)
def test_extract_reads_standard_input(extract, stdin):
    (record,), _ = extract("-", stdin=stdin)
    assert record["text"] == ARREST


def test_a_bad_text_costs_no_other(extract, tmp_path):
    lines = [
        '{"text": "One"}',
        '{"body": "x"}',
        "{oops",
        '{"text": "\\ud83d"}',
        '{"text": "Two"}',
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    (tmp_path / "b.txt").write_bytes("Zoë".encode("cp1252"))
    _, errors = extract("b.txt", "a.jsonl", "--output", "out.jsonl")
    assert [r["text"] for r in srsly.read_jsonl(tmp_path / "out.jsonl")] == [
        "One",
        "Two",
    ]
    for named in (
        "b.txt: the text is not UTF-8",
        "line 2",
        "line 3",
        "line 4",
        "4 of the",
    ):
        assert named in errors


def test_extract_refuses_what_would_lose_data(extract, dygie, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Hi"}')
    assert "also an input" in extract("a.jsonl", "--output", "./a.jsonl")[1]
    assert "does not exist" in extract("missing.txt", "--output", "a.jsonl")[1]
    assert (
        "no pipeline 'nope'"
        in dygie("extract", "-t", "Hi", "-m", "nope", "-o", "a.jsonl")[1]
    )
    assert (tmp_path / "a.jsonl").read_text() == '{"text": "Hi"}'


def test_extract_writes_a_docbin(extract, blank, tmp_path):
    extract("--text", ARREST, "--output", "out.spacy")
    (doc,) = read_docs(tmp_path / "out.spacy", blank)
    assert results(doc) == results(arrest(blank))


def test_the_listing(dygie, trained_path):
    output, _ = dygie("extract", "--text", ARREST, "--model", trained_path, "--listing")
    for line in (
        'Charge "charged"',
        "Person: She (Ann Lee)",
        "Ann Lee PHYS Leeds",
        "Ann Lee = She",
    ):
        assert line in output


def test_convert_says_what_it_read_and_lost(dygie, blank, tmp_path):
    record = {"sentences": [["Ann", "left"]], "ner": [[[0, 0, "PER"]]], "dataset": "x"}
    srsly.write_jsonl(tmp_path / "in.json", [record])
    output, _ = dygie("convert", "in.json", "out/train.spacy")
    assert "1 documents, 1 sentences, 1 entities" in output
    assert '1 unread "dataset" fields' in output
    assert 'Not kept: 1 "dataset" fields' in dygie("convert", "in.json", "x.csv")[0]
    (doc,) = read_docs(tmp_path / "out/train.spacy", blank)
    assert doc.spans["entities"][0].text == "Ann"
    assert "no format 'tsv'" in dygie("convert", "in.json", "x", "--to", "tsv")[1]
    assert "does not tell its format" in dygie("convert", "in.json", "x.xlsx")[1]
    assert "no format 'csv' to read" in dygie("convert", "x.events.csv", "x.jsonl")[1]


def test_evaluate_prints_every_metric_and_label(dygie, blank, trained_path, tmp_path):
    write_docs(references(blank), tmp_path / "dev.spacy")
    output, _ = dygie("evaluate", trained_path, "dev.spacy", "--output", "scores.json")
    rows = [" ".join(line.split()) for line in output.splitlines()]
    for name in (
        "Relations, strict",
        "Arguments, attached",
        "Coreference, CEAF-e",
        "LEADS",
        "Crime",
    ):
        assert f"{name} 100.0 100.0 100.0" in rows
    assert (
        srsly.read_json(tmp_path / "scores.json")["trigger_per_type"]["Quit"]["f"] == 1
    )


def test_extract_keeps_the_old_output_if_nothing_can_be_read(extract, tmp_path):
    (tmp_path / "a.txt").write_bytes("Zoë".encode("cp1252"))
    (tmp_path / "out.jsonl").write_text("old")
    assert "nothing was written" in extract("a.txt", "-o", "out.jsonl")[1]
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_extract_carries_other_fields_along(extract, tmp_path):
    srsly.write_jsonl(tmp_path / "a.jsonl", [{"text": "", "url": "u", "events": 3}])
    (record,), _ = extract("a.jsonl")
    assert (record["url"], record["events"]) == ("u", [])


def test_extract_adds_predictions_to_a_dygie_file_as_the_original_did(
    extract, tmp_path
):
    sentences = [["", *"Police arrested Ann Lee in Leeds on Monday .".split()], []]
    sentences += ["She was charged with fraud .".split()]
    record = {"doc_key": "a", "dataset": "x", "sentences": sentences}
    record |= {"ner": [[[1, 1, "GOLD"]], [], []]}
    srsly.write_jsonl(tmp_path / "a.json", [record])
    (found,), _ = extract("a.json", "--to", "dygie")
    assert record.items() <= found.items()
    assert [3, 4, "PER"] in [entity[:3] for entity in found["predicted_ner"][0]]
    assert found["predicted_events"][2][0][0][:2] == [12, "Charge"]


def test_extract_writes_tables(extract, tmp_path):
    extract("--text", ARREST, "--output", "found.csv")
    assert "text 1,2,Charge,charged" in (tmp_path / "found.events.csv").read_text(
        "utf8"
    )


def test_long_work_has_a_bar_on_a_terminal_alone(monkeypatch, capsys):
    monkeypatch.setattr("spacy_dygie.progress.DELAY", 0)
    assert list(track(range(3), "Reading")) == [0, 1, 2]
    assert not capsys.readouterr().err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(track(range(3), "Reading"))
    assert "Reading:   0%" in capsys.readouterr().err


def test_extract_reads_a_docbin_longer_than_its_memory(extract, blank, monkeypatch):
    monkeypatch.setattr("spacy_dygie.extraction.worker.MAX_STRINGS", 0)
    monkeypatch.setattr("spacy_dygie.extraction.source.CHUNK_TEXTS", 1)
    texts = [f"Unheard{n} of" for n in range(9)]
    write_docs(map(blank, texts), "a.spacy")
    assert [record["text"] for record in extract("a.spacy")[0]] == texts
