"""A k-d tree, for few features. All the queries of a batch walk down it together."""

import numpy as np

from knn_repl.core.arrays import Floats, Ints, slices
from knn_repl.core.fast.index import Candidates, Index, Pairs, check_size, kth_in_rows, under
from knn_repl.core.fast.points import Points, Widen

LEAF = 32  # a leaf holds at most this many rows, and at least half as many
TILE = 1 << 16  # scores computed at a time
HOME = 4  # a search starts among about this many times k rows
STRIDE = 3  # levels walked down in one step


def halve(columns: Floats, depth: int, caps: Floats) -> tuple[Ints, list[tuple[Ints, Floats]]]:
    """Order the points so that each half, quarter and so on is a compact box.

    columns: (axes, points), where 2 ** depth divides the number of points. Returns the order, and
    for each level the axis and the value at which each of its boxes is cut.
    """
    count = columns.shape[1]
    order, cuts = np.arange(count), []
    for level in range(depth):
        boxes = order.reshape(1 << level, -1)
        size = boxes.shape[1]
        sample = columns.take(boxes[:, :: max(size // 8, 1)].T, axis=1)
        spread = np.fmax.reduce(sample, axis=1) - np.fmin.reduce(sample, axis=1)
        axes = np.fmin(spread, caps[:, None]).argmax(axis=0)
        values = columns.take(boxes + (axes * count)[:, None])
        places = values.argpartition(size // 2, axis=1)
        places += np.arange(0, count, size)[:, None]
        order = order.take(places.ravel())
        cuts.append((axes, values.take(places[:, size // 2])))
    return order, cuts


def sheared(columns: Floats) -> Floats:
    """Tilt the axes a little, so that a cut through equal values keeps near points together."""
    tilted: Floats = columns + columns.sum(axis=0) / 1000
    return tilted


class Tree(Index):
    """Cuts the rows in half again and again, and skips every box that is too far from a query."""

    def __init__(self, points: Points, rows: Floats) -> None:
        self.points, self.count = points, len(rows)
        self.depth = ((len(rows) - 1) // LEAF).bit_length()
        self.leaf = -(-len(rows) >> self.depth)
        self.caps = np.r_[np.full(points.plain, np.inf), points.caps].astype(points.dtype)
        columns = np.zeros((points.dimensions, self.leaf << self.depth), points.dtype)
        points.of_rows(rows, columns.T[: len(rows)])
        columns[:, len(rows) :] = np.inf  # spare places, which fill up the last leaves
        with np.errstate(invalid="ignore"):
            self.rows, self.cuts = halve(sheared(columns), self.depth, self.caps)
        self.columns = columns.take(self.rows, axis=1)
        self.columns[:, self.rows >= len(rows)] = np.nan

        by_place = self.columns.reshape(len(columns), -1, self.leaf).transpose(2, 0, 1).copy()
        low, high = np.fmin.reduce(by_place), np.fmax.reduce(by_place)
        self.boxes = [(low, high)]  # for each level from the top: (axes, boxes)
        while low.shape[1] > 1:
            low, high = np.fmin(low[:, ::2], low[:, 1::2]), np.fmax(high[:, ::2], high[:, 1::2])
            self.boxes.insert(0, (low, high))

    def candidates(self, asked: Floats, k: int, widen: Widen) -> Candidates:
        axes = np.ascontiguousarray(asked.T)
        limits = self.limit(self._kth_near_home(axes, k), widen)
        query: Ints = np.arange(len(asked))
        box, level = np.zeros_like(query), 0
        while level < self.depth:
            step = min(STRIDE, self.depth - level)
            level += step
            source, child, _ = under(self._to_boxes(axes, query, box, level, step), limits[query])
            query, box = query[source], (box[source] << step) + child
            check_size(len(box) * self.leaf, len(asked), 8)

        def in_leaves(part: slice) -> Pairs:
            some, leaves = query[part], box[part]
            scores = self._to_rows(axes, some, leaves, self.leaf)
            source, place, scores = under(scores, limits[some])
            return Pairs(some.take(source), (leaves * self.leaf).take(source) + place, scores)

        pairs = Pairs.joined(map(in_leaves, slices(len(box), TILE // self.leaf)), len(asked))
        best = pairs.best(k, lambda kth: self.limit(kth, widen))
        return best._replace(rows=self.rows.take(best.rows))

    def _home(self, axes: Floats, depth: int) -> Ints:
        """The box that each query lies in, at some depth."""
        query, axes = np.arange(axes.shape[1]), sheared(axes)
        box: Ints = np.zeros_like(query)
        for axis, value in self.cuts[:depth]:
            box = 2 * box + (axes.take(axis.take(box) * len(query) + query) >= value.take(box))
        return box

    def _kth_near_home(self, axes: Floats, k: int) -> Floats:
        """The k-th best score in the box around each query: the true k-th cannot be worse."""
        wanted = HOME * k + (2 << min(len(axes), 12))
        depth = max(self.depth - ((wanted - 1) // self.leaf).bit_length(), 0)
        query, box = np.arange(axes.shape[1]), self._home(axes, depth)
        check_size(len(query) * wanted, len(query), 4)
        size = self.leaf << self.depth - depth
        box = np.minimum(box, max(self.count // size - 1, 0))  # a box with no spare places
        return kth_in_rows(self._to_rows(axes, query, box, size), k)

    def _to_rows(self, axes: Floats, query: Ints, box: Ints, size: int) -> Floats:
        """The scores from each query to the rows of its box: (pairs, size)."""
        scores = None
        for column, asked, cap in zip(self.columns, axes, self.caps, strict=True):
            gaps = column.reshape(-1, size).take(box, axis=0)
            gaps -= asked.take(query)[:, None]
            scores = self._plus(scores, gaps, cap)
        return np.asarray(scores)

    def _to_boxes(self, axes: Floats, query: Ints, box: Ints, level: int, step: int) -> Floats:
        """The least scores from each query to the boxes `step` levels under its box."""
        scores, size = None, 1 << step
        for low, high, asked, cap in zip(*self.boxes[level], axes, self.caps, strict=True):
            at = asked.take(query).repeat(size).reshape(-1, size)
            gaps = np.maximum(low.reshape(-1, size).take(box, axis=0), at)
            np.minimum(gaps, high.reshape(-1, size).take(box, axis=0), out=gaps)
            gaps -= at
            scores = self._plus(scores, gaps, cap)
        return np.asarray(scores)

    def _plus(self, scores: Floats | None, gaps: Floats, cap: float) -> Floats:
        terms = self.points.terms(gaps if cap == np.inf else gaps.clip(-cap, cap, out=gaps))
        return terms if scores is None else self.points.add(scores, terms, out=scores)
