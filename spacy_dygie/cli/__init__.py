"""The `dygie` command. Each command imports spaCy only once it runs."""

import os
import sys

import typer

from . import project
from .check import check
from .convert import convert
from .evaluate import evaluate
from .extract import extract
from .train import TAKES_OVERRIDES, train
from .view import view

app = typer.Typer(
    help="Entities, relations, coreference and events, with spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (extract, view, convert, check, evaluate):
    app.command()(command)
app.command(context_settings=TAKES_OVERRIDES)(train)
app.add_typer(project.app, name="project")


def main() -> None:
    try:
        app(prog_name="dygie")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")
