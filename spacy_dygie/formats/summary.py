"""What a conversion read, and what it could not keep."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..annotations.rows import get_rows
from ..annotations.storage import EVENTS, FIELDS, LAYERS


@dataclass
class Summary:
    """
    files: what was written.
    counts, lost: by kind, what the documents hold, and what could not be kept.
    skipped: for each input that could not be read, why.
    """

    files: list[Path]
    counts: Counter[str]
    lost: Counter[str]
    skipped: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = ", ".join(f"{n:,} {name}" for name, n in self.counts.items())
        files = ", ".join(map(str, self.files))
        return "\n".join([f"{files}: {counts}", *list_losses(self.lost)])


def count_annotations(docs: Iterable[Doc]) -> Counter[str]:
    """A layer that no Doc annotates has no count."""
    counts: Counter[str] = Counter()
    for doc in docs:
        events = get_rows(doc, EVENTS)
        layers: dict[str, list[Any] | None] = {
            "documents": [doc],
            "sentences": list(doc.sents) if doc.has_annotation("SENT_START") else None,
            **{layer: get_rows(doc, layer) for layer in LAYERS},
            "arguments": events and [a for event in events for a in event[1:]],
        }
        if carried := doc.user_data.get(FIELDS):
            layers |= {f'unread "{key}" fields': [doc] for key in carried}
        counts.update(
            {k: len(items) for k, items in layers.items() if items is not None}
        )
    return counts


def list_losses(lost: Mapping[str, int]) -> list[str]:
    return [f"Not kept: {n:,} {what}" for what, n in sorted(lost.items()) if n]
