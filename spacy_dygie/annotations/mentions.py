"""Which mention stands for a cluster."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from . import storage
from .entities import typed_span

_PRONOUNS = frozenset(
    """i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs
    themselves this that these those who whom whose which one 's ’s""".split()
)


def most_informative(mentions: Sequence[Span]) -> Span:
    """A name before a title or a noun, and a noun before a pronoun."""
    starts = {mention.start for mention in mentions}

    def rank(mention: Span) -> tuple[int, ...]:
        words = [token.text for token in mention if not token.is_space] or [""]
        acronym = len(words[0]) > 1 and words[0].isupper()
        pronoun = len(words) == 1 and words[0].lower() in _PRONOUNS and not acronym
        capitals = [any(c.isupper() for c in word) for word in words]
        # A sentence's first word has a capital whatever it is.
        doubtful = bool(mention[0].is_sent_start) and not acronym
        after = mention.doc[mention.end : mention.end + 2]
        is_title = next((t.i for t in after if not t.is_space), None) in starts
        name = any(capitals) and not is_title
        return (
            not pronoun,
            name,
            name and any(capitals[doubtful:]),
            len(words),
            -len("".join(words)) if name else 0,  # "China" before "Chinese"
        )

    return max(mentions, key=rank)


def resolve(span: Span) -> Span:
    """The main mention of the span's cluster, or the span if it is in none."""
    mains = storage.indexed(span.doc, storage.CLUSTERS, _mains)
    main = mains.get((span.start_char, span.end_char))
    return span if main is None else typed_span(span.doc, *main)


def _mains(doc: Doc, layer: str) -> dict[tuple[int, int], tuple[int, int]]:
    mains = {}
    for record in storage.read_records(doc, layer):
        mentions = [storage.span_at(doc, row.start, row.end) for row in record]
        main = most_informative(mentions)
        for span in mentions:
            mains[span.start_char, span.end_char] = (main.start_char, main.end_char)
    return mains
