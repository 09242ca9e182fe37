"""Score every row roughly, in tiles that fit the processor's cache, and propose the best.

The rows are dealt into groups, and only each group's best score is kept. The best rows must lie
in the best groups, so just those few groups are scored again to find them.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from knn_repl.core.arrays import Floats, Ints, along, slices
from knn_repl.core.search.select import FEW, MOST_TAGGED, smallest
from knn_repl.core.search.space import EDGE, Space
from knn_repl.core.search.threads import CORES, in_threads

TILE = 1 << 19  # scores computed at a time
GAP_TILE = 1 << 18
MEMBER_TILE = 1 << 17  # coordinates gathered at a time
MOST_SCORES = 1 << 22
LARGEST_GROUP = 64


def is_short(rows: int, width: int) -> bool:
    """Whether so many candidates are picked fastest straight from all the rows."""
    return width > FEW and rows <= min(80 * width, MOST_TAGGED)


class Scan(ABC):
    """The steps that every metric shares. A score grows with the distance."""

    features_per_step = 1  # scoring this many features costs about as much as comparing scores

    def __init__(self, rows: Floats, space: Space, dtype: type[np.floating[Any]]) -> None:
        self.count, self.dimensions, self.power = len(rows), space.dimensions, space.ruler.power
        self.dtype = dtype
        self.error = (self.dimensions + 8) * float(np.finfo(dtype).eps)
        # One spare column for ProductScan, and spare rows so that the last group is full.
        padded = -(-self.count // LARGEST_GROUP) * LARGEST_GROUP
        self.points = np.zeros((padded, self.dimensions + 1), dtype)
        space.points(rows, out=self.points[: self.count, :-1])

    def nearest(self, queries: Floats, width: int) -> tuple[Ints, Floats]:
        """The best `width` rows for each query, and a distance that no other row is under."""
        group = self._group_size(width)
        groups = self.points.reshape(-1, group, self.dimensions + 1)[: -(-self.count // group)]
        found, limit = np.empty((len(queries), width), int), np.empty(len(queries))
        asked = np.ones((len(queries), self.dimensions + 1), self.dtype)
        asked[:, :-1] = queries

        def search(part: slice) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                np.setbufsize(256)  # for this block; else numpy copies short rows to a buffer
                found[part], limit[part] = self._search_tile(asked[part], groups, width)

        height = min(self._tile_height(len(groups)), MOST_SCORES // len(groups) + 1)
        tiles = -(-len(queries) // height)
        tiles += -tiles % CORES if tiles > 1 else 0  # an equal share for every core
        in_threads(search, slices(len(queries), -(-len(queries) // tiles)), at_least=2)
        return found, self._least_distance(limit, queries)

    def _group_size(self, width: int) -> int:
        if is_short(self.count, width):
            return 1
        ideal = math.sqrt(self.count / (width * (1 + self.dimensions / self.features_per_step)))
        return int(min(LARGEST_GROUP, 2 ** max(0, round(math.log2(ideal)))))

    def _search_tile(self, queries: Floats, groups: Floats, width: int) -> tuple[Ints, Floats]:
        rows, group_limit = smallest(self._best_scores(queries, groups), width)
        row_limit = group_limit
        if (group := groups.shape[1]) > 1:
            places, row_limit = smallest(self._member_scores(queries, groups, rows), width)
            rows = along(rows, places // group) * group + places % group
        # Only scores that overflowed can let a spare row in; a limit of -inf voids the proposal.
        limit = np.where(np.isfinite(row_limit), np.minimum(group_limit, row_limit), -np.inf)
        return np.minimum(rows, self.count - 1), limit

    def _member_scores(self, queries: Floats, groups: Floats, chosen: Ints) -> Floats:
        """The score of every row in each query's chosen groups."""
        scores = np.empty((len(queries), chosen.shape[1] * groups.shape[1]), self.dtype)
        for part in slices(len(queries), MEMBER_TILE // (chosen.shape[1] * groups[0].size)):
            members = groups.take(chosen[part], axis=0).reshape(*scores[part].shape, -1)
            scores[part] = self._own_scores(queries[part], members)
        return scores

    def _best_scores(self, queries: Floats, groups: Floats) -> Floats:
        """The lowest score in every group: (queries, groups)."""
        layers = self._layer_scores(queries, groups)
        best = next(layers) if groups.shape[1] == 1 else next(layers).copy()
        for scores in layers:
            np.minimum(best, scores, out=best)
        return best

    def _tile_height(self, groups: int) -> int:
        return max(1, GAP_TILE // groups)

    @abstractmethod
    def _layer_scores(self, queries: Floats, groups: Floats) -> Iterator[Floats]:
        """The scores (queries, groups) of every group's first row, then its second, and so on."""

    @abstractmethod
    def _own_scores(self, queries: Floats, members: Floats) -> Floats:
        """The scores of each query's own rows: members is (queries, rows, dimensions + 1)."""

    @abstractmethod
    def _least_distance(self, scores: Floats, queries: Floats) -> Floats:
        """The smallest distance that could have been rounded to each score."""


class ProductScan(Scan):
    """Euclidean distance as a matrix product: |q - x|² / 2 = |q|² / 2 - q·x + |x|² / 2."""

    features_per_step = 8

    def __init__(self, rows: Floats, space: Space, dtype: type[np.floating[Any]]) -> None:
        super().__init__(rows, space, dtype)
        self.points[:, -1] = self._half_squares(self.points)
        self.points[self.count :, -1] = np.finfo(dtype).max

    def _half_squares(self, points: Floats) -> Floats:
        """|x|² / 2, less the most that rounding can add to a score on x's account."""
        halves: Floats = np.einsum("rf,rf->r", points, points) * (0.5 - self.error)
        return halves

    def _tile_height(self, groups: int) -> int:
        return max(TILE // groups, min(512, 4 * self.dimensions))  # tall tiles multiply faster

    def _layer_scores(self, queries: Floats, groups: Floats) -> Iterator[Floats]:
        queries[:, :-1] *= -1
        scores = np.empty((len(queries), len(groups)), self.dtype)
        for layer in range(groups.shape[1]):
            yield np.matmul(queries, groups[:, layer].T, out=scores)

    def _own_scores(self, queries: Floats, members: Floats) -> Floats:
        scores: Floats = np.matmul(members, queries[:, :, None])[:, :, 0]
        return scores

    def _least_distance(self, scores: Floats, queries: Floats) -> Floats:
        underflow = self.dimensions * float(np.finfo(self.dtype).tiny)
        least: Floats = np.sqrt(2 * np.maximum(scores + self._half_squares(queries) - underflow, 0))
        return least


class GapScan(Scan):
    """Any other metric, feature by feature: the score is the distance to the power p."""

    def __init__(self, rows: Floats, space: Space, dtype: type[np.floating[Any]]) -> None:
        super().__init__(rows, space, dtype)
        self.points[self.count :, :-1] = 1000 * EDGE
        self.combine = np.maximum if self.power == math.inf else np.add
        self.exponent = 1.0 if self.power == math.inf else self.power
        self.layers: dict[int, Floats] = {}  # by group size: (layer, feature, group)

    def _rough(self, points: Floats) -> Floats:
        """The points as the groups are scored with them."""
        return points

    def _terms(self, gaps: Floats) -> Floats:
        np.abs(gaps, out=gaps)
        return gaps if self.exponent == 1 else np.power(gaps, self.exponent, out=gaps)

    def _layer_scores(self, queries: Floats, groups: Floats) -> Iterator[Floats]:
        if groups.shape[1] not in self.layers:
            self.layers[groups.shape[1]] = self._rough(groups[:, :, :-1]).transpose(1, 2, 0).copy()
        queries = self._rough(queries)
        scores, gaps = np.empty((2, len(queries), len(groups)), queries.dtype)
        for layer in self.layers[groups.shape[1]]:
            self._terms(np.subtract(layer[0], queries[:, :1], out=scores))
            for feature in range(1, self.dimensions):
                np.subtract(layer[feature], queries[:, feature, None], out=gaps)
                self.combine(scores, self._terms(gaps), out=scores)
            yield scores

    def _own_scores(self, queries: Floats, members: Floats) -> Floats:
        by_feature = members[:, :, :-1].transpose(2, 0, 1)
        gaps = np.subtract(by_feature, queries.T[:-1, :, None], order="C")
        scores: Floats = self.combine.reduce(self._terms(gaps), axis=0)
        return scores

    def _least_distance(self, scores: Floats, queries: Floats) -> Floats:
        underflow = self.dimensions * float(np.finfo(self.dtype).tiny)
        distances = np.maximum(scores - underflow, 0) ** (1 / self.exponent) * (1 - 4 * self.error)
        rounding = 2 * float(np.finfo(self.dtype).eps) * np.abs(queries).sum(axis=1)
        least: Floats = distances - rounding - underflow
        return least


class CoarseScan(GapScan):
    """Chebyshev distance adds nothing up, so groups can be scored in 16-bit whole numbers."""

    def __init__(self, rows: Floats, space: Space, dtype: type[np.floating[Any]]) -> None:
        super().__init__(rows, space, dtype)
        sample = np.abs(self.points[: self.count : self.count // 300 + 1]).max(axis=1)
        self.step = max(float(np.median(sample)), 1e-20) / 2000

    def _rough(self, points: Floats) -> Floats:
        steps: Any = np.rint((points.clip(-16000 * self.step, 16000 * self.step)) / self.step)
        rough: Floats = steps.astype(np.int16)
        return rough

    def _best_scores(self, queries: Floats, groups: Floats) -> Floats:
        steps = super()._best_scores(queries, groups).astype(self.dtype)
        least: Floats = (steps - 1.01) * self.step  # rounding moves a gap by up to a step
        return least
