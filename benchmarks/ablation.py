"""What each part is worth: dev F1 with the small encoder, over three seeds.

    python benchmarks/ablation.py --jobs 2

Convert SciERC and PHEE first. It writes benchmarks/results/ablation.json, keeps the
runs that have finished, and resumes those that were killed.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import spacy
import typer

from spacy_dygie.formats.outputs import write_json
from spacy_dygie.training.configs import merge_configs, split_paths
from spacy_dygie.training.results import f1_scores
from spacy_dygie.training.seeds import mean_and_error, seed_model, train_apart

STEPS = {"scierc": 1500, "phee": 1000}
SEEDS = range(3)


class Arm(NamedTuple):
    corpus: str
    title: str
    variant: str

    @property
    def folder(self) -> Path:
        return Path("training", "ablation", f"{self.corpus}-{self.variant}")


ARMS = [
    Arm("scierc", "our head, with CorefProp", "small"),
    Arm("scierc", "with pair passing", "pair-passing"),
    Arm("scierc", "without CorefProp", "no-coref-prop"),
    Arm("scierc", "with RelProp", "rel-prop"),
    Arm("scierc", "the paper's head, with CorefProp", "paper"),
    Arm("phee", "our head", "small"),
    Arm("phee", "with EventProp", "event-prop"),
]


def write_config(arm: Arm) -> None:
    names = [arm.corpus, "variants/small", "../benchmarks/ablation"]
    overlays = [
        Path("configs", f"{n}.cfg") for n in (*names, f"variants/{arm.variant}")
    ]
    splits = split_paths(Path("corpus", arm.corpus))
    overrides = splits | {"training.max_steps": STEPS[arm.corpus]}
    config = merge_configs(Path("configs", "base.cfg"), overlays, overrides)
    arm.folder.mkdir(parents=True, exist_ok=True)
    config.to_disk(arm.folder / "config.cfg", interpolate=False)


def train(arm: Arm, seed: int) -> None:
    output = seed_model(arm.folder, seed).parent
    train_apart(arm.folder / "config.cfg", output, seed, threads=1)


def score(arm: Arm) -> dict[str, object]:
    models = [spacy.load(seed_model(arm.folder, seed)) for seed in SEEDS]
    runs = [f1_scores(nlp, Path("corpus", arm.corpus, "dev.spacy")) for nlp in models]
    record = {key: models[0].meta["training"][key] for key in ("steps", "hardware")}
    return arm._asdict() | record | {"f1": mean_and_error(runs), "runs": runs}


def main(
    jobs: int = 1, output: Path = Path("benchmarks/results/ablation.json")
) -> None:
    for arm in ARMS:
        write_config(arm)
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda run: train(*run), product(ARMS, SEEDS)))
    write_json(output, [score(arm) for arm in ARMS])


if __name__ == "__main__":
    typer.run(main)
