"""Fetching the assets of one corpus, where `spacy project assets` would fetch all."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.request import urlretrieve

import srsly

from ..formats.files import replacing


def fetch_assets(
    project: Path, folders: Iterable[str], report: Callable[[str], None]
) -> None:
    """Download and verify what project.yml declares under `assets/<folder>/`.

    A file that is already there is verified, and never replaced.
    """
    prefixes = tuple(f"assets/{folder}/" for folder in folders)
    config: Any = srsly.read_yaml(project / "project.yml")
    for asset in config["assets"]:
        if not asset["dest"].startswith(prefixes):
            continue
        path = project / asset["dest"]
        if path.exists():
            _verify(path, asset, "Move it away, and it will be downloaded.")
        else:
            report(f"Downloading {asset['dest']}")
            with replacing(path) as temporary:
                _download(asset, temporary)
        report(f"Verified {asset['dest']}")


def _download(asset: dict[str, str], path: Path) -> None:
    cure = f"Fetch {asset['url']} yourself and save it under that name."
    try:
        urlretrieve(asset["url"], path)
    except OSError as error:
        raise ValueError(
            f"Could not download {asset['dest']} ({error}). {cure}"
        ) from None
    _verify(path, asset, cure)


def _verify(path: Path, asset: dict[str, str], cure: str) -> None:
    found = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
    if found != asset["checksum"]:
        raise ValueError(
            f"{asset['dest']} has the checksum {found}, not {asset['checksum']}. {cure}"
        )
