"""The config that suits some data. Span width and reach are learnt from it later."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.util import load_config
from thinc.api import Config

from ...annotations.labels import count_labels
from ...annotations.rows import get_rows
from ...annotations.storage import CLUSTERS, ENTITIES, EVENTS, RELATIONS
from ...pipeline.loading import load_pipeline
from ..configs import completed, overlaid
from ..corpus import Splits
from .tokenizing import choose_tokenizer

COMPONENTS = {
    CLUSTERS: "coref_prop",
    ENTITIES: "span_ner",
    RELATIONS: "span_rel",
    EVENTS: "event_extractor",
}
EVALUATIONS = 6
ENOUGH_DEV = 300  # labels. On fewer, the best threshold is luck.


class Recipe(NamedTuple):
    batch: int  # words
    passes: int
    least_steps: int
    most_steps: int
    encoder_rate: float | None


FROM_ENCODER = Recipe(300, 15, 400, 6000, None)
FROM_PIPELINE = Recipe(200, 20, 200, 4000, 3e-5)  # up to half is rehearsal


def plan_config(
    splits: Splits,
    *,
    base: str | Path | None = None,
    overlays: Sequence[Path] = (),
    overrides: dict[str, Any] | None = None,
) -> Config:
    """base: a trained pipeline to go on from, in place of a pretrained encoder."""
    train, recipe = splits["train"], FROM_PIPELINE if base else FROM_ENCODER
    wanted = [name for layer, name in COMPONENTS.items() if _has(train, layer)]
    if not wanted:
        raise ValueError("The training data has no labels in any layer. Annotate some.")
    overrides = overrides or {}
    if base and (overlays or any(key.startswith("components.") for key in overrides)):
        raise ValueError(
            f"The components of {base} keep their own encoder and settings. Leave out "
            "the base, or else the encoder, variant or override."
        )
    components, tokenizer = _components(wanted, str(base) if base else None)
    tokenizer |= {name: on for name, on in choose_tokenizer(train).items() if on}
    needed = round(recipe.passes * sum(map(len, train)) / recipe.batch, -2)
    steps = overrides.get("training.max_steps") or int(
        min(max(needed, recipe.least_steps), recipe.most_steps)
    )
    # Coreference needs long Docs. Without it, short ones make a batch more varied.
    whole = COMPONENTS[CLUSTERS] in wanted
    reading: dict[str, Any] = (
        {"max_length": 1000, "passages": [140]} if whole else {"max_length": 160}
    )
    choices = {
        "nlp": {"pipeline": [*components], "tokenizer": tokenizer},
        "components": components,
        "corpora": {"train": reading | {"rehearse": str(base) if base else None}},
        "training": {
            "max_steps": steps,
            "eval_frequency": -(-steps // EVALUATIONS),
            "batcher": {"size": recipe.batch},
            "optimizer": {"encoder_rate": recipe.encoder_rate},
        },
        # A base's labels share the thresholds, and dev says nothing of those labels.
        "selection": {
            "thresholds": not base and count_labels(splits["dev"]).total() >= ENOUGH_DEV
        },
    }
    template = load_config(Path(__file__).with_name("template.cfg"))
    return completed(completed(overlaid(template, choices)), overlays, overrides)


def _has(docs: list[Doc], layer: str) -> bool:
    least = 2 if layer == CLUSTERS else 1
    return any(
        len(item) >= least for doc in docs for item in get_rows(doc, layer) or ()
    )


def _components(wanted: list[str], base: str | None) -> tuple[dict, dict]:
    """And the tokenizer. A base keeps all of its own, whatever the data teaches."""
    if not base:
        return {name: {"factory": name} for name in ["span_graph", *wanted]}, {}
    nlp = load_pipeline(base)
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if "span_graph" not in factories or "trigger_ensemble" in factories:
        raise ValueError(
            f"{base} cannot be trained further here. Name a pipeline with one "
            "span_graph, such as en_dygie_ace."
        )
    new = {name: {"factory": name} for name in wanted if name not in factories}
    sourced = {name: {"source": base} for name in nlp.pipe_names}
    return sourced | new, dict(nlp.config["nlp"]["tokenizer"])
