"""brat standoff: a .ann file of annotations beside each .txt (see docs/formats.md)."""

from .reader import Standoff, brat_files, is_brat, read_brat, read_standoff
from .writer import write_brat

__all__ = [
    "Standoff",
    "brat_files",
    "is_brat",
    "read_brat",
    "read_standoff",
    "write_brat",
]
