"""The config of one run of the project workflow."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from thinc.api import Config

from ..formats import read_docs
from ..visualize.report import print_report
from .configs import configure, run_settings, split_paths, variant_paths
from .own_data import plan_config, report_on

CONFIGS = Path("configs")


def project_config(
    corpus: str,
    *,
    variants: Sequence[str],
    encoder: str | None,
    steps: int,
    seed: int,
    base: str | None,
) -> Config:
    """From the corpus's overlay. One with none gets a plan, and a report on it."""
    if (overlay := CONFIGS / f"{corpus}.cfg").exists():
        if base:
            raise ValueError(
                f"{overlay} starts from an encoder. Leave out --vars.base."
            )
        return configure(
            CONFIGS, corpus, variants=variants, encoder=encoder, steps=steps, seed=seed
        )
    folder = Path("corpus", corpus)
    splits = {s: list(read_docs(folder / f"{s}.spacy")) for s in ("train", "dev")}
    config = plan_config(
        splits,
        base=base,
        overlays=variant_paths(CONFIGS, variants),
        overrides=split_paths(folder) | run_settings(encoder, steps, seed),
    )
    print_report(report_on(splits, config, Counter()))
    return config
