"""What every index does: propose, for each query, all the rows that may be among its k nearest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats, Ints, spread_out
from knn_repl.core.fast.points import Points, Widen

MOST_PAIRS = 1 << 19  # of a query and a row, held at a time
MOST_QUERIES = 1 << 12  # of a batch: with a score and a position, its number must fit in 63 bits

Limit = Callable[[Floats], Floats]  # from each query's k-th score to the highest that may matter


class Candidates(NamedTuple):
    """The rows that may be among each query's k nearest: query after query, best score first."""

    query: Ints
    rows: Ints
    clear: Flags  # for each query: its scores are so far apart that this is the exact order


class Pairs(NamedTuple):
    """Pairs of a query and a row, each with a rough score that grows with their distance."""

    query: Ints
    rows: Ints
    scores: Floats

    @staticmethod
    def joined(parts: Iterable["Pairs"], queries: int) -> "Pairs":
        """Several lists of pairs as one, unless that grows too long."""
        found, count = [], 0
        for pairs in parts:
            found.append(pairs)
            check_size(count := count + len(pairs.query), queries, 2)
        return Pairs(*map(np.concatenate, zip(*found, strict=True)))

    def kth(self, k: int) -> Floats:
        """For each query, a score that k of its rows do not exceed."""
        return _Sorted(self).kth(k)

    def best(self, k: int, limit: Limit) -> Candidates:
        """Each query's k best pairs, and any others that are within the limit."""
        pairs = _Sorted(self)
        kth = pairs.kth(k)
        limits = limit(kth)
        sizes = pairs.count_within(limits)
        query, places = spread_out(pairs.starts, sizes)
        keys = pairs.keys.take(places)
        # The doubt about a score grows with it, so no better score has more than the k-th.
        doubt, scores = limits - kth + 2 * np.spacing(kth), pairs.scores(keys)
        close = ~(scores[1:] - scores[:-1] > doubt.repeat(sizes)[1:]) & (query[1:] == query[:-1])
        clear = sizes == k
        clear[query[1:][close]] = False
        return Candidates(query, self.rows.take(keys & pairs.last), clear)


class _Sorted:
    """Pairs in order of query and score. Sorting numbers is much faster than finding their order.

    So each pair becomes one number, from the bits of its query, its score and its position.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.shift = (len(pairs.query) - 1).bit_length()
        self.last = (1 << self.shift) - 1
        self.keys = self._keys(pairs.query, pairs.scores, np.arange(len(pairs.query)))
        self.keys.sort()
        self.queries = np.arange((self.keys[-1] >> self.shift + 31) + 1)
        self.starts = self.keys.searchsorted(self.queries << self.shift + 31)

    def _keys(self, query: Ints, scores: Floats, positions: Ints | int) -> Ints:
        keys = query << 31  # floats from 0 up are in the same order as their bits
        keys |= np.maximum(scores.astype(np.float32, copy=False).view(np.int32), 0)
        keys <<= self.shift
        keys |= positions
        return keys

    def scores(self, keys: Ints) -> Floats:
        return ((keys >> self.shift).astype(np.int32) & 2**31 - 1).view(np.float32)

    def kth(self, k: int) -> Floats:
        kth: Floats = np.nextafter(self.scores(self.keys[self.starts + k - 1]), np.inf)
        return kth

    def count_within(self, limits: Floats) -> Ints:
        ends = self.keys.searchsorted(self._keys(self.queries, limits, self.last), "right")
        return ends - self.starts


class TooManyError(Exception):
    """These queries have more candidates than should be held at a time."""


class Index(ABC):
    """An index may propose too many rows, which costs time. It never leaves one out."""

    points: Points
    batch = MOST_QUERIES  # how many queries to search at a time

    @abstractmethod
    def candidates(self, asked: Floats, k: int, widen: Widen) -> Candidates:
        """The rows that may be among each query's k nearest."""

    def order(self, queries: Floats) -> Ints:
        """The order in which it is quickest to search for the queries."""
        return np.arange(len(queries))

    def limit(self, kth: Floats, widen: Widen, some: slice = slice(None)) -> Floats:
        """The highest score that may matter, if k rows score at most `kth`."""
        return self.points.score(widen(self.points.length(kth), some))


def under(scores: NDArray[Any], limits: NDArray[Any]) -> Pairs:
    """The row, column and value of each score that is at most the limit of its row."""
    cells = (scores <= limits[:, None]).ravel().nonzero()[0]
    rows = cells // scores.shape[1]
    return Pairs(rows, cells - rows * scores.shape[1], scores.take(cells))


def kth_in_rows(scores: NDArray[Any], k: int) -> Floats:
    """For each row, a score that k of its scores do not exceed, and not many more than k."""
    while (half := scores.shape[1] // 2) >= max(4 * k, 200):  # much cheaper than a partition
        scores = np.minimum(scores[:, :half], scores[:, half : 2 * half])
    floats = scores.astype(np.result_type(scores, np.float32))
    floats.partition(k - 1, axis=1)
    return floats[:, k - 1]


def check_size(pairs: int, queries: int, most: int = 1) -> None:
    """Give up on several queries if they have over `most` times MOST_PAIRS pairs."""
    if queries > 1 and pairs > most * MOST_PAIRS:
        raise TooManyError
