"""Fetching the assets of one corpus, where `spacy project assets` would fetch all."""

import hashlib
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlretrieve

import srsly

from ..formats.outputs import replacing


def fetch_assets(
    project: Path, folders: Iterable[str], report: Callable[[str], None]
) -> None:
    """Download and verify what project.yml declares under `assets/<folder>/`.

    What is already there is verified, and never replaced.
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


def _download(asset: dict[str, Any], path: Path) -> None:
    git = asset.get("git")
    source = "{path}/ of {repo} at {branch}".format(**git) if git else asset["url"]
    cure = f"Fetch {source} yourself and save it under that name."
    try:
        if git:
            _check_out(git, path)
        else:
            urlretrieve(source, path)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ValueError(
            f"Could not download {asset['dest']} ({error}). {cure}"
        ) from None
    _verify(path, asset, cure)


def _check_out(source: dict[str, str], path: Path) -> None:
    with TemporaryDirectory(dir=path.parent) as clone:
        for command in (
            ["init", "-q"],
            ["fetch", "-q", "--depth=1", source["repo"], source["branch"]],
            ["-c", "core.autocrlf=false", "checkout", "-q", "FETCH_HEAD"],
        ):
            subprocess.run(["git", *command], cwd=clone, check=True)
        Path(clone, source["path"]).rename(path)


def _verify(path: Path, asset: dict[str, Any], cure: str) -> None:
    """A folder's checksum is that of its files, joined. Hidden ones do not count."""
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    data = b"".join(file.read_bytes() for file in files if file.is_file())
    found = hashlib.md5(data, usedforsecurity=False).hexdigest()
    if found != asset["checksum"]:
        raise ValueError(
            f"{asset['dest']} has the checksum {found}, not {asset['checksum']}. {cure}"
        )
