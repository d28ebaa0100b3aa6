"""Which components read a span graph."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from spacy.language import Language

from .task import TaskPipe

if TYPE_CHECKING:
    from .span_graph import SpanGraphPipe


class Links:
    """The components after a span_graph, in order, disabled ones too.

    spaCy announces only those that are enabled when it links a pipeline, and says
    nothing when one is enabled later. So while the announced ones are those of the
    pipeline that made the span_graph, that pipeline is asked. Otherwise the
    span_graph was sourced into another, and the announcements are all there is.
    """

    def __init__(self, nlp: Language, owner: SpanGraphPipe) -> None:
        self.nlp = nlp
        self.owner = owner
        self.announced: list[TaskPipe] = []
        self.expected: list[TaskPipe] = []
        self.closed = False  # by a later span_graph, which the rest belong to

    def restart(self) -> None:
        self.announced = []
        self.closed = False
        self.expected = self._after_owner(self.nlp.pipeline)

    def announce(self, component: object) -> None:
        self.closed |= isinstance(component, type(self.owner))
        if isinstance(component, TaskPipe) and not self.closed:
            self.announced.append(component)
            component.span_graph = self.owner

    def components(self) -> list[TaskPipe]:
        if self._at_home:
            return self._after_owner(self.nlp.components)
        return self.announced

    def is_enabled(self, pipe: TaskPipe) -> bool:
        return not self._at_home or any(p is pipe for _, p in self.nlp.pipeline)

    @property
    def _at_home(self) -> bool:
        return self.announced == self.expected

    def _after_owner(self, pipeline: Iterable[tuple[str, Callable]]) -> list[TaskPipe]:
        found: list[TaskPipe] = []
        ours = False
        for _, pipe in pipeline:
            if isinstance(pipe, type(self.owner)):
                ours = pipe is self.owner
            elif ours and isinstance(pipe, TaskPipe):
                found.append(pipe)
        return found
