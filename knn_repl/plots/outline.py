"""The points that are as far from a query as its k-th neighbour: a circle, a diamond or a box."""

import numpy as np

from knn_repl.analysis.query import Neighbourhood
from knn_repl.core.arrays import Floats
from knn_repl.core.exact import LARGEST

ENDLESS = 2.0**24  # an outline that reaches this many times as far as the data has no end


def outline(near: Neighbourhood, spans: Floats) -> tuple[Floats, bool]:
    """The points as (points, 2), and whether they close.

    They do not if a feature has no effect, or if `scale sigmoid` has no value far enough away.
    `spans` is how wide the picture is along each of the two features.
    """
    straight = np.vstack([np.diag(spans), -np.diag(spans)])
    lengths = _lengths(near, straight, ENDLESS, 60)
    closed = bool((lengths < ENDLESS / 2).all())
    extent = np.abs(straight * (lengths if closed else np.minimum(lengths, 2))).max(axis=0)
    turn = np.linspace(0, 2 * np.pi, 241)
    directions = np.column_stack([np.cos(turn), np.sin(turn)]) * extent
    return near.query.values + directions * _lengths(near, directions, 2, 30), closed


def _lengths(near: Neighbourhood, directions: Floats, most: float, halvings: int) -> Floats:
    """How many times each direction fits within the k-th distance, found by bisection."""
    query, lengths, step = near.query.values, np.zeros((len(directions), 1)), most
    for _ in range(halvings):
        step /= 2
        points = (query + directions * (lengths + step)).clip(-LARGEST, LARGEST)
        lengths += step * (near.model.distances(query, points) <= near.distances[-1])[:, None]
    return lengths
