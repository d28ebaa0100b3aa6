"""check()"""

from collections import Counter
from pathlib import Path

from spacy.util import load_config

from ..formats import blank_pipeline
from ..training.own_data import DataReport, plan_config, read_splits, report_on
from .paths import AnyPath, AnyPaths, as_paths


def check(
    data: AnyPaths,
    *,
    dev: AnyPath | None = None,
    base: AnyPath | None = None,
    config: AnyPath | None = None,
) -> DataReport:
    """What `train` would make of the data, or what a config of your own would."""
    if base and config:
        raise ValueError("A config names its own base. Leave out one of the two.")
    lost: Counter[str] = Counter()
    held_out = Path(dev) if dev else None
    splits = read_splits(
        as_paths(data), held_out, blank_pipeline(), lost, adding=bool(base)
    )
    plan = load_config(config) if config else plan_config(splits, base=base)
    return report_on(splits, plan, lost)
