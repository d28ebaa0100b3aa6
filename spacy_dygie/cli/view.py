"""dygie view"""

from pathlib import Path
from typing import Annotated

import typer

_INPUT = "The output of dygie extract, any annotated documents, or texts."
_MODEL = "Show what this pipeline finds. The input's own annotations are the gold."
_ATTENTION = "Show each mention's CorefProp attention over its antecedents."
_CORRECTIONS = "Show the entity types that CorefProp corrected and broke."
_WITHOUT = "For --corrections: a pipeline that was trained with no CorefProp."


def view(
    source: Annotated[Path, typer.Argument(metavar="INPUT", exists=True, help=_INPUT)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")],
    gold: Annotated[
        Path | None,
        typer.Option(exists=True, help="Mark misses and false finds against this."),
    ] = None,
    model: Annotated[str | None, typer.Option("--model", "-m", help=_MODEL)] = None,
    attention: Annotated[bool, typer.Option("--attention", help=_ATTENTION)] = False,
    corrections: Annotated[
        bool, typer.Option("--corrections", help=_CORRECTIONS)
    ] = False,
    without: Annotated[str | None, typer.Option(help=_WITHOUT)] = None,
) -> None:
    """Show results, gold, or the mistakes between them, as one HTML page."""
    from ..api.view import view

    view(
        source,
        output,
        gold=gold,
        model=model,
        attention=attention,
        corrections=corrections or bool(without),
        without=without,
    )
    typer.echo(f"Wrote {output}")
