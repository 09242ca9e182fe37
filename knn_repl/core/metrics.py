"""The ways to measure how far apart two rows are. Features are the last axis of every array."""

import math
from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from knn_repl.core import knn
from knn_repl.core.arrays import Floats
from knn_repl.core.exact import DIGITS, ROUNDING, Decimals, decimal, long_decimals
from knn_repl.core.paper import ONE, PaperScaling
from knn_repl.core.scaling import BY_DEVIATION, FARTHEST, Scaling

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}


class Working(NamedTuple):
    """The arithmetic behind the distances from one query to some rows."""

    terms: Floats  # (rows, features): each gap to the power p; under cosine, each product
    totals: Floats  # their sum; under chebyshev, the largest
    distances: Floats
    query_squares: Floats | None = None  # under cosine, the terms of the squared lengths
    row_squares: Floats | None = None


class Metric(ABC):
    """A metric is a length between two points, which grows with the distance that it reports."""

    name: str
    power: float  # a search may measure lengths with this Minkowski p...
    by_angle = False  # ...after it has brought every row to length 1
    as_words = False  # ...and taken all values to be only the same or different
    degree: float = 1  # of the root that is taken last

    @property
    def scikit_learn(self) -> dict[str, Any]:
        """The arguments that choose this metric in scikit-learn."""
        return {"metric": self.name} | ({"p": self.power} if self.name == "minkowski" else {})

    def distances(self, scaling: Scaling, rows: Floats, queries: Floats) -> Floats:
        """The distances between rows and queries, paired by numpy's broadcasting."""
        return self.of_lengths(self.lengths(scaling, rows, queries)[0])

    def of_lengths(self, lengths: Floats) -> Floats:
        """The distances that belong to these lengths."""
        return lengths

    @abstractmethod
    def lengths(self, scaling: Scaling, rows: Floats, queries: Floats) -> tuple[Floats, Floats]:
        """The lengths between rows and queries, and the most that rounding has changed each."""

    @abstractmethod
    def working(self, scaling: Scaling, rows: Floats, query: Floats) -> Working:
        """How the distances come about."""

    @abstractmethod
    def on_paper(self, scaling: PaperScaling, rows: Floats, queries: Floats) -> Decimals:
        """The distances in long decimals, before any `root` is taken."""

    def root(self, total: Decimal) -> Decimal:
        """The distance for a result of `on_paper`."""
        return total.sqrt() if self.degree == 2 else total ** (1 / decimal(self.degree))

    def float_root(self, total: Decimal) -> float:
        """The same as a float, which is much quicker."""
        if 1 / FARTHEST < (rough := float(total)) < FARTHEST:
            return float(rough ** (1 / self.degree))
        with long_decimals():
            return float(self.root(total))


class Minkowski(Metric):
    """(the sum of gap ** p) ** (1 / p). Euclidean, Manhattan and Chebyshev are three of these."""

    def __init__(self, name: str, power: float) -> None:
        self.name, self.power, self.degree = name, power, 1 if power == math.inf else power

    def lengths(self, scaling: Scaling, rows: Floats, queries: Floats) -> tuple[Floats, Floats]:
        lengths = safe_distance(scaling.gaps(rows, queries), self.power)
        # A difference is off by a share of the query's own values, and the rest by shares of it.
        drift = _dot(np.abs(queries) + scaling.size * 1e-280, scaling.factors)
        return lengths, scaling.relative_error * lengths + (ROUNDING * drift + 1 / FARTHEST)

    @np.errstate(over="ignore")
    def working(self, scaling: Scaling, rows: Floats, query: Floats) -> Working:
        gaps, largest = scaling.gaps(rows, query), self.power == math.inf
        terms = np.minimum(gaps if largest else gaps**self.power, FARTHEST)
        totals = terms.max(axis=-1) if largest else terms.sum(axis=-1)
        return Working(terms, totals, safe_distance(gaps, self.power))

    def on_paper(self, scaling: PaperScaling, rows: Floats, queries: Floats) -> Decimals:
        gaps = scaling.gaps(rows, queries)
        if self.power == math.inf:
            return np.asarray(gaps.max(axis=-1))
        terms = {gap: gap ** decimal(self.power) for gap in set(gaps.flat)}
        return np.asarray(np.frompyfunc(terms.get, 1, 1)(gaps).sum(axis=-1))


class Hamming(Minkowski):
    """The weighted count of the features that differ."""

    as_words = True

    def __init__(self) -> None:
        super().__init__("hamming", 1.0)


class Cosine(Metric):
    """1 - the cosine of the angle between two rows. A row of zeros is 1 away from everything.

    Each word is a direction of its own. The length is the straight line between the two rows once
    both have length 1, because that keeps its digits where the angle is small.
    """

    name, power, by_angle = "cosine", 2.0, True

    def lengths(self, scaling: Scaling, rows: Floats, queries: Floats) -> tuple[Floats, Floats]:
        a, a_length = directions(scaling, rows)
        b, b_length = directions(scaling, queries)
        gaps = np.abs(a - b)
        if len(scaling.words):
            gaps = np.where(scaling.text & (rows != queries), np.hypot(a, b), gaps)
        zeros = (a_length == 0) | (b_length == 0)
        lengths = np.where(zeros, math.sqrt(2), knn.distance(gaps, 2))
        return lengths, turning_error(scaling, a_length) + turning_error(scaling, b_length)

    def of_lengths(self, lengths: Floats) -> Floats:
        distances = lengths**2 / 2
        return np.where(np.abs(distances - 1) < 1e-15, 1, distances)

    @np.errstate(over="ignore")
    def working(self, scaling: Scaling, rows: Floats, query: Floats) -> Working:
        a, b = scaling.weighted(rows), scaling.weighted(query)
        products = np.where(scaling.text & (rows != query), 0, a * b).clip(-FARTHEST, FARTHEST)
        squares = np.minimum(b * b, FARTHEST), np.minimum(a * a, FARTHEST)
        distances = self.distances(scaling, rows, query)
        return Working(products, products.sum(axis=-1), distances, *squares)

    def on_paper(self, scaling: PaperScaling, rows: Floats, queries: Floats) -> Decimals:
        a, b = scaling.weighted(rows), scaling.weighted(queries)
        products = np.where(scaling.text & (rows != queries), 0 * ONE, a * b).sum(axis=-1)
        both = np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1))
        cosines = products / np.where(both == 0, ONE, both)
        return np.array([1 - round(cosine, DIGITS + 30) for cosine in cosines])


def metric_for(setting: str | float) -> Metric:
    """The metric for a value of the setting `metric`."""
    if not isinstance(setting, str):
        return Minkowski("minkowski", float(setting))
    if setting in POWERS:
        return Minkowski(setting, POWERS[setting])
    return Cosine() if setting == "cosine" else Hamming()


def directions(scaling: Scaling, values: Floats) -> tuple[Floats, Floats]:
    """The scaled and weighted rows brought to length 1, and the lengths that they had."""
    weighted = scaling.weighted(values)
    lengths = safe_distance(np.abs(weighted), 2)
    return weighted / np.where(lengths > 0, lengths, 1)[..., None], lengths


@np.errstate(over="ignore")
def turning_error(scaling: Scaling, lengths: Floats) -> Floats:
    """How far rounding can move the direction of a row of each length."""
    drift = _dot(np.abs(scaling.centre) * ROUNDING, scaling.factors)
    if scaling.kind in BY_DEVIATION:  # the mean is rounded too
        drift = drift + _dot(scaling.error, scaling.weights)
    turn = np.minimum(drift / np.where(lengths > 0, lengths, np.inf), 1)
    error: Floats = 2 * (turn + scaling.relative_error)
    return error


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("...f,...f->...", a, b))


@np.errstate(over="ignore")
def safe_distance(gaps: Floats, power: float) -> Floats:
    """knn.distance, in units of the largest gap wherever a power would overflow or vanish."""
    lengths, limit = np.asarray(knn.distance(gaps, power)), 1e280 ** (1 / power)
    if 1 / limit < lengths.min(initial=1) and lengths.max(initial=1) < limit:
        return lengths
    if power != math.inf:
        extreme = (lengths >= limit) | (lengths <= 1 / limit)
        some = np.minimum(gaps[extreme], FARTHEST)
        unit = np.maximum(some.max(axis=-1), 1e-308)
        lengths[extreme] = knn.distance(some / unit[..., None], power) * unit
    return np.minimum(lengths, FARTHEST)
