"""Let one row stand for all its copies, so that thousands of them cost one distance."""

import numpy as np

from knn_repl.core.arrays import Floats, Ints, by_group, changes, in_cache, pick, spread_out

FEW_COPIES = 8  # merging pays only when some row has more
MISSING, OTHER = 3e150, 5e150  # stand-ins, beyond any real value
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


class Copies:
    """Groups of identical rows. The first row of a group leads it."""

    def __init__(self, rows: Floats) -> None:
        prints = fingerprints(rows)
        ordered = np.sort(prints)
        self.members = by_group(ordered[changes(ordered)].searchsorted(prints))  # group by group
        rows, first = pick(rows, self.members), np.ones(len(rows), bool)
        first[1:] = (rows[1:] != rows[:-1]).any(axis=1)
        self.starts = first.nonzero()[0]
        self.sizes = np.diff(self.starts, append=len(rows))
        self.leaders = self.members[self.starts]
        self.group = np.empty_like(self.members)  # of each row
        self.group[self.members] = first.cumsum() - 1
        self._sums: Floats | None = None
        self._contents: tuple[Ints, ...] = ()

    def first_members(self, leaders: Ints, most: int) -> tuple[Ints, Ints]:
        """The first rows of each leader's group: the leader's position, and the row."""
        group = self.group[leaders]
        source, places = spread_out(self.starts[group], np.minimum(self.sizes[group], most))
        return source, self.members[places]

    def sums(self, values: Floats) -> Floats:
        """The sum of each group's values. The values are the same in every call."""
        if self._sums is None:
            self._sums = np.add.reduceat(values[self.members], self.starts)
        return self._sums

    def contents(self, leaders: Ints, values: Ints) -> tuple[Ints, Ints, Ints]:
        """For each different value in each leader's group: the leader's position, it, its count.

        The values are whole numbers from 0 up, and the same in every call.
        """
        if not self._contents:
            kinds = int(values.max()) + 1
            pairs, counts = np.unique(self.group * kinds + values, return_counts=True)
            ends = pairs.searchsorted(np.arange(len(self.sizes) + 1) * kinds)
            self._contents = ends, pairs % kinds, counts
        (starts, different, sizes), group = self._contents, self.group[leaders]
        source, places = spread_out(starts[group], starts[group + 1] - starts[group])
        return source, different[places], sizes[places]


def fingerprints(rows: Floats) -> Ints:
    """A number for each row. Equal rows get equal numbers, and different rows very rarely do."""
    mixers = np.arange(1, 2 * rows.shape[1], 2, dtype=np.uint64) ** 7 * MIXER
    prints = np.empty(len(rows), np.uint64)
    for part in in_cache(*rows.shape):
        bits = (rows[part] + 0.0).view(np.uint64)  # adding 0 turns -0 into 0
        np.einsum("rf,f->r", bits ^ bits >> 31, mixers, out=prints[part])
    return prints


def find_copies(given: Floats, filled: Floats) -> Copies | None:
    """The groups of identical rows, if there are enough copies to matter."""
    for step in sorted({filled.shape[1] // 16 + 1, 1}, reverse=True):  # a few features may do
        ordered = np.sort(fingerprints(filled[:, ::step]))
        repeats = np.count_nonzero(ordered[FEW_COPIES:] == ordered[:-FEW_COPIES])
        if repeats * 100 <= len(ordered):
            return None
    # Leave-one-out fills differently, so rows with different values missing are not identical.
    return Copies(given if given is filled else np.where(np.isnan(given), MISSING, given))


def alike_for(given: Floats, queries: Floats) -> Copies:
    """Groups of rows that some queries cannot tell apart, where all values are words."""
    seen = np.empty(given.shape, order="F")
    for feature, asked in enumerate(np.sort(queries, axis=0).T):
        column = given[:, feature]
        shared = asked.take(asked.searchsorted(column), mode="clip") == column
        seen[:, feature] = np.where(shared, column, np.where(np.isnan(column), MISSING, OTHER))
    return Copies(seen)
