"""Scores, as tables for a terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..text.forms import one_line

METRICS = {
    "entity": "Entities",
    "relation": "Relations",
    "relation_strict": "Relations, strict",
    "trigger_id": "Triggers, identified",
    "trigger": "Triggers, classified",
    "argument_id": "Arguments, identified",
    "argument": "Arguments, classified",
    "argument_attached": "Arguments, attached",
    "muc": "Coreference, MUC",
    "b_cubed": "Coreference, B-cubed",
    "ceaf_e": "Coreference, CEAF-e",
    "coref": "Coreference, mean",
}


def print_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    """A column with a name holds numbers, and one without holds notes."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column(title, overflow="fold")
    for column in columns:
        table.add_column(column, justify="right" if column else "left")
    for name, cells in rows.items():
        table.add_row(Text(one_line(name)), *map(Text, cells))
    Console().print(table, "")


def print_scores(scores: dict[str, Any]) -> None:
    overall = {
        title: {part: scores[f"{key}_{part}"] for part in "prf"}
        for key, title in METRICS.items()
        if scores.get(f"{key}_f") is not None
    }
    tables = {
        title: scores[f"{key}_per_type"]
        for key, title in METRICS.items()
        if scores.get(f"{key}_per_type")
    }
    for title, rows in (tables | {"Overall": overall}).items():
        cells = {k: [f"{100 * row[p]:.1f}" for p in "prf"] for k, row in rows.items()}
        print_table(title, ["P", "R", "F1"], cells)


def print_means(means: dict[str, dict[str, float]]) -> None:
    rows = {
        METRICS[k]: [f"{m['mean']:.1f}", f"{m['error']:.1f}"] for k, m in means.items()
    }
    print_table("F1 over the seeds", ["Mean", "Standard error"], rows)
