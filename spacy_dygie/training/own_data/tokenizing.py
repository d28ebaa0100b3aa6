"""Which of our tokenizer's settings suit some data."""

from collections import Counter
from itertools import accumulate

from spacy.tokens import Doc

from ...annotations.rows import get_rows
from ...annotations.storage import CLUSTERS, LAYERS
from ...formats import blank_pipeline
from .reach import Ruler

SAMPLE = 100_000  # words
WORTHWHILE = 0.003  # the share of the gold that a setting must bring within reach


def choose_tokenizer(docs: list[Doc]) -> dict[str, bool]:
    """`fine` if labels end inside tokens; `lines` if sentences cut through links."""
    sizes = accumulate(map(len, docs), initial=0)
    sample = [d for d, before in zip(docs, sizes, strict=False) if before < SAMPLE]
    plain = _faults(sample)
    margin = WORTHWHILE * plain["items"]
    fine = _faults(sample, fine=True)["inside"] < plain["inside"] - margin
    by_stops = _faults(sample, fine=True) if fine else plain
    by_lines = _faults(sample, fine=fine, lines=True)
    # Lines that are whole paragraphs keep links together too, but are no sentences.
    short = by_lines["sentences"] >= by_stops["sentences"] / 2
    return {"fine": fine, "lines": short and by_lines["cut"] < by_stops["cut"] - margin}


def _faults(docs: list[Doc], **settings: bool) -> Counter[str]:
    nlp, counts = blank_pipeline(**settings), Counter[str]()
    for doc in docs:
        ruler = Ruler(nlp.make_doc(doc.text), doc)
        counts["sentences"] += len(set(ruler.sentences))
        for layer in set(LAYERS) - {CLUSTERS}:
            for item in get_rows(doc, layer) or ():
                sizes = [ruler.measure(row) for row in item]
                crossed = {
                    s for size in sizes for s in (size.sentence, size.last_sentence)
                }
                counts["items"] += 1
                counts["inside"] += not all(size.on_tokens for size in sizes)
                counts["cut"] += len(crossed) > 1
    return counts
