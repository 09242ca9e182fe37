"""Count the neighbours' votes and name the winner, for several values of k at once."""

from itertools import pairwise

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.exact import TOLERANCE
from knn_repl.core.neighbours import Neighbours
from knn_repl.core.rules import Rules

TIE = -1  # stands in for the winning class where there is none


def count_votes(near: Neighbours, labels: Ints, classes: int, ks: range, rules: Rules) -> Floats:
    """The votes, as (classes, ks, queries). `labels` holds each neighbour's class number."""
    ballots = near.copies * strengths(near.distances) if rules.voting == "distance" else near.copies
    reached = _tally(ballots, labels, classes, near.first_place, ks)
    if rules.equidistant != "share" or (near.first_place == near.last_place).all():
        return reached

    # Rows equally far at the k-th place split the places that the nearer rows have left.
    inside = _tally(ballots, labels, classes, near.last_place, ks)
    rows_inside = _tally(near.copies, 0, 1, near.last_place, ks)
    rows_sharing = np.maximum(_tally(near.copies, 0, 1, near.first_place, ks) - rows_inside, 1)
    places_left = np.array(ks)[:, None] - rows_inside
    # Dividing last keeps uniform votes whole until then, so equal votes come out identical.
    votes: Floats = (inside * rows_sharing + (reached - inside) * places_left) / rows_sharing
    return votes


def strengths(distances: Floats) -> Floats:
    """1 / distance; but if some rows lie exactly on the query, only they vote."""
    on_query = distances == 0
    return np.where(on_query[:, :1], on_query, 1 / np.maximum(distances, 1e-300))


def find_leaders(votes: Floats, near: Neighbours, labels: Ints, rules: Rules) -> Flags:
    """Which classes come first, as (classes, ks, queries). More than one is a tie."""
    slack = 10 * TOLERANCE if rules.voting == "distance" else 0  # 1/2 + 1/3 + 1/6 is 1
    leaders: Flags = votes >= votes.max(axis=0) * (1 - slack)
    if rules.ties == "nearest":
        nearest = np.full((len(votes), len(labels)), np.inf)
        np.minimum.at(nearest, (labels, np.arange(len(labels))[:, None]), near.distances)
        nearest_if_leading = np.where(leaders, nearest[:, None], np.inf)
        leaders &= nearest_if_leading == nearest_if_leading.min(axis=0)
    return leaders


def find_winners(leaders: Flags) -> Ints:
    """The class number of the only leader, or TIE, as (ks, queries)."""
    numbers = np.arange(len(leaders), dtype=np.int32)[:, None, None]
    return np.where(leaders.sum(axis=0, dtype=np.int32) == 1, (leaders * numbers).max(axis=0), TIE)


def _tally(
    ballots: Floats | Ints, labels: Ints | int, classes: int, places: Ints, ks: range
) -> Floats:
    """For each k, add up by class the ballots of the neighbours whose place is at most k."""
    queries, slots = len(places), len(ks) + 1  # the last slot takes the places beyond every k
    slot = np.minimum(np.maximum(places - ks.start, 0), len(ks))
    cells = (slot * classes + labels) * queries + np.arange(queries)[:, None]
    totals = np.bincount(cells.ravel(), ballots.ravel(), slots * classes * queries)
    votes = totals.reshape(slots, classes, queries)[:-1].astype(float, copy=False)
    if len(ks) > queries:
        votes = votes.cumsum(axis=0)
    else:  # the same running total over k, but faster for many queries
        for before, row in pairwise(votes):
            row += before
    return votes.transpose(1, 0, 2)
