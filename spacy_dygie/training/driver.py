"""Training as `spacy train` does it, with what its loop has no place for: resuming,
plateaus, stopping by dev loss, and thresholds set on dev."""

import random
import shutil
import sys
from collections.abc import Callable, Iterator
from io import StringIO
from itertools import count, islice, repeat
from pathlib import Path
from time import perf_counter
from typing import Any

from pydantic import BaseModel, ConfigDict
from spacy import registry
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from spacy.util import resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..formats.outputs import SCRATCH, replacing_folder
from ..pipeline.span_graph import SpanGraphPipe
from ..progress import track
from .checkpoint import Progress, load_checkpoint, read_progress, save_checkpoint
from .optimizer import SplitOptimizer
from .provenance import current_commit, fingerprint, hardware
from .thresholds import tune_thresholds

CHECKPOINT = "checkpoint.pt"
BEST, LAST = loop.DIR_MODEL_BEST, loop.DIR_MODEL_LAST


class Selection(BaseModel):
    """A config's [selection]: how dev data chooses the model that is kept.

    by: "score" for the weighted score, "loss", or one score such as "relation_f".
    thresholds: whether to set the components' thresholds on dev at the end.
    """

    model_config = ConfigDict(extra="forbid", title="[selection]")
    by: str = "score"
    thresholds: bool = False


def train(config: Config, output: str | Path, *, gpu_id: int = -1) -> Language:
    """Train into `output/model-best`, or go on with the run that was killed there."""
    output = Path(output)
    checkpoint = output / CHECKPOINT
    progress = Progress(fingerprint(config))
    if checkpoint.exists():
        if (saved := read_progress(checkpoint)).run != progress.run:
            raise ValueError(
                f"{output} holds an unfinished run with another config or other data. "
                f"Go back to those to finish it, or delete {checkpoint} to start anew."
            )
        progress = saved
    for half_written in output.glob(f"{SCRATCH}*"):  # by a run killed as it saved
        shutil.rmtree(half_written)
    run = _Run(init_nlp(config, use_gpu=gpu_id), output, progress)
    if progress.step:
        print(f"Resuming from step {progress.step}.")
        load_checkpoint(checkpoint, run.nlp, run.optimizer)
    run.fit()
    run.finish()
    checkpoint.unlink(missing_ok=True)
    return run.nlp


class _Run:
    def __init__(self, nlp: Language, output: Path, progress: Progress) -> None:
        self.nlp, self.output, self.progress = nlp, output, progress
        config = nlp.config.interpolate()
        self.selection = Selection(**config.get("selection", {}))
        schema: Any = ConfigSchemaTraining
        self.settings = registry.resolve(config["training"], schema=schema)
        choices = ["score", "loss", *self.settings["score_weights"]]
        if self.selection.by not in choices:
            raise ValueError(
                f"selection.by is {self.selection.by!r}, which this pipeline does not "
                f"give. Choose from {', '.join(choices)}."
            )
        names = [self.settings["train_corpus"], self.settings["dev_corpus"]]
        self.train_corpus, self.dev_corpus = resolve_dot_names(config, names)
        self.optimizer = self.settings["optimizer"]
        if isinstance(self.optimizer, SplitOptimizer):
            self.optimizer.dev_scores = progress.scores
        self.score: Callable[[], tuple[float, Any]] = loop.create_evaluation_callback(
            nlp, self.dev_corpus, self.settings["score_weights"]
        )
        self.commit = current_commit()
        self.started = perf_counter() - progress.seconds

    def fit(self) -> None:
        settings, progress = self.settings, self.progress
        with self.nlp.select_pipes(disable=settings["frozen_components"]):
            # Its own bar would appear only after the first evaluation.
            log, close_log = settings["logger"](self.nlp, sys.stdout, StringIO())
        dropout = settings["dropout"]
        dropouts = repeat(dropout) if isinstance(dropout, float) else dropout
        pairs = zip(self._batches(), dropouts, strict=False)
        lessons = islice(pairs, settings["max_steps"] or None)
        for _ in islice(lessons, progress.step):
            self.optimizer.step_schedules()
        lesson = next(lessons, None)
        while lesson:
            # So that a run which resumes here draws the same dropout masks.
            if settings["seed"] is not None:
                fix_random_seed(settings["seed"] << 20 | progress.step)
            losses: dict[str, float] = {}
            steps, total = range(settings["eval_frequency"]), settings["max_steps"]
            for _ in track(steps, "Training", total, unit="steps", done=progress.step):
                (epoch, batch), drop = lesson
                self._update(epoch, batch, drop, losses)
                log(None)
                if not (lesson := next(lessons, None)):
                    break
            info = self._evaluate({"epoch": epoch, "losses": losses})
            if 0 < settings["patience"] <= progress.step - progress.best_step:
                lesson = None
            if lesson:
                path = self.output / CHECKPOINT
                save_checkpoint(path, self.nlp, self.optimizer, progress)
            log(info)
        close_log()

    def finish(self) -> None:
        """Leave the best model in `nlp`, with its thresholds and its run's record."""
        nlp, progress = self.nlp, self.progress
        with nlp.use_params(self.optimizer.averages):
            self._save(LAST)
        nlp.from_disk(self.output / BEST)
        if self.selection.thresholds:
            for name, value in tune_thresholds(nlp, self.dev_corpus(nlp)).items():
                print(f"Set on dev: {name} = {value}")
            losses: dict[str, float] = {}
            info = {"other_scores": self.score()[1], "losses": losses}
            loop.update_meta(self.settings, nlp, info)
        nlp.meta["training"] = {
            "run": progress.run,
            "steps": progress.step,
            "best_step": progress.best_step,
            "training_seconds": round(perf_counter() - self.started),
            "hardware": hardware(),
            "commit": self.commit,
        }
        self._save(BEST)
        print(f"Saved the model of step {progress.best_step} as {self.output / BEST}")

    def _batches(self) -> Iterator[tuple[int, list[Example]]]:
        """In an order that only the seed decides. max_epochs = -1 streams the data."""
        epochs = self.settings["max_epochs"]
        examples = [] if epochs < 0 else list(self.train_corpus(self.nlp))
        shuffler = random.Random(self.settings["seed"])
        for epoch in range(epochs) if epochs > 0 else count():
            shuffler.shuffle(examples)
            for batch in self.settings["batcher"](
                examples or self.train_corpus(self.nlp)
            ):
                yield epoch, batch

    def _update(
        self, epoch: int, batch: list[Example], drop: float, losses: dict[str, float]
    ) -> None:
        nlp, settings = self.nlp, self.settings
        frozen = settings["frozen_components"]
        if before_update := settings["before_update"]:
            before_update(nlp, {"step": self.progress.step, "epoch": epoch})
        for part in loop.subdivide_batch(batch, settings["accumulate_gradient"]):
            nlp.update(
                part,
                drop=drop,
                losses=losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=frozen,
                annotates=settings["annotating_components"],
            )
        for name, pipe in nlp.pipeline:
            if name not in frozen and getattr(pipe, "is_trainable", False):
                pipe.finish_update(self.optimizer)  # type: ignore[attr-defined]
        self.optimizer.step_schedules()
        self.progress.step += 1

    def _evaluate(self, info: dict[str, Any]) -> dict[str, Any]:
        """Score the model, and keep it if it is the best. Returns a logger's row."""
        nlp, progress = self.nlp, self.progress
        with nlp.use_params(self.optimizer.averages):
            score, scores = self.score()
            info |= {"step": progress.step, "score": score, "other_scores": scores}
            loop.update_meta(self.settings, nlp, info)
            merit = (scores | {"score": score}).get(self.selection.by) or 0.0
            if self.selection.by == "loss":
                scores["dev_loss"] = self._loss()
                merit = -scores["dev_loss"]
            if merit > max([float("-inf"), *progress.scores]):
                progress.best_step = progress.step
                self._save(BEST)
            progress.scores.append(merit)
        progress.seconds = perf_counter() - self.started
        return info | {"seconds": int(progress.seconds)}

    def _loss(self) -> float:
        graphs = [p for _, p in self.nlp.pipeline if isinstance(p, SpanGraphPipe)]
        batches = self.settings["batcher"](self.dev_corpus(self.nlp))
        return sum(graph.loss(batch) for batch in batches for graph in graphs)

    def _save(self, name: str) -> None:
        prepare = loop.create_before_to_disk_callback(self.settings["before_to_disk"])
        with replacing_folder(self.output / name) as temporary:
            prepare(self.nlp).to_disk(temporary)
