"""MUC, B-cubed and CEAF-e, as the CoNLL-2012 scorer defines them."""

from collections.abc import Hashable, Sequence, Set

import numpy
from numpy.typing import NDArray

from .counts import Counts

Clusters = Sequence[Set[Hashable]]


def coreference_counts(predicted: Clusters, gold: Clusters) -> dict[str, Counts]:
    shared = numpy.zeros((len(predicted), len(gold)))
    numbers = {mention: n for n, cluster in enumerate(gold) for mention in cluster}
    for i, cluster in enumerate(predicted):
        for mention in cluster & numbers.keys():
            shared[i, numbers[mention]] += 1
    ours = numpy.array([len(cluster) for cluster in predicted], dtype=float)
    theirs = numpy.array([len(cluster) for cluster in gold], dtype=float)
    return {
        "muc": _muc(shared, ours, theirs),
        "b_cubed": _b_cubed(shared, ours, theirs),
        "ceaf_e": _ceaf_e(shared, ours, theirs),
    }


def _muc(shared: NDArray, ours: NDArray, theirs: NDArray) -> Counts:
    """Links kept, of those that hold each cluster together (Vilain et al. 1995)."""
    links = float((shared - 1).clip(min=0).sum())
    return Counts(links, float((ours - 1).sum()), links, float((theirs - 1).sum()))


def _b_cubed(shared: NDArray, ours: NDArray, theirs: NDArray) -> Counts:
    """Each mention's share of right companions (Bagga and Baldwin 1998)."""
    right = float((shared**2 / ours[:, None]).sum())
    found = float((shared**2 / theirs).sum())
    return Counts(right, float(ours.sum()), found, float(theirs.sum()))


def _ceaf_e(shared: NDArray, ours: NDArray, theirs: NDArray) -> Counts:
    """The best one-to-one pairing of clusters (Luo 2005)."""
    from scipy.optimize import linear_sum_assignment  # or it would slow spacy.load

    similarity = 2 * shared / (ours[:, None] + theirs)
    best = float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())
    return Counts(best, len(ours), best, len(theirs))
