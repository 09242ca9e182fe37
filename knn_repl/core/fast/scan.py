"""Score every row roughly, in tiles that fit the processor's cache. For many features.

The rows are dealt into groups, and only each group's best score is kept. The best rows must lie in
the best groups, so only those few groups are scored again, row by row.
"""

import math
from collections.abc import Iterator

import numpy as np

from knn_repl.core.arrays import Floats, Ints, slices
from knn_repl.core.fast.index import Index, Pairs, check_size, under
from knn_repl.core.fast.points import Points, Widen

TILE = 1 << 18  # scores or coordinates worked on at a time


class Scan(Index):
    """Works for any power, one feature after another."""

    features_per_step = 1  # scoring this many features costs about as much as comparing scores

    def __init__(self, points: Points, rows: Floats, k: int) -> None:
        self.points, self.count = points, len(rows)
        ideal = math.sqrt(len(rows) / (k * (2 + 2 * points.dimensions / self.features_per_step)))
        self.size = max(1, min(64, int(ideal)))
        self.groups = -(-len(rows) // self.size)
        # Row r is in group r % groups. There is a spare column, and spare rows in the last layer.
        self.table = np.zeros((self.size * self.groups, points.dimensions + 1), points.dtype)
        points.of_rows(rows, self.table[: len(rows), :-1])
        self.table[len(rows) :] = np.nan
        self.layers = self.table.reshape(self.size, self.groups, -1)
        self.batch = max(1, min(2000, int(2e9 * self.features_per_step**2 / 8 / self.table.size)))
        self._prepare()

    def candidates(self, asked: Floats, k: int, widen: Widen) -> Pairs:
        check_size(len(asked) * self.groups, len(asked), 16)
        best = np.empty((len(asked), self.groups), asked.dtype)
        kth = np.empty(len(asked), asked.dtype)
        for part in slices(len(asked), self._tile_height()):
            layers = self._layer_scores(asked[part])
            best[part] = next(layers)
            for scores in layers:
                np.fmin(best[part], scores, out=best[part])
            kth[part] = np.partition(best[part], k - 1, axis=1)[:, k - 1]
        limits = self.limit(self._at_most(kth, asked), widen)
        query, group, _ = under(best, self._as_tile_score(limits, asked))
        check_size(len(group) * self.size, len(asked), 8)
        rows = group[:, None] + self.groups * np.arange(self.size)
        source, layer, scores = under(self._row_scores(asked, query, rows), limits[query])
        check_size(len(source), len(asked), 2)
        return self.best(query[source], group[source] + self.groups * layer, scores, k, widen)

    def _row_scores(self, asked: Floats, query: Ints, rows: Ints) -> Floats:
        """The scores from each query to its own rows: (pairs, rows)."""
        points, scores = self.points, np.empty(rows.shape, asked.dtype)
        for part in slices(len(rows), TILE // 2 // self.layers[:, 0].size):
            gaps = self.table.take(rows[part], axis=0)[..., :-1]
            gaps -= asked[query[part], None]
            words = gaps[..., points.plain :]
            words.clip(-points.caps, points.caps, out=words, casting="same_kind")
            if points.power == 2:
                scores[part] = np.einsum("prf,prf->pr", gaps, gaps)
            else:
                scores[part] = points.combine(points.terms(gaps), axis=-1)
        return scores

    def _prepare(self) -> None:
        self.columns = self.layers[:, :, :-1].transpose(0, 2, 1).copy()

    def _tile_height(self) -> int:
        return TILE // 2 // self.groups

    def _layer_scores(self, asked: Floats) -> Iterator[Floats]:
        """The scores (queries, groups) of every group's first row, then its second, and so on."""
        points = self.points
        scores, gaps = np.empty((2, len(asked), self.groups), asked.dtype)
        for number, layer in enumerate(self.columns):
            scores[:] = 0
            for axis in range(points.plain):
                np.subtract(layer[axis], asked[:, axis, None], out=gaps)
                points.add(scores, points.terms(gaps), out=scores)
            self._add_words(scores, asked, layer[points.plain :], gaps)
            scores[:, self.count - number * self.groups :] = np.nan
            yield scores

    def _add_words(self, scores: Floats, asked: Floats, words: Floats, spare: Floats) -> None:
        points = self.points
        for axis, term in enumerate(points.score(points.caps)):
            differ = words[axis] != asked[:, points.plain + axis, None]
            points.add(scores, np.multiply(differ, term, out=spare), out=scores)

    def _at_most(self, scores: Floats, asked: Floats) -> Floats:
        """The most that rows with these scores in a tile can really score."""
        return scores

    def _as_tile_score(self, limits: Floats, asked: Floats) -> Floats:
        """The most that rows within these limits can score in a tile."""
        return limits


class ProductScan(Scan):
    """Euclidean distance as a matrix product: |q - x|² = |q|² - 2 q·x + |x|².

    A tile leaves out |q|², which is the same for all rows. Rounding is a share of |q|² + |x|².
    """

    features_per_step = 8

    def _prepare(self) -> None:
        self.error = (self.points.dimensions + 8) * float(np.finfo(self.points.dtype).eps)
        self.table[:, -1] = self._squares(self.table) * (1 - self.error)
        self.words = self.layers[:, :, self.points.plain : -1].transpose(0, 2, 1).copy()

    def _squares(self, points: Floats) -> Floats:
        plain = points[:, : self.points.plain]
        squares: Floats = np.einsum("rf,rf->r", plain, plain)
        return squares

    def _tile_height(self) -> int:
        return max(TILE // self.groups, min(512, 4 * self.points.dimensions))  # tall is faster

    def _layer_scores(self, asked: Floats) -> Iterator[Floats]:
        factors = np.zeros((len(asked), self.table.shape[1]), asked.dtype)
        factors[:, : self.points.plain], factors[:, -1] = -2 * asked[:, : self.points.plain], 1
        scores, spare = np.empty((2, len(asked), self.groups), asked.dtype)
        for layer, words in zip(self.layers, self.words, strict=True):
            np.matmul(factors, layer.T, out=scores)
            self._add_words(scores, asked, words, spare)
            yield scores

    def _at_most(self, scores: Floats, asked: Floats) -> Floats:
        squares = self._squares(asked).astype(float)  # and |x|² is at most 2|q|² + 2|q - x|²
        most: Floats = np.maximum(scores + squares * (1 + 6 * self.error), 0)
        return most * (1 + 6 * self.error)

    def _as_tile_score(self, limits: Floats, asked: Floats) -> Floats:
        return limits * (1 + self.error) - self._squares(asked) * (1 - 2 * self.error)
