"""Texts that keep a pipeline's own labels fresh while it learns new ones."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import declare_labels
from ..annotations.labels import count_labels
from ..annotations.rows import get_rows, set_rows
from ..annotations.storage import CLUSTERS, ROLES
from ..formats import read_docs
from ..pipeline.event_extractor import EventExtractor
from ..pipeline.loading import load_pipeline
from ..pipeline.task import TaskPipe

TEXTS = "rehearsal.jsonl"  # in the pipeline's folder
LEAST_WORDS = 7500


def with_rehearsal(docs: list[Doc], base: str, nlp: Language) -> list[Doc]:
    """The Docs, repeated to be at least half, and the base's texts as it labels them.

    The Docs' own texts would not do: on unfamiliar text it rehearses its mistakes.
    """
    teacher, words = load_pipeline(base), sum(map(len, docs))
    path = Path(teacher.path or "", TEXTS)
    if not docs or not path.exists():
        return docs
    taken, labelled, size = set(count_labels(docs)), [], 0
    for doc in teacher.pipe(_texts(path, max(words, LEAST_WORDS))):
        _keep_own_labels(doc, teacher, taken)
        labelled.append(Doc(nlp.vocab).from_bytes(doc.to_bytes()))
        size += len(doc)
    return docs * max(round(size / words), 1) + labelled


def _texts(path: Path, words: int) -> Iterator[str]:
    for doc in read_docs(path):
        if words <= 0:
            return
        words -= len(doc)
        yield doc.text


def _keep_own_labels(doc: Doc, teacher: Language, taken: set[tuple[str, str]]) -> None:
    """What a label that the new data uses means is for that data to say."""
    for _, pipe in teacher.pipeline:
        if isinstance(pipe, TaskPipe) and pipe.layer != CLUSTERS:
            own = [label for label in pipe.labels if (pipe.layer, label) not in taken]
            items = get_rows(doc, pipe.layer) or []
            set_rows(doc, pipe.layer, [item for item in items if item[0].label in own])
            declare_labels(doc, **{pipe.layer: own})
        if isinstance(pipe, EventExtractor):
            declare_labels(doc, **{ROLES: pipe.roles})
