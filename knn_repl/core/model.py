"""What a classifier and a regressor share: training rows, and the search for neighbours."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_repl.core import checks, knn
from knn_repl.core.arrays import Floats, Ints, in_cache, laid_out, pick
from knn_repl.core.close_votes import in_range
from knn_repl.core.fast.search import Batch, Search
from knn_repl.core.metrics import Working
from knn_repl.core.missing import fill
from knn_repl.core.ranking import Measured, rank
from knn_repl.core.rules import Rules
from knn_repl.core.space import Queries, Space


class Ranking(NamedTuple):
    """Training rows, nearest first. Equally far rows come in their given order."""

    rows: Ints
    distances: Floats  # `==` and `<` on these agree with exact arithmetic
    places: Ints  # from 1; equally far rows have the same place


class Neighbours(NamedTuple):
    """The k nearest rows, and any others that are as far as the k-th."""

    rows: Ints
    distances: Floats
    shares: Floats  # how much of a place each row has
    weights: Floats  # how much it counts


class Model(ABC):
    """Remembers training rows, and finds those nearest to a query.

    rows: (rows, features). weights: one for each feature. text: True for each feature whose
    numbers are codes for words. A NaN in a query leaves that feature out of its distances.
    """

    truth: NDArray[Any]  # each row's class number or target
    strata: Ints  # the groups of rows that a random split gives their fair share

    def __init__(
        self, rows: ArrayLike, rules: Rules, weights: ArrayLike | None, text: ArrayLike | None
    ) -> None:
        rules.check()
        self.rules, self.names = rules, checks.names(rows)
        self.given = laid_out(checks.table(rows))
        self.weights, self.text = checks.features(weights, text, self.given.shape[1])
        self.space = Space(self.given, rules, self.weights, self.text)
        self.rows, self.scaling = self.space.rows, self.space.scaling
        self.metric = self.space.metric
        self._last = b"", np.empty(0)  # a query, and its measurements

    @abstractmethod
    def trained_on(self, rows: Floats, truth: NDArray[Any], rules: Rules, weights: Floats) -> Self:
        """A model of this kind, for the same features."""

    def changed(
        self, rules: Rules | None = None, *, keep: Ints | None = None, weights: Floats | None = None
    ) -> Self:
        """A model like this one, trained on the rows in `keep` or with other settings."""
        model = self.trained_on(
            self.given if keep is None else pick(self.given, keep),
            self.truth if keep is None else self.truth[keep],
            rules or self.rules,
            self.weights if weights is None else weights,
        )
        model.names = self.names
        return model

    def with_rules(self, **settings: str | float) -> Self:
        """A model like this one, with other values for some settings."""
        return self.changed(self.rules.changed(**settings))

    @property
    def typical(self) -> Floats:
        """Each feature's median, or its commonest word."""
        return self.space.typical

    def fill(self, rows: ArrayLike) -> Floats:
        """Under `missing fill`, the rows with typical values in place of their missing ones."""
        rows = checks.queries(rows, self.names)
        needed = self.rules.missing == "fill" and np.isnan(rows).any()
        return fill(rows, self.typical) if needed else rows

    def scaled(self, values: Floats) -> Floats:
        """The scaled and weighted values. Codes for words stay as they are."""
        return np.where(self.text, values, self.scaling.apply(values) * self.weights)

    def gaps(self, query: ArrayLike, values: Floats) -> Floats:
        """Each feature's scaled and weighted difference between the query and some rows."""
        _, asked = self._one(query)
        return np.minimum(asked.scaling.gaps(values, asked.values[0]), 1e300)

    def distances(self, query: ArrayLike, values: Floats) -> Floats:
        """The distances from the query to some rows. To compare them, use `ranking`."""
        _, asked = self._one(query)
        return self.metric.distances(asked.scaling, values, asked.values[0])

    def working(self, query: ArrayLike, values: Floats) -> Working:
        """The arithmetic behind the distances from the query to some rows."""
        _, asked = self._one(query)
        return self.metric.working(asked.scaling, values, asked.values[0])

    def ranking(self, query: ArrayLike, count: int | None = None) -> Ranking:
        """All rows in exact order, or the nearest `count` and any that are as far as the last."""
        ranked = self._nearest(query, min(count or len(self.rows), len(self.rows))).ranked
        return Ranking(ranked.rows, ranked.distances, ranked.first_place)

    def neighbours(self, query: ArrayLike, k: int) -> Neighbours:
        """The rows that answer a query."""
        return self._weigh(self._nearest(query, k), k)[0]

    def _weigh(self, batch: Batch, k: int) -> tuple[Neighbours, list[knn.Number]]:
        """One query's neighbours, and their weights with every fraction still exact."""
        rows, distances = batch.ranked.rows, batch.ranked.distances
        shares = weights = knn.shares(distances.tolist(), k, self.rules.equidistant)
        if self.rules.voting != "uniform":
            far = in_range(distances, distances[0]).tolist()
            weights = knn.weights(far, shares, self.rules.voting)
        return Neighbours(rows, distances, *np.array([shares, weights], float)), weights

    def _one(self, query: ArrayLike) -> tuple[Space, Queries]:
        """One query, and the space without the features that it leaves unknown."""
        values = checks.queries(query, self.names)[None]
        space = self.space
        if checks.has_unknowns(values, self.rows.shape[1]):
            space, values = space.without(np.isnan(values[0])), fill(values, self.rows[0])
        return space, Queries(values, space.scaling)

    def _nearest(self, query: ArrayLike, k: int) -> Batch:
        """Measure every row from one query, and rank those that can be among the first k."""
        checks.ks(range(k, k + 1), len(self.rows))
        space, asked = self._one(query)
        lengths, errors = self._measure(asked)
        (furthest := lengths + errors).partition(k - 1)
        rows = (lengths - errors <= furthest[k - 1]).nonzero()[0]
        rows, query_of = rows[lengths[rows].argsort()], np.zeros(len(rows), int)
        pairs = Measured(query_of, rows, query_of + 1, lengths[rows], errors[rows])
        ranked = rank(space, asked, pairs, k)
        if np.count_nonzero(ranked.first_place < ranked.last_place):
            ranked = ranked.take(np.lexsort((ranked.rows, ranked.first_place)))
        return Batch(query_of[:1], asked, ranked, space, None)

    def _measure(self, asked: Queries) -> Floats:
        """Every row's length and rounding error. The last query often returns with another k."""
        key = asked.values.tobytes() + asked.scaling.weights.tobytes()
        last_key, measured = self._last
        if key != last_key:
            measured = np.empty((2, len(self.rows)))
            for part in in_cache(*self.rows.shape):
                found = self.metric.lengths(asked.scaling, self.rows[part], asked.values)
                measured[0, part], measured[1, part] = found
            self._last = key, measured
        return measured

    @cached_property
    def search(self) -> Search:
        """The fast search for many queries."""
        return Search(self.space)
