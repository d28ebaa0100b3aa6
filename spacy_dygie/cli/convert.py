"""dygie convert"""

from pathlib import Path
from typing import Annotated

import typer

from . import options

_FROM = (
    "spacy, jsonl, dygie, dygie-predicted, brat or prodigy. By default the input tells."
)


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", exists=True, help="A file or a folder.")
    ],
    output: Annotated[
        Path, typer.Argument(help="OUTPUT.spacy is what spacy train reads.")
    ],
    from_format: Annotated[str | None, typer.Option("--from", help=_FROM)] = None,
    to_format: options.To = None,
) -> None:
    """Convert annotated documents to another format, to tables, or to a graph."""
    from ..api.convert import convert

    typer.echo(convert(source, output, from_format=from_format, to_format=to_format))
