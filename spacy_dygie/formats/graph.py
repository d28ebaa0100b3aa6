"""Results as a knowledge graph, in which coreferent mentions are one node."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

import networkx
from spacy.tokens import Doc, Span

from ..annotations import get_clusters, get_entities, get_events, get_relations
from ..annotations.rows import filling_events
from ..annotations.storage import ID
from ..text.forms import one_line
from .files import open_bytes


def to_graph(docs: Doc | Iterable[Doc]) -> networkx.MultiDiGraph:
    """Entities and events are nodes; relations and arguments are edges.

    Two documents share no node: a name alone does not say that two things are one.
    """
    builder = _Builder()
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        builder.add(doc, str(doc.user_data.get(ID, number)))
    return builder.graph


def write_graphml(docs: Iterable[Doc], path: Path) -> None:
    with open_bytes(path, "wb") as file:
        networkx.write_graphml(to_graph(docs), file, named_key_ids=True)


class _Builder:
    def __init__(self) -> None:
        self.graph: networkx.MultiDiGraph = networkx.MultiDiGraph()
        self.edge_numbers = count()  # Gephi wants each edge's id to be its own
        self.document = ""
        self.nodes: dict[tuple[int, int], str] = {}  # of this document, by place

    def add(self, doc: Doc, name: str) -> None:
        self.document, self.nodes = name, {}
        events = get_events(doc) or []
        for cluster in get_clusters(doc) or ():
            self._entity(cluster.main, *cluster.mentions)
        for span in get_entities(doc) or ():
            self._node_at(span)
        own = [self._node("event", e.trigger, e.label, score=e.score) for e in events]
        for event, node in zip(events, own, strict=True):
            self.nodes.setdefault(_place(event.trigger), node)
        for r in get_relations(doc) or ():
            head, tail = self._node_at(r.head), self._node_at(r.tail)
            self._edge("relation", head, tail, r.label, r.score)
        for event, node, fillers in zip(events, own, filling_events(doc), strict=True):
            for a, filler in zip(event.arguments, fillers, strict=True):
                target = self._node_at(a.span) if filler is None else own[filler]
                self._edge("argument", node, target, a.role, a.score)

    def _node_at(self, span: Span) -> str:
        return self.nodes.get(_place(span)) or self._entity(span, span)

    def _entity(self, main: Span, *mentions: Span) -> str:
        types = Counter(m.label_ for m in (main, *mentions) if m.label_)
        names = dict.fromkeys(one_line(mention) for mention in mentions)
        node = self._node(
            "entity",
            main,
            max(types, key=types.__getitem__, default=""),
            mentions=len(mentions),
            names=" | ".join(names),
        )
        self.nodes |= dict.fromkeys(map(_place, mentions), node)
        return node

    def _node(self, kind: str, span: Span, type: str, **more: Any) -> str:
        node = f"n{len(self.graph)}"
        texts = {"label": span, "type": type, "kind": kind, "document": self.document}
        self.graph.add_node(
            node,
            **{key: one_line(text) for key, text in texts.items()},
            start=span.start_char,
            end=span.end_char,
            **more,
        )
        return node

    def _edge(self, kind: str, head: str, tail: str, label: str, score: float) -> None:
        """What is stated twice is one edge, with the better score."""
        stated = {"kind": kind, "label": one_line(label)}
        for edge in self.graph.get_edge_data(head, tail, default={}).values():
            if stated.items() <= edge.items():
                edge |= {"score": max(score, edge["score"]), "count": edge["count"] + 1}
                return
        key = f"e{next(self.edge_numbers)}"
        self.graph.add_edge(head, tail, key, **stated, score=score, count=1)


def _place(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char
