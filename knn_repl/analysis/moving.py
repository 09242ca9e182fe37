"""Prove that a verdict holds while one feature of the query moves, without a vote at each value.

As the feature moves, two rows change places at most once. So a row that is nearer than another
at both ends of a stretch is nearer all along it. That tells which rows are sure to vote there and
which may, and so the least and the most votes that each class can get.
"""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.working import squares
from knn_repl.core import TIE, Classifier, knn
from knn_repl.core.arrays import Flags, Floats, Ints, in_cache
from knn_repl.core.exact import ROUNDING
from knn_repl.core.metrics import safe_distance, turning_error

CELLS = 1_000_000  # distances that are held at a time
PIECES = 32  # of a feature's range, when its reach is measured
UNSURE = -2  # stands in for a winner that only a real vote can name


class Distances(NamedTuple):
    """(stretches, rows): at the two ends of each stretch, and the extremes in between."""

    start: Floats
    end: Floats
    least: Floats
    most: Floats
    error: Floats  # the most that rounding has changed any of these


class Mover:
    """Measures the rows from queries that each differ from one query in a single feature.

    All the other features come down to one number for each row, so their count costs nothing.
    """

    def __init__(self, model: Classifier, query: Floats) -> None:
        self.model, self.error = model, 4 * model.scaling.relative_error
        sizes = np.nan_to_num(np.abs(query) * model.scaling.factors)
        self.other_sizes = sizes.sum() - sizes  # rounding is a share of the values' sizes too
        self.rest = np.empty(model.rows.shape, order="F")  # what the other features come to
        self.scaled = np.empty_like(self.rest)
        self.lengths = np.empty(len(model.rows))  # under cosine, those of the rows
        for some in in_cache(*model.rows.shape):
            self.scaled[some] = model.scaling.weighted(model.rows[some])
            if model.metric.by_angle:
                sums = model.working(query, model.rows[some])
                self.squares, row_squares = squares(sums)
                self.lengths[some] = np.sqrt(row_squares.sum(axis=1))
                self.rest[some] = sums.totals[:, None] - sums.terms
            else:
                gaps = model.gaps(query, model.rows[some])
                self.rest[some] = _without_each_feature(gaps, model.metric.power)

    def distances(self, features: Ints, starts: Floats, ends: Floats, rows: Ints) -> Distances:
        """Each stretch has a feature, a start, an end, and rows to measure."""
        model, features = self.model, features[:, None]
        scaling, cells = model.scaling.of_features(features), rows + len(self.rest) * features
        rest, own = self.rest.T.take(cells), self.scaled.T.take(cells)
        start, end = scaling.weighted(np.array([starts, ends])[..., None])
        low, high = np.minimum(start, end), np.maximum(start, end)
        if model.metric.by_angle:
            return self._by_angle(rest, own, start, end, self.squares[features], self.lengths[rows])

        def at(value: Floats) -> Floats:
            pairs = np.array([rest, np.abs(own - value)]).transpose(1, 2, 0)
            return safe_distance(pairs, model.metric.power)

        first = at(start)
        last = first if ends is starts else at(end)
        least = first if model.rules.voting == "uniform" else at(own.clip(low, high))
        most, size = np.maximum(first, last), np.maximum(-low, high)
        size += np.abs(scaling.centre) * scaling.factors + self.other_sizes[features]
        return Distances(first, last, least, most, self.error * most + 2 * ROUNDING * size)

    def _by_angle(
        self, rest: Floats, own: Floats, start: Floats, end: Floats, square: Floats, norms: Floats
    ) -> Distances:
        """Under cosine, the dot product and the query's length each lie between two extremes."""
        others = np.maximum(self.squares.sum() - square, 0)
        smallest = np.clip(0, np.minimum(start, end), np.maximum(start, end))
        first, last, shortest = (np.sqrt(others + value**2) for value in (start, end, smallest))
        dots = [(rest + own * value) / np.where(norms > 0, norms, np.inf) for value in (start, end)]
        extremes = [1 - dot / length for dot in dots for length in (first, last, shortest)]
        error = sum(turning_error(self.model.scaling, length) for length in (shortest, norms))
        error += self.error * (1 + self.squares.sum() / shortest**2)
        least, most = np.min(extremes, axis=0), np.max(extremes, axis=0)
        return Distances(1 - dots[0] / first, 1 - dots[1] / last, least, most, 2 * error)

    def within_reach(self, features: Ints, lows: Floats, highs: Floats, k: int) -> Ints:
        """The rows that may vote as each feature moves from low to high: in a long table, few.

        The rows that are nearest in the other features show how far the k-th neighbour can be
        on each piece of the range. A row that is further than that, in the moving feature alone
        or in the others alone, does not vote there.
        """
        count = 2000 + 4 * k
        if self.model.metric.by_angle or count > min(len(self.rest), CELLS // PIECES):
            return np.arange(len(self.rest))
        near = np.zeros(len(self.rest), bool)
        for feature, low, high in zip(features, lows, highs, strict=True):
            rest, cuts = self.rest[:, feature], np.linspace(low, high, PIECES + 1)
            rows = np.broadcast_to(rest.argpartition(count - 1)[:count], (PIECES, count))
            far = self.distances(np.full(PIECES, feature), cuts[:-1], cuts[1:], rows)
            reaches = np.partition(far.most + 3 * far.error, k - 1)[:, k - 1]
            if not np.isfinite(reaches).all():
                return np.arange(len(near))
            edges = self.model.scaling.of_features(feature).weighted(cuts)
            above, below = np.r_[edges, np.inf][:, None], np.r_[-np.inf, edges][:, None]
            touches = (edges[:-1] - reaches <= above) & (edges[1:] + reaches >= below)
            reach = np.where(touches, reaches, -1).max(axis=1)  # into each space between edges
            near |= rest <= reach[edges.searchsorted(self.scaled[:, feature])]
        return np.flatnonzero(near)


def _without_each_feature(gaps: Floats, power: float) -> Floats:
    """(rows, features): each row's distance if that feature were left out."""
    whole = safe_distance(gaps, power)[:, None]
    largest = np.arange(len(gaps)), gaps.argmax(axis=1)
    rest: Floats = whole * (1 - (gaps / np.maximum(whole, 1e-308)) ** power) ** (1 / power)
    gaps[largest] = 0  # taking the largest part from the whole would leave only rounding error
    rest[largest] = safe_distance(gaps, power)
    return rest


def possible_voters(far: Distances, k: int) -> tuple[Flags, Flags]:
    """The rows that are sure to vote all along each stretch, and those that may vote somewhere."""
    if k >= far.start.shape[1]:
        return np.ones(far.start.shape, bool), np.ones(far.start.shape, bool)
    sure, never = np.zeros((2, *far.start.shape), bool)
    for judge in (far.start, far.end):  # each end's k nearest rows are compared with the others
        nearest = np.zeros(judge.shape, bool)
        nearest[np.arange(len(judge))[:, None], judge.argpartition(k, axis=1)[:, :k]] = True
        ahead, behind = nearest, ~nearest
        for at_end in (far.start, far.end):
            low, high = at_end - far.error, at_end + far.error
            ahead = ahead & (high < np.where(nearest, np.inf, low).min(axis=1, keepdims=True))
            behind &= low > np.where(nearest, high, 0).max(axis=1, keepdims=True)
        sure, never = sure | ahead, never | behind
    return sure, ~never


def sure_winners(
    model: Classifier, k: int, rows: Ints, far: Distances, sure: Flags, possible: Flags
) -> Ints:
    """For each stretch, the class that must win all along it; or UNSURE.

    TIE means that the same classes have equal votes all along it, before any rule for ties.
    """
    classes, power = len(model.classes), knn.VOTING_POWER[model.rules.voting]
    cells = model.labels[rows] + classes * np.arange(len(rows))[:, None]

    def by_class(which: Flags, votes: Floats | None = None) -> Floats:
        picked = None if votes is None else votes[which]
        totals = np.bincount(cells[which], picked, len(rows) * classes)
        return totals.reshape(-1, classes).astype(float)

    maybe, free = possible & ~sure, k - sure.sum(axis=1, keepdims=True)
    rivals = by_class(maybe)
    fewest = np.maximum(free - (rivals.sum(axis=1, keepdims=True) - rivals), 0)
    most = rivals if model.rules.equidistant == "all" else np.minimum(rivals, free)
    if power:
        weak = np.maximum(far.most + far.error, 1e-140) ** -power
        strong = np.maximum(far.least - far.error, 1e-140) ** -power
        weakest = weak.min(axis=1, keepdims=True, where=maybe, initial=1e290)
        strongest = strong.max(axis=1, keepdims=True, where=maybe, initial=0)
        fewest = by_class(sure, weak) + fewest * weakest
        most = by_class(sure, strong * 1.000_000_001) + most * strongest
    else:
        fewest, most = by_class(sure) + fewest, by_class(sure) + most
    leader = fewest.argmax(axis=1)
    wins = (most >= fewest.max(axis=1, keepdims=True)).sum(axis=1) == 1
    ties = (fewest == most).all(axis=1) & (not power and model.rules.ties != "nearest")
    return np.where(wins, leader, np.where(ties, TIE, UNSURE))
