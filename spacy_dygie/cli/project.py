"""dygie project: the steps of project.yml."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from .options import GpuId

DEFAULT = "default"  # a project's variable cannot be empty

app = typer.Typer(
    help="The steps that `spacy project run` calls.", no_args_is_help=True
)


Source = Annotated[str, typer.Option(help="Your own data, or ACE 2005's folder.")]
Base = Annotated[str, typer.Option(help="A pipeline to add your labels to.")]


def _given(value: str) -> str | None:
    return None if value == DEFAULT else value


@app.command()
def fetch(corpus: str, source: Source = DEFAULT) -> None:
    """Download and verify the assets of one corpus."""
    from ..training.assets import fetch_assets
    from ..training.corpora import CORPORA, get_corpus

    if corpus in CORPORA or not _given(source):
        fetch_assets(Path(), get_corpus(corpus).folders, typer.echo)


@app.command()
def prepare(
    corpus: str,
    output: Path,
    source: Source = DEFAULT,
    options: Annotated[str, typer.Option(help="Names, between spaces.")] = DEFAULT,
    dev: Annotated[str, typer.Option(help="Your own dev data.")] = DEFAULT,
    base: Base = DEFAULT,
) -> None:
    """Convert a corpus's assets, or your own data, to one .spacy file a split."""
    from ..formats import blank_pipeline
    from ..formats.outputs import refuse_overwriting
    from ..formats.reading import source_files
    from ..formats.summary import Summary, count_annotations, list_losses
    from ..training.corpora import CORPORA, read_corpus, write_splits
    from ..training.own_data import read_splits

    lost: Counter[str] = Counter()
    folder, held_out = (Path(p) if _given(p) else None for p in (source, dev))
    nlp, names = blank_pipeline(), (_given(options) or "").split()
    if folder and corpus not in CORPORA:
        for path in filter(None, (folder, held_out)):
            refuse_overwriting(output.glob("*.spacy"), source_files(path))
        splits = read_splits([folder], held_out, nlp, lost, adding=base != DEFAULT)
    elif held_out:
        raise ValueError(f"{corpus} has its own dev split. Leave out --vars.dev.")
    else:
        splits = read_corpus(corpus, Path("assets"), nlp, lost, folder, names)
    write_splits(splits, output)
    for split, docs in splits.items():
        path = output / f"{split}.spacy"
        typer.echo(Summary([path], count_annotations(docs), Counter()))
    for line in list_losses(lost):
        typer.echo(line)


@app.command()
def configure(
    corpus: str,
    output: Path,
    variant: Annotated[str, typer.Option(help="Names, joined by +.")] = DEFAULT,
    encoder: Annotated[str, typer.Option(help="A model's name or folder.")] = DEFAULT,
    steps: Annotated[int, typer.Option(help="0 keeps the corpus's.")] = 0,
    seed: int = 0,
    base: Base = DEFAULT,
) -> None:
    """Make one config: from the corpus's overlay, or if it has none from its data."""
    from ..formats.outputs import write_text
    from ..training.project import project_config

    config = project_config(
        corpus,
        variants=variant.split("+") if _given(variant) else [],
        encoder=_given(encoder),
        steps=steps,
        seed=seed,
        base=_given(base),
    )
    write_text(output, config.to_str(interpolate=False))
    typer.echo(f"Wrote {output}")


@app.command()
def record(
    model: str,
    corpus: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    output: Path,
    variant: Annotated[str, typer.Option(help="Noted in the file.")] = DEFAULT,
    gpu_id: GpuId = -1,
) -> None:
    """Score a run on dev and test, and write that down with how it was made."""
    from ..formats.outputs import write_json
    from ..pipeline.loading import load_pipeline
    from ..training.results import run_record

    found = run_record(load_pipeline(model, gpu_id), corpus) | {"variant": variant}
    write_json(output, found)
    typer.echo(output.read_text(encoding="utf-8"))


@app.command()
def seeds(
    config: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    data: Annotated[Path, typer.Argument(exists=True, help="What to score.")],
    output: Path,
    count: Annotated[int, typer.Option(min=2, help="Seeds, counted from 0.")] = 3,
    jobs: Annotated[int, typer.Option(min=1, help="Runs at a time.")] = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Train with several seeds, and report the mean and the standard error."""
    from ..formats.outputs import write_json
    from ..pipeline.loading import load_pipeline, use_gpu
    from ..training.results import f1_scores
    from ..training.seeds import mean_and_error, train_seeds
    from ..visualize.scores import print_means

    use_gpu(gpu_id)
    models = train_seeds(config, output, count, jobs=jobs, gpu_id=gpu_id)
    runs = [f1_scores(load_pipeline(str(model), gpu_id), data) for model in models]
    means = mean_and_error(runs)
    print_means(means)
    write_json(output / f"seeds-{data.stem}.json", {"runs": runs, "f1": means})


@app.command()
def ensemble(
    folder: Annotated[Path, typer.Argument(help="Where `seeds` trained.")],
    output: Path,
    count: Annotated[int, typer.Option(min=2, help="Seeds, counted from 0.")] = 3,
) -> None:
    """Join all the seeds' triggers with the arguments of the one best on dev."""
    from ..formats.outputs import replacing_folder
    from ..training.ensembles import build_ensemble
    from ..training.seeds import seed_model

    nlp = build_ensemble([seed_model(folder, seed) for seed in range(count)])
    with replacing_folder(output) as temporary:
        nlp.to_disk(temporary)
    typer.echo(f"Wrote {output}")


@app.command()
def package(
    model: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    output: Path,
    meta: Annotated[
        Path, typer.Option(help="NAME.meta.json, with a name, version and sources.")
    ],
    name: Annotated[str, typer.Option(help="Replaces the meta's name.")] = DEFAULT,
    bits: Annotated[int, typer.Option(help="8 or 32, for each weight.")] = 8,
) -> None:
    """Make a trained pipeline into a folder that pip installs."""
    import srsly

    from ..training.packaging import package_pipeline

    if bits not in (8, 32):
        raise typer.BadParameter("--bits is 8 or 32.")
    own = {"name": re.sub(r"\W", "_", meta.name.split(".")[0]), "version": "0.1.0"}
    details: Any = srsly.read_json(meta) if meta.exists() else own
    if name != DEFAULT:
        details["name"] = name.removeprefix("en_")
    package_pipeline(model, output, details, eight_bit=bits == 8)
