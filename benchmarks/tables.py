"""Writes the tables in the docs from the files in benchmarks/results.

python benchmarks/tables.py
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly

FOLDER = Path(__file__).parent
PAGES = [FOLDER.parent / "docs" / name for name in ("results.md", "speed.md")]
PUBLISHED: Any = srsly.read_json(FOLDER / "published.json")
ABLATED = {
    "scierc": ["entity", "relation", "coref"],
    "phee": ["trigger", "argument_attached"],
}


def table(header: list[str], rows: Iterable[list[Any]]) -> str:
    head, *body = (f"| {' | '.join(map(str, row))} |\n" for row in (header, *rows))
    return "".join([head, "|---" * len(header) + "|\n", *body])


def runs() -> dict[str, Any]:
    paths = {corpus: FOLDER / "results" / f"{corpus}.json" for corpus in PUBLISHED}
    return {c: srsly.read_json(path) for c, path in paths.items() if path.exists()}


def encoder(run: dict[str, Any]) -> str:
    return run["encoder"].rpartition("/")[2]


def scores() -> str:
    found, rows = runs(), []
    for corpus, metrics in PUBLISHED.items():
        for metric, published in metrics.items():
            ours = ["", "not run"]
            if run := found.get(corpus):
                test = f"**{run['test'][metric]:.1f}**, {encoder(run)}"
                ours = [f"{run['dev'][metric]:.1f}", test]
            rows.append([f"`{corpus}`", f"`{metric}`", *ours, *published])
    header = [
        "corpus",
        "F1",
        "ours, dev",
        "ours, test",
        "DyGIE++",
        "best that we found",
    ]
    return table(header, rows)


def methods() -> str:
    header = [
        "corpus",
        "variant",
        "encoder",
        "steps",
        "seed",
        "input",
        "training",
        "commit",
    ]
    return table(
        header,
        (
            [
                f"`{corpus}`",
                f"`{run['variant']}`",
                *(run[key] for key in ("encoder", "steps", "seed", "input")),
                f"{run['training_seconds'] / 60:.0f} min, {run['hardware']}",
                run["commit"][:7],
            ]
            for corpus, run in runs().items()
        ),
    )


def ablation() -> str:
    arms: Any = srsly.read_json(FOLDER / "results" / "ablation.json")

    def row(arm: dict[str, Any], metrics: list[str]) -> list[str]:
        cells = ("{mean:.1f} ± {error:.1f}".format(**arm["f1"][m]) for m in metrics)
        return [arm["title"], *cells]

    return "\n".join(
        table(
            [f"`{corpus}`", *(f"`{metric}`" for metric in metrics)],
            (row(arm, metrics) for arm in arms if arm["corpus"] == corpus),
        )
        for corpus, metrics in ABLATED.items()
    )


def timings(kernels: str = "AVX2") -> dict[str, dict[str, float]]:
    return srsly.read_json(FOLDER / "results" / "speed.json")[kernels]


def rates(parts: dict[str, dict[str, float]]) -> str:
    """A column for each part, which has its own B."""

    def cell(part: dict[str, float], name: str) -> str:
        rate = part.get(name)
        return f"{rate:,.0f} (**{rate / part['B']:.2f}**)" if rate else ""

    names = dict.fromkeys(name for part in parts.values() for name in part)
    rows = ([name, *(cell(part, name) for part in parts.values())] for name in names)
    return table(["words a second (× B)", *parts], rows)


def prediction() -> str:
    wide = {"abstracts, with bfloat16": timings("AVX512")["abstracts"]}
    return rates({part: timings()[part] for part in ("abstracts", "news")} | wide)


def training() -> str:
    return rates({"Open-ACE": timings()["training"]})


def large() -> str:
    return rates({"100,000 words of news": timings()["large"]})


def costs() -> str:
    units = {"latency": " ms", "start-up": " s", "books": "", "memory": ""}
    rows = (
        [name, f"{value:,.{0 if value > 100 else 2}f}{unit}"]
        for part, unit in units.items()
        for name, value in timings()[part].items()
    )
    return table(["", "measured"], rows)


def filled(page: str) -> str:
    """Each table goes between the comments `<!-- its name -->` and `<!-- end -->`."""
    makers = scores, methods, ablation, prediction, training, large, costs
    tables = {make.__name__: make for make in makers}
    pattern = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return pattern.sub(lambda m: f"{m[1]}\n{tables[m[2]]()}\n{m[3]}", page)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8")
