"""A batch's annotations, moved by their characters onto the words that are read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import get_clusters, get_entities, get_events, get_relations, storage
from ..annotations.offsets import shared_offsets
from ..annotations.scope import Scope
from ..annotations.storage import CLUSTERS, ENTITIES, EVENTS, RELATIONS, ROLES
from ..layers.graph import WordSpan
from ..text.words import read_words

LAYERS = (*storage.LAYERS, ROLES)
COREF = "coref"


class Labelled(NamedTuple):
    span: WordSpan
    label: str


class Gold:
    """
    items: by layer, each item as its labelled spans: an entity, a head and a tail,
        a cluster's mentions, or a trigger and its arguments.

    A label that ends inside a predicted token is learnt as the whole token.
    """

    def __init__(self, examples: Iterable[Example]) -> None:
        examples = list(examples)
        self.docs = [example.predicted for example in examples]
        self.words = read_words(self.docs)
        self.items: dict[str, list[list[Labelled]]] = {layer: [] for layer in LAYERS}
        self._regions: dict[str, list[tuple[WordSpan, frozenset[str] | None]]] = {
            layer: [] for layer in LAYERS
        }
        first_token = 0
        for number, example in enumerate(examples):
            self._add(example, number, first_token)
            first_token += len(example.predicted)

    def _add(self, example: Example, number: int, first_token: int) -> None:
        ours, theirs = shared_offsets(example.predicted, example.reference)
        low, high = self.words.doc_edges[number : number + 2]
        tokens = self.words.tokens[low:high] - first_token
        edges = numpy.array(ours.edges)
        starts, ends = edges[tokens], edges[tokens + 1]

        def locate(start: int, end: int) -> WordSpan:
            first = ends.searchsorted(start, side="right")
            return low + int(first), low + int(starts.searchsorted(end))

        for layer, parts in _items(example.reference):
            item = [Labelled(locate(*theirs(span)), label) for span, label in parts]
            if all(start < end for (start, end), _ in item):
                self.items[layer].append(item)
        for layer, regions in self._regions.items():
            scope = Scope(example.reference, layer, theirs)
            regions += [(locate(*place), labels) for place, labels in scope.regions]

    def firsts(self, layer: str) -> list[Labelled]:
        """The first span of each item: the entities, or the triggers."""
        return [item[0] for item in self.items[layer]]

    def annotated(self, layer: str, labels: Sequence[str]) -> NDArray[numpy.bool_]:
        """(words, labels): where a label that is not given is known to be absent."""
        known = numpy.zeros((len(self.words), len(labels)), dtype=bool)
        for (start, end), declared in self._regions[layer]:
            known[start:end] = [declared is None or name in declared for name in labels]
        return known

    def schemas(self, layer: str) -> set[frozenset[str] | None]:
        """The sets of labels that are annotated together somewhere. None is all."""
        return set(dict(self._regions[layer]).values())

    def breaks(self, a: int, b: int) -> int:
        """The number of sentence breaks between two words."""
        return abs(int(self.words.sentences[a] - self.words.sentences[b]))


def _items(doc: Doc) -> Iterable[tuple[str, list[tuple[Span, str]]]]:
    for span in get_entities(doc) or ():
        if not span.label_:
            raise ValueError(f"The entity {span.text!r} has no label. Give it one.")
        yield ENTITIES, [(span, span.label_)]
    for r in get_relations(doc) or ():
        yield RELATIONS, [(r.head, r.label), (r.tail, r.label)]
    for cluster in get_clusters(doc) or ():
        if len(cluster.mentions) > 1:
            yield CLUSTERS, [(mention, COREF) for mention in cluster.mentions]
    for event in get_events(doc) or ():
        arguments = [(a.span, a.role) for a in event.arguments]
        yield EVENTS, [(event.trigger, event.label), *arguments]


def covering_limit(values: Sequence[int], share: float) -> int:
    """The least limit that this share of the values keeps to; 0 if there are none."""
    return int(numpy.quantile(values, share, method="inverted_cdf")) if values else 0
