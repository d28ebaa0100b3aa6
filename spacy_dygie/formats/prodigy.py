"""What Prodigy's `db-out` exports from its relation and span interfaces."""

from collections import Counter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import Record, Row
from .characters import Labels, build_doc, merge_clusters
from .jsonl import row_of, shaped, text_of
from .records import user_data

COREFERENCE = "COREF"  # the label that the recipe coref.manual gives
_READ = {"id", "text", "tokens", "spans", "relations", "answer"}


def is_prodigy(record: dict[str, Any]) -> bool:
    match record:
        case {"entities": _}:
            return False
        case {"spans": _} | {"_input_hash": _} | {"relations": [{"child": _}, *_]}:
            return True
    return False


def from_prodigy(
    record: dict[str, Any], nlp: Language, lost: Counter[str]
) -> Doc | None:
    """None for an example that the annotator did not accept."""
    if (answer := record.get("answer", "accept")) != "accept":
        lost[f'examples with the answer "{answer}"'] += 1
        return None
    text = text_of(record)
    relations: list[Record] = []
    links: list[Record] = []
    with shaped():
        spans = record.get("spans") or ()
        entities = [row_of(text, s, s["label"]) for s in spans if s.get("label")]
        lost["spans with no label"] += len(spans) - len(entities)
        for relation in record.get("relations") or ():
            ends = [_end(record, relation, end, entities) for end in ("head", "child")]
            (links if ends[0].label == COREFERENCE else relations).append(ends)
    doc = build_doc(nlp, text, Labels(entities, relations, merge_clusters(links)))
    own = {key for key in record if key.startswith("_")}
    lost["examples' hashes and other fields of Prodigy's own"] += bool(own)
    doc.user_data |= user_data(record.get("id"), record, _READ | own)
    return doc


def _end(record: dict, relation: dict, end: str, entities: list[Row]) -> Row:
    """Without its span, an end is a token, which stands for the entity around it."""
    text, label = record["text"], relation["label"]
    if span := relation.get(f"{end}_span"):
        return row_of(text, span, label)
    token = row_of(text, record["tokens"][relation[end]], label)
    around = (e for e in entities if e.start <= token.start and token.end <= e.end)
    return next(around, token)._replace(label=token.label)
