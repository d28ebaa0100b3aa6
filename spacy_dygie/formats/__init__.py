"""Annotated Docs to and from files. One module a format."""

from .reading import blank_pipeline, read_docs
from .writing import write_docs

__all__ = ["blank_pipeline", "read_docs", "write_docs"]
