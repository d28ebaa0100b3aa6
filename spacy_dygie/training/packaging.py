"""From a trained pipeline to a distribution."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.cli.package import package
from spacy.language import Language

from ..layers.shim import TorchShim
from ..pipeline.component import Component


def store_in_eight_bits(nlp: Language) -> None:
    """Save our components' weights in a quarter of the room, until they next train."""
    for _, pipe in nlp.components:
        for node in pipe.model.walk() if isinstance(pipe, Component) else ():
            for shim in node.shims:
                if isinstance(shim, TorchShim):
                    shim.eight_bit = True


def package_pipeline(
    model: Path, output: Path, meta: dict[str, Any], *, eight_bit: bool
) -> None:
    """Write `output/<lang>_<name>-<version>/`, a folder that pip installs."""
    nlp = spacy.load(model)
    if all(isinstance(pipe, Component) for _, pipe in nlp.components):
        # They list every word of the training data, and our components need none.
        nlp = spacy.load(model, exclude=["strings"])
    nlp.meta.update(meta)
    if eight_bit:
        store_in_eight_bits(nlp)
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        package(Path(folder), output, create_sdist=False, force=True, silent=False)
