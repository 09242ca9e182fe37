"""Prove that a verdict holds while one feature of the query moves, without a vote at each value.

As the feature moves, two rows change places at most once. So a row that is nearer than another
at both ends of a stretch is nearer all along it. That tells which rows are sure to vote there and
which may, and so the least and the most votes that each class can get.
"""

from dataclasses import astuple
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.working import squares
from knn_repl.core import TIE, Classifier, knn
from knn_repl.core.arrays import Flags, Floats, Ints, slices
from knn_repl.core.exact import ROUNDING
from knn_repl.core.metrics import turning_error
from knn_repl.core.scaling import Scaling

CELLS = 1_000_000  # distances that are held at a time
PIECES = 32  # of a stretch, when its reach is measured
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
        self.lengths = np.empty(len(model.rows))  # under cosine, those of the rows
        for some in slices(len(model.rows), CELLS // len(query)):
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
        scaling = self._scaling(features)
        rest, own = self.rest[rows, features], scaling.weighted(model.rows[rows, features])
        start, end = scaling.weighted(starts[:, None]), scaling.weighted(ends[:, None])
        low, high = np.minimum(start, end), np.maximum(start, end)
        if model.metric.by_angle:
            return self._by_angle(rest, own, start, end, self.squares[features], self.lengths[rows])

        def at(value: Floats) -> Floats:
            pairs = np.moveaxis(np.array([rest, np.abs(own - value)]), 0, -1)
            return _length(pairs, model.metric.power)

        first = at(start)
        last = first if ends is starts else at(end)
        least = first if model.rules.voting == "uniform" else at(own.clip(low, high))
        most, size = np.maximum(first, last), np.maximum(-low, high)
        size += np.abs(scaling.centre) * scaling.factors + self.other_sizes[features]
        return Distances(first, last, least, most, self.error * most + 2 * ROUNDING * size)

    def _scaling(self, features: Ints) -> Scaling:
        kind, *parts = astuple(self.model.scaling)
        return Scaling(kind, *(part[features] for part in parts))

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

    def within_reach(self, features: Ints, starts: Floats, ends: Floats, k: int) -> Ints:
        """The rows that may vote on any of the stretches: in a long table, a small part.

        The rows that are nearest in the other features show how far the k-th neighbour can be
        on each piece of a stretch. A row that is further than that, in the moving feature alone
        or in the others alone, does not vote there.
        """
        count = 2000 + 4 * k
        if self.model.metric.by_angle or count > min(len(self.rest), CELLS // PIECES):
            return np.arange(len(self.rest))
        near = np.zeros(len(self.rest), bool)
        for feature, start, end in zip(features, starts, ends, strict=True):
            rest, cuts = self.rest[:, feature], np.sort(np.linspace(start, end, PIECES + 1))
            rows = np.broadcast_to(rest.argpartition(count - 1)[:count], (PIECES, count))
            far = self.distances(np.full(PIECES, feature), cuts[:-1], cuts[1:], rows)
            reaches = np.partition(far.most + 3 * far.error, k - 1)[:, k - 1]
            if not np.isfinite(reaches).all():
                return np.arange(len(near))
            scaled = self._scaling(np.array([feature])).weighted
            some = np.flatnonzero(rest <= reaches.max())
            rest, own, kept = rest[some], scaled(self.model.rows[some, feature]), near[some]
            for (low, high), reach in zip(pairwise(scaled(cuts)), reaches, strict=True):
                kept |= (rest <= reach) & (own >= low - reach) & (own <= high + reach)
            near[some] = kept
        return np.flatnonzero(near)


def _without_each_feature(gaps: Floats, power: float) -> Floats:
    """(rows, features): each row's distance if that feature were left out."""
    whole, largest = _length(gaps, power)[:, None], (np.arange(len(gaps)), gaps.argmax(axis=1))
    rest: Floats = whole * (1 - (gaps / np.maximum(whole, 1e-308)) ** power) ** (1 / power)
    gaps[largest] = 0  # taking the largest part from the whole would leave only rounding error
    rest[largest] = _length(gaps, power)
    return rest


def _length(gaps: Floats, power: float) -> Floats:
    """The distance, worked out in units of the largest gap so that no power overflows."""
    unit = np.maximum(gaps.max(axis=-1), 1e-308)
    length: Floats = knn.distance(gaps / unit[..., None], power) * unit
    return length


def possible_voters(far: Distances, k: int) -> tuple[Flags, Flags]:
    """The rows that are sure to vote all along each stretch, and those that may vote somewhere."""
    if k >= far.start.shape[1]:
        return np.ones(far.start.shape, bool), np.ones(far.start.shape, bool)
    sure, never = np.zeros((2, *far.start.shape), bool)
    for judge in (far.start, far.end):  # each end's k nearest rows are compared with the others
        nearest = np.zeros(judge.shape, bool)
        np.put_along_axis(nearest, judge.argpartition(k, axis=1)[:, :k], True, axis=1)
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
