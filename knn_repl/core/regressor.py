"""Regression: the estimate is the average of the nearest rows' values."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from knn_repl.core import checks, knn
from knn_repl.core.arrays import Floats, Ints, Progress, no_progress
from knn_repl.core.fast.jobs import answers
from knn_repl.core.fast.search import Batch
from knn_repl.core.fast.tally import averages
from knn_repl.core.model import Model
from knn_repl.core.rules import DEFAULT_RULES, Rules


class Average(NamedTuple):
    """The result for one query."""

    value: float
    neighbours: Ints  # training rows, nearest first; more than k if some are equally far
    distances: Floats
    shares: Floats  # how much of a place each neighbour has
    weights: Floats  # how much it counts in the average


class Regressor(Model):
    """Estimates a number for a query. targets: that number for each training row."""

    def __init__(
        self,
        rows: ArrayLike,
        targets: ArrayLike,
        rules: Rules = DEFAULT_RULES,
        *,
        weights: ArrayLike | None = None,
        text: ArrayLike | None = None,
    ) -> None:
        super().__init__(rows, rules, weights, text)
        self.truth = self.targets = checks.targets(targets, len(self.rows))
        self.extent = self.targets.min(), self.targets.max()  # rounding must not leave it
        self.strata = np.zeros(len(self.rows), int)

    def trained_on(self, rows: Floats, truth: Floats, rules: Rules, weights: Floats) -> Self:
        return type(self)(rows, truth, rules, weights=weights, text=self.text)

    def estimate(self, query: ArrayLike, k: int) -> Average:
        """Estimate for one query: a value for each feature."""
        neighbours = self.neighbours(query, k)
        targets = self.targets[neighbours.rows]
        value = knn.average(targets.tolist(), neighbours.weights.tolist())
        return Average(float(np.clip(value, targets.min(), targets.max())), *neighbours)

    def estimates_by_k(self, query: ArrayLike, ks: range) -> Floats:
        """The estimate for every k."""
        checks.ks(ks, len(self.rows))
        return self.averages(self._nearest(query, ks[-1]), ks)[:, 0]

    def predict(self, queries: ArrayLike, k: int, progress: Progress = no_progress) -> Floats:
        """The estimate for each query."""
        table, ks = checks.queries(queries, self.names), range(k, k + 1)
        estimates = np.empty(len(table))
        for which, found in answers(self, table, k, lambda m, b: m.averages(b, ks), progress):
            estimates[which] = found[0]
        return estimates

    def averages(self, batch: Batch, ks: range, rules: Rules | None = None) -> Floats:
        """The estimates of a batch of queries, as (ks, queries)."""
        return averages(batch, self.targets, ks, rules or self.rules).clip(*self.extent)
