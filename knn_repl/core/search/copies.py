"""Let one row stand for all its identical copies, so that thousands of them cost one distance."""

import numpy as np

from knn_repl.core.arrays import Floats, Ints, pick

FEW_COPIES = 8  # merging pays only when some row has more


class Copies:
    """Groups of rows with the same values and class. The first row of a group leads it."""

    def __init__(self, rows: Floats, labels: Ints) -> None:
        self.members: Ints = np.arange(len(rows))  # group after group, each in file order
        self.leaders: Ints = self.members
        self.leader_of: Ints = self.members
        self.start: Ints = self.members
        self.size = np.ones(len(rows), int)  # `start` and `size` are looked up by leader
        # Equal rows get equal fingerprints; unequal ones that do are told apart below.
        mixers = np.sqrt(np.arange(2, rows.shape[1] + 2) + np.pi)
        prints = np.einsum("rf,f->r", rows, mixers) + labels * np.e
        ordered = np.sort(prints)
        if (ordered[FEW_COPIES:] == ordered[:-FEW_COPIES]).any():
            self._merge(rows, labels, _stable_order(prints, np.unique(ordered)))

    def _merge(self, rows: Floats, labels: Ints, order: Ints) -> None:
        rows, labels = pick(rows, order), labels[order]
        differs = (rows[1:] != rows[:-1]).any(axis=1) | (labels[1:] != labels[:-1])
        starts = np.flatnonzero(np.r_[True, differs])
        sizes = np.diff(starts, append=len(order))
        self.members, self.leaders = order, order[starts]
        self.start, self.leader_of = np.empty_like(order), np.empty_like(order)
        self.start[self.leaders], self.size[self.leaders] = starts, sizes
        self.leader_of[order] = self.leaders.repeat(sizes)

    def counts(self, leaders: Ints, leave_out: Ints | None) -> Ints:
        """How many rows each leader stands for, less each query's left-out row."""
        merged = len(self.leaders) < len(self.members)
        counts: Ints = self.size[leaders] if merged else np.ones(leaders.shape, int)
        if leave_out is not None:
            counts -= leaders == self.leader_of[leave_out][:, None]
        return counts

    def spell_out(self, leaders: Ints, most: int) -> tuple[Ints, Ints]:
        """The first rows of each leader's group: the leader's position, and the row."""
        sizes = np.minimum(self.size[leaders], most)
        source = np.arange(len(leaders)).repeat(sizes)
        offsets = np.arange(len(source)) - (sizes.cumsum() - sizes)[source]
        return source, self.members[self.start[leaders][source] + offsets]


def _stable_order(values: Floats, distinct: Floats) -> Ints:
    """A stable argsort. With few distinct values numpy can use its much faster radix sort."""
    if len(distinct) < 1 << 16:
        return distinct.searchsorted(values).astype(np.uint16).argsort(kind="stable")
    return values.argsort(kind="stable")
