"""Questions about one vote: who voted, what mattered, and what would change it."""

import math
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.classifier import Classifier, Vote
from knn_repl.core.neighbours import rank
from knn_repl.core.vote import TIE, count_votes, find_winners

MOST_COUNTERS = 4_000_000  # vote counters held at a time


class Flip(NamedTuple):
    """A value of one feature at which the winner changes."""

    value: float
    winner: int


def ballots(model: Classifier, vote: Vote, k: int) -> Floats:
    """What each of a vote's neighbours gave: the usual count, with every row as its own class."""
    count = len(vote.neighbours)
    rows = np.arange(count)[None]
    near = rank(rows, vote.distances[None].copy(), np.ones_like(rows))
    return count_votes(near, near.rows, count, range(k, k + 1), model.rules).ravel()


def known_gaps(model: Classifier, query: Floats, rows: Ints) -> Floats:
    """Each feature's scaled and weighted difference from the query; 0 where that is unknown."""
    gaps = model.ruler.gaps(model.rows[rows], np.nan_to_num(query)[None])
    return np.where(np.isnan(query), 0, np.abs(gaps))


def feature_shares(gaps: Floats, power: float) -> Floats:
    """Each feature's share of the sum behind a distance, averaged over the rows."""
    gaps = gaps[gaps.max(axis=1) > 0]
    if not len(gaps):
        return np.zeros(gaps.shape[1])
    terms = (gaps / gaps.max(axis=1, keepdims=True)) ** power
    shares: Floats = (terms / terms.sum(axis=1, keepdims=True)).mean(axis=0)
    return shares


def winners_by_k(model: Classifier, query: Floats, ks: range) -> Ints:
    """The winner, or TIE, for every k."""
    step = max(1, MOST_COUNTERS // len(model.classes))
    polls = (model.poll_one(query, ks[start : start + step]) for start in range(0, len(ks), step))
    return np.concatenate([find_winners(poll.leaders)[:, 0] for poll in polls])


def settling_ks(model: Classifier, query: Floats, k: int) -> list[int]:
    """The nearest k below and the nearest above that give a winner, where there are any."""
    reach = 16
    while True:
        ks = range(max(1, k - reach), min(len(model.rows), k + reach) + 1)
        settled = np.flatnonzero(winners_by_k(model, query, ks) != TIE) + ks.start
        below, above = settled[settled < k][-1:].tolist(), settled[settled > k][:1].tolist()
        if (below or ks.start == 1) and (above or ks[-1] == len(model.rows)):
            return [*below, *above]
        reach *= 32


def round_step(span: float, steps: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that covers the span in so many steps."""
    exponent = math.floor(math.log10(span / steps))
    sizes = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    return next(size for size in sizes if size * steps >= span * (1 - 1e-9))


def first_flip(
    model: Classifier, query: Floats, k: int, winner: int, feature: int, values: Floats
) -> Flip | None:
    """The first of the values that changes the winner when the feature takes it."""
    for some in np.split(values, [32, 256]):
        queries = np.tile(query, (len(some), 1))
        queries[:, feature] = some
        winners = model.predict(queries, k)
        for changed in np.flatnonzero(winners != winner)[:1]:
            return Flip(float(some[changed]), int(winners[changed]))
    return None
