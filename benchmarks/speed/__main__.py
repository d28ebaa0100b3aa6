"""Times each interface, in turn with bare bert-base. Run nothing else meanwhile.

    python benchmarks/speed [PART...]

The figures go to benchmarks/results/speed.json, and tables.py puts them in the docs.
"""

from pathlib import Path
from typing import Annotated, Any

import memory
import srsly
import throughput
import torch
import typer

from spacy_dygie.formats.outputs import write_json

PARTS = {
    "abstracts": throughput.on_abstracts,
    "news": throughput.on_news,
    "training": throughput.training,
    "large": throughput.large,
    "latency": throughput.latency,
    "start-up": throughput.start_up,
    "accuracy": throughput.accuracy,
    "books": memory.books,
    "memory": memory.memory,
}
OUTPUT = Path("benchmarks", "results", "speed.json")


def main(parts: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    results: Any = srsly.read_json(OUTPUT) if OUTPUT.exists() else {}
    own = results.setdefault(torch.backends.cpu.get_cpu_capability(), {})
    for part in parts or PARTS:
        own[part] = {name: round(value, 2) for name, value in PARTS[part]().items()}
        print(part, srsly.json_dumps(own[part], indent=2), flush=True)
        write_json(OUTPUT, results)


if __name__ == "__main__":
    typer.run(main)
