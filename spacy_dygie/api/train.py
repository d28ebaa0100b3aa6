"""train()"""

from collections import Counter
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config
from thinc.api import Config

from ..formats import blank_pipeline
from ..formats.outputs import refuse_overwriting, write_text
from ..formats.reading import source_files
from ..pipeline.loading import use_gpu
from ..training import driver
from ..training.configs import run_settings, split_paths
from ..training.corpora import write_splits
from ..training.own_data import plan_config, read_splits, report_on
from ..visualize.report import print_report
from .paths import AnyPath, AnyPaths, as_paths


def train(
    data: AnyPaths,
    output: AnyPath,
    *,
    dev: AnyPath | None = None,
    base: AnyPath | None = None,
    encoder: str | None = None,
    steps: int | None = None,
    overrides: dict[str, Any] | None = None,
    gpu_id: int = -1,
) -> Language:
    """Train into `output/model-best`, or go on with the run that was killed there.

    data: annotated files or folders, each a corpus; or else one `.cfg` file.
    dev: by default the data's own dev split, or a part of it that is set aside.
    base: a trained pipeline to add the data's labels to.
    encoder: a Hugging Face model or a folder, to start from in place of a base.
    overrides: config values by dotted name.
    """
    sources, output = as_paths(data), Path(output)
    held_out = Path(dev) if dev else None
    settings = run_settings(encoder, steps) | (overrides or {})
    use_gpu(gpu_id)
    if [source.suffix for source in sources] != [".cfg"]:
        config = _prepare(sources, held_out, output, base, settings)
    elif base:
        raise ValueError("A config names its own base. Leave out one of the two.")
    else:
        settings |= {"paths.dev": str(dev)} if dev else {}
        config = load_config(sources[0], overrides=settings)
    return driver.train(config, output, gpu_id=gpu_id)


def _prepare(
    sources: list[Path],
    dev: Path | None,
    output: Path,
    base: AnyPath | None,
    settings: dict[str, Any],
) -> Config:
    """Leave the splits and the config in `output`, and show the report on them."""
    for given in filter(None, [*sources, dev]):
        if output.resolve().is_relative_to(given.resolve()):
            raise ValueError(f"{output} is inside the data. Write to another folder.")
        refuse_overwriting(output.glob("*.spacy"), source_files(given))
    if base and Path(base).resolve().is_relative_to(output.resolve()):
        raise ValueError(f"The run would replace {base}. Write to another folder.")
    lost: Counter[str] = Counter()
    splits = read_splits(sources, dev, blank_pipeline(), lost, adding=bool(base))
    config = plan_config(splits, base=base, overrides=split_paths(output) | settings)
    print_report(report_on(splits, config, lost))
    write_splits(splits, output)
    write_text(output / "config.cfg", config.to_str(interpolate=False))
    return load_config(output / "config.cfg")
