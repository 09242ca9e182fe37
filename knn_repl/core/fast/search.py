"""Find the nearest rows while measuring as few rows as possible.

An index proposes candidates from rough lengths, with room for everything that makes them rough.
ranking.py then orders the candidates exactly. So an index can be slow, but it cannot be wrong.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints, changes, pick, slices
from knn_repl.core.fast.copies import Copies, find_copies
from knn_repl.core.fast.index import MOST_PAIRS, Index, Pairs, TooManyError
from knn_repl.core.fast.points import Points
from knn_repl.core.fast.scan import ProductScan, Scan
from knn_repl.core.fast.tree import Tree
from knn_repl.core.ranking import Ranked, rank
from knn_repl.core.space import Queries, Space

SMALL_JOB = 10_000  # below this many feature differences, an index does not pay
MOST_CELLS = 1 << 22  # feature values of candidates that are ranked at a time
MOST_COORDINATES = 1 << 28


class Batch(NamedTuple):
    """Some of the queries of a job, with their nearest rows."""

    which: Ints  # their positions among all the queries
    queries: Queries
    ranked: Ranked
    space: Space
    copies: Copies | None  # the groups that the ranked rows lead

    def one_by_one(self, k: int) -> "Batch":
        """Exactly k rows for each query, each with a place of its own. File order breaks ties."""
        ranked, left_out = self.ranked, self.queries.left_out
        if self.copies:
            source, rows = self.copies.first_members(ranked.rows, k + 1)
            ranked = ranked.take(source)._replace(rows=rows)
            if left_out is not None:
                ranked = ranked.take(rows != left_out[ranked.query])
        level = (changes(ranked.query) | changes(ranked.first_place)).cumsum()
        order = np.argsort(level * len(self.space.rows) + ranked.rows, kind="stable")
        starts = changes(ranked.query).nonzero()[0]
        ranked = ranked.take(order[(starts[:, None] + np.arange(k)).ravel()])
        places = np.tile(np.arange(1, k + 1), len(starts))
        ranked = ranked._replace(copies=np.ones_like(places), first_place=places, last_place=places)
        return self._replace(ranked=ranked, copies=None)


class Search:
    """Searches one set of training rows for many queries."""

    def __init__(self, space: Space) -> None:
        self.space, self.precise = space, False
        self.indexes: dict[tuple[int, bool], Index | None] = {}

    @cached_property
    def copies(self) -> Copies | None:
        """The groups of identical rows. Rows with different values missing are not identical."""
        given = self.space.given
        if given is self.space.rows:
            return find_copies(given)
        return find_copies(np.c_[self.space.rows, np.isnan(given)])

    @cached_property
    def rows(self) -> Floats:
        """One row of each group."""
        return pick(self.space.rows, self.copies.leaders) if self.copies else self.space.rows

    def jobs(self, values: Floats | None, which: Ints, k: int) -> Iterator[Iterator[Batch]]:
        """Lazy searches that can run side by side. With no values, `which` are left-out rows."""
        if values is None:
            self.space.left_out(which[:1])  # prepare once, before any thread needs it
        wanted = k + (values is None)
        index = self._index(len(which), wanted)
        each = min(4 * wanted, len(self.rows)) if index else len(self.rows)
        size = max(1, min(index.batch if index else 2000, self._most_pairs() // each))
        for part in slices(len(which), -(-len(which) // (-(-len(which) // size) or 1))):
            some = None if values is None else values[part]
            yield self._search(index, some, which[part], k)

    def _most_pairs(self) -> int:
        return min(MOST_PAIRS, MOST_CELLS // self.rows.shape[1])

    def _index(self, queries: int, k: int) -> Index | None:
        """The index that suits a job, or None if it is best to measure every row."""
        if 2 * k > len(self.rows) or queries * self.rows.size < SMALL_JOB:
            return None
        scaling = self.space.scaling
        features = int(np.count_nonzero(scaling.factors))
        tree = features and tree_pays(len(self.rows), features, queries, self.space.metric.power)
        key = (0 if tree else k, self.precise)
        if key not in self.indexes:
            self.indexes = {key: self._build(bool(tree), k) if features else None}
        return self.indexes[key]

    def _build(self, tree: bool, k: int) -> Index | None:
        product = self.space.metric.power == 2 and not tree
        points = Points(self.space, self.rows, np.float64 if self.precise else np.float32, product)
        if points.dimensions * len(self.rows) > MOST_COORDINATES:
            return None
        if tree:
            return Tree(points, self.rows)
        return (ProductScan if product else Scan)(points, self.rows, k)

    def _search(
        self, index: Index | None, values: Floats | None, which: Ints, k: int
    ) -> Iterator[Batch]:
        space, done, size = self.space, 0, len(which)
        queries = space.left_out(which) if values is None else Queries(values, space.scaling)
        while done < len(which):
            part = np.arange(done, min(done + size, len(which)))
            asked = queries if len(part) == len(which) else queries.take(part)
            try:
                query, rows = self._candidates(index, asked, k + (values is None))
            except TooManyError:
                size = -(-len(part) // 4)
                continue
            yield from self._ranked(which[part], asked, query, rows, k)
            done += len(part)

    def _candidates(self, index: Index | None, queries: Queries, k: int) -> Pairs:
        if index is None:
            return np.divmod(np.arange(len(queries.values) * len(self.rows)), len(self.rows))
        points, widen = index.points.of_queries(queries)
        with np.errstate(over="ignore", invalid="ignore"):
            np.setbufsize(256)  # for this block; or else numpy copies short rows to a buffer
            return index.candidates(points, k, widen)

    def _ranked(
        self, which: Ints, queries: Queries, query: Ints, rows: Ints, k: int
    ) -> Iterator[Batch]:
        """Rank the candidates, for so many queries at a time that each step is short."""
        copies, counts, own = self.copies, np.ones(len(rows), int), queries.left_out
        if copies:
            counts, rows = copies.sizes[rows], copies.leaders[rows]
            own = None if own is None else copies.leaders[copies.group[own]]
        if own is not None:
            counts -= rows == own[query]
            query, rows, counts = query[counts > 0], rows[counts > 0], counts[counts > 0]
        firsts = sorted({*query[:: self._most_pairs()].tolist(), len(which)})
        for first, end in pairwise(firsts):
            pairs = slice(*query.searchsorted([first, end]))
            asked = queries if end - first == len(which) else queries.take(np.arange(first, end))
            ranked = rank(self.space, asked, query[pairs] - first, rows[pairs], counts[pairs], k)
            yield Batch(which[first:end], asked, ranked, self.space, copies)


def tree_pays(rows: int, features: int, queries: int, power: float) -> bool:
    """Whether a tree saves more time than it takes to build."""
    return queries > 200 and features < 16 and rows > (300 if power == 2 else 60) * 2**features
