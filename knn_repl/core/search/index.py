"""Choose the quickest way to propose candidates: a tree for few features, a scan for many."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from knn_repl.core.arrays import Floats, Ints, pick, slices
from knn_repl.core.distance import Ruler
from knn_repl.core.search.copies import Copies
from knn_repl.core.search.scaling import Scaling
from knn_repl.core.search.scan import CoarseScan, GapScan, ProductScan, Scan, is_short
from knn_repl.core.search.space import Space
from knn_repl.core.search.threads import in_threads, one_thread

BATCH_WORK = 4e10  # multiplications between two progress reports
SHORT_BATCH = 150  # queries whose scores for a short table fit the cache
LEAF_SIZE = 32
TREE_PART = 1 << 13  # candidates that a thread asks the tree for at a time


class Index:
    """Proposes the rows that are probably nearest."""

    def __init__(self, rows: Floats, labels: Ints, ruler: Ruler) -> None:
        self.copies = Copies(rows, labels)
        self.merged = len(self.copies.leaders) < len(rows)
        self.rows = pick(rows, self.copies.leaders) if self.merged else rows
        self.space, self.power = Space(self.rows, ruler), ruler.power
        self.scans: dict[bool, Scan] = {}
        self.queries_served = 0

    def prepare(self, queries: int, k: int) -> int:
        """Get ready for a job, and return how many candidates to ask for at first."""
        self.queries_served += queries
        short = is_short(len(self.rows), k + 1)
        self.use_tree = not short and self._tree_pays()
        work = self.rows.size * (1 if self.power == 2 else 16)
        self.batch_size = 20_000 if self.use_tree else max(8, int(BATCH_WORK / work))
        if short:
            self.batch_size = min(self.batch_size, SHORT_BATCH)
        if self.use_tree:  # it measures straight lines, so other metrics need more candidates
            return (k + 1) * (1 if self.power == 2 else 4)
        return k + 1 + k // 16  # a scan's scores are too rough to tell close places apart

    def order(self, queries: Floats) -> Ints:
        """An order in which queries that follow each other visit the same part of the tree."""
        if not self.use_tree or len(self.rows) < 20_000:  # a small tree stays in the cache anyway
            return np.arange(len(queries))
        cells = np.zeros(len(queries), np.uint16)
        for feature in self.space.used[:3]:
            borders = np.sort(self.rows[:: len(self.rows) // 256, feature])[8:256:8]
            cells = cells * 32 + borders.searchsorted(queries[:, feature]).astype(np.uint16)
        return cells.argsort(kind="stable")

    def _tree_pays(self) -> bool:
        features, rows = len(self.space.used), len(self.rows)
        if self.queries_served < math.sqrt(rows) / 4 or self.space.dimensions > 24:
            return False
        return features <= 4 or (self.power == 2 and rows > 300 * 2**features)

    def propose(
        self, queries: Floats, own: Scaling, width: int, attempt: int
    ) -> tuple[Ints, Floats]:
        """Candidate rows (queries, width), and a distance that all other rows exceed."""
        if 2 * width >= len(self.rows):
            everything = np.tile(self.copies.leaders, (len(queries), 1))
            return everything, np.full(len(queries), np.inf)
        points = self.space.points(queries)
        if self.use_tree:
            found, apart = self._ask_tree(points, width)
        else:  # 32 bits cannot tell the rows of a tight, far-off cluster apart
            found, apart = self._scan(precise=attempt > 1).nearest(points, width)
        rows = self.copies.leaders[found] if self.merged else found
        return rows, self.space.floor(apart, queries, own)

    @cached_property
    def tree(self) -> Any:
        """A k-d tree over the points."""
        from pykdtree.kdtree import KDTree

        return KDTree(self.space.points(self.rows), leafsize=LEAF_SIZE)

    def _ask_tree(self, points: Floats, width: int) -> tuple[Ints, Floats]:
        tree = self.tree  # built once, before the threads start
        found, straight = np.empty((len(points), width), int), np.empty(len(points))

        def ask(part: slice) -> None:
            with one_thread("openmp"):
                distances, found[part] = tree.query(points[part], k=width)
            straight[part] = distances[:, -1]

        in_threads(ask, slices(len(points), TREE_PART // width), at_least=2)
        # No distance is shorter than this share of the straight line.
        share = min(1, self.space.dimensions ** (1 / self.power - 0.5))
        return found, straight * share

    def _scan(self, precise: bool) -> Scan:
        if precise not in self.scans:
            coarse = self.power == math.inf and not precise
            kind = ProductScan if self.power == 2 else CoarseScan if coarse else GapScan
            self.scans[precise] = kind(self.rows, self.space, np.float64 if precise else np.float32)
        return self.scans[precise]
