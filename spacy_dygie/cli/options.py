"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Model = Annotated[
    str, typer.Option("--model", "-m", help="A pipeline's name or folder.")
]
GpuId = Annotated[
    int, typer.Option("--gpu-id", "-g", help="The GPU, or -1 for the CPU.")
]
Dev = Annotated[
    Path | None,
    typer.Option(help="Dev data. By default a part of the data is set aside."),
]
Base = Annotated[
    str | None,
    typer.Option(help="A pipeline to add the labels to, such as en_dygie_ace."),
]
To = Annotated[
    str | None,
    typer.Option(
        "--to",
        help="spacy, jsonl, dygie, dygie-predicted, brat, csv, parquet or graphml. "
        "By default the output's name tells.",
    ),
]
