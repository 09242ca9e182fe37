"""Search by Euclidean distance with a matrix product: |q - x|² = |q|² - 2q·x + |x|²."""

from collections.abc import Iterator

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, slices
from knn_repl.core.fast.index import Index, Pairs, check_size, few_under, kth_in_rows
from knn_repl.core.fast.points import Points, Widen
from knn_repl.core.fast.threads import for_each
from knn_repl.core.fast.tree import cells, similar_first

TILE = 1 << 19  # scores computed at a time, so that they stay in the processor's cache
WORK = 1e10  # multiplications for one batch of queries
HEIGHT = 128  # the least queries in a tile
FIRST = 3000  # rows in the first block
LEADING, CELL = 8, 200  # a cell holds up to so many rows, which are close on the leading axes
WINDOW = 1500  # rows that a sketch tries first
ENOUGH_VARIANCE = 0.7  # sketches pay if their axes hold this share of it


Block = tuple[Ints, Floats]  # some rows, and their points


class Products(Index):
    """Scores every row. The k-th best score in the first block shows which scores to keep.

    Each point carries two more coordinates, so that one product gives the whole sum. Rounding is
    a share of |q|² + |x|², and that share is taken off, so that no score is too high.
    """

    def __init__(self, points: Points, rows: Floats) -> None:
        self.points, self.error = (
            points,
            (points.dimensions + 8) * float(np.finfo(points.dtype).eps),
        )
        self.table = np.zeros((len(rows), points.dimensions + 2), points.dtype)
        step = len(rows) // FIRST + 1  # the table starts with a sample, even if the rows are sorted
        self.shuffle = np.concatenate([np.arange(first, len(rows), step) for first in range(step)])
        points.of_rows(rows, self.table[:, :-2], self.shuffle)
        self.table[:, -2], self.table[:, -1] = self.squares(self.table) * (1 - self.error), 1
        self.batch = int(min(2048, max(16, WORK / self.table.size)))
        self.height = min(512, max(HEIGHT, 2 * points.dimensions))  # queries in a tile

    def squares(self, points: Floats) -> Floats:
        """Each point's |x|²."""
        plain = points[:, : self.points.plain]
        squares: Floats = np.einsum("rf,rf->r", plain, plain)
        return squares

    def candidates(self, asked: Floats, k: int, widen: Widen) -> Pairs:
        plain, squares = self.points.plain, self.squares(asked)
        factors = np.zeros((len(asked), self.table.shape[1]), asked.dtype)
        factors[:, :plain] = -2 * asked[:, :plain]
        factors[:, -2], factors[:, -1] = 1, squares * (1 - self.error)

        def limit(kth: Floats, some: slice) -> Floats:  # |x|² is at most 2|q|² + 2|q - x|²
            most = np.maximum(kth + 6 * self.error * squares[some], 0) * (1 + 6 * self.error)
            return self.limit(most, widen, some)

        found, count = [], 0
        for tile in slices(len(asked), max(self.height, TILE // len(self.table))):
            limits = np.empty(len(asked[tile]), asked.dtype)
            for number, (rows, points) in enumerate(self.blocks(asked[tile], k, limits)):
                check_size(len(limits) * len(rows), len(asked), 16)
                scores = self._scores(asked[tile], factors[tile], points)
                if number == 0:
                    limits[:] = limit(kth_in_rows(scores, k), tile)
                kept = few_under(scores, limits)
                query = kept // len(rows)
                row = rows.take(kept - query * len(rows))
                found.append(Pairs(query + tile.start, row, scores.take(kept)))
                check_size(count := count + len(kept), len(asked), 2)
        pairs = Pairs.joined(found)
        pairs = pairs.within(limit(pairs.kth(k), slice(None)))
        return pairs._replace(rows=self.shuffle.take(pairs.rows))

    def blocks(self, asked: Floats, k: int, limits: Floats) -> Iterator[Block]:
        """The rows to score. The caller fills in the limits after the first block."""
        first, rows = max(FIRST, 8 * k), np.arange(len(self.table))
        yield rows[:first], self.table[:first]
        for part in slices(len(rows) - first, TILE // len(asked)):
            yield rows[first:][part], self.table[first:][part]

    def _scores(self, asked: Floats, factors: Floats, points: Floats) -> Floats:
        scores: Floats = factors @ points.T
        for word, cap in enumerate(self.points.caps.astype(scores.dtype)):
            axis = self.points.plain + word
            term = (
                2 * asked[:, word, None] * points[:, word].copy()
                if self.points.by_angle
                else cap**2
            )
            scores += (points[:, axis].copy() != asked[:, axis, None]) * term
        return scores


class Sketched(Products):
    """Real features are correlated, so a few principal axes rule out most of the rows.

    A sketch is a point's coordinates on those axes, and the length of what is left. Two sketches
    are never further apart than their points. Similar queries are searched together: first whole
    cells of rows are ruled out, then single rows, and only the rest are scored in full.
    """

    def __init__(self, points: Points, rows: Floats, axes: Floats) -> None:
        super().__init__(points, rows)
        self.axes, self.height = axes.astype(points.dtype), HEIGHT
        self.batch = self.height * max(4, self.batch // self.height)
        self.sketches = np.empty((len(rows), axes.shape[1] + 3), points.dtype)

        def sketch(part: slice) -> None:
            self.sketches[part] = self._sketch(self.table[part])

        for_each(sketch, slices(len(rows), 2000))
        leading = self.sketches[:, : min(LEADING, axes.shape[1])]
        self.rows, self.sizes = cells(leading, CELL)
        leading, starts = leading.take(self.rows, axis=0), self.sizes.cumsum() - self.sizes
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
        points = np.zeros((len(queries), self.points.dimensions), self.points.dtype)
        self.points.place(queries, points)
        return similar_first(points[:, : self.points.plain] @ self.axes[:, :LEADING], self.height)

    def blocks(self, asked: Floats, k: int, limits: Floats) -> Iterator[Block]:
        sketch = self._sketch(asked)
        first = self._first_cells(sketch, min(WINDOW, len(self.rows) // 20) + 4 * k)
        rows = self.rows[first.repeat(self.sizes)]
        yield rows, self.table.take(rows, axis=0)

        reach = np.minimum((limits + 32 * self.error * sketch[:, -2]) * (1 + 32 * self.error), 1e37)
        rows = self.rows[
            ((self._to_cells(sketch) <= reach[:, None]).any(axis=0) & ~first).repeat(self.sizes)
        ]
        if single_rows_pay(self.points.plain, sketch.shape[1]):
            rows = self._within(sketch, reach, rows)
        for part in slices(len(rows), TILE // 4 // len(asked)):
            yield rows[part], self.table.take(rows[part], axis=0)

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
        axes, share = principal_axes(points.sample(rows, 6 * count + 200), count)
        if share > ENOUGH_VARIANCE:
            return Sketched(points, rows, np.linalg.qr(axes.astype(float))[0])
    return Products(points, rows)


def single_rows_pay(features: int, sketch: int) -> bool:
    """Whether it is quicker to rule out single rows by their sketches than to score them."""
    return features > 2 * sketch + 20


def sketch_may_pay(points: Points, rows: int, queries: int) -> bool:
    """Whether a job is large enough to look for principal axes."""
    return points.plain >= 24 and rows >= 5000 and queries >= 500
