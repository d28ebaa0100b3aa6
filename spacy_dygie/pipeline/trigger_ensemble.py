"""trigger_ensemble: the triggers that several trained pipelines find together."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import srsly
import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import load_model_from_config, load_model_from_path
from thinc.api import Config

from ..annotations import register_extensions, storage
from ..annotations.rows import set_rows
from ..layers.graph import Scored
from ..text.words import Words, read_words
from .batches import pipe_by_words
from .component import FORMAT_VERSION, check_format, require_plugin
from .event_extractor import EventExtractor
from .labels import Found
from .prediction import records_by_doc

_WITHOUT = ["vocab", "tokenizer"]  # a member reads the Docs that it is handed


class TriggerEnsemble(Pipe):
    """Sets events without arguments, by the mean of its members' probabilities.

    An event_extractor with `given_triggers`, later in the pipeline, finds the
    arguments. A member that pruned a span gives it no probability.
    """

    def __init__(self, nlp: Language, name: str, *, threshold: float) -> None:
        register_extensions()
        require_plugin(nlp)
        self.name = name
        self.threshold = threshold
        self.members: list[Language] = []

    def add_member(self, member: Language) -> None:
        labels = event_extractor_of(member).labels
        if self.members and labels != self.labels:
            raise ValueError(
                f"The members of {self.name} must have the same event types, in the "
                f"same order, not {self.labels} and {labels}. Train them on one corpus."
            )
        self.members.append(member)

    @property
    def labels(self) -> tuple[str, ...]:
        return event_extractor_of(self.members[0]).labels if self.members else ()

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        words = self._first().linked().batch_words
        return pipe_by_words(self, stream, batch_size, words)

    def predict(self, docs: list[Doc]) -> list[list[storage.Record]]:
        words = read_words(docs)
        return records_by_doc(self._triggers(docs, words) if words else (), words)

    def set_annotations(
        self, docs: Iterable[Doc], scores: Sequence[list[storage.Record]]
    ) -> None:
        for doc, records in zip(docs, scores, strict=True):
            set_rows(doc, storage.EVENTS, records)

    def _triggers(self, docs: list[Doc], words: Words) -> Iterator[Found]:
        label_set, places, votes = self._first().label_set, [], []
        for member in self.members:
            graph, triggers = event_extractor_of(member).score_triggers(docs, words)
            places.append(graph.places(triggers.rows))
            votes.append(triggers.probabilities / len(self.members))
        distinct, rows = torch.cat(places).unique(dim=0, return_inverse=True)
        mean = votes[0].new_zeros(len(distinct), len(label_set.names))
        mean.index_add_(0, rows, torch.cat(votes))
        scores = Scored.from_probabilities(distinct, mean, triggers.exclusive)
        found = label_set.decode_spans(scores, distinct, self.threshold)
        spans = [(start, end) for start, end in distinct[found.items].tolist()]
        return ([part] for part in label_set.parts(spans, found))

    def _first(self) -> EventExtractor:
        if not self.members:
            raise ValueError(f"{self.name} has no members. Call its add_member().")
        return event_extractor_of(self.members[0])

    def to_disk(self, path: str | Path, *, exclude: Any = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        cfg = {"format": FORMAT_VERSION, "members": len(self.members)}
        srsly.write_json(Path(path, "cfg"), cfg)
        for number, member in enumerate(self.members):
            member.to_disk(Path(path, str(number)), exclude=[*_WITHOUT])

    def from_disk(self, path: str | Path, *, exclude: Any = ()) -> Self:
        cfg: Any = srsly.read_json(Path(path, "cfg"))
        check_format(self.name, cfg)
        self.members = [
            load_model_from_path(Path(path, str(number)), exclude=_WITHOUT)
            for number in range(cfg["members"])
        ]
        return self

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        members = [
            (member.config.to_str(interpolate=False), member.to_bytes(exclude=_WITHOUT))
            for member in self.members
        ]
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "members": members})

    def from_bytes(self, data: bytes, *, exclude: Any = ()) -> Self:
        saved: Any = srsly.msgpack_loads(data)
        check_format(self.name, saved)
        self.members = []
        for config, weights in saved["members"]:
            member = load_model_from_config(
                Config().from_str(config, interpolate=False)
            )
            self.members.append(member.from_bytes(weights, exclude=_WITHOUT))
        return self


def event_extractor_of(nlp: Language) -> EventExtractor:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, EventExtractor) and not pipe.given_triggers:
            return pipe
    raise ValueError(
        "An ensemble needs pipelines with an event_extractor that finds triggers, and "
        f"this one has {', '.join(nlp.pipe_names)}. Use a corpus that has events."
    )
