"""dygie train"""

from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from . import options

TAKES_OVERRIDES = {"ignore_unknown_options": True}


def train(
    data: Annotated[
        list[str],
        typer.Argument(help="Annotated files or folders, each a corpus; or a config."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for model-best.")
    ],
    dev: options.Dev = None,
    base: options.Base = None,
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face model's name, or a folder.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="By default the data's size tells.")
    ] = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Train on your data or from a config, or resume a killed run.

    After the data, it takes the overrides of `spacy train`.
    """
    from spacy.cli._util import parse_config_overrides, show_validation_error

    from ..api.train import train

    paths = list(takewhile(lambda argument: not argument.startswith("--"), data))
    if not paths:
        raise typer.BadParameter("Name the data or the config before any override.")
    with show_validation_error(hint_fill=False):
        train(
            paths,
            output,
            dev=dev,
            base=base,
            encoder=encoder,
            steps=steps,
            overrides=parse_config_overrides(data[len(paths) :]),
            gpu_id=gpu_id,
        )
