"""dygie project: the steps of project.yml."""

from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(
    help="The steps that `spacy project run` calls.", no_args_is_help=True
)


@app.command()
def fetch(corpus: str) -> None:
    """Download and verify the assets of one corpus."""
    from ..training.assets import fetch_assets
    from ..training.corpora import get_corpus

    fetch_assets(Path(), get_corpus(corpus).folders, typer.echo)


@app.command()
def prepare(corpus: str, output: Path) -> None:
    """Convert a corpus's assets to one .spacy file a split."""
    from ..formats import blank_pipeline, write_docs
    from ..formats.summary import summarize
    from ..training.corpora import get_corpus

    for split, docs in (
        get_corpus(corpus).read(Path("assets"), blank_pipeline()).items()
    ):
        path = output / f"{split}.spacy"
        write_docs(docs, path)
        typer.echo(f"{path}: {summarize(docs)}")


@app.command()
def configure(
    overlay: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    output: Path,
    encoder: Annotated[str, typer.Option(help="A model's name or folder.")] = "default",
    steps: Annotated[int, typer.Option(help="0 keeps the overlay's.")] = 0,
    seed: int = 0,
) -> None:
    """Merge base.cfg and an overlay beside it into one complete config."""
    from ..training.configs import merge_configs

    overrides: dict[str, Any] = {"system.seed": seed}
    if encoder != "default":
        overrides["components.span_graph.model.encoder.name"] = encoder
        overrides["training.optimizer.encoder_rate"] = None  # suits it to the width
    if steps:
        overrides["training.max_steps"] = steps
    config = merge_configs(overlay.with_name("base.cfg"), overlay, overrides)
    output.parent.mkdir(parents=True, exist_ok=True)
    config.to_disk(output, interpolate=False)
    typer.echo(f"Wrote {output}")


@app.command()
def package(
    model: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    output: Path,
    meta: Annotated[
        Path, typer.Option(exists=True, help="JSON: name, version, sources.")
    ],
    name: Annotated[str, typer.Option(help="Replaces the meta's name.")] = "default",
    bits: Annotated[int, typer.Option(help="8 or 32, for each weight.")] = 8,
) -> None:
    """Make a trained pipeline into a folder that pip installs."""
    import srsly

    from ..training.packaging import package_pipeline

    if bits not in (8, 32):
        raise typer.BadParameter("--bits is 8 or 32.")
    details: Any = srsly.read_json(meta)
    if name != "default":
        details["name"] = name.removeprefix("en_")
    package_pipeline(model, output, details, eight_bit=bits == 8)
