"""dygie extract"""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from . import options


def extract(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Text files, folders, JSONL files, or - for standard input."
        ),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option("--text", "-t", help="A text to read as it is.")
    ] = None,
    model: options.Model = options.DEFAULT_MODEL,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A JSONL file to write, or a .spacy file."),
    ] = None,
    listing: Annotated[
        bool | None,
        typer.Option(
            "--listing/--jsonl",
            help="What to print. By default a terminal gets a listing, a pipe JSONL.",
            show_default=False,
        ),
    ] = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Find the entities, relations, coreference and events in texts."""
    if not inputs and not text:
        raise typer.BadParameter("Give a file, a folder, - or --text.")

    from ..formats import write_docs
    from ..formats.files import write_json_lines
    from ..formats.jsonl import to_json
    from ..formats.texts import find_files, read_texts
    from ..pipeline.stream import annotate_texts
    from ..visualize.terminal import print_listing

    failures = []

    def fail(message: str) -> None:
        failures.append(message)
        options.report(f"Skipped {message}")

    files = find_files(inputs or (), options.report)
    options.refuse_overwriting(output, files)
    given = [(f"text {i}", string) for i, string in enumerate(text or (), 1)]
    nlp = options.load_pipeline(model, gpu_id)
    docs = annotate_texts(nlp, chain(given, read_texts(files, fail)))
    if output:
        write_docs(docs, output)
    elif sys.stdout.isatty() if listing is None else listing:
        for doc in docs:
            print_listing(doc)
    else:
        stdout: Any = sys.stdout
        stdout.reconfigure(encoding="utf-8")
        write_json_lines(map(to_json, docs), stdout)
    if failures:
        raise ValueError(f"{len(failures)} of the inputs could not be read.")
