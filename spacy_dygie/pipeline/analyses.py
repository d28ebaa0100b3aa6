"""The paper's two looks at CorefProp. Both work on copies of the Docs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.slicing import bare_copy
from ..annotations.storage import span_at
from ..layers.shim import shim_of
from ..scoring.corrections import Corrections, count_corrections
from ..text.words import read_words
from .coref_prop import CorefProp

LEAST_WEIGHT = 0.01

Attention = list[tuple[Span, list[tuple[Span, float]]]]


def coref_attention(nlp: Language, doc: Doc) -> Attention:
    """Each mention, with the antecedents that CorefProp updated it from, best first.

    The weights are the last round's. What they lack of 1 went to "no antecedent".
    """
    pipe, copy = _coref_prop(nlp), bare_copy(doc)
    for name, earlier in nlp.pipeline:  # an encoder or a sentence splitter
        if name == pipe.linked().name:
            break
        copy = earlier(copy)
    words = read_words([copy])
    attention: Attention = []
    for reader, graph, scores in pipe.linked().scores([copy], words):
        if reader is not pipe:
            continue
        starts, ends = words.characters.T.tolist()
        spans = [
            span_at(doc, starts[first], ends[after - 1])
            for first, after in graph.spans_at(scores.rows)
        ]
        for i, weights in enumerate(scores.attention.tolist()):
            heard = [
                (spans[i - back], round(weight, 4))
                for back, weight in enumerate(weights)
                if back and weight >= LEAST_WEIGHT
            ]
            if heard:
                attention.append((spans[i], sorted(heard, key=lambda pair: -pair[1])))
    return attention


def coref_corrections(
    nlp: Language, gold: Iterable[Doc], without: Language | None = None
) -> Corrections:
    """The entity types that CorefProp put right, and those that it made wrong.

    without: a pipeline that was trained with no CorefProp, as in the paper. By
        default it is `nlp` with the propagation switched off.
    """
    gold, pipe = list(gold), _coref_prop(nlp)
    after = list(nlp.pipe(doc.text for doc in gold))
    with _switched_off(shim_of(pipe.model).module):
        before = list((without or nlp).pipe(doc.text for doc in gold))
    return count_corrections(zip(gold, before, after, strict=True))


def _coref_prop(nlp: Language) -> CorefProp:
    for _, pipe in nlp.components:
        if isinstance(pipe, CorefProp) and shim_of(pipe.model).module.rounds:
            return pipe
    raise ValueError(
        "This pipeline has no CorefProp to look at. It needs a coref_prop component "
        "with at least one round."
    )


@contextmanager
def _switched_off(head: Any) -> Iterator[None]:
    rounds, head.rounds = head.rounds, 0
    try:
        yield
    finally:
        head.rounds = rounds
