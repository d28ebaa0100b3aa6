"""The examples in the docs."""

import json
import re
import runpy
import shlex
import shutil

import pytest
import spacy
from typer.testing import CliRunner

from spacy_dygie import train
from spacy_dygie.cli import app
from spacy_dygie.formats import read_docs, write_docs
from spacy_dygie.visualize.listing import print_listing

from .toy import ROOT, annotated


def blocks(language, *pages):
    text = "".join((ROOT / page).read_text(encoding="utf-8") for page in pages)
    found = re.findall(
        rf"^```{language}\n(.*?)^```", text, flags=re.MULTILINE | re.DOTALL
    )
    assert found
    return found


def test_the_python_examples_run(ace, monkeypatch, tmp_path):
    load = spacy.load
    monkeypatch.setattr(spacy, "load", lambda name: load(ace.path))
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(
        "python",
        "README.md",
        "docs/python.md",
        "docs/training.md",
        "docs/exports.md",
        "docs/view.md",
    ):
        exec(block, names)


@pytest.fixture
def analyst(blank, tiny_bert, monkeypatch, tmp_path):
    """A folder with the files that the examples name, where every run is short."""

    def short(data, output, *, base=None, **options):
        options |= {"steps": 2, "overrides": {}, "encoder": None if base else tiny_bert}
        return train(data, output, base=base, **options)

    monkeypatch.setattr("spacy_dygie.api.train.train", short)
    monkeypatch.chdir(tmp_path)
    entities, events = [("Bo", "Party")], [("Sue", "sued", ("By", "Bo"))]
    docs = [
        annotated(blank, f"Bo sued {n}.", entities, events=events) for n in range(20)
    ]
    write_docs(docs, "labelled", "brat")
    write_docs(docs, "train.json", "dygie")
    write_docs(docs, "more.jsonl")
    for folder in (tmp_path, tmp_path / "texts", tmp_path / "news"):
        folder.mkdir(exist_ok=True)
        shutil.copy(ROOT / "docs/article.txt", folder)


def run_commands(*pages):
    lines = "".join(blocks("sh", *pages)).splitlines()
    commands = [
        line.split("| ")[-1] for line in lines if re.match(r"dygie |cat ", line)
    ]
    assert commands
    for command in commands:
        arguments = shlex.split(command.replace("docs/", ""))[1:]
        done = CliRunner().invoke(app, arguments, "Bo sued.", catch_exceptions=False)
        assert done.exit_code == 0, command + done.output


def test_the_tutorial_runs(analyst, tmp_path):
    run_commands("docs/tutorial.md")
    assert '"missed"' in (tmp_path / "mistakes.html").read_text(encoding="utf-8")
    assert (tmp_path / "to-correct/texts/article.ann").exists()
    for block in blocks("python", "docs/tutorial.md"):
        exec(block, {})


def test_the_command_examples_run(analyst, ace, tmp_path):
    (tmp_path / "en_dygie_ace").symlink_to(ace.path)
    run_commands("README.md", "docs/cli.md", "docs/view.md")
    assert spacy.load("added/model-best").get_pipe("span_ner").labels[-1] == "Party"


def test_the_format_examples_are_read(blank, tmp_path):
    path = tmp_path / "examples.json"
    path.write_text(json.dumps([*map(json.loads, blocks("json", "docs/formats.md"))]))
    for doc in read_docs(path, blank):
        assert doc._.events[-1].arguments[0].resolved.text == "Ann"


def test_the_readme_shows_real_output(ace, capsys):
    print_listing(ace((ROOT / "docs" / "article.txt").read_text(encoding="utf-8")))
    printed = re.sub(r" \d\.\d\d$", "", capsys.readouterr().out, flags=re.MULTILINE)
    (shown,) = blocks("text", "README.md")
    for part in re.sub(r" \d\.\d\d$", "", shown, flags=re.MULTILINE).split("  ...\n"):
        assert part in printed


def test_the_tables_of_results_are_those_of_the_files():
    tables = runpy.run_path(ROOT / "benchmarks" / "tables.py")
    for path in tables["PAGES"]:
        page = path.read_text(encoding="utf-8")
        assert "<!-- end -->" in page and tables["filled"](page) == page
