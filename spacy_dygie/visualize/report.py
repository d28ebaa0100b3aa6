"""The report on training data, for a terminal."""

from typing import TYPE_CHECKING

from rich.console import Console

from ..formats.summary import list_losses
from ..text.forms import one_line
from .scores import print_table

if TYPE_CHECKING:
    from ..training.own_data import DataReport


def print_report(report: DataReport) -> None:
    splits = list(report.counts)
    kinds = dict.fromkeys(
        ["documents", *(k for c in report.counts.values() for k in c)]
    )
    counts = {k: [f"{report.counts[s].get(k, 0):,}" for s in splits] for k in kinds}
    print_table("Data", splits, counts)
    for layer, labels in report.labels.items():
        rows = {
            label: [*(f"{n:,}" for n in found.values()), _note(report, layer, label)]
            for label, found in labels.items()
        }
        print_table(layer.capitalize(), [*splits, ""], rows)
    reach = {}
    for kind, causes in report.unreachable.items():
        out, gold = sum(causes.values()), report.gold[kind]
        why = "\n".join(f"{cause}: {n:,}" for cause, n in causes.items())
        reach[kind] = [f"{out:,} of {gold:,}", f"{out / gold:.1%}", why]
    print_table("Out of reach", ["train and dev", "share", ""], reach)
    lines = [
        f"{name}: {', '.join(value) or 'default' if isinstance(value, list) else value}"
        for name, value in report.settings.items()
    ]
    for line in [*lines, *list_losses(report.lost)]:
        Console(soft_wrap=True).out(one_line(line), highlight=False)


def _note(report: DataReport, layer: str, label: str) -> str:
    if not report.labels[layer][label]["train"]:
        return "not in train"
    return "rare" if label in report.rare[layer] else ""
