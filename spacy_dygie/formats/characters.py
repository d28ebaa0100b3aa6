"""Building an annotated Doc from a text and labels at character offsets."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import Cluster, set_clusters
from ..annotations.rows import set_rows
from ..annotations.storage import ENTITIES, EVENTS, RELATIONS, Record, Row, span_at


@dataclass
class Labels:
    """A document's annotations by characters. None is a layer that is not annotated."""

    entities: list[Row] | None = None
    relations: list[Record] | None = None  # a head with the label, and a tail
    clusters: list[Record] | None = None
    events: list[Record] | None = None  # a trigger, then the arguments
    sentence_starts: list[int] = field(default_factory=list)

    def rows(self) -> Iterable[Row]:
        yield from self.entities or ()
        for records in (self.relations, self.clusters, self.events):
            for record in records or ():
                yield from record


def build_doc(nlp: Language, text: str, labels: Labels) -> Doc:
    """Tokenize the text, splitting any token that a label begins or ends inside."""
    cuts = set(labels.sentence_starts)
    for row in labels.rows():
        if (
            not (0 <= row.start < row.end <= len(text))
            or text[row.start : row.end].isspace()
        ):
            raise ValueError(
                f"the span from {row.start} to {row.end} is empty or lies outside the "
                f"text's {len(text)} characters. Ends are exclusive."
            )
        cuts |= {row.start, row.end}
    words, spaces, starts = [], [], []
    for token in nlp.make_doc(text):
        first, last = token.idx, token.idx + len(token)
        inner = [i for i in range(first + 1, last) if i in cuts]
        for start, end in pairwise([first, *inner, last]):
            words.append(text[start:end])
            spaces.append(end == last and bool(token.whitespace_))
            starts.append(start)
    opening = {0, *labels.sentence_starts}
    marks = [start in opening for start in starts] if labels.sentence_starts else None
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=marks)  # type: ignore[arg-type]
    annotate(doc, labels)
    return doc


def annotate(doc: Doc, labels: Labels) -> None:
    layers = {
        ENTITIES: None if labels.entities is None else [labels.entities],
        RELATIONS: labels.relations,
        EVENTS: labels.events,
    }
    for layer, records in layers.items():
        if records is not None:
            _check(layer, records)
            set_rows(doc, layer, records)
    if labels.clusters is not None:
        # Through Cluster, which puts the mentions in order and drops repeats.
        mentions = ([span_at(doc, r.start, r.end) for r in c] for c in labels.clusters)
        set_clusters(doc, [Cluster(spans) for spans in mentions if spans])


def _check(layer: str, records: list[Record]) -> None:
    for row in (row for record in records for row in record):
        where = f"the span at character {row.start} of its {layer}"
        if not row.label:
            raise ValueError(f"{where} has an empty label. Give it one.")
        if not 0 <= row.score <= 1:
            raise ValueError(f"{where} has the score {row.score}. Give one in 0 to 1.")


def merge_clusters(links: list[Record]) -> list[Record]:
    """Coreference is transitive: links that share a mention are one cluster."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    places = DisjointSet(row[:2] for link in links for row in link)
    for first, *others in links:
        for other in others:
            places.merge(first[:2], other[:2])
    return [[Row(a, b, "", 1.0) for a, b in sorted(s)] for s in places.subsets()]
