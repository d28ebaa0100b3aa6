"""The examples in the docs."""

import json
import re
import runpy

import spacy
from spacy_dygie.visualize.terminal import print_listing

from spacy_dygie.formats import read_docs

from .toy import ROOT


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
    for block in blocks("python", "README.md", "docs/python.md", "docs/training.md"):
        exec(block, names)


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
    page = tables["PAGE"].read_text(encoding="utf-8")
    assert page.count("<!-- end -->") == 3 and tables["filled"](page) == page
