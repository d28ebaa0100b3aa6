"""The original DyGIE++ format: tokens, counted through the document, ends inclusive."""

from .reader import GOLD, PREDICTED, from_dygie, is_dygie, sides_of
from .writer import to_dygie

__all__ = ["GOLD", "PREDICTED", "from_dygie", "is_dygie", "sides_of", "to_dygie"]
