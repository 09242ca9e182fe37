"""Let one row stand for all its identical copies, so that thousands of them cost one distance."""

import numpy as np

from knn_repl.core.arrays import Floats, Ints, changes, pick, spread_out

FEW_COPIES = 8  # merging pays only when some row has more


class Copies:
    """Groups of identical rows. The first row of a group leads it."""

    def __init__(self, rows: Floats, order: Ints) -> None:
        rows = pick(rows, order)
        first = np.ones(len(order), bool)
        first[1:] = (rows[1:] != rows[:-1]).any(axis=1)
        self.members = order  # group after group, each in file order
        self.starts = first.nonzero()[0]
        self.sizes = np.diff(self.starts, append=len(order))
        self.leaders = order[self.starts]
        self.group = np.empty_like(order)  # of each row
        self.group[order] = first.cumsum() - 1

    def first_members(self, leaders: Ints, most: int) -> tuple[Ints, Ints]:
        """The first rows of each leader's group: the leader's position, and the row."""
        group = self.group[leaders]
        source, places = spread_out(self.starts[group], np.minimum(self.sizes[group], most))
        return source, self.members[places]


class Contents:
    """How often each whole number, such as a class number, occurs in each group of copies."""

    def __init__(self, copies: Copies, values: Ints) -> None:
        self.copies, kinds = copies, int(values.max()) + 1
        pairs = np.sort(copies.group * kinds + values)
        starts = changes(pairs).nonzero()[0]
        group, self.values = np.divmod(pairs[starts], kinds)
        self.counts, self.sizes = np.diff(starts, append=len(pairs)), np.bincount(group)
        self.starts = self.sizes.cumsum() - self.sizes

    def of(self, leaders: Ints) -> tuple[Ints, Ints, Ints]:
        """For each value in each leader's group: the leader's position, the value, its count."""
        group = self.copies.group[leaders]
        source, places = spread_out(self.starts[group], self.sizes[group])
        return source, self.values[places], self.counts[places]


def find_copies(rows: Floats) -> Copies | None:
    """The groups of identical rows, if there are enough copies to matter."""
    # Equal rows get equal fingerprints. Unequal rows that do are told apart in Copies.
    mixers = np.sqrt(np.arange(rows.shape[1]) + np.pi)
    some = slice(None, None, rows.shape[1] // 16 + 1)
    for features in (some, slice(None))[some.step == 1 :]:  # a few features often settle it
        prints = np.einsum("rf,f->r", rows[:, features], mixers[features])
        ordered = np.sort(prints)
        if not (ordered[FEW_COPIES:] == ordered[:-FEW_COPIES]).any():
            return None
    different = ordered[changes(ordered)]
    if len(different) < 1 << 16:  # numpy sorts small whole numbers much faster
        return Copies(rows, different.searchsorted(prints).astype(np.uint16).argsort(kind="stable"))
    return Copies(rows, prints.argsort(kind="stable"))
