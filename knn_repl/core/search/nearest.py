"""Find the nearest rows exactly, measuring as few rows as possible.

An index proposes some candidates for each query, with a floor: no other row is nearer than that.
The candidates are measured exactly. If k of them lie under the floor, the query is settled;
if not, it asks again for more. So an index can be slow, but it cannot make a vote wrong.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from knn_repl.core.arrays import Floats, Ints, along, pick, slices
from knn_repl.core.distance import Ruler
from knn_repl.core.neighbours import Neighbours, contenders, one_by_one, rank
from knn_repl.core.search.scaling import fit_without_each_row
from knn_repl.core.search.threads import in_threads

if TYPE_CHECKING:
    from knn_repl.core.search.index import Index

BATCH_CELLS = 1 << 18  # candidates or vote counters held at a time
CACHE_CELLS = 1 << 16  # feature values measured at a time
SMALL_JOB = 20_000  # below this many feature differences, an index does not pay

Batches = Iterator[tuple[Ints, Neighbours]]


class Search:
    """Searches one set of training rows."""

    def __init__(self, rows: Floats, labels: Ints, ruler: Ruler) -> None:
        self.rows, self.labels, self.ruler = rows, labels, ruler

    @cached_property
    def index(self) -> "Index":
        """Built when a job first needs it."""
        from knn_repl.core.search.index import Index

        return Index(self.rows, self.labels, self.ruler)

    def nearest(self, queries: Floats, k: int, room: int, leave_out: Ints | None) -> Batches:
        """The neighbours of the queries, in batches that leave `room` cells for each query.

        A query with a row to leave out gets the scaling that the other rows would give.
        """
        ruler = self.ruler
        if leave_out is not None:
            scaling = fit_without_each_row(self.rows, ruler.scaling)
            ruler = ruler._replace(scaling=scaling.for_queries(leave_out))
        elif len(queries) == 1 or 0 < len(queries) * self.rows.size < SMALL_JOB:
            yield np.arange(len(queries)), self._among_all(queries, k)
            return
        if len(queries):
            yield from self._by_index(queries, k, room, ruler, leave_out)

    def _among_all(self, queries: Floats, k: int) -> Neighbours:
        """Measure every row."""
        parts = [
            self.ruler.distances(self.rows[part], queries[:, None])
            for part in slices(len(self.rows), CACHE_CELLS // queries.size)
        ]
        distances = parts[0] if len(parts) == 1 else np.hstack(parts)
        rows = contenders(distances, k) if k < len(self.rows) else distances.argsort(axis=1)
        return rank(rows, along(distances, rows), np.ones(rows.shape, int))

    def _by_index(
        self, queries: Floats, k: int, room: int, ruler: Ruler, leave_out: Ints | None
    ) -> Batches:
        """Measure what the index proposes, with four times more candidates in each round."""
        index, copies = self.index, self.index.copies
        width, attempt = index.prepare(len(queries), k + (leave_out is not None)), 0
        pending = index.order(queries)
        while len(pending):
            size = min(BATCH_CELLS // max(width, room // 4), index.batch_size)
            unsettled = []
            for which in (pending[part] for part in slices(len(pending), size)):
                asked, own_ruler = pick(queries, which), ruler.for_queries(which)
                rows, floor = index.propose(asked, own_ruler.scaling, width, attempt)
                distances = self._measure(asked, rows, own_ruler)
                counts = copies.counts(rows, None if leave_out is None else leave_out[which])
                distances[counts == 0] = np.inf
                done = (counts * (distances <= floor[:, None])).sum(axis=1) >= k
                unsettled.append(which[~done])
                if done.all():
                    yield which, rank(rows, distances, counts)
                elif done.any():
                    yield which[done], rank(rows[done], distances[done], counts[done])
            pending, width, attempt = np.concatenate(unsettled), 4 * width, attempt + 1

    def _measure(self, queries: Floats, candidates: Ints, ruler: Ruler) -> Floats:
        """The exact distance from each query to each of its candidates."""
        distances = np.empty(candidates.shape)
        rows_at_once = CACHE_CELLS // queries.shape[1]

        def measure(part: slice) -> None:
            own_ruler, asked = ruler.for_queries(part), queries[part, None]
            for some in slices(candidates.shape[1], rows_at_once):
                rows = pick(self.rows, candidates[part, some])
                distances[part, some] = own_ruler.distances(rows, asked)

        in_threads(measure, slices(len(queries), rows_at_once // candidates.shape[1]))
        return distances

    def first_rows(self, near: Neighbours, k: int, leave_out: Ints | None) -> Neighbours:
        """Exactly k rows for each query, equally far ones in file order."""
        query, column = np.nonzero(near.first_place <= k)
        rows, distances = near.rows[query, column], near.distances[query, column]
        if leave_out is not None or near.copies.max() > 1:
            source, rows = self.index.copies.spell_out(rows, k + 1)
            if leave_out is not None:
                others = rows != leave_out[query[source]]
                source, rows = source[others], rows[others]
            query, column, distances = query[source], column[source], distances[source]
        place = query * (k + 1) + near.first_place[query, column]
        order = np.argsort(place * len(self.rows) + rows, kind="stable")
        first_k = order[query.searchsorted(np.arange(len(near.rows)))[:, None] + np.arange(k)]
        return one_by_one(rows[first_k], distances[first_k])
