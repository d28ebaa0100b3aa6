"""Precision, recall and F1, summed over documents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    """Credit and total on either side. Only coreference has unequal credits."""

    right: float = 0
    predicted: float = 0
    found: float = 0
    gold: float = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.right + other.right,
            self.predicted + other.predicted,
            self.found + other.found,
            self.gold + other.gold,
        )

    def prf(self) -> dict[str, float]:
        p = self.right / self.predicted if self.predicted else 0.0
        r = self.found / self.gold if self.gold else 0.0
        return {"p": p, "r": r, "f": 2 * p * r / (p + r) if p + r else 0.0}


def match(predicted: set, gold: set) -> Counts:
    """One to one: an item counts once, however often either side states it."""
    shared = len(predicted & gold)
    return Counts(shared, len(predicted), shared, len(gold))
