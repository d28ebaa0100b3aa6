"""The base of the four components that read the span graph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakKeyDictionary

from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..annotations import storage
from ..annotations.rows import set_rows
from ..layers.graph import Beam, Mentions, Scored, SpanGraph
from ..layers.shim import shim_of
from .component import Component
from .gold import Gold, covering_limit
from .labels import Found, LabelSet

if TYPE_CHECKING:
    from .span_graph import SpanGraphPipe

REACH_COVERAGE = 0.99

WAITING: WeakKeyDictionary[Doc, dict[TaskPipe, list[storage.Record]]]
WAITING = WeakKeyDictionary()
"""Predictions between span_graph and their component. Nothing is left on a Doc."""


class TaskPipe(Component):
    """A task with its own labels, loss and scores.

    span_graph runs the models of all its components in one pass, so that each can
    feed the next. A component then writes its predictions, or takes its update.
    """

    layer: ClassVar[str]
    attribute: ClassVar[str]  # where users put its annotations
    metrics: ClassVar[dict[str, str]] = {}  # each threshold, and the score it decides

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        scorer: Callable | None,
        loss_weight: float,
        threshold: float = 0.5,
        reach: int | None = None,
        flat: bool = False,
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self.loss_weight = loss_weight
        self.threshold = threshold
        self._reach = reach
        self.flat = flat
        self.span_graph: SpanGraphPipe | None = None

    # What a task defines.

    def mentions(self, gold: Gold) -> Mentions:
        """The gold spans of each beam that it reads."""
        raise NotImplementedError

    def observe(self, gold: Gold) -> None:
        """Learn its labels, and the limits that they keep to."""
        raise NotImplementedError

    def given(self, docs: list[Doc]) -> Gold | None:
        """What it takes from the Docs in prediction, in place of predicting it."""
        return None

    def model_inputs(self, graph: SpanGraph, gold: Gold | None) -> tuple:
        """gold: in training the reference's; in prediction, what it is given."""
        return (graph,)

    def graph_loss(self, graph: SpanGraph, scores: Any, gold: Gold) -> Tensor:
        raise NotImplementedError

    def decode(self, graph: SpanGraph, scores: Any) -> Iterable[Found]:
        raise NotImplementedError

    def join(self, sections: list[tuple[range, list[Found]]]) -> list[Found]:
        """sections: the words that each answers for, and all that was found in it."""
        return [f for kept, found in sections for f in found if f[0][0][0] in kept]

    @property
    def feeds_later(self) -> bool:
        """Whether its model changes the graph that later components read."""
        return shim_of(self.model).module.feeds_later

    def sizes(self) -> dict[str, int]:
        return {"labels": len(self.labels)}

    def has_new_labels(self, gold: Gold) -> bool:
        return not {label for _, label in gold.firsts(self.layer)} <= set(self.labels)

    def passing(self, records: list[storage.Record]) -> list[storage.Record]:
        """What it would have found, of these predictions at a lower threshold."""
        return [record for record in records if record[0].score >= self.threshold]

    def annotate(self, doc: Doc, records: list[storage.Record]) -> None:
        set_rows(doc, self.layer, records)

    # Labels.

    @property
    def label_set(self) -> LabelSet:
        return LabelSet(self.cfg, self.layer, flat=self.flat)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.label_set.names)

    @property
    def is_resizable(self) -> bool:
        return True

    @property
    def reach(self) -> int:
        """The most sentence breaks that a link may cross."""
        return self.cfg.get("reach", 0) if self._reach is None else self._reach

    def observe_links(self, gold: Gold) -> None:
        breaks = [
            gold.breaks(first.span[0], other.span[0])
            for first, *others in gold.items[self.layer]
            for other in others
        ]
        needed = covering_limit(breaks, REACH_COVERAGE)
        self.cfg["reach"] = max(needed, self.cfg.get("reach", 0))

    def add_label(self, label: str) -> int:
        is_new = self.label_set.add(label)
        self.resize()
        return int(is_new)

    def resize(self) -> None:
        if self.is_initialized:
            shim_of(self.model).grow(**self.sizes())

    def adapt(self, gold: Gold, *, resize: bool = True) -> None:
        """Make room for new data, keeping what was learnt."""
        known = self.labels
        self.observe(gold)
        self.label_set.note_schemas(known, gold.schemas(self.layer))
        if resize:
            self.resize()

    # Training.

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        span_graph = self.linked()
        self.adapt(Gold(get_examples()), resize=False)
        self.require_labels()
        shim_of(self.model).make(width=span_graph.model.get_dim("nO"), **self.sizes())
        self.cfg["span_graph"] = span_graph.cfg["id"]  # the only one that it can read

    def require_labels(self) -> None:
        if not self.labels:
            raise ValueError(
                f"{self.name} has nothing to learn: no training Doc has any "
                f"{self.layer} in {self.attribute}. Annotate some, or take "
                f"{self.name} out of the pipeline."
            )

    def learn(self, examples: list[Example], drop: float) -> float:
        return self.linked().claim(self, examples, drop)

    def annotated(self, gold: Gold, beam: Beam) -> tuple[NDArray, NDArray]:
        """By word: whether all its labels are annotated there, and whether any is."""
        known = gold.annotated(self.layer, self.labels)
        return known.all(axis=1), known.any(axis=1)  # type: ignore[return-value]

    def span_truth(
        self, graph: SpanGraph, scores: Scored, gold: Gold
    ) -> tuple[NDArray, NDArray]:
        """Of entities or triggers: which labels are right, and which annotated."""
        spans = graph.spans_at(scores.rows)
        known = gold.annotated(self.layer, self.labels)[[start for start, _ in spans]]
        return self.label_set.truth(spans, gold.firsts(self.layer)), known

    def linked(self) -> SpanGraphPipe:
        if self.span_graph is None:
            raise ValueError(
                f"{self.name} needs a span_graph component before it in the pipeline."
            )
        return self.span_graph

    # Prediction.

    def predict(self, docs: Iterable[Doc]) -> list[list[storage.Record]]:
        self.require_initialized()
        predictions = [WAITING.get(doc, {}).get(self) for doc in docs]
        if any(records is None for records in predictions):
            raise ValueError(
                f"{self.name} needs span_graph, the one that it was trained with, to "
                "run on the Doc first. Enable it, or source both from one pipeline."
            )
        return [records or [] for records in predictions]

    def compatible(self, graph: SpanGraph, rows: Tensor, beam: Beam) -> Tensor:
        """For each row: whether no likelier mention overlaps it, where none may."""
        priors = graph.nodes(rows, beam).prior
        return self.label_set.compatible(graph.places(rows), priors)

    def set_annotations(
        self, docs: Iterable[Doc], scores: Sequence[list[storage.Record]]
    ) -> None:
        for doc, records in zip(docs, scores, strict=True):
            self.annotate(doc, records)
            WAITING.get(doc, {}).pop(self, None)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """Doc by Doc: span_graph has done all the work that gains from batching."""
        return super().pipe(stream, batch_size=1)
