"""One complete config from the base and its overlays, since configs cannot inherit."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.util import (
    CONFIG_SECTION_ORDER,
    get_sourced_components,
    load_config,
    load_model_from_config,
)
from thinc.api import Config

_ENCODER_BLOCK = "components.span_graph.model.encoder"
ENCODER = f"{_ENCODER_BLOCK}.name"
_FOR_ANY_ENCODER = {
    f"{_ENCODER_BLOCK}.layers": None,
    f"{_ENCODER_BLOCK}.frozen_layers": 0,
    "training.optimizer.encoder_rate": None,  # suits it to the width
}


def configure(
    folder: Path,
    corpus: str,
    *,
    variants: Sequence[str] = (),
    encoder: str | None = None,
    steps: int = 0,
    seed: int = 0,
) -> Config:
    """base.cfg, the corpus's overlay, and those in variants/ by name, in turn."""
    overlays = [folder / f"{corpus}.cfg", *variant_paths(folder, variants)]
    overrides = split_paths(Path("corpus", corpus)) | run_settings(encoder, steps, seed)
    return merge_configs(folder / "base.cfg", overlays, overrides)


def variant_paths(folder: Path, variants: Sequence[str]) -> list[Path]:
    known = sorted(path.stem for path in (folder / "variants").glob("*.cfg"))
    if unknown := [name for name in variants if name not in known]:
        raise ValueError(
            f"There is no variant {unknown[0]!r}. Choose from {', '.join(known)}."
        )
    return [folder / "variants" / f"{name}.cfg" for name in variants]


def split_paths(folder: Path) -> dict[str, Any]:
    """As overrides: where a converted corpus has its splits."""
    return {f"paths.{s}": (folder / f"{s}.spacy").as_posix() for s in ("train", "dev")}


def run_settings(
    encoder: str | None, steps: int | None, seed: int | None = None
) -> dict[str, Any]:
    """As overrides: those that are given. The encoder is used whole."""
    settings: dict[str, Any] = {} if seed is None else {"system.seed": seed}
    settings |= {ENCODER: encoder, **_FOR_ANY_ENCODER} if encoder else {}
    return settings | ({"training.max_steps": steps} if steps else {})


def merge_configs(
    base: Path, overlays: Sequence[Path], overrides: dict[str, Any]
) -> Config:
    return completed(load_config(base), overlays, overrides)


def completed(
    merged: dict[str, Any],
    overlays: Sequence[Path] = (),
    overrides: dict[str, Any] | None = None,
) -> Config:
    """With every default filled in.

    overlays: each may drop components or reorder them, but brings none back.
    overrides: values by dotted name, as `spacy train` takes them.
    """
    for path in overlays:
        present = merged["nlp"]["pipeline"]
        merged = overlaid(merged, Config().from_disk(path, interpolate=False))
        merged["nlp"]["pipeline"] = [
            n for n in merged["nlp"]["pipeline"] if n in present
        ]
    pipeline = merged["nlp"]["pipeline"]
    merged["components"] = {name: merged["components"][name] for name in pipeline}
    text = Config(merged, is_interpolated=False).to_str(interpolate=False)
    config = Config().from_str(text, interpolate=False, overrides=overrides or {})
    filled = load_model_from_config(config, auto_fill=True).config
    # Filled in, a sourced component would lose its weights.
    filled["components"] |= get_sourced_components(config)
    return Config(filled, is_interpolated=False, section_order=CONFIG_SECTION_ORDER)


def overlaid(block: dict[str, Any], overlay: dict[str, Any]) -> dict[str, Any]:
    """A block that is given another function keeps only its inner blocks."""
    if any(key[0] == "@" and block.get(key) != name for key, name in overlay.items()):
        block = {key: inner for key, inner in block.items() if isinstance(inner, dict)}
    return block | {
        key: overlaid(block[key], value)
        if isinstance(value, dict) and isinstance(block.get(key), dict)
        else value
        for key, value in overlay.items()
    }
