"""What the functions take for a file."""

from collections.abc import Iterable
from pathlib import Path

AnyPath = str | Path
AnyPaths = AnyPath | Iterable[AnyPath]


def as_paths(paths: AnyPaths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [*map(Path, paths)]
