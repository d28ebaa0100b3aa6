"""Results as one HTML page that needs no script and no network."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from jinja2 import Environment, PackageLoader
from spacy.tokens import Doc, Span

from ..annotations import get_clusters, get_entities, get_events, get_relations
from ..annotations.storage import ID
from ..text.sentences import ensure_sentences


def render_page(docs: Iterable[Doc]) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    return templates.get_template("page.html").render(documents=map(_document, docs))


def _document(doc: Doc) -> dict[str, Any]:
    ensure_sentences(doc)
    events = get_events(doc) or []
    marked = [(span, span.label_, "entity") for span in get_entities(doc) or ()]
    marked += [(event.trigger, event.label, "trigger") for event in events]
    kinds: dict[int, str] = {}
    endings: dict[int, list[str]] = defaultdict(list)
    for span, label, kind in marked:
        kinds |= dict.fromkeys(range(span.start, span.end), kind)
        endings[span.end - 1].append(label)

    def tokens(sentence: Span) -> Iterator[dict[str, Any]]:
        for token in sentence:
            yield {
                "token": token,
                "kind": kinds.get(token.i),
                "labels": endings[token.i],
            }

    sentences = list(doc.sents)
    blocks = [{"tokens": tokens(s), "events": [], "relations": []} for s in sentences]
    block_of: list[Any] = [b for s, b in zip(sentences, blocks, strict=True) for _ in s]
    for event in events:
        block_of[event.trigger.start]["events"].append(event)
    for relation in get_relations(doc) or ():
        block_of[relation.head.start]["relations"].append(relation)
    name = doc.user_data.get(ID, "Document")
    return {"name": name, "sentences": blocks, "clusters": get_clusters(doc)}
