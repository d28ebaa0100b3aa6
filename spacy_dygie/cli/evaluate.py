"""dygie evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from . import options


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder.")],
    data: Annotated[
        Path, typer.Argument(exists=True, help="Annotated documents, in any format.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A JSON file for the scores.")
    ] = None,
    gold_preproc: Annotated[
        bool,
        typer.Option("--gold-preproc", help="Use the data's own tokens and sentences."),
    ] = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Score a pipeline from raw text, overall and label by label."""
    from ..api.evaluate import evaluate
    from ..visualize.scores import print_scores

    print_scores(
        evaluate(model, data, output=output, gold_preproc=gold_preproc, gpu_id=gpu_id)
    )
