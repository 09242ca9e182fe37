"""Weighted votes that floats cannot call. On paper 1/2 + 1/3 + 1/6 is 1; in floats it is not."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from knn_repl.core import knn
from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.exact import long_decimals, rounded
from knn_repl.core.ranking import Ranked
from knn_repl.core.rules import Rules
from knn_repl.core.space import Queries, Space


@np.errstate(over="ignore")
def in_range(distances: Floats, nearest: Floats) -> Floats:
    """The distances, in another unit if 1 / distance² would not fit in a float."""
    extreme = (nearest > 1e60) | ((nearest > 0) & (nearest < 1e-60))
    return np.minimum(distances / np.where(extreme, nearest, 1), 1e150)


@np.errstate(over="ignore")
def vote_error(ranked: Ranked, starts: Ints) -> Floats:
    """For each query, the share by which two weighted votes can differ and yet be equal on paper.

    `starts` holds each query's first entry. Rows on the query vote in whole numbers, with no error.
    """
    shares = ranked.errors / np.maximum(ranked.distances, 5e-324)
    error = np.maximum.reduceat(shares, starts) + 1e-15 * np.diff(starts, append=len(shares))
    return np.where(ranked.distances[starts] > 0, np.minimum(8 * error, 1), 0)


def leaders_on_paper(
    space: Space, queries: Queries, ranked: Ranked, labels: list[Any], ks: list[int], rules: Rules
) -> list[list[Any]]:
    """One query's leaders for each k, by the same steps as ever, but in long decimals."""
    ranked = ranked.take(ranked.first_place <= max(ks))
    totals = space.on_paper(queries, ranked.query, ranked.rows)
    with long_decimals():
        roots = {total: space.metric.root(total) for total in set(totals)}
        distances, result = [roots[total] for total in totals], []
        for k in ks:
            weights = knn.weights(distances, list(_shares(ranked, k, rules)), rules.voting)
            votes = knn.vote(labels[: len(weights)], weights)
            result.append(knn.leaders({label: rounded(count) for label, count in votes.items()}))
    return result


def _shares(ranked: Ranked, k: int, rules: Rules) -> Iterator[Decimal]:
    """The places that each entry gets, for all the copies that it stands for."""
    columns = ranked.copies.tolist(), ranked.first_place.tolist(), ranked.last_place.tolist()
    for copies, first, last in zip(*columns, strict=True):
        if first <= k < last and rules.equidistant == "share":
            yield Decimal(copies * (k + 1 - first)) / (last + 1 - first)
        else:
            yield Decimal(copies if first <= k else 0)
