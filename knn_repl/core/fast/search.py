"""Find the nearest rows while measuring as few rows as possible.

An index proposes candidates from rough lengths, with room for everything that makes them rough.
ranking.py then orders the candidates exactly, unless they are too far apart for any doubt. So an
index can be slow, but it cannot be wrong.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints, by_group, changes, pick
from knn_repl.core.fast.copies import Copies, alike_for, find_copies
from knn_repl.core.fast.gaps import Gaps
from knn_repl.core.fast.index import MOST_PAIRS, Candidates, Index, TooManyError
from knn_repl.core.fast.points import Points
from knn_repl.core.fast.products import product_index
from knn_repl.core.fast.threads import LARGE_JOB, even_parts
from knn_repl.core.fast.tree import Tree
from knn_repl.core.ranking import Measured, Ranked, rank
from knn_repl.core.space import Queries, Space

SMALL_JOB = 10_000  # below this many feature differences, an index does not pay
MOST_CELLS = 1 << 18  # feature values of candidates that are ranked at a time
FEW_QUERIES = 32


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
        self.space, self.copies = space, find_copies(space.given, space.rows)
        self.rows = pick(space.rows, self.copies.leaders) if self.copies else space.rows
        self.most_pairs = max(1, MOST_CELLS // self.rows.shape[1])
        self.few_kinds = self._has_few_kinds()
        self.precise = False  # 32 bits cannot tell the rows of a tight, far-off cluster apart
        self.indexes: dict[tuple[bool, bool], Index] = {}

    def jobs(
        self, values: Floats | None, which: Ints, k: int, measure: bool
    ) -> Iterator[Iterator[Batch]]:
        """Lazy searches that can run side by side. With no values, `which` are left-out rows.

        Without `measure`, the distances may be stand-ins that are only in the right order.
        """
        count, wanted = len(which), k + (values is None)
        if self.few_kinds:
            index, size = None, FEW_QUERIES
        elif index := self._index(count, wanted):
            size = min(index.batch, MOST_PAIRS // (2 * wanted))
        else:
            size = min(2000, MOST_PAIRS // len(self.rows))
        order: Ints = np.arange(count)
        if index:
            order = index.order(self.space.rows[which] if values is None else values)
        large = count > size or count * self.rows.size > LARGE_JOB
        for some in (order[part] for part in even_parts(count, max(size, 1), large)):
            asked = None if values is None else pick(values, some)
            yield self._search(asked, which[some], k, count if index else 0, measure)

    def _has_few_kinds(self) -> bool:
        """Whether all values are words, and a few queries share none of them with most rows."""
        if not self.space.scaling.text.all() or self.space.metric.by_angle:
            return False
        some = self.space.rows[:: len(self.space.rows) // FEW_QUERIES + 1]
        kinds = len(alike_for(self.space.given, some).leaders)
        return few_kinds(kinds, len(self.rows)) or self.space.metric.power == math.inf

    def _index(self, queries: int, k: int) -> Index | None:
        """The index that suits a job, or None if it is best to measure every row."""
        features = int(np.count_nonzero(self.space.scaling.used_weights))
        if 2 * k > len(self.rows) or queries * self.rows.size < SMALL_JOB or not features:
            return None
        features += len(self.space.scaling.words)  # a tree gains less from cutting between words
        key = tree_pays(len(self.rows), features, queries, k, self.space.metric.power), self.precise
        if key not in self.indexes:
            self.indexes[key] = self._build(*key, queries)
        return self.indexes[key]

    def _build(self, tree: bool, precise: bool, queries: int) -> Index:
        tree = tree and not (self.space.metric.by_angle and self.space.scaling.text.any())
        product = self.space.metric.power == 2 and not tree
        points = Points(self.space, self.rows, np.float64 if precise else np.float32, product)
        if tree:
            return Tree(points, self.rows)
        return (product_index if product else Gaps)(points, self.rows, queries)

    def _search(
        self, values: Floats | None, which: Ints, k: int, job: int, measure: bool
    ) -> Iterator[Batch]:
        """Search for some of a job's queries. `job` is the size of job that the index is for."""
        space, done, size, wanted = self.space, 0, len(which), k + (values is None)
        queries = space.left_out(which) if values is None else Queries(values, space.scaling)
        while done < len(which):
            part = np.arange(done, min(done + size, len(which)))
            asked = queries if len(part) == len(which) else queries.take(part)
            try:
                found, copies = self._candidates(self._index(job, wanted), asked, wanted)
            except TooManyError:
                size = -(-len(part) // 4)
                continue
            if job and not self.precise and _crowded(found, wanted):
                self.precise = True
                continue
            if measure:
                found.clear[:] = False
            yield from self._batches(which[part], asked, found, copies, k)
            done += len(part)

    def _candidates(
        self, index: Index | None, queries: Queries, k: int
    ) -> tuple[Candidates, Copies | None]:
        """The candidates, and the groups of copies that their row numbers stand for."""
        if index is None:
            copies, count = self.copies, len(queries.values)
            if self.few_kinds:
                copies = alike_for(self.space.given, queries.values)
            groups = len(copies.leaders) if copies else len(self.rows)
            query, rows = np.divmod(np.arange(count * groups), groups)
            return Candidates(query, rows, np.zeros(count, bool)), copies
        points, widen = index.points.of_queries(queries)
        with np.errstate(over="ignore", invalid="ignore"):
            np.setbufsize(256)  # for this block; or else numpy copies short rows to a buffer
            return index.candidates(points, k, widen), self.copies

    def _batches(
        self, which: Ints, queries: Queries, found: Candidates, copies: Copies | None, k: int
    ) -> Iterator[Batch]:
        """Rank the candidates, for so many queries at a time that each step is short."""
        query, rows, clear = found
        counts, own = np.ones(len(rows), int), queries.left_out
        if copies:
            counts, rows = copies.sizes[rows], copies.leaders[rows]
            own = None if own is None else copies.leaders[copies.group[own]]
        if own is not None:
            counts -= rows == own[query]
            query, rows, counts = query[counts > 0], rows[counts > 0], counts[counts > 0]
        stops = query[~clear[query]][self.most_pairs :: self.most_pairs].tolist()
        for first, end in pairwise(sorted({0, *stops, len(which)})):
            part = slice(*query.searchsorted([first, end]))
            asked = queries if end - first == len(which) else queries.take(np.arange(first, end))
            found = Candidates(query[part] - first, rows[part], clear[first:end])
            ranked = rank(self.space, asked, self._measured(asked, found, counts[part]), k)
            yield Batch(which[first:end], asked, ranked, self.space, copies)

    def _measured(self, queries: Queries, found: Candidates, counts: Ints) -> Measured:
        """Measure and sort the unclear pairs. For the others, any rising lengths will do."""
        query, rows, clear = found
        pairs = Measured(query, rows, counts, np.arange(1.0, len(rows) + 1), np.zeros(len(rows)))
        if len(some := np.flatnonzero(~clear[query])):
            lengths, errors = self.space.measure(queries, query[some], rows[some])
            order = lengths.argsort()
            order = order[by_group(query[some[order]])]
            pairs.rows[some], pairs.copies[some] = rows[some[order]], counts[some[order]]
            pairs.lengths[some], pairs.errors[some] = lengths[order], errors[order]
        return pairs


def _crowded(found: Candidates, k: int) -> bool:
    """Whether many queries have far more than k candidates."""
    most, queries = 8 * k + 200, len(found.clear) / 4
    return len(found.query) > most * queries and (np.bincount(found.query) > most).sum() > queries


def tree_pays(rows: int, features: int, queries: int, k: int, power: float) -> bool:
    """Whether a tree saves more time than it takes to build."""
    features = min(features, 30)
    if power == 2:  # its rival, the matrix product, is quick
        return queries > 200 and rows > (20 + 2 * k) * 3**features
    return queries > 200 and rows > {1: 250, math.inf: 20}.get(power, 30) * 2**features


def few_kinds(kinds: int, rows: int) -> bool:
    """Whether it is quicker to measure one row of each kind than to search all the rows."""
    return rows > 1000 and kinds < rows / 16
