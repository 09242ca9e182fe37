"""What every index does: propose, for each query, all the rows that may be among its k nearest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.fast.points import Points, Widen

MOST_PAIRS = 1 << 19  # of a query and a row, held at a time


class Pairs(NamedTuple):
    """Pairs of a query and a row, each with a rough score that grows with their distance."""

    query: Ints
    rows: Ints
    scores: Floats

    def kth(self, k: int) -> Floats:
        """For each query, a score that k of its rows do not exceed."""
        counts = np.bincount(self.query)
        rounded_up = (np.maximum(self.scores, 0) * (1 + 1e-6) + 1e-44).astype(np.float32)
        # Floats from 0 up are in the same order as their bits, so one sort does for all queries.
        keys = self.query << 32 | rounded_up.view(np.int32)
        keys.sort()
        kth: Floats = keys[counts.cumsum() - counts + k - 1].astype(np.int32).view(np.float32)
        return kth

    @staticmethod
    def joined(parts: Iterable["Pairs"]) -> "Pairs":
        """Several lists of pairs as one."""
        return Pairs(*map(np.concatenate, zip(*parts, strict=True)))

    def within(self, limits: Floats) -> "Pairs":
        """The pairs that score at most their query's limit."""
        kept = np.flatnonzero(self.scores <= limits.take(self.query))
        return Pairs(self.query.take(kept), self.rows.take(kept), self.scores.take(kept))


class TooManyError(Exception):
    """These queries have more candidates than should be held at a time."""


class Index(ABC):
    """An index may propose too many rows, which costs time. It never leaves one out."""

    points: Points
    batch: int  # how many queries to search at a time

    @abstractmethod
    def candidates(self, asked: Floats, k: int, widen: Widen) -> Pairs:
        """The pairs of a query and a row that deserve to be measured exactly."""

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


def few_under(scores: NDArray[Any], limits: NDArray[Any]) -> Ints:
    """The flat positions of those scores, found eight at a time. Faster if there are few."""
    flags = np.empty((-(-scores.size // 8), 8), bool)
    flags[-1] = False
    np.less_equal(scores, limits[:, None], out=flags.ravel()[: scores.size].reshape(scores.shape))
    eights = (flags.view(np.uint64).ravel() != 0).nonzero()[0]
    cells = flags.take(eights, axis=0).ravel().nonzero()[0]
    positions: Ints = eights.take(cells >> 3) * 8 + (cells & 7)
    return positions


def kth_in_rows(scores: NDArray[Any], k: int) -> Floats:
    """For each row, a score that k of its scores do not exceed, and not many more than k."""
    while (half := scores.shape[1] // 2) >= max(8 * k, 200):  # much cheaper than a partition
        scores = np.minimum(scores[:, :half], scores[:, half : 2 * half])
    floats = scores.astype(np.result_type(scores, np.float32))
    floats.partition(k - 1, axis=1)
    return floats[:, k - 1]


def check_size(pairs: int, queries: int, most: int = 1) -> None:
    """Give up on several queries if they have over `most` times MOST_PAIRS pairs."""
    if queries > 1 and pairs > most * MOST_PAIRS:
        raise TooManyError
