"""k nearest neighbours: to answer a query (a new case), ask the k known rows most like it.

1. Measure the `distance` from the query to every row.
2. The k nearest rows get one place each. If rows are equally far, they get `shares` of a place.
3. Turn the shares into `weights`, so that nearer rows may count for more.
4. To name a class, hold a `vote` and find its `leaders`. To estimate a number, take the `average`.

An example with k = 2. Four rows have the classes A, B, A, B and lie at distances 1, 2, 2, 5.
The first row takes one place. Two rows are equally far for the other place, so each gets half:

>>> distances = [1, 2, 2, 5]
>>> votes = vote(["A", "B", "A", "B"], weights(distances, shares(distances, k=2)))
>>> {name: float(count) for name, count in votes.items()}, leaders(votes)
({'A': 1.5, 'B': 0.5}, ['A'])

Every typed query runs this code. Around it, scaling.py brings the features onto one scale first,
and ranking.py makes sure that distances which are equal on paper are equal here too.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from knn_repl.core.arrays import Floats

Number = Any  # a float, or a Fraction or Decimal where rounding would matter
VOTING_POWER = {"uniform": 0, "distance": 1, "squared": 2}


def distance(gaps: Floats, p: float) -> Floats:
    """Each row's distance, from its gaps. A gap is |row - query| in one feature, or column.

    p = 2 squares the gaps, adds them and takes the square root (Euclidean). p = 1 only adds them
    (Manhattan), and p = infinity takes the largest (Chebyshev). axis=-1 means along each row.
    """
    result: Floats = gaps.max(axis=-1) if p == math.inf else (gaps**p).sum(axis=-1) ** (1 / p)
    return result


def shares(distances: Sequence[Number], k: int, equidistant: str = "share") -> list[Number]:
    """How much of one of the k places each row gets.

    A row nearer than the k-th gets a whole place, and a further row gets none. The rows exactly as
    far as the k-th are on the edge, and there may be more of them than there are places left.
    Then they "share" those places, or the "first" of them take them, or "all" get a whole one.
    """
    edge = sorted(distances)[k - 1]
    result: list[Number] = [1 if far < edge else 0 for far in distances]
    on_edge = [row for row, far in enumerate(distances) if far == edge]
    places_left = k - sum(result)

    share: Number = 1
    if equidistant == "first":
        on_edge = on_edge[:places_left]
    elif equidistant == "share" and len(on_edge) > places_left:
        share = Fraction(places_left, len(on_edge))
    for row in on_edge:
        result[row] = share
    return result


def weights(
    distances: Sequence[Number], shares: Sequence[Number], voting: str = "uniform"
) -> list[Number]:
    """How much each row counts: its share ("uniform"), or that over distance or distance²."""
    if voting == "uniform":
        return list(shares)
    rows = zip(distances, shares, strict=True)
    if min(distances) == 0:  # nothing can be divided by 0, so rows at distance 0 decide alone
        return [share if far == 0 else 0 for far, share in rows]
    return [share / far ** VOTING_POWER[voting] for far, share in rows]


def vote(labels: Iterable[Any], weights: Iterable[Number]) -> dict[Any, Number]:
    """Each class's votes: the sum of its rows' weights."""
    votes: dict[Any, Number] = {}
    for label, weight in zip(labels, weights, strict=True):
        if weight:
            votes[label] = votes.get(label, 0) + weight
    return votes


def leaders(votes: dict[Any, Number]) -> list[Any]:
    """The classes with the most votes. One leader is the winner, and several are a tie."""
    most = max(votes.values())
    return [label for label, count in votes.items() if count == most]


def nearest_of(tied: list[Any], labels: Iterable[Any], distances: Iterable[Number]) -> list[Any]:
    """Ties stand unless the user asks for this: keep the class with the nearest row."""
    nearest = dict.fromkeys(tied, math.inf)
    for label, far in zip(labels, distances, strict=True):
        if label in nearest:
            nearest[label] = min(nearest[label], far)
    return leaders({label: -far for label, far in nearest.items()})  # the nearest scores highest


def average(targets: Iterable[float], weights: Sequence[Number]) -> float:
    """The mean of the rows' values, in which each row counts as much as its weight."""
    total = math.fsum(weight * target for weight, target in zip(weights, targets, strict=True))
    return total / math.fsum(weights)
