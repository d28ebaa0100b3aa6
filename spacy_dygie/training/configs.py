"""One complete config from the base and an overlay, since configs cannot inherit."""

from pathlib import Path
from typing import Any

from spacy.util import CONFIG_SECTION_ORDER, load_config, load_model_from_config
from thinc.api import Config


def merge_configs(base: Path, overlay: Path, overrides: dict[str, Any]) -> Config:
    """overrides: values by dotted name, as `spacy train` takes them."""
    merged = load_config(base).merge(Config().from_disk(overlay, interpolate=False))
    pipeline = merged["nlp"]["pipeline"]
    merged["components"] = {name: merged["components"][name] for name in pipeline}
    config = Config().from_str(
        merged.to_str(interpolate=False), interpolate=False, overrides=overrides
    )
    filled = load_model_from_config(config, auto_fill=True).config
    return Config(filled, is_interpolated=False, section_order=CONFIG_SECTION_ORDER)
