"""Put rows in their exact order of distance. Every search ends here.

Floats only settle what is clearly apart. Rows within rounding error of each other form a cluster,
and each cluster is put in order on paper. Afterwards, `==` and `<` on the distances tell the truth.
"""

from typing import Any, NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, changes
from knn_repl.core.exact import rounded
from knn_repl.core.fast.copies import Copies
from knn_repl.core.fast.lookalikes import signatures
from knn_repl.core.space import Queries, Space


class Ranked(NamedTuple):
    """The nearest rows of some queries, as one long list: query after query, nearest row first."""

    query: Ints
    rows: Ints
    copies: Ints  # how many identical rows this one stands for
    distances: Floats
    errors: Floats  # how far the true distance may be from this one
    first_place: Ints  # equally far rows share the places from first_place...
    last_place: Ints  # ...to last_place; the nearest place is 1

    def take(self, which: Ints | Flags) -> "Ranked":
        """Some entries of the list."""
        columns: list[Any] = [column[which] for column in self]
        return Ranked(*columns)


class Measured(NamedTuple):
    """Pairs of a query and a row: query after query, shortest length first."""

    query: Ints
    rows: Ints
    copies: Ints
    lengths: Floats
    errors: Floats


def rank(space: Space, queries: Queries, pairs: Measured, k: int) -> Ranked:
    """Each query's first k places."""
    metric, (query, rows, copies, lengths, errors) = space.metric, pairs
    new_query = changes(query)
    if metric.by_angle:  # here a near row can have a larger error than a far one
        errors = np.maximum.reduceat(errors, new_query.nonzero()[0])[query]
    apart = new_query.copy()
    apart[1:] |= lengths[1:] - errors[1:] > lengths[:-1] + errors[:-1]

    distances, maybe_zero = metric.of_lengths(lengths), new_query & (lengths <= errors)
    errors = metric.of_lengths(lengths + errors) - distances if metric.by_angle else errors
    ranked = Ranked(query, rows, copies, distances, errors, *_places(query, apart, copies))
    if np.count_nonzero(ranked.first_place > k):  # much quicker than any() on a few values
        wanted = np.flatnonzero(ranked.first_place <= k)
        ranked, apart, maybe_zero = ranked.take(wanted), apart[wanted], maybe_zero[wanted]
    if apart.all() and not np.count_nonzero(maybe_zero):
        return ranked
    return _settled(space, queries, ranked, apart, maybe_zero, k)


def _places(query: Ints, apart: Flags, copies: Ints) -> tuple[Ints, Ints]:
    """The first and last place of each row, where `apart` marks the start of each distance."""
    last = copies.cumsum()
    first = last - copies
    earlier = first[changes(query)].take(query)
    first, last = first - earlier + 1, last - earlier
    if apart.all():
        return first, last
    starts, level = apart.nonzero()[0], apart.cumsum() - 1
    return first[starts][level], last[np.append(starts[1:], len(last)) - 1][level]


def _settled(
    space: Space, queries: Queries, ranked: Ranked, apart: Flags, maybe_zero: Flags, k: int
) -> Ranked:
    """Give the rows of every cluster their true places. `apart` marks each cluster's first row."""
    query, rows, copies, distances, errors = ranked[:5]
    close = np.flatnonzero(~apart | np.append(~apart[1:], False) | maybe_zero)
    cluster = apart[close].cumsum() - 1

    # Most clusters hold rows whose distances are plainly the same sum. Those need no arithmetic.
    least = distances[close] - 2 * errors[close]
    looks, is_zero = signatures(space, queries, query[close], rows[close], least)
    doubtful = maybe_zero[close] & ~is_zero
    doubtful[1:] |= (looks[1:] != looks[:-1]).any(axis=1) & ~apart[close[1:]]
    distances[close[is_zero]] = 0
    unsure = np.bincount(cluster, doubtful)[cluster] > 0

    if unsure.any():
        some, alike = close[unsure], Copies(looks[unsure])
        examples = some[alike.leaders]
        totals = space.on_paper(queries, query[examples], rows[examples])
        totals, size = np.unique(np.array(list(map(rounded, totals))), return_inverse=True)
        order = np.lexsort((size[alike.group], cluster[unsure]))
        size = size[alike.group][order]
        rows[some], copies[some] = rows[some[order]], copies[some[order]]
        apart[some] |= changes(size)
        roots = np.array([space.metric.float_root(total) for total in totals])
        distances[some] = np.where(totals > 0, roots.clip(5e-324, 1e300), 0)[size]
        distances[apart] = _strictly_rising(distances[apart], query[apart])
        ranked = Ranked(query, rows, copies, distances, errors, *_places(query, apart, copies))

    starts = apart[close]  # equally far rows all take the distance of the first
    distances[close] = distances[close[starts]][starts.cumsum() - 1]
    return ranked.take(ranked.first_place <= k) if unsure.any() else ranked


def _strictly_rising(distances: Floats, query: Ints) -> Floats:
    """Where different distances became the same float, move the later ones up to the next float."""
    stuck = (distances[1:] <= distances[:-1]) & (query[1:] == query[:-1])
    for number in set(query[1:][stuck].tolist()):
        bits = distances[slice(*query.searchsorted([number, number + 1]))].view(np.int64)
        steps = np.arange(len(bits))  # the next float has the next bit pattern
        bits[:] = np.maximum.accumulate(bits - steps) + steps
    return distances
