"""dygie check"""

from pathlib import Path
from typing import Annotated

import typer

from . import options


def check(
    data: Annotated[
        list[Path],
        typer.Argument(exists=True, help="Annotated files or folders, each a corpus."),
    ],
    dev: options.Dev = None,
    base: options.Base = None,
    config: Annotated[
        Path | None,
        typer.Option(exists=True, help="A config, in place of the one that is chosen."),
    ] = None,
) -> None:
    """Report on training data: counts, rare labels, and what is out of reach."""
    from ..api.check import check
    from ..visualize.report import print_report

    print_report(check(data, dev=dev, base=base, config=config))
