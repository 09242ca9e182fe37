"""What knn.py does for one query and one k, done for many queries and every k at once."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, changes, slices
from knn_repl.core.close_votes import in_range, leaders_on_paper, vote_error
from knn_repl.core.fast.search import Batch
from knn_repl.core.knn import VOTING_POWER
from knn_repl.core.ranking import Ranked
from knn_repl.core.rules import Rules

TIE = -1  # stands in for the winning class where there is none
MOST_COUNTERS = 1 << 20  # vote counters held at a time
FEW_CLASSES = 16  # with more, each query has counters only for the classes among its neighbours


class Count(NamedTuple):
    """The votes of a batch for some values of k. Each query has one counter for each class."""

    ks: slice  # which of the values of k
    classes: Ints  # (counters, queries): the class that each counter stands for
    votes: Floats  # (counters, ks, queries)
    leaders: Flags  # the same shape

    def winners(self) -> Ints:
        """The class of the only leader, or TIE, as (ks, queries)."""
        leading = (self.leaders * self.classes[:, None]).max(axis=0)
        return np.where(self.leaders.sum(axis=0, dtype=np.int32) == 1, leading, TIE)

    def outcomes(self, truth: Ints) -> dict[int, Ints]:
        """For each k: how many had the truth among m leaders (key m), or a wrong winner (-1)."""
        size = self.leaders.sum(axis=0, dtype=np.min_scalar_type(len(self.leaders)))
        hit = (self.leaders & (self.classes == truth)[:, None]).any(axis=0)
        found = {m: hit & (size == m) for m in {1, *np.unique(size[hit & (size > 1)]).tolist()}}
        found[-1] = ~hit & (size == 1)
        return {m: flags.sum(axis=1, dtype=np.int32) for m, flags in found.items()}


def count_votes(
    batch: Batch, labels: Ints, ks: range, rules: Rules, names: Ints
) -> Iterator[Count]:
    """The votes for every k. `names` gives each class's position in the order of names."""
    if rules.equidistant == "first":
        batch = batch.one_by_one(ks[-1])
    voters, voted = _voters(batch, labels)
    counter, classes = _counters(voters.query, voted, len(names))
    weights = voters.copies * _strengths(voters, rules.voting)
    for part in slices(len(ks), MOST_COUNTERS // classes.size):
        votes = _totals(voters, weights, counter, len(classes), ks[part], rules)
        leaders = votes == votes.max(axis=0)
        if rules.voting != "uniform":
            leaders = _exact_leaders(batch, voters, counter, votes, ks[part], rules)
        if rules.ties != "ask":
            order = names[classes].astype(float)
            if rules.ties == "nearest":
                order = np.full(classes.shape, np.inf)
                np.minimum.at(order, (counter, voters.query), voters.distances)
            order = np.where(leaders, order[:, None], np.inf)
            leaders &= order == order.min(axis=0)
        yield Count(part, classes, votes, leaders)


def averages(batch: Batch, targets: Floats, ks: range, rules: Rules) -> Floats:
    """The estimates, as (ks, queries)."""
    if rules.equidistant == "first":
        batch = batch.one_by_one(ks[-1])
    voters, own = batch.ranked, batch.queries.left_out
    values = targets[voters.rows]
    if batch.copies:
        values = batch.copies.sums(targets)[batch.copies.group[voters.rows]]
        if own is not None:
            values -= _holds_own_row(batch, voters) * targets[own[voters.query]]
    strengths = _strengths(voters, rules.voting)
    total = _totals(voters, values * strengths, 0, 1, ks, rules)[0]
    estimates: Floats = total / _totals(voters, voters.copies * strengths, 0, 1, ks, rules)[0]
    return estimates


def _voters(batch: Batch, labels: Ints) -> tuple[Ranked, Ints]:
    """The ranked rows and their classes, with each group of copies split up by class."""
    if not batch.copies:
        return batch.ranked, labels[batch.ranked.rows]
    source, voted, counts = batch.copies.contents(batch.ranked.rows, labels)
    voters = batch.ranked.take(source)._replace(copies=counts)
    if (own := batch.queries.left_out) is not None:
        counts -= _holds_own_row(batch, voters) & (voted == labels[own[voters.query]])
        return voters.take(counts > 0), voted[counts > 0]
    return voters, voted


def _holds_own_row(batch: Batch, voters: Ranked) -> Flags:
    """Whether each voter's group includes the row that its query leaves out."""
    assert batch.copies
    assert batch.queries.left_out is not None
    group = batch.copies.group
    return np.asarray(group[voters.rows] == group[batch.queries.left_out][voters.query])


def _counters(query: Ints, voted: Ints, classes: int) -> tuple[Ints, Ints]:
    """The counter that each voter adds to, and the class of each counter: (counters, queries)."""
    queries = int(query[-1]) + 1
    if classes <= FEW_CLASSES:
        return voted, np.arange(classes, dtype=np.int8)[:, None].repeat(queries, axis=1)
    pairs, pair = np.unique(query * classes + voted, return_inverse=True)
    owner, number = pairs // classes, np.arange(len(pairs))
    counter = number - np.maximum.accumulate(number * changes(owner))
    table = np.zeros((counter.max() + 1, queries), np.int32)
    table[counter, owner] = pairs % classes
    return counter[pair], table


def _strengths(voters: Ranked, voting: str) -> Floats | float:
    """What a whole place counts for."""
    if voting == "uniform":
        return 1.0
    nearest = voters.distances[changes(voters.query)][voters.query]
    distances = in_range(voters.distances, nearest)
    strengths: Floats = (distances + (nearest == 0)) ** -VOTING_POWER[voting]
    return np.where(nearest == 0, distances == 0, strengths)


def _totals(
    voters: Ranked, weights: Floats, counter: Ints | int, counters: int, ks: range, rules: Rules
) -> Floats:
    """The sum of share times weight on each counter, as (counters, ks, queries)."""
    query, first, last = voters.query, voters.first_place, voters.last_place
    reached = _running_sums(weights, query, counter, counters, first, ks)
    if rules.equidistant != "share" or not ((first < last) & (last > ks.start)).any():
        return reached
    # The rows on the edge split the places that the nearer rows have left.
    inside = _running_sums(weights, query, counter, counters, last, ks)
    rows_inside = _running_sums(voters.copies, query, 0, 1, last, ks)
    on_edge = np.maximum(_running_sums(voters.copies, query, 0, 1, first, ks) - rows_inside, 1)
    places_left = np.array(ks)[:, None] - rows_inside
    # Dividing last keeps uniform votes whole until then, so equal votes come out identical.
    totals: Floats = (inside * on_edge + (reached - inside) * places_left) / on_edge
    return totals


def _running_sums(
    values: Floats | Ints, query: Ints, counter: Ints | int, counters: int, places: Ints, ks: range
) -> Floats:
    """For each k, add up the values whose place is at most k: (counters, ks, queries)."""
    queries = int(query[-1]) + 1
    steps = len(ks) + 1  # the last step takes the places beyond every k
    step = np.minimum(np.maximum(places - ks.start, 0), len(ks))
    cells = (step * counters + counter) * queries + query
    sums = np.bincount(cells, values, steps * counters * queries).astype(float, copy=False)
    sums = sums.reshape(steps, counters, queries)[:-1]
    if len(ks) > queries:
        sums = sums.cumsum(axis=0)
    else:  # the same running total over k, but faster for many queries
        for before, row in pairwise(sums):
            row += before
    return sums.transpose(1, 0, 2)


def _exact_leaders(
    batch: Batch, voters: Ranked, counter: Ints, votes: Floats, ks: range, rules: Rules
) -> Flags:
    """The leaders of weighted votes. Their votes are made equal, and above all the others."""
    most, starts = votes.max(axis=0), changes(voters.query).nonzero()[0]
    error = vote_error(voters, starts)
    leaders: Flags = (votes >= most * (1 - error)) & (votes > 0)
    close = (leaders.sum(axis=0, dtype=np.int32) > 1) & (error > 0)
    if not close.any():
        return leaders

    # Classes with equally many rows at every distance are plainly level. A sum in which each
    # distance counts for an arbitrary large number shows that.
    marks = voters.copies * np.rint(np.sin(changes(voters.distances).cumsum()) * 2**31)
    marks = _running_sums(marks, voters.query, counter, len(votes), voters.first_place, ks)
    highest = np.where(leaders, marks, -np.inf).max(axis=0)
    unsure = close & (leaders & (marks != highest)).any(axis=0)
    for query in unsure.any(axis=0).nonzero()[0]:
        own = np.arange(*voters.query.searchsorted([query, query + 1]))
        steps = unsure[:, query].nonzero()[0]
        asked = voters.take(own), counter[own].tolist(), [ks[step] for step in steps]
        exact = leaders_on_paper(batch.space, batch.queries, *asked, rules)
        for step, leading in zip(steps, exact, strict=True):
            leaders[:, step, query] = False
            leaders[leading, step, query] = True
    votes[:] = np.where(leaders, most, np.minimum(votes, np.nextafter(most, 0)))
    return leaders
