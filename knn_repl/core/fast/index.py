"""What every index does: propose, for each query, all the rows that may be among its k nearest."""

from abc import ABC, abstractmethod

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.fast.points import Points, Widen

MOST_PAIRS = 1 << 19  # of a query and a row, held at a time
Pairs = tuple[Ints, Ints]  # queries, in order, and rows


class TooManyError(Exception):
    """These queries have more candidates than should be held at a time."""


class Index(ABC):
    """An index may propose too many rows, which costs time. It never leaves one out."""

    points: Points
    batch: int  # how many queries to search at a time

    @abstractmethod
    def candidates(self, asked: Floats, k: int, widen: Widen) -> Pairs:
        """The pairs of a query and a row that deserve to be measured exactly."""

    def limit(self, kth: Floats, widen: Widen) -> Floats:
        """The highest score that may matter, if k rows score at most `kth`."""
        return self.points.score(widen(self.points.length(kth)))

    def best(self, query: Ints, rows: Ints, scores: Floats, k: int, widen: Widen) -> Pairs:
        """Narrow the pairs down to those that score about as well as their query's k-th."""
        counts = np.bincount(query)
        # Floats from 0 up are in the same order as their bits, so one sort does for all queries.
        keys = query << 32 | (scores * (1 + 1e-6) + 1e-44).astype(np.float32).view(np.int32)
        keys.sort()
        kth = keys[counts.cumsum() - counts + k - 1].astype(np.int32).view(np.float32)
        near = np.flatnonzero(scores <= self.limit(kth, widen)[query])
        return query[near], rows[near]


def under(scores: Floats, limits: Floats) -> tuple[Ints, Ints, Floats]:
    """The row, column and value of each score that is at most the limit of its row."""
    cells = np.flatnonzero(scores <= limits[:, None])
    rows = cells // scores.shape[1]
    return rows, cells - rows * scores.shape[1], scores.reshape(-1).take(cells)


def check_size(pairs: int, queries: int, most: int = 1) -> None:
    """Give up on several queries if they have over `most` times MOST_PAIRS pairs."""
    if queries > 1 and pairs > most * MOST_PAIRS:
        raise TooManyError
