"""Positions that two Docs of one text share, however each is tokenized."""

from itertools import accumulate

from spacy.tokens import Doc, Span

Place = tuple[int, int]


class Offsets:
    """Counts characters other than white space, which token-only corpora lack."""

    def __init__(self, doc: Doc) -> None:
        solid = ["".join(token.text.split()) for token in doc]
        self.text = "".join(solid)
        self.edges = list(accumulate(map(len, solid), initial=0))

    def __call__(self, span: Span) -> Place:
        return self.edges[span.start], self.edges[span.end]


def shared_offsets(predicted: Doc, reference: Doc) -> tuple[Offsets, Offsets]:
    ours, theirs = Offsets(predicted), Offsets(reference)
    if ours.text != theirs.text:
        raise ValueError(
            f"The predicted and the reference Doc of {reference[:8].text!r} differ in "
            "more than white space. Make both from one text."
        )
    return ours, theirs
