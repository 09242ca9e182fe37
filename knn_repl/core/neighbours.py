"""Put candidate rows in order of distance. Every search ends here."""

from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, along
from knn_repl.core.exact import TOLERANCE


class Neighbours(NamedTuple):
    """Training rows, nearest first. Every array has the shape (queries, neighbours).

    It holds every row that is as near as the k-th, and perhaps a few further ones.
    """

    rows: Ints
    distances: Floats  # equal on paper means identical here
    copies: Ints  # how many identical rows this one stands for
    first_place: Ints  # rows at equal distances share the places from first_place...
    last_place: Ints  # ...to last_place; the nearest place is 1


def rank(rows: Ints, distances: Floats, copies: Ints) -> Neighbours:
    """Sort the candidates and give them their places."""
    apart = _steps_apart(distances)
    if not apart.all():
        order = distances.argsort(axis=1)
        rows, distances, copies = (along(table, order) for table in (rows, distances, copies))
        apart = _steps_apart(distances)
    last = copies.cumsum(axis=1)
    first = last - copies + 1
    if not apart.all():
        # A row as far as the one before it takes over that row's distance and first place.
        distances[:, 1:] = np.where(apart, distances[:, 1:], 0)
        first[:, 1:] *= apart
        last[:, :-1] = np.where(apart, last[:, :-1], last[:, -1:])
        distances = np.maximum.accumulate(distances, axis=1)
        first = np.maximum.accumulate(first, axis=1)
        last = np.minimum.accumulate(last[:, ::-1], axis=1)[:, ::-1]
    return Neighbours(rows, distances, copies, first, last)


def _steps_apart(distances: Floats) -> Flags:
    """Whether each distance is really larger than the one before it."""
    return distances[:, 1:] > distances[:, :-1] * (1 + TOLERANCE)


def contenders(distances: Floats, k: int) -> Ints:
    """From a long list of distances per query, the positions that can matter for k."""
    order = distances.argpartition(k, axis=1)[:, : k + 1]
    nearest = along(distances, order)
    reach = nearest[:, :k].max(axis=1, keepdims=True) * (1 + TOLERANCE)
    if (nearest[:, k:] > reach).all():
        return order[:, :k]
    count = (distances <= reach).sum(axis=1).max()
    return distances.argpartition(count - 1, axis=1)[:, :count]


def one_by_one(rows: Ints, distances: Floats) -> Neighbours:
    """Neighbours that each have a place of their own, in the order given."""
    copies = np.ones_like(rows)
    places = copies.cumsum(axis=1)
    return Neighbours(rows, distances, copies, places, places)
