import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import srsly

from spacy_dygie import Argument, Event
from spacy_dygie.cli import main
from spacy_dygie.formats import read_docs, write_docs

from ..toy import ARREST, BANK, annotated, arrest, references, results


@pytest.fixture
def dygie(monkeypatch, capsys, tmp_path):
    """Runs the command in `tmp_path`. Returns its output, and any errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["dygie", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit_:
            main()
        output, errors = capsys.readouterr()
        return output, exit_.value.code and f"{errors}{exit_.value.code}"

    return call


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
    assert 'Not kept: 1 "dataset" fields' in output
    (doc,) = read_docs(tmp_path / "out/train.spacy", blank)
    assert doc.spans["entities"][0].text == "Ann"
    assert "no format 'csv'" in dygie("convert", "in.json", "x", "--to", "csv")[1]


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


HOSTILE = "<script>document.title='run'</script> </div> {{7*7}} =1+1"


@pytest.fixture
def page(dygie, blank, tmp_path):
    doc = annotated(blank, HOSTILE, entities=[(HOSTILE, HOSTILE)], clusters=[[HOSTILE]])
    doc._.events = [Event(HOSTILE, doc[:], [Argument(HOSTILE, doc[:])])]
    doc.user_data["id"] = HOSTILE
    write_docs([arrest(blank), doc], tmp_path / "results.jsonl")
    assert not dygie("view", "results.jsonl", "--output", "page.html")[1]
    return tmp_path / "page.html"


def test_view_keeps_text_as_text(page):
    html = page.read_text(encoding="utf-8")
    assert "She (Ann Lee)" in html and "{{7*7}}" in html
    assert "<script" not in html and "</div>" not in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_view_in_a_browser(page, tmp_path):
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking"
    )
    flags += " disable-component-update disable-sync dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " no-sandbox"
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "<title>spacy-dygie</title>" in dom
    assert "<h1>&lt;script&gt;document.title='run'&lt;/script&gt;" in dom
