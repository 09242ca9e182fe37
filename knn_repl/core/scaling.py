"""Bring features with different units onto one scale, and weight them."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.exact import LARGEST, ROUNDING, subtract, tidied

BY_DEVIATION = ("zscore", "sigmoid")
FARTHEST = 1e300  # scaled values and distances stop here


class Summary(NamedTuple):
    """What a scaling learns from each feature of the training rows."""

    low: Floats
    high: Floats
    mean: Floats
    deviation: Floats


@dataclass
class Scaling:
    """scaled = (value - centre) * stretch, through the logistic function for `sigmoid`.

    Each array has one entry for each feature. A feature that cannot be scaled, because it is
    constant, has stretch 0 and adds nothing. In leave-one-out each query has a scaling of its own,
    and the arrays from `low` on have one row for each query.
    """

    kind: str
    weights: Floats
    text: Flags  # the features whose values are only the same or different
    size: Floats  # the largest magnitude
    low: Floats
    high: Floats
    centre: Floats
    stretch: Floats
    error: Floats  # rounding has changed the stretch by less than this share

    @cached_property
    def used_weights(self) -> Floats:
        """The weights, with 0 for a feature that cannot be scaled."""
        return self.weights * (self.stretch > 0)

    @cached_property
    def factors(self) -> Floats:
        """What a difference of 1 in each number becomes; 0 for words."""
        factors = np.minimum(self.stretch, FARTHEST / np.maximum(self.weights, 1)) * self.weights
        return np.where(self.text, 0, factors)

    @cached_property
    def words(self) -> Ints:
        """The positions of the text features."""
        return self.text.nonzero()[0]

    @cached_property
    def relative_error(self) -> Floats:
        """The largest share by which scaling and adding up can change a length."""
        error: Floats = self.error.max(axis=-1)
        if self.kind == "sigmoid":  # far out, an error in z changes the slope by a larger share
            error = error * (4 + 2 * ((self.high - self.low) * self.stretch).max(axis=-1))
        return error + (len(self.weights) + 16) * 2.3e-16

    @property
    def per_query(self) -> bool:
        """Whether each query has a scaling of its own."""
        return self.stretch.ndim > 1

    def apply(self, values: Floats) -> Floats:
        """The scaled values."""
        scaled = self.linear(values)
        return logistic(scaled) if self.kind == "sigmoid" else scaled

    @np.errstate(over="ignore")
    def linear(self, values: Floats) -> Floats:
        """The scaled values before any logistic function."""
        offsets = 0 - subtract(self.centre, values, self.size) if self.centre.any() else values
        return (offsets * self.stretch).clip(-FARTHEST, FARTHEST)

    @np.errstate(over="ignore")
    def weighted(self, values: Floats) -> Floats:
        """The scaled and weighted values. A word counts as 1."""
        scaled = np.where(self.text, 1, self.apply(values))
        return (scaled * self.used_weights).clip(-FARTHEST, FARTHEST)

    @np.errstate(over="ignore")
    def gaps(self, rows: Floats, queries: Floats) -> Floats:
        """|row - query| in each feature, scaled and weighted. Words differ by 0 or 1."""
        words = self.words
        if len(words) == len(self.text):
            return np.asarray((rows != queries) * self.used_weights)
        gaps = subtract(rows, queries, self.size)  # before scaling, so that no digits are lost
        if self.kind == "sigmoid":
            # For a > b, logistic(a) - logistic(b) = logistic(a) * logistic(-b) * (1 - exp(b - a)).
            sign = np.sign(gaps)
            ends = logistic(sign * self.linear(rows)) * logistic(-sign * self.linear(queries))
            gaps = -ends * np.expm1(-np.abs(gaps) * self.stretch) * self.weights
        else:
            np.abs(gaps, out=gaps)
            gaps *= self.factors
        if len(words):
            differ = rows[..., words] != queries[..., words]
            gaps[..., words] = differ * self.used_weights[..., words]
        return gaps

    def take(self, queries: Ints) -> "Scaling":
        """The scaling of some of the queries."""
        if not self.per_query:
            return self
        own = ("low", "high", "centre", "stretch", "error")
        return replace(self, **{name: getattr(self, name).take(queries, axis=0) for name in own})

    def of_features(self, features: Ints) -> "Scaling":
        """The scaling of some of the features, where all queries share one."""
        arrays = fields(self)[1:]
        return replace(self, **{own.name: getattr(self, own.name)[features] for own in arrays})


def logistic(values: Floats) -> Floats:
    """Squash any number into the range 0 to 1."""
    squashed: Floats = 1 / (1 + np.exp(np.minimum(-values, 700)))
    return squashed


def summarise(rows: Floats, kind: str) -> Summary:
    """Learn from rows of the shape (rows, features) as much as this kind of scaling needs."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    size = np.maximum(high, -low)
    if not size.max() <= LARGEST:
        raise ValueError(f"rows must lie within ±{LARGEST}; NaN needs Rules(missing='fill')")
    if kind not in BY_DEVIATION:
        return Summary(low, high, low, np.zeros_like(low))
    span = subtract(high, low, size)
    unit = subtract(rows, low, size)
    unit *= _inverse(span)  # from 0 to 1, so that no square can overflow
    mean = unit.mean(axis=0)
    unit -= mean
    variance = np.einsum("rf,rf->f", unit, unit) / len(rows)
    return Summary(low, high, low + mean * span, np.sqrt(variance) * span)


def fit_scaling(summary: Summary, rows: int, kind: str, weights: Floats, text: Flags) -> Scaling:
    """The scaling for training rows with this summary."""
    low, high, mean, deviation = summary
    size = np.maximum(high, -low)
    if kind == "none":
        zeros = np.zeros_like(low)
        return Scaling(kind, weights, text, size, low, high, zeros, zeros + 1, zeros)
    if kind == "minmax":
        centre, stretch, summing = low, _inverse(subtract(high, low, size)), 0.0
    else:
        centre, stretch = tidied(mean.copy(), size + 1e-300), _inverse(deviation)
        summing = rows * 2e-16
    error = (4 * ROUNDING * size * stretch + summing) * ((weights > 0) & (stretch > 0) & ~text)
    return Scaling(kind, weights, text, size, low, high, centre, stretch, error)


def _inverse(values: Floats) -> Floats:
    """1 / values, and 0 for 0."""
    inverse: Floats = 1 / np.where(values > 1 / FARTHEST, values, np.inf)
    return inverse
