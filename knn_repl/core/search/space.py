"""Turn rows into plain points that an index can search.

Two points are never further apart than their rows, apart from rounding, which `floor` allows for.
"""

import numpy as np
from numpy.typing import DTypeLike

from knn_repl.core.arrays import Floats, slices
from knn_repl.core.distance import Ruler
from knn_repl.core.search.scaling import Scaling, logistic
from knn_repl.core.search.threads import in_threads

MOST_AXES = 32  # for one text feature; further words share axes, which only brings points closer
EDGE = 1e15  # coordinates stop here, so that their squares fit in 32 bits


class Space:
    """Numbers are scaled, weighted and centred; each word gets an axis of its own."""

    def __init__(self, rows: Floats, ruler: Ruler) -> None:
        self.ruler, scaling = ruler, ruler.scaling
        self.used = (ruler.weights * scaling.stretch > 0).nonzero()[0]
        self.numbers = np.delete(np.arange(rows.shape[1]), ruler.text)
        self.words = {j: np.unique(rows[:, j]) for j in ruler.text if j in self.used}
        axes = [_axes(len(codes)) for codes in self.words.values()]
        self.dimensions = max(1, len(self.numbers) + sum(axes))
        sample = np.sort(rows[:: len(rows) // 100 + 1], axis=0)
        self.middle = sample[len(sample) // 2]  # near most rows, whatever the outliers
        self.factors = ruler.weights * scaling.stretch
        self.squashes = scaling.kind == "sigmoid"
        if self.squashes:
            self.spans = np.ptp(rows, axis=0)

    def points(self, rows: Floats, dtype: DTypeLike = float, out: Floats | None = None) -> Floats:
        """The rows as points: (rows, dimensions)."""
        points = np.zeros((len(rows), self.dimensions), dtype) if out is None else out

        def place(part: slice) -> None:
            self._place(rows[part], points[part])

        in_threads(place, slices(len(rows), (1 << 17) // self.dimensions))
        return points

    def _place(self, rows: Floats, points: Floats) -> None:
        if self.squashes:
            scaled = (logistic(self.ruler.scaling.linear(rows)) - 0.5) * self.ruler.weights
        else:
            scaled = rows - self.middle
            scaled *= self.factors
        axis = len(self.numbers)
        scaled.clip(-EDGE, EDGE, out=scaled)
        points[:, :axis] = scaled[:, self.numbers] if len(self.ruler.text) else scaled
        for feature, codes in self.words.items():
            axes, weight = _axes(len(codes)), min(self.ruler.weights[feature], EDGE)
            word = codes.searchsorted(rows[:, feature]) % MOST_AXES
            if axes > 1:  # different words then differ on two axes
                weight /= 2 ** (1 / self.ruler.power)
            points[:, axis : axis + axes] = (word[:, None] == np.arange(axes)) * weight
            axis += axes

    def floor(self, apart: Floats, queries: Floats, scaling: Scaling) -> Floats:
        """A distance safely below that of any row whose point is at least `apart` away."""
        sizes = np.abs(queries) @ self.factors + np.abs(self.middle) @ self.factors
        rounding = 1e-14 * (sizes + self.squashes * self.ruler.weights.sum()) + 1e-150
        floor: Floats = (apart * (1 - 1e-9) - rounding) * self._shrinkage(scaling) - 1e-300
        return floor

    def _shrinkage(self, own: Scaling) -> Floats | float:
        """The least share of a distance that remains under each query's own scaling."""
        shared = self.ruler.scaling
        if own.centre.ndim == 1 or not len(self.used):
            return 1.0
        stretch, before = own.stretch[:, 0, self.used], shared.stretch[self.used]
        share = np.minimum(stretch / before, 1)
        if self.squashes:  # moving z by m multiplies the logistic slope by at least exp(-m)
            reach = self.spans[self.used] * np.abs(stretch - before)
            shift = np.abs(own.centre[:, 0] - shared.centre)[:, self.used] * stretch
            share *= np.exp(-reach - shift)
        least: Floats = share.min(axis=1)
        return least


def _axes(words: int) -> int:
    return 1 if words <= 2 else min(words, MOST_AXES)
