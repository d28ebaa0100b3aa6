"""dygie extract"""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from . import options


def extract(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Text, JSONL or Parquet files, folders, or - for standard input."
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
    ray: Annotated[
        bool, typer.Option("--ray", help="Run on Ray, by default on this machine.")
    ] = False,
    ray_address: Annotated[
        str | None, typer.Option(help="A Ray cluster to run on: HOST:PORT, or auto.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Ray's workers. By default one for each CPU.")
    ] = None,
) -> None:
    """Find the entities, relations, coreference and events in texts."""
    if not inputs and not text:
        raise typer.BadParameter("Give a file, a folder, - or --text.")

    from ..api.extract import extract

    where: dict[str, Any] = {"gpu_id": gpu_id, "workers": workers}
    where |= {"model": model, "ray": ray_address or ray}
    inputs, text = inputs or [], text or []
    if output:
        summary = extract(inputs, output, to_format=to_format, texts=text, **where)
        typer.echo(summary, err=True)
        skipped = summary.skipped
    else:
        if listing is None:
            listing = sys.stdout.isatty() and not to_format
        skipped = _print(inputs, text, to_format or "jsonl", listing, where)
    if skipped:
        raise ValueError(f"{len(skipped)} of the inputs could not be read.")


def _print(
    inputs: list[Path], texts: list[str], format: str, listing: bool, where: dict
) -> list[str]:
    """Returns why each input that was skipped was."""
    from ..api.extract import as_predictions
    from ..extraction.job import Job
    from ..extraction.source import Source
    from ..formats.staging import staged_docs
    from ..formats.writing import JSON_FORMATS
    from ..visualize.listing import print_listing

    if format not in JSON_FORMATS:
        raise typer.BadParameter(f"--to {format} needs --output.")
    source, stdout = Source(inputs, texts), cast(TextIOWrapper, sys.stdout)
    job = Job(source, format="spacy" if listing else as_predictions(format), **where)
    with job.staged(None, bar=not stdout.isatty()) as staged:
        if listing:
            for doc in staged_docs(staged):
                print_listing(doc)
        else:
            stdout.reconfigure(encoding="utf-8", line_buffering=True)
            stdout.writelines(staged)
    return source.skipped
