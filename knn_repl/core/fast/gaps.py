"""Search many features by any other metric, one feature after another."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Floats, in_cache, slices
from knn_repl.core.fast.index import Candidates, Index, Pairs, check_size, kth_in_rows, under
from knn_repl.core.fast.points import Points, Widen
from knn_repl.core.fast.products import (
    ENOUGH_VARIANCE,
    principal_axes,
    similar_first,
    sketch_may_pay,
)

TILE = 1 << 18  # scores worked on at a time
STEPS = 500  # coarse coordinates run from -STEPS to STEPS...
RUN = 32  # ...so that this many gaps can be added up in 16 bits


class Gaps(Index):
    """Works out a cheap score that is never too high for every row, and full scores for a few.

    Manhattan and Chebyshev distances are bounded in coarse whole numbers. For Manhattan, features
    that rise and fall together are first added up: the gap of a sum is at most the sum of the gaps.
    """

    def __init__(self, points: Points, rows: Floats, queries: int) -> None:
        self.points, self.coarse = points, points.power in (1, math.inf)
        self.table = np.zeros((len(rows), points.dimensions), points.dtype)
        points.of_rows(rows, self.table)
        self.sums = self._groups(rows, queries)
        sizes = np.abs(self._summed(self.table[:: len(rows) // 200 + 1])).max(axis=1, initial=0)
        usual = max(float(np.sort(sizes)[len(sizes) * 9 // 10]), points.caps.max(initial=1e-20))
        self.step = usual / STEPS if self.coarse else 1.0
        self.columns = self._rough(self.table).T.copy()
        self.words = self.table[:, points.plain :].T.copy()
        terms = points.caps / self.step if self.coarse else points.score(points.caps)
        self.word_terms = terms.astype(self.columns.dtype)
        most = min(512, (1 << 22) / len(rows), 1e9 / len(rows) / (len(self.columns) + 1))
        self.batch = max(4, int(most))

    def _groups(self, rows: Floats, queries: int) -> Floats | None:
        """A matrix that adds up similar features, if they are similar enough."""
        points = self.points
        if points.power != 1 or not sketch_may_pay(points, len(rows), queries):
            return None
        sample = points.plain_points(rows[:: max(1, len(rows) // 600)])
        axes, share = principal_axes(sample, min(32, points.plain // 2))
        if share < ENOUGH_VARIANCE:
            return None
        loadings = axes * (sample @ axes).std(axis=0)
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True) + 1e-30
        size = 8 if points.plain > 200 else 4
        group = similar_first(loadings, size).argsort() // size
        sums: Floats = (group[:, None] == np.arange(group.max() + 1)).astype(points.dtype)
        gaps = sample[1:] - sample[:-1]
        return sums if np.abs(gaps @ sums).sum() > ENOUGH_VARIANCE * np.abs(gaps).sum() else None

    def _summed(self, points: Floats) -> Floats:
        plain = points[:, : self.points.plain]
        return plain if self.sums is None else plain @ self.sums

    def _rough(self, points: Floats) -> NDArray[Any]:
        """The coordinates that the bounds are worked out from."""
        if not self.coarse:
            return self._summed(points)
        steps = self._summed(points) / self.step
        return np.rint(steps.clip(-STEPS, STEPS, out=steps), out=steps).astype(np.int16)

    def candidates(self, asked: Floats, k: int, widen: Widen) -> Candidates:
        bounds = self._bounds(asked)
        # Rows with good bounds are probably near, so their full scores give a tight limit.
        good = kth_in_rows(bounds, min(len(self.table), k if self.sums is None else 4 * k))
        limits = self.limit(self._in_full(asked, bounds, good).kth(k), widen) * (1.001 / self.step)
        if self.coarse:  # rounding moves each gap by up to a step
            limits += 1.01 * (len(self.columns) if self.points.power == 1 else 1)
        if self.sums is not None:  # and adding up has rounded too
            limits += 1e-5 * np.abs(asked[:, : self.points.plain]).sum(axis=1) / self.step
        return self._in_full(asked, bounds, limits).best(k, lambda kth: self.limit(kth, widen))

    def _bounds(self, asked: Floats) -> NDArray[Any]:
        """A score in steps for every query and row."""
        rough, axes = self._rough(asked), len(self.columns) + len(self.words)
        runs = slices(axes, RUN if self.points.power == 1 else axes)
        bounds = np.empty((len(asked), len(self.table)), asked.dtype if runs[1:] else rough.dtype)
        width = -(-len(self.table) // -(-len(self.table) // 16384))
        for some in slices(len(asked), TILE // width):
            for rows in slices(len(self.table), width):
                tile = bounds[some, rows]
                total, gaps = np.empty((2, *tile.shape), rough.dtype)
                for run in runs:
                    for axis in range(axes)[run]:
                        out = gaps if axis > run.start else total
                        self._terms(axis, asked[some], rough[some], rows, out)
                        if out is gaps:
                            self.points.add(total, gaps, out=total)
                    tile[:] = tile + total.astype(tile.dtype) if run.start else total
        return bounds

    def _terms(
        self, axis: int, asked: Floats, rough: NDArray[Any], rows: slice, out: NDArray[Any]
    ) -> None:
        """Write what one axis adds to the bounds."""
        if (word := axis - len(self.columns)) < 0:
            self.points.terms(np.subtract(self.columns[axis, rows], rough[:, axis, None], out=out))
        else:
            out[:] = self.words[word, rows] != asked[:, self.points.plain + word, None]
            out *= self.word_terms[word]

    def _in_full(self, asked: Floats, bounds: NDArray[Any], most: Floats) -> Pairs:
        """The pairs whose bounds are at most their query's limit, with their full scores."""
        limits = np.minimum(most, 32767) if bounds.dtype == np.int16 else most
        query, rows, _ = under(bounds, limits.astype(bounds.dtype))
        check_size(len(rows), len(asked), 2)
        points, scores = self.points, np.empty(len(rows), asked.dtype)
        for part in in_cache(len(scores), points.dimensions):
            gaps = self.table.take(rows[part], axis=0)
            gaps -= asked.take(query[part], axis=0)
            gaps[:, points.plain :] = np.minimum(np.abs(gaps[:, points.plain :]), points.caps)
            scores[part] = points.combine(points.terms(gaps))
        return Pairs(query, rows, scores)
