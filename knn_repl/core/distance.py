"""How far apart two rows are."""

import math
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.search.scaling import Scaling


class Ruler(NamedTuple):
    """Everything that a distance depends on. Features are the last axis of every array."""

    scaling: Scaling
    weights: Floats
    text: Ints  # the features whose values are codes for words
    power: float  # Minkowski p: 1 is manhattan, 2 euclidean, infinity chebyshev

    def gaps(self, rows: Floats, queries: Floats) -> Floats:
        """Each feature's difference, scaled and weighted. Words differ by 0 or 1."""
        gaps = self.scaling.gaps(rows, queries)
        if len(self.text):
            varies = self.scaling.stretch[..., self.text] > 0
            gaps[..., self.text] = (rows[..., self.text] != queries[..., self.text]) & varies
        gaps *= self.weights
        return gaps

    def distances(self, rows: Floats, queries: Floats) -> Floats:
        """The distances between rows and queries, paired by numpy's broadcasting."""
        return lengths(self.gaps(rows, queries), self.power)

    def for_queries(self, which: Ints | slice) -> "Ruler":
        """The ruler of some of the queries, where each has its own scaling."""
        return Ruler(self.scaling.for_queries(which), self.weights, self.text, self.power)


def lengths(gaps: Floats, power: float) -> Floats:
    """Combine the gaps into distances: (sum of |gap| ** p) ** (1 / p)."""
    result: Floats
    if power == 1:
        result = np.abs(gaps).sum(axis=-1)
    elif power == math.inf:
        result = np.abs(gaps).max(axis=-1)
    elif power == 2:
        result = np.sqrt(np.einsum("...f,...f->...", gaps, gaps))
        if result.min() < 1e-140 or result.max() > 1e140:
            extreme = (result < 1e-140) | (result > 1e140)
            result[extreme] = _careful_lengths(gaps[extreme], power)
    else:
        result = _careful_lengths(gaps, power)
    return result


def _careful_lengths(gaps: Floats, power: float) -> Floats:
    """Work in units of the largest gap, so that no power overflows or vanishes."""
    gaps = np.minimum(np.abs(gaps), 1e300)
    unit = np.maximum(gaps.max(axis=-1), 1e-308)
    result: Floats = ((gaps / unit[..., None]) ** power).sum(axis=-1) ** (1 / power) * unit
    return result
