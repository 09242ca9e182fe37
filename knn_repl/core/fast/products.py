"""Search by Euclidean distance with a matrix product: |q - x|² = |q|² - 2q·x + |x|²."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, slices
from knn_repl.core.fast.index import Candidates, Index, Limit, Pairs, check_size, kth_in_rows, under
from knn_repl.core.fast.points import Points, Widen
from knn_repl.core.fast.threads import for_each

TILE = 1 << 19  # scores computed at a time, so that they stay in the processor's cache
WORK = 1e10  # multiplications for one batch of queries
HEIGHT = 128  # similar queries that share the rows which sketches leave
LARGEST_GROUP = 64
LEADING, CELL = 8, 200  # a cell holds so many rows, which are close on the leading axes
WINDOW = 1500  # rows that a sketch tries first
ENOUGH_VARIANCE = 0.7  # sketches pay if their axes hold this share of it


class Products(Index):
    """Scores every row, but keeps only the best score in each group of rows.

    The nearest rows must lie in the best groups, so just those few groups are scored again.
    Each point carries two more coordinates, so that one product gives the whole sum. Rounding is
    a share of |q|² + |x|², and that share is taken off, so that no score is too high.
    """

    def __init__(self, points: Points, rows: Floats) -> None:
        self.points, self.count = points, len(rows)
        self.error = (points.dimensions + 8) * float(np.finfo(points.dtype).eps)
        self.table = np.zeros((len(rows) + LARGEST_GROUP, points.dimensions + 2), points.dtype)
        points.of_rows(rows, self.table[: len(rows), :-2])
        self.table[:, -2], self.table[:, -1] = self.squares(self.table) * (1 - self.error), 1
        self.table[len(rows) :, -2] = np.finfo(points.dtype).max  # these fill up the last group
        self.batch = int(min(2048, max(16, WORK / self.table.size)))

    def squares(self, points: Floats) -> Floats:
        """Each point's |x|²."""
        plain = points[:, : self.points.plain]
        squares: Floats = np.einsum("rf,rf->r", plain, plain)
        return squares

    def candidates(self, asked: Floats, k: int, widen: Widen) -> Candidates:
        plain, squares = self.points.plain, self.squares(asked)
        factors = np.zeros((len(asked), self.table.shape[1]), asked.dtype)
        factors[:, :plain] = -2 * asked[:, :plain]
        factors[:, -2], factors[:, -1] = 1, squares * (1 - self.error)

        def limit(kth: Floats, some: slice = slice(None)) -> Floats:
            # |x|² is at most 2|q|² + 2|q - x|²
            most = np.maximum(kth + 6 * self.error * squares[some], 0) * (1 + 6 * self.error)
            return self.limit(most, widen, some)

        parts = (
            pairs._replace(query=pairs.query + tile.start)
            for tile in slices(len(asked), self.height(k))
            for pairs in self.scan(asked[tile], factors[tile], k, partial(limit, some=tile))
        )
        return Pairs.joined(parts, len(asked)).best(k, limit)

    def height(self, k: int) -> int:
        """How many queries to scan at a time. Tall tiles multiply faster."""
        groups = self.count // group_size(self.count, self.points.dimensions, k)
        return min(max(TILE // groups, min(512, 4 * self.points.dimensions)), 8 * TILE // groups)

    def scan(self, asked: Floats, factors: Floats, k: int, limit: Limit) -> Iterator[Pairs]:
        """The pairs that score within the limit."""
        size = group_size(self.count, self.points.dimensions, k)
        groups = self.table[: self.count + -self.count % size].reshape(-1, size, factors.shape[1])
        best, spare = self.scores(asked, factors[:, :-1], groups[:, 0, :-1]), None
        for member in range(1, size):
            spare = self.scores(asked, factors[:, :-1], groups[:, member, :-1], spare)
            np.minimum(best, spare, out=best)
        best += factors[:, -1:]  # |q|² is the same for every row, so it can wait until now
        limits = limit(kth_in_rows(best, k))
        good = under(best, limits)
        if size == 1:
            yield good
            return
        for part in slices(len(good.query), TILE // 4 // groups[0].size):
            query, group = good.query[part], good.rows[part]
            scores = self.scores(asked[query, None], factors[query, None], groups.take(group, 0))
            source, place, scores = under(scores[:, 0], limits[query])
            rows = group.take(source) * size + place
            real = rows < self.count
            yield Pairs(query.take(source)[real], rows[real], scores[real])

    def scores(
        self, asked: Floats, factors: Floats, points: Floats, out: Floats | None = None
    ) -> Floats:
        """The scores as (queries, points), or a stack of such tables."""
        columns = points.swapaxes(-1, -2)
        scores: Floats = np.matmul(factors, columns, out=out)

        def differs(word: int) -> Flags:
            axis = self.points.plain + word
            return np.asarray(columns[..., None, axis, :].copy() != asked[..., axis, None])

        caps = self.points.caps.tolist()
        if self.points.by_angle:
            for word in range(len(caps)):
                term = 2 * asked[..., word, None] * columns[..., None, word, :].copy()
                scores += differs(word) * term
            return scores
        for cap in set(caps):  # to count in small whole numbers is quicker than to add up floats
            count = np.zeros(scores.shape, np.min_scalar_type(len(caps)))
            for word in (word for word, own in enumerate(caps) if own == cap):
                count += differs(word).view(np.uint8)
            scores += count * scores.dtype.type(cap**2)
        return scores


class Sketched(Products):
    """Real features are correlated, so a few principal axes rule out most of the rows.

    A sketch is a point's coordinates on those axes, and the length of what is left. Two sketches
    are never further apart than their points. Similar queries are searched together: first whole
    cells of rows are ruled out, then single rows, and only the rest are scored in full.
    """

    def __init__(self, points: Points, rows: Floats, axes: Floats) -> None:
        super().__init__(points, rows)
        self.axes, self.table = axes.astype(points.dtype), self.table[: len(rows)]
        self.batch = HEIGHT * max(4, self.batch // HEIGHT)
        self.sketches = np.empty((len(rows), axes.shape[1] + 3), points.dtype)

        def sketch(part: slice) -> None:
            self.sketches[part] = self._sketch(self.table[part])

        for_each(sketch, slices(len(rows), 2000))
        leading = self.sketches[:, : min(LEADING, axes.shape[1])]
        self.rows, starts = similar_first(leading, CELL), np.arange(0, len(rows), CELL)
        leading, self.sizes = leading.take(self.rows, axis=0), np.diff(starts, append=len(rows))
        low, high, total = (
            fold.reduceat(leading, starts).T.copy() for fold in (np.minimum, np.maximum, np.add)
        )
        self.middles, self.centres = total / self.sizes.astype(points.dtype), (low + high) / 2
        self.radii = (high - low) / 2 + self.error * (np.abs(low) + np.abs(high))

    def _sketch(self, points: Floats) -> Floats:
        """Each point's sketch, then |x|² and 1 as in the table, with more room for rounding."""
        along, squares = points[:, : self.points.plain] @ self.axes, self.squares(points)
        rest = np.sqrt(np.abs(squares * (1 + 8 * self.error) - np.einsum("rf,rf->r", along, along)))
        return np.column_stack([along, rest, squares * (1 - 8 * self.error), np.ones_like(rest)])

    def order(self, queries: Floats) -> Ints:
        return similar_first(self.points.plain_points(queries) @ self.axes[:, :LEADING], HEIGHT)

    def height(self, k: int) -> int:
        return HEIGHT

    def scan(self, asked: Floats, factors: Floats, k: int, limit: Limit) -> Iterator[Pairs]:
        sketch = self._sketch(asked)
        first = self._first_cells(sketch, min(WINDOW, len(self.rows) // 20) + 4 * k)
        rows = self.rows[first.repeat(self.sizes)]
        check_size(len(asked) * len(rows), len(asked), 16)
        scores = self.scores(asked, factors, self.table.take(rows, axis=0))
        limits = limit(kth_in_rows(scores, k))
        yield (pairs := under(scores, limits))._replace(rows=rows.take(pairs.rows))

        reach = np.minimum((limits + 32 * self.error * sketch[:, -2]) * (1 + 32 * self.error), 1e37)
        cells = (self._to_cells(sketch) <= reach[:, None]).any(axis=0) & ~first
        rows = self._within(sketch, reach, self.rows[cells.repeat(self.sizes)])
        for part in slices(len(rows), TILE // 4 // len(asked)):
            pairs = under(self.scores(asked, factors, self.table.take(rows[part], axis=0)), limits)
            yield pairs._replace(rows=rows[part].take(pairs.rows))

    def _first_cells(self, sketch: Floats, rows: int) -> Flags:
        """For each query the cell with the nearest middle; then more, up to so many rows."""
        scores = (self.middles**2).sum(axis=0) - 2 * sketch[:, : len(self.middles)] @ self.middles
        behind = (scores - scores.min(axis=1, keepdims=True)).min(axis=0)
        order = behind.argsort()
        enough = order[self.sizes[order].cumsum().searchsorted(min(rows, len(self.rows)))]
        return np.asarray(behind <= behind[enough])

    def _to_cells(self, sketch: Floats) -> Floats:
        """The least score that each query can have in each cell."""
        scores, gaps, zeros = np.zeros((3, len(sketch), len(self.sizes)), sketch.dtype)
        for centre, radius, at in zip(self.centres, self.radii, sketch.T[..., None], strict=False):
            np.abs(np.subtract(centre, at, out=gaps), out=gaps)
            gaps -= radius
            scores += np.square(np.maximum(gaps, zeros, out=gaps), out=gaps)
        return np.asarray(scores)

    def _within(self, sketch: Floats, reach: Floats, rows: Ints) -> Ints:
        """Those of the rows whose sketches are within reach of some query."""
        factors = np.column_stack([-2 * sketch[:, :-2], sketch[:, -1], sketch[:, -2] - reach])
        best = np.empty(len(rows), sketch.dtype)
        for part in slices(len(rows), TILE // 4 // len(sketch)):
            (factors @ self.sketches.take(rows[part], axis=0).T).min(axis=0, out=best[part])
        return rows[best <= 0]


def similar_first(points: Floats, size: int) -> Ints:
    """An order of the points in which each run of `size` holds similar ones."""
    if len(points) <= size:
        return np.arange(len(points))
    half = -(-len(points) // size) // 2 * size
    order = points[:, points[:: len(points) // 64 + 1].var(axis=0).argmax()].argpartition(half)
    parts = order[:half], order[half:]
    return np.concatenate([part[similar_first(points[part], size)] for part in parts])


def principal_axes(sample: Floats, count: int) -> tuple[Floats, float]:
    """Axes at right angles along which the points vary most, and their share of the variance."""
    centred = (sample - sample.mean(axis=0)).astype(np.float32)
    centred /= max(float(np.abs(centred).max()), 1e-30)
    rough = centred.T @ (centred @ centred[: count + 8].T)  # each product leans towards the axes
    basis = np.linalg.qr(centred.T @ (centred @ np.linalg.qr(rough)[0]))[0]
    along = centred @ basis
    variances, turn = np.linalg.eigh(along.T @ along)
    share = variances[-count:].sum() / max(float(np.vdot(centred, centred)), 1e-30)
    return basis @ turn[:, : -count - 1 : -1], float(share)


def product_index(points: Points, rows: Floats, queries: int) -> Products:
    """Use sketches if the job is large, and a few axes hold most of the variance."""
    count = min(128, max(8, points.plain // 5))
    if sketch_may_pay(points, len(rows), queries):
        sample = points.plain_points(rows[:: max(1, len(rows) // (6 * count + 200))])
        axes, share = principal_axes(sample, count)
        if share > ENOUGH_VARIANCE:
            return Sketched(points, rows, np.linalg.qr(axes.astype(float))[0])
    return Products(points, rows)


def group_size(rows: int, features: int, k: int) -> int:
    """Large groups leave fewer scores to pick from, but more rows to score again."""
    size = min(int(math.sqrt(rows / k / (10 + features / 2))), LARGEST_GROUP)
    return size if size > 4 else 1


def sketch_may_pay(points: Points, rows: int, queries: int) -> bool:
    """Whether a job is large enough to look for principal axes."""
    return points.plain >= 24 and rows >= 5000 and queries >= 500
