"""Writing files and folders so that none is ever half written."""

import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SCRATCH = ".dygie-"  # begins the name of a folder in which an output is being written


def is_device(path: Path) -> bool:
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write that takes the place of `path` if all goes well."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name the file to write.")
    if is_device(path):
        yield path
        return
    target = path.resolve()
    with _beside(target) as folder:
        yield folder / path.name
        if target.exists():  # a private file stays private
            shutil.copymode(target, folder / path.name)
        (folder / path.name).replace(target)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """A folder to make, which takes the place of `path` if all goes well."""
    target = path.resolve()
    with _beside(target) as folder:
        yield folder / "new"
        if target.exists():
            shutil.copymode(target, folder / "new")
            target.rename(folder / "old")
        (folder / "new").rename(target)


@contextmanager
def _beside(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=_scratch_of(path)) as folder:
        yield Path(folder)


def _scratch_of(path: Path) -> str:
    return f"{SCRATCH}{zlib.crc32(os.fsencode(path.name)):08x}-"


def clear_scratch(outputs: Iterable[Path]) -> None:
    """Delete what a killed run had half written of them."""
    for target in map(Path.resolve, outputs):
        for folder in target.parent.glob(f"{_scratch_of(target)}*"):
            shutil.rmtree(folder)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    present = [output for output in outputs if output.is_file()]
    for path in filter(Path.exists, inputs):
        for output in filter(path.samefile, present):
            raise ValueError(f"{output} is also an input. Write to another file.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")
