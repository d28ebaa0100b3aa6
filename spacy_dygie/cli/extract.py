"""dygie extract"""

import sys
from collections import Counter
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
    model: options.Model = "en_dygie_ace",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write, in any format."),
    ] = None,
    to_format: options.To = None,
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

    from ..api.extract import Source, as_predictions, extract
    from ..formats.writing import JSON_FORMATS, write_lines
    from ..pipeline.loading import load_pipeline
    from ..visualize.listing import print_listing

    inputs, text = inputs or [], text or []
    if output:
        summary = extract(
            inputs, output, model=model, to_format=to_format, texts=text, gpu_id=gpu_id
        )
        typer.echo(summary, err=True)
        skipped = summary.skipped
    elif to_format not in (None, *JSON_FORMATS):
        raise typer.BadParameter(f"--to {to_format} needs --output.")
    else:
        source = Source(inputs, text)
        docs, skipped = source.annotated(load_pipeline(model, gpu_id)), source.skipped
        stdout: Any = sys.stdout
        docs = docs if stdout.isatty() else source.tracked(docs)
        if stdout.isatty() and not to_format if listing is None else listing:
            for doc in docs:
                print_listing(doc)
        else:
            stdout.reconfigure(encoding="utf-8")
            write_lines(docs, stdout, as_predictions(to_format or "jsonl"), Counter())
    if skipped:
        raise ValueError(f"{len(skipped)} of the inputs could not be read.")
