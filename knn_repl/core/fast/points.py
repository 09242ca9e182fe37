"""Turn rows into plain points that an index can search, and say how far to trust them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from knn_repl.core.arrays import Floats, in_cache
from knn_repl.core.exact import ROUNDING
from knn_repl.core.fast.threads import for_each
from knn_repl.core.metrics import directions, turning_error
from knn_repl.core.scaling import logistic
from knn_repl.core.space import Queries, Space

EDGE = 1e15  # coordinates stop here, so that their squares fit in 32 bits
MOST_AXES = 32  # a text feature with more words is compared, not multiplied
HIGHEST_POWER = 6  # a higher one overflows too easily, and is searched as chebyshev

# Takes, for some of the queries, a rough length within which k rows lie. Gives a rough length
# that holds every row that is truly as near as the k-th.
Widen = Callable[[Floats, slice], Floats]


class Points:
    """Numbers are scaled, weighted and centred. Between points, lengths are roughly the true ones.

    A text feature gets one axis on which its words lie far apart, and a gap on it counts only up
    to the `cap` of that axis. With `one_hot`, each word gets an axis of its own instead.
    """

    def __init__(self, space: Space, rows: Floats, dtype: type[Any], one_hot: bool) -> None:
        self.space, self.dtype, self.by_angle = space, dtype, space.metric.by_angle
        scaling, power = space.scaling, space.metric.power
        self.power = power if power <= HIGHEST_POWER else math.inf
        self.weights = scaling.used_weights
        self.numbers = np.flatnonzero(~scaling.text)
        words = {n: np.unique(rows[:, n]) for n in np.flatnonzero(scaling.text * self.weights)}
        most = MOST_AXES if one_hot else 0
        self.spread = {n: codes for n, codes in words.items() if len(codes) <= most}
        self.capped = {n: codes for n, codes in words.items() if len(codes) > most}
        if self.by_angle:  # how far such a word reaches depends on its row, so that has an axis too
            self.numbers = np.r_[list(self.capped), self.numbers].astype(int)
        self.plain = len(self.numbers) + sum(len(codes) + 1 for codes in self.spread.values())
        self.plain += 2 * self.by_angle  # for rows of zeros, and for queries of zeros
        self.dimensions = self.plain + len(self.capped)

        sample = np.sort(rows[:: len(rows) // 100 + 1], axis=0)
        self.middle = sample[len(sample) // 2]  # near most rows, whatever the outliers
        sizes = scaling.gaps(sample, self.middle).max(axis=1)
        usual = float(np.sort(sizes)[len(sizes) // 2]) or float(sizes.max()) or 1.0
        self.unit = 1.0 if self.by_angle else min(max(usual, 1e-290), 1e290)
        self.caps = np.minimum(self.weights[list(self.capped)] / self.unit, EDGE / 1e8)
        self.caps = np.ones_like(self.caps) if self.by_angle else self.caps
        self.shortest = self.shortest_but_zero = math.inf  # of the rows, under cosine

    def of_rows(self, rows: Floats, out: Floats) -> None:
        """Write the training rows' points into zeros of the shape (rows, dimensions)."""
        lengths = np.ones(len(rows))

        def place(part: slice) -> None:
            lengths[part] = self._place(rows[part], out[part], zeros_axis=1)

        for_each(place, in_cache(len(rows), self.dimensions))
        if self.by_angle:
            self.shortest = lengths.min()
            self.shortest_but_zero = lengths[lengths > 0].min(initial=1)

    def plain_points(self, rows: Floats) -> Floats:
        """The points of any rows, on the axes that have no cap."""
        points = np.zeros((len(rows), self.dimensions), self.dtype)
        for part in in_cache(*points.shape):
            self._place(rows[part], points[part], zeros_axis=1)
        return points[:, : self.plain]

    def of_queries(self, queries: Queries) -> tuple[Floats, Widen]:
        """The queries' points, and how much further than the k-th row a search must look."""
        points = np.zeros((len(queries.values), self.dimensions), self.dtype)
        lengths = self._place(queries.values, points, zeros_axis=2)
        with np.errstate(all="ignore"):
            slack, ratio = self._doubt(queries, lengths)
            sizes = np.abs(points[:, : self.plain], dtype=float)
            limits = np.finfo(self.dtype)
            size = self.length(self.combine(self.terms(sizes.copy())))
            slack = slack / self.unit + 2 * float(limits.eps) * size
            slack += self.length(np.float64(limits.tiny) * 2**24 * (self.dimensions + 1))
            slack[sizes.max(axis=1, initial=0) > EDGE / 2] = np.inf
            ratio = ratio * (1 + (self.dimensions + 16) * 2 * float(limits.eps))
        if self.power != self.space.metric.power:
            ratio = ratio * (self.dimensions + 1) ** (1 / self.space.metric.power)
        ratios = np.broadcast_to(ratio, slack.shape)
        reach = EDGE / 1e8 if (self.caps == EDGE / 1e8).any() else EDGE / 4

        def widen(kth: Floats, some: slice) -> Floats:
            radius = (kth + slack[some]) * ratios[some] + slack[some]
            return np.where(radius < reach, radius, np.inf)

        return points, widen

    def terms(self, gaps: Floats) -> Floats:
        """Each gap to the power p, in place. Their total is a score; it grows with the length."""
        if self.power == 2:
            return np.multiply(gaps, gaps, out=gaps)
        np.abs(gaps, out=gaps)
        return gaps if self.power in (1, math.inf) else np.power(gaps, self.power, out=gaps)

    @property
    def add(self) -> np.ufunc:
        """What makes one score of two terms."""
        return np.maximum if self.power == math.inf else np.add

    def combine(self, terms: Floats) -> Floats:
        """The score for each row of terms."""
        if self.power == math.inf:
            return np.asarray(terms.max(axis=1, initial=0))
        return terms @ np.ones(terms.shape[1], terms.dtype)

    def length(self, scores: Any) -> Floats:
        """The lengths for some scores."""
        lengths: Floats = np.asarray(scores, float)
        return lengths if self.power == math.inf else lengths ** (1 / self.power)

    def score(self, lengths: Floats) -> Floats:
        """The scores for some lengths."""
        return self.terms(lengths.copy()).astype(self.dtype)

    @np.errstate(over="ignore")
    def _place(self, rows: Floats, points: Floats, zeros_axis: int) -> Floats | float:
        scaling, axis = self.space.scaling, len(self.numbers)
        lengths: Floats | float = 1.0
        weights = np.minimum(self.weights / self.unit, EDGE)[None] / 2 ** (1 / self.power)
        if self.by_angle:
            scaled, lengths = directions(scaling, rows)
            points[:, self.plain - zeros_axis], weights = lengths == 0, scaled
        elif scaling.kind == "sigmoid":
            scaled = logistic(scaling.linear(rows)) - logistic(scaling.linear(self.middle))
            scaled *= np.minimum(self.weights / self.unit, 1e300)
        else:
            scaled = rows - self.middle
            scaled *= np.minimum(scaling.factors / self.unit, 1e300)
        scaled = scaled[:, self.numbers] if len(scaling.words) else scaled
        points[:, :axis] = scaled.clip(-EDGE, EDGE, out=scaled)
        for feature, codes in self.spread.items():  # different words then differ on two axes
            word = _positions(codes, rows[:, feature])
            points[np.arange(len(rows)), axis + word] = weights[:, feature]
            axis += len(codes) + 1
        for number, (feature, codes) in enumerate(self.capped.items()):
            word = _positions(codes, rows[:, feature])
            points[:, self.plain + number] = word * 2 * self.caps[number]
        return lengths

    def _doubt(self, queries: Queries, lengths: Floats | float) -> tuple[Floats, Floats | float]:
        """A true length is at most `slack` from the points', and then stretched by some factor.

        Returns the slack, and the ratio between the largest and the smallest such factor.
        """
        shared, own = self.space.scaling, queries.scaling
        ratio: Floats | float = 1 + 4 * shared.relative_error + 4 * own.relative_error
        slack = np.zeros(len(queries.values))
        if queries.typical is not None:  # the rows' missing values are filled differently
            filled = self.space.leaving_out.missing > 0
            gaps = shared.gaps(queries.typical, self.space.typical)
            slack += (gaps * filled).sum(axis=1) * (2 if self.by_angle else 1)
        if own.per_query:
            used = self.weights > 0
            factors = np.where(shared.text, own.stretch > 0, own.stretch / shared.stretch)[:, used]
            ratio = ratio * factors.max(axis=1, initial=1) / factors.min(axis=1, initial=1)
            shifts = (np.abs(own.centre - shared.centre) * own.stretch * ~shared.text)[:, used]
            if shared.kind == "sigmoid":  # moving z by m changes the slope by at most exp(m)
                spans = (shared.high - shared.low) * np.abs(own.stretch - shared.stretch)
                ratio = ratio * np.exp(2 * (spans[:, used] + shifts).max(axis=1, initial=0))
            if self.by_angle:
                slack += shifts @ self.weights[used] * ratio
        if self.by_angle:
            shortest = np.minimum(lengths, self.shortest)
            turn = np.where(slack > 0, 4 * slack / shortest, 0) + 2 * (ratio - 1)
            rounding = turning_error(shared, np.append(lengths, self.shortest_but_zero))
            return turn + rounding[:-1] + rounding[-1], 1.0
        values = np.abs(queries.values) + np.abs(self.middle)
        slack += ROUNDING * (values @ shared.factors)
        if shared.kind == "sigmoid":
            slack += ROUNDING * self.weights.sum()
        return slack, ratio


def _positions(codes: Floats, values: Floats) -> Any:
    """Each value's position among the sorted codes; one past the end if it is not among them."""
    places = codes.searchsorted(values)
    return np.where(codes.take(places, mode="clip") == values, places, len(codes))
