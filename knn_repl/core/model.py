"""What a classifier and a regressor share: training rows, and the search for neighbours."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knn_repl.core import checks, knn
from knn_repl.core.arrays import Floats, Ints, Progress, laid_out, pick, slices
from knn_repl.core.close_votes import in_range
from knn_repl.core.fast import threads
from knn_repl.core.fast.search import Batch, Search
from knn_repl.core.metrics import Working
from knn_repl.core.missing import fill
from knn_repl.core.ranking import rank
from knn_repl.core.rules import Rules
from knn_repl.core.space import CACHE_CELLS, Queries, Space

Result = TypeVar("Result")
Job = Iterator[tuple[Ints, Result]]  # a lazy search: some queries' positions, and their results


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
        self.rows, self.scaling, self.metric = (
            self.space.rows,
            self.space.scaling,
            self.space.metric,
        )

    @abstractmethod
    def _like(self, rows: Floats, truth: NDArray[Any], rules: Rules, weights: Floats) -> Self:
        """A model of this kind."""

    def changed(
        self, rules: Rules | None = None, *, keep: Ints | None = None, weights: Floats | None = None
    ) -> Self:
        """A model like this one, trained on the rows in `keep` or with other settings."""
        model = self._like(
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

    def fill(self, rows: Floats) -> Floats:
        """Under `missing fill`, the rows with typical values in place of their missing ones."""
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
        values = np.asarray(checks.in_order(query, self.names), dtype=float)[None]
        space = self.space
        if checks.has_unknowns(values, self.rows.shape[1]):
            space, values = space.without(np.isnan(values[0])), fill(values, self.rows[0])
        return space, Queries(values, space.scaling)

    def _nearest(self, query: ArrayLike, k: int) -> Batch:
        """Measure every row from one query, and rank those that can be among the first k."""
        checks.ks(range(k, k + 1), len(self.rows))
        space, asked = self._one(query)
        lengths, errors = np.empty((2, len(self.rows)))
        for part in slices(len(self.rows), CACHE_CELLS // self.rows.shape[1]):
            measured = self.metric.lengths(asked.scaling, self.rows[part], asked.values)
            lengths[part], errors[part] = measured
        reach = np.partition(lengths + errors, k - 1)[k - 1]
        rows = np.flatnonzero(lengths - errors <= reach)
        query_of, measured = np.zeros_like(rows), (lengths[rows], errors[rows])
        ranked = rank(space, asked, query_of, rows, query_of + 1, k, measured)
        if (ranked.first_place < ranked.last_place).any():
            ranked = ranked.take(np.lexsort((ranked.rows, ranked.first_place)))
        return Batch(query_of[:1], asked, ranked, space, None)

    @cached_property
    def search(self) -> Search:
        """The fast search for many queries."""
        return Search(self.space)

    def jobs(
        self, queries: Floats | None, ks: range, work: Callable[[Self, Batch], Result]
    ) -> Iterator[Job[Result]]:
        """Search for many queries, and do some work with each batch of them.

        With no queries, every training row is asked about while it is left out.
        """
        checks.ks(ks, len(self.rows) - (queries is None))
        parts = self._rounds() if queries is None else self._by_known_features(queries)
        for model, values, which in parts:
            for job in model.search.jobs(values, which, ks[-1]):
                yield _worked(model, job, work)

    def _rounds(self) -> Iterator[tuple[Self, Floats | None, Ints]]:
        """The rows to leave out, each with the model that is quickest to ask about it."""
        which = None
        for table, which in self.space.leaving_out.rounds():
            yield self._like(table, self.truth, self.rules, self.weights), None, which
        if which is None:
            yield self, None, np.arange(len(self.rows))

    def _by_known_features(self, queries: Floats) -> Iterator[tuple[Self, Floats | None, Ints]]:
        """The queries that leave the same features unknown, with a model that ignores those."""
        if not checks.has_unknowns(queries, self.rows.shape[1]):
            yield self, queries, np.arange(len(queries))
            return
        patterns, pattern_of = np.unique(np.isnan(queries), axis=0, return_inverse=True)
        for number, unknown in enumerate(patterns):
            which = np.flatnonzero(pattern_of.ravel() == number)
            model = self.changed(weights=self.weights * ~unknown)
            yield model, fill(queries[which], self.rows[0]), which

    def _table(self, queries: ArrayLike) -> Floats:
        return np.asarray(checks.in_order(queries, self.names), dtype=float)

    def _answers(
        self, queries: Floats, k: int, work: Callable[[Self, Batch], Result], progress: Progress
    ) -> Job[Result]:
        return self.run(self.jobs(queries, range(k, k + 1), work), len(queries), k, progress)

    def run(
        self, jobs: Iterator[Job[Result]], count: int, k: int, progress: Progress
    ) -> Job[Result]:
        """Carry out the jobs for `count` queries, on every core if they are large."""
        done = 0
        for which, result in threads.run(jobs, count * (self.rows.size + 1000 * k) > 3e7):
            yield which, result
            done += len(which)
            progress(done / count)


Kind = TypeVar("Kind", bound=Model)


def _worked(
    model: Kind, job: Iterator[Batch], work: Callable[[Kind, Batch], Result]
) -> Job[Result]:
    return ((batch.which, work(model, batch)) for batch in job)
