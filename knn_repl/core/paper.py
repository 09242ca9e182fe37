"""The scaling once more, in long decimals: slow, but it settles what floats cannot."""

import copy
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.exact import Decimals, as_whole_numbers, decimals, endless_decimals
from knn_repl.core.scaling import Scaling

ONE: Any = Decimal(1)  # numpy's types do not know that it can work with Decimals
ZERO: Any = Decimal(0)


class Sums(NamedTuple):
    """For each feature: how many values there are, their sum and the sum of their squares."""

    known: Ints
    total: Decimals
    squares: Decimals

    def plus(self, values: Floats, times: Ints) -> "Sums":
        """The sums with each feature's value added so many times."""
        exact, factor = decimals(values), times.astype(object)
        return Sums(
            self.known + times, self.total + exact * factor, self.squares + exact * exact * factor
        )


def sums_of(rows: Floats) -> Sums:
    """The sums of the values that are not missing."""
    totals, squares = np.full((2, rows.shape[1]), ZERO)
    for feature, column in enumerate(rows.T):
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        [whole], short, places = as_whole_numbers(values)  # these are far quicker than Decimals
        exact = np.where(short, whole, 0).astype(int).astype(object)
        exact[~short] = decimals(values[~short]) * 10**places
        totals[feature] = Decimal((exact * counts).sum()).scaleb(-places)
        squares[feature] = Decimal((exact * exact * counts).sum()).scaleb(-2 * places)
    return Sums((~np.isnan(rows)).sum(axis=0), totals, squares)


class PaperScaling:
    """Does what a Scaling does, with Decimals. `sums` are needed to scale by the deviation."""

    def __init__(self, scaling: Scaling, sums: Sums | None) -> None:
        self.squashes, self.text = scaling.kind == "sigmoid", scaling.text
        varies = scaling.stretch > 0
        self.weights = decimals(scaling.used_weights)
        if sums:
            count = sums.known.astype(object)
            self.centre = sums.total / count
            with endless_decimals():
                variance = sums.squares * count - sums.total * sums.total
            self.spread = np.sqrt(np.where(varies, variance / count**2, ONE))
        else:
            self.centre = decimals(scaling.centre)
            span = decimals(scaling.high) - decimals(scaling.low)
            self.spread = np.where(varies & (scaling.kind == "minmax"), span, ONE)

    def take(self, queries: Ints) -> "PaperScaling":
        """The scaling of some of the queries, where each has its own."""
        some = copy.copy(self)
        some.weights, some.centre, some.spread = (
            table[queries] if table.ndim > 1 else table
            for table in (self.weights, self.centre, self.spread)
        )
        return some

    def weighted(self, values: Floats) -> Decimals:
        """The scaled and weighted values. A word counts as 1."""
        if self.squashes:
            scaled = 1 / (1 + self._falling(values))
        else:
            scaled = (decimals(values) - self.centre) / self.spread
        weighted: Decimals = np.where(self.text, ONE, scaled) * self.weights
        return weighted

    def gaps(self, rows: Floats, queries: Floats) -> Decimals:
        """|row - query| in each feature, scaled and weighted. Words differ by 0 or 1."""
        if self.squashes:
            a, b = self._falling(rows), self._falling(queries)
            gaps = (a - b) / ((1 + a) * (1 + b))
        else:
            gaps = (decimals(rows) - decimals(queries)) / self.spread
        gaps = np.where(self.text, np.where(rows == queries, ZERO, ONE), np.abs(gaps))
        weighted: Decimals = gaps * self.weights
        return weighted

    def _falling(self, values: Floats) -> Decimals:
        """exp(-z), worked out once for each different z."""
        z = np.clip((decimals(values) - self.centre) / self.spread, -(10**6) * ONE, 10**6 * ONE)
        known = {value: (-value).exp() for value in set(z.flat)}
        result: Decimals = np.frompyfunc(known.get, 1, 1)(z)
        return result
