import json
import re
from collections import Counter
from pathlib import Path

import pytest

from spacy_dygie import write_docs

from ..toy import ARREST, annotated, arrest, bank, run


@pytest.fixture
def view(dygie):
    """Gives the verdicts on the page's entities."""

    def call(*arguments):
        assert not dygie("view", *arguments, "--output", "page.html")[1]
        data = re.search(
            r'id="data">(.*?)</script>', Path("page.html").read_text("utf8")
        )
        return Counter(e[3] for doc in json.loads(data[1]) for e in doc["entities"])

    return call


@pytest.fixture
def gold(blank, tmp_path):
    entities = [("Police", "ORG"), ("Ann Lee", "PER"), ("Leeds", "GPE"), ("fraud", "X")]
    write_docs([annotated(blank, ARREST, entities)], tmp_path / "gold", "brat")
    return "gold"


MISTAKES = {"right": 3, "false": 1, "missed": 1}


def test_saved_results_are_paired_with_gold_by_their_text(view, dygie, blank, gold):
    write_docs([bank(blank), arrest(blank)], "found.jsonl")
    assert view("found.jsonl") == {"": 9}
    assert view("found.jsonl", "--gold", gold) == MISTAKES | {"": 5}
    write_docs([bank(blank)], "other.jsonl")
    assert (
        "none is compared" in dygie("view", "other.jsonl", "--gold", gold, "-o", "x")[1]
    )


def test_with_a_model_the_input_is_the_gold(view, trained_path, gold):
    assert view(gold, "--model", trained_path) == MISTAKES
    assert view("gold/0.txt", "--model", trained_path) == {"": 4}
    assert view(gold, "-m", trained_path, "--corrections", "--attention") == MISTAKES
    assert "CorefProp corrected" in Path("page.html").read_text("utf8")


def test_a_dygie_file_with_both_sides_is_compared(view, dygie, trained_path, gold):
    dygie("convert", gold, "gold.json", "--to", "dygie")
    dygie(
        "extract", "gold.json", "-m", trained_path, "--to", "dygie", "-o", "both.json"
    )
    assert view("both.json") == MISTAKES


def test_saved_results_load_no_model(blank, tmp_path):
    write_docs([arrest(blank)], tmp_path / "a.jsonl")
    code = """
import sys, spacy_dygie
spacy_dygie.view("a.jsonl", "a.html")
spacy_dygie.convert("a.jsonl", "a.graphml")
assert "spacy_dygie.layers.encoder" not in sys.modules
"""
    run("-c", code, cwd=tmp_path)
    assert "Ann" in (tmp_path / "a.html").read_text("utf8")
