"""span_graph: the encoder and the spans that the other four components share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import uuid4

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, set_dropout_rate

from ..annotations.storage import Record
from ..layers.graph import SpanLimits
from ..layers.shim import shim_of
from ..text.words import Words, read_words
from .batches import pipe_by_words
from .component import Component, require_plugin
from .gold import Gold, covering_limit
from .joint import joint_losses
from .labels import RARE
from .links import Links
from .prediction import Scores, decode_sections, records_by_doc, score_sections
from .task import WAITING, TaskPipe

DEFAULT_WIDTH = 8  # for a pipeline that was initialized without data

Predictions = dict[TaskPipe, list[Record]]


@dataclass
class _Lesson:
    """A batch that was learnt from, and the losses that are not yet claimed."""

    examples: list[Example]
    gold: Gold
    losses: dict[TaskPipe, float]
    frozen_graph: bool


class SpanGraphPipe(Component):
    """Runs the joint pass, in training and in prediction.

    A frozen or disabled component still feeds those after it, as it did in training,
    and its loss keeps the shared layers fit for it.
    """

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        max_width: int | None,
        batch_words: int,
        sum_losses: bool,
    ) -> None:
        super().__init__(nlp.vocab, model, name)
        require_plugin(nlp)
        self.max_width = max_width
        self.batch_words = batch_words
        self.sum_losses = sum_losses  # or else take their mean over a batch's words
        self.cfg |= {"id": None, "beams": []}
        self._links = Links(nlp, self)
        self._lesson: _Lesson | None = None

    @property
    def limits(self) -> SpanLimits:
        width = self.max_width or self.cfg.get("width") or DEFAULT_WIDTH
        return SpanLimits(width, self.cfg.get("breaks", 0))

    def _pipes(self) -> list[TaskPipe]:
        return [pipe for pipe in self._links.components() if pipe.is_initialized]

    # Prediction.

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return pipe_by_words(self, stream, batch_size, self.batch_words)

    def predict(self, docs: Iterable[Doc]) -> list[Predictions]:
        self.require_initialized()
        docs, readers = list(docs), self._readers()
        wanted = [pipe for pipe in readers if self._links.is_enabled(pipe)]
        words, pipes = read_words(docs), _needed(readers, wanted)
        reach = max((pipe.reach for pipe in readers), default=0)
        sections = score_sections(self.model, self.limits, pipes, docs, words, reach)
        records = {
            pipe: records_by_doc(found, words)
            for pipe, found in decode_sections(sections, wanted).items()
        }
        return [{p: own[i] for p, own in records.items()} for i in range(len(docs))]

    def scores(self, docs: list[Doc], words: Words) -> Scores:
        """Before any decoding, and of the whole batch at once."""
        self.require_initialized()
        inputs = self.model, self.limits, self._readers(), docs, words
        for _, scores in score_sections(*inputs, reach=None):
            yield from scores

    def _readers(self) -> list[TaskPipe]:
        return [p for p in self._pipes() if p.cfg.get("span_graph") == self.cfg["id"]]

    def set_annotations(
        self, docs: Iterable[Doc], scores: Sequence[Predictions]
    ) -> None:
        for doc, predictions in zip(docs, scores, strict=True):
            WAITING[doc] = predictions

    # Training.

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        gold = Gold(get_examples())
        self.cfg |= {"id": uuid4().hex, "beams": []}
        self.adapt(gold)
        sample = list(islice(filter(len, gold.docs), 10))
        self.model.initialize(X=sample or [Doc(self.vocab, words=["a"])])

    def adapt(self, gold: Gold) -> None:
        """Widen the span limits to hold all but the rarest gold."""
        spans = [
            span
            for pipe in self._links.components()
            for mentions in pipe.mentions(gold).values()
            for span in mentions
        ]
        for key, values in {
            "width": [end - start for start, end in spans],
            "breaks": [gold.breaks(start, end - 1) for start, end in spans],
        }.items():
            needed = covering_limit(values, 1 - RARE / 2)
            self.cfg[key] = max(needed, self.cfg.get(key, 0))

    def learn(self, examples: list[Example], drop: float) -> float:
        return self._learn(examples, drop, frozen_graph=False)

    def claim(self, pipe: TaskPipe, examples: list[Example], drop: float) -> float:
        """A component's loss on a batch. If span_graph is frozen, the pass runs now."""
        lesson = self._lesson
        if not (lesson and lesson.examples == examples and pipe in lesson.losses):
            self._learn(examples, drop, frozen_graph=True)
            lesson = self._lesson
        if lesson is None or pipe not in lesson.losses:
            raise ValueError(
                f"{pipe.name} needs {self.name} before it in the pipeline."
            )
        pipe.cfg["span_graph"] = self.cfg["id"]
        # A sourced component is never initialized, so it may meet new labels here.
        if pipe.has_new_labels(lesson.gold):
            pipe.adapt(lesson.gold)
            if not lesson.frozen_graph:
                self.adapt(lesson.gold)
        loss = lesson.losses.pop(pipe)
        if not lesson.losses:
            self._lesson = None
        return loss

    def _learn(
        self, examples: list[Example], drop: float, *, frozen_graph: bool
    ) -> float:
        self.require_initialized()
        for frozen in self._lesson.losses if self._lesson else ():
            shim_of(frozen.model).module.zero_grad()
        pipes, gold = self._pipes(), Gold(examples)
        self._note_beams(pipes, gold, frozen_graph=frozen_graph)
        for pipe in (self, *pipes):
            set_dropout_rate(pipe.model, drop)
        losses = joint_losses(
            self.model,
            self.limits,
            pipes,
            gold,
            train_graph=not frozen_graph,
            train_heads=True,
        )
        losses.backprop(losses.total / (1 if self.sum_losses else len(gold.words) or 1))
        self._lesson = _Lesson(examples, gold, losses.by_pipe, frozen_graph)
        return losses.mentions

    def loss(self, examples: list[Example]) -> float:
        """The weighted loss of all its components, without dropout or learning."""
        pipes, gold = self._pipes(), Gold(examples)
        return joint_losses(
            self.model, self.limits, pipes, gold, train_graph=False, train_heads=False
        ).total.item()

    def _note_beams(
        self, pipes: list[TaskPipe], gold: Gold, *, frozen_graph: bool
    ) -> None:
        """A beam that was never trained would propose no spans."""
        for pipe in pipes:
            for beam in pipe.mentions(gold):
                if beam.name in self.cfg["beams"]:
                    continue
                if frozen_graph:
                    raise ValueError(
                        f"{pipe.name} needs {self.name} to learn its kind of span, so "
                        f"{self.name} cannot be frozen in this run."
                    )
                self.cfg["beams"].append(beam.name)

    # spaCy links a pipeline through the members below, as it does for tok2vec.

    @property
    def listener_map(self) -> dict[str, list[Model]]:
        return {pipe.name: [pipe.model] for pipe in self._links.announced}

    @listener_map.setter
    def listener_map(self, value: object) -> None:
        self._links.restart()

    @property
    def listeners(self) -> list[Model]:
        return [pipe.model for pipe in self._links.announced]

    @property
    def listening_components(self) -> list[str]:
        """Empty, because spaCy's warnings about frozen listeners do not hold here."""
        return []

    def find_listeners(self, component: Any) -> None:
        self._links.announce(component)

    def add_listener(self, listener: Model, component_name: str) -> None:
        raise NotImplementedError("Components link to span_graph by following it.")

    def remove_listener(self, listener: Model, component_name: str) -> bool:
        return False


def _needed(pipes: list[TaskPipe], wanted: list[TaskPipe]) -> list[TaskPipe]:
    """Those that are wanted, and those that change what they read."""
    before = pipes[: pipes.index(wanted[-1]) + 1] if wanted else []
    return [pipe for pipe in before if pipe in wanted or pipe.feeds_later]
