"""Bring features with different units onto one scale."""

from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.exact import LARGEST, subtract


class Scaling(NamedTuple):
    """scaled = (value - centre) * stretch, through the logistic function for `sigmoid`.

    Each array has one entry per feature. A constant feature has stretch 0, so it adds nothing.
    In leave-one-out, centre and stretch have one row per query: (queries, 1, features).
    """

    kind: str
    centre: Floats
    stretch: Floats
    size: Floats  # the largest magnitude

    def apply(self, values: Floats) -> Floats:
        """The scaled values."""
        scaled = self.linear(values)
        return logistic(scaled) if self.kind == "sigmoid" else scaled

    def linear(self, values: Floats) -> Floats:
        """The scaled values before any logistic function."""
        return (values - self.centre) * self.stretch

    def gaps(self, rows: Floats, queries: Floats) -> Floats:
        """apply(rows) - apply(queries), subtracting first so that no digits are lost."""
        gaps = subtract(rows, queries, self.size)
        gaps *= self.stretch
        if self.kind != "sigmoid":
            return gaps
        # For a > b, logistic(a) - logistic(b) = logistic(a) * logistic(-b) * (1 - exp(b - a)).
        sign = np.sign(gaps)
        ends = logistic(sign * self.linear(rows)) * logistic(-sign * self.linear(queries))
        squashed: Floats = -sign * ends * np.expm1(-np.abs(gaps))
        return squashed

    def for_queries(self, which: Ints | slice) -> "Scaling":
        """The scaling of some of the queries, where each has its own."""
        if self.centre.ndim == 1:
            return self
        return self._replace(centre=self.centre[which], stretch=self.stretch[which])


def logistic(values: Floats) -> Floats:
    """Squash any number into the range 0 to 1."""
    squashed: Floats = 1 / (1 + np.exp(np.minimum(-values, 700)))
    return squashed


def fit_scaling(rows: Floats, kind: str) -> Scaling:
    """Learn a scaling from training rows of shape (rows, features)."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    size = np.maximum(high, -low)
    if not size.max() <= LARGEST:
        raise ValueError(f"rows must lie within ±{LARGEST}; NaN needs Rules(missing='fill')")
    span = subtract(high, low, size)
    if kind == "none":
        return Scaling(kind, np.zeros_like(low), (span > 0).astype(float), size)
    if kind == "minmax":
        return Scaling(kind, low, _inverse(span), size)
    unit = subtract(rows, low, size) * _inverse(span)  # from 0 to 1, so squares cannot overflow
    return Scaling(kind, low + unit.mean(axis=0) * span, _inverse(unit.std(axis=0) * span), size)


def fit_without_each_row(rows: Floats, whole: Scaling) -> Scaling:
    """For every row, the scaling that the other rows give, without refitting row by row."""
    count = len(rows)
    centre, stretch = np.tile(whole.centre, (count, 1)), np.tile(whole.stretch, (count, 1))
    if whole.kind in ("zscore", "sigmoid"):
        offsets = subtract(rows, rows[0], whole.size)
        offsets -= offsets.mean(axis=0)
        variance_left = count / (count - 1) * (1 - (offsets * stretch) ** 2 / (count - 1))
        centre -= offsets / (count - 1)
        stretch *= _inverse(np.sqrt(np.maximum(variance_left, 0)))
    # Only a column's lowest or highest row can change its range or hold most of its variance.
    for feature, column in enumerate(rows.T):
        for row in (column.argmin(), column.argmax()):
            others = fit_scaling(np.delete(column, row)[:, None], whole.kind)
            centre[row, feature], stretch[row, feature] = others.centre[0], others.stretch[0]
    return whole._replace(centre=centre[:, None], stretch=stretch[:, None])


def _inverse(values: Floats) -> Floats:
    """1 / values, and 0 for 0."""
    inverse: Floats = 1 / np.where(values > 1e-300, values, np.inf)
    return inverse
