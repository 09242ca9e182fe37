"""Spot distances that are the same sum, so that tables full of ties need little exact arithmetic.

Each pair of a query and a row gets a signature, and equal signatures mean equal distances on
paper. Short decimals become whole numbers, which floats add up without error, and features with the
same scale are added together: 3² + 4² and 5² + 0² get the same signature.
"""

import math

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints, changes
from knn_repl.core.exact import as_whole_numbers, decimal, long_decimals
from knn_repl.core.scaling import BY_DEVIATION, Scaling
from knn_repl.core.space import Queries, Space

LARGEST_TERM = 2.0**40  # thousands of these still add up exactly


@np.errstate(over="ignore")
def signatures(
    space: Space, queries: Queries, query: Ints, rows: Ints, least: Floats
) -> tuple[Floats, Flags]:
    """A signature for each pair, and whether it is plainly at distance 0. None is under `least`."""
    asked = queries.take(query)
    x, q, scaling = space.values(rows, asked), asked.values, asked.scaling
    counts = scaling.used_weights > 0
    differs = (x != q) & counts
    own = np.zeros(len(rows), bool)  # whether the query has a scaling that others do not share
    if scaling.per_query:
        moved = (scaling.low != space.scaling.low) | (scaling.high != space.scaling.high)
        own = moved.any(axis=1) | (scaling.kind in BY_DEVIATION)

    is_zero = ~differs.any(axis=1)
    if space.metric.by_angle:
        a, b = np.sign(scaling.weighted(x)), np.sign(scaling.weighted(q))
        products = a * b * ~(scaling.text & differs)
        overlap = products.any(axis=1)
        # Rows that share no feature are at a right angle, and rows along one axis are in line.
        plain = ~overlap | (np.abs(a).sum(axis=1) + np.abs(b).sum(axis=1) == 2)
        terms, odd = _products(x, q, scaling, counts & ~plain[:, None], own)
        sizes = np.where(plain, products.sum(axis=1), 2)[:, None]
        is_zero = (is_zero & overlap) | (sizes[:, 0] == 1)
    else:
        if space.metric.power == math.inf:  # only the gaps that may be the largest matter
            differs &= scaling.gaps(x, q) >= least[:, None]
        terms, sizes, odd = _powers(x, q, scaling, differs, own, space.metric.power)

    order, starts = _groups(space.scaling)
    add = np.maximum if space.metric.power == math.inf else np.add
    columns = [add.reduceat(table[:, order], starts, axis=1) for table in terms]
    columns.append(sizes[:, sizes.any(axis=0)])
    if odd.any() or own.any():  # other values can only be matched as they are, within one query
        columns.append(np.where(odd, x, np.inf)[:, odd.any(axis=0)])
        columns.append(np.where(own | odd.any(axis=1), query, -1.0)[:, None])
    return np.hstack(columns), is_zero


def _powers(
    x: Floats, q: Floats, scaling: Scaling, differs: Flags, own: Flags, power: float
) -> tuple[list[Floats], Floats, Flags]:
    """Whole gaps to the power p where those can be added, the other whole gaps, and the rest."""
    if scaling.text.all():
        sizes, whole = differs * 1.0, differs
    else:
        (whole_x, whole_q), short, _ = as_whole_numbers(x, q)
        whole = differs & (scaling.text | (short & (scaling.kind != "sigmoid")))
        sizes = np.where(scaling.text, 1, np.abs(whole_x - whole_q)) * whole
    terms = sizes if power in (1, math.inf) else np.rint(sizes**power)
    exact = (terms <= (1 if power % 1 > 0 else LARGEST_TERM)) & (~own[:, None] | scaling.text)
    return [np.where(exact, terms, 0)], sizes * ~exact, differs & ~whole


def _products(
    x: Floats, q: Floats, scaling: Scaling, counts: Flags, own: Flags
) -> tuple[list[Floats], Flags]:
    """The whole terms of x·q, x·x and q·q, and the values that do not give whole terms."""
    (a, b, centre), short, _ = as_whole_numbers(x, q, np.atleast_2d(scaling.centre))
    a, b = np.where(scaling.text, 1, a - centre), np.where(scaling.text, 1, b - centre)
    short &= (a * a + b * b <= LARGEST_TERM) & ~own[:, None] & (scaling.kind not in BY_DEVIATION)
    whole = counts & (scaling.text | short)
    terms = a * b * ~(scaling.text & (x != q)), a * a, b * b
    return [np.where(whole, table, 0) for table in terms], counts & ~whole


def _groups(scaling: Scaling) -> tuple[Ints, Ints]:
    """The features in an order that keeps those with one scale together, and each group's start."""

    def scale(feature: int) -> object:
        if scaling.text[feature] or scaling.kind == "none":
            return bool(scaling.text[feature])
        if scaling.kind == "minmax":
            return ("span", decimal(scaling.high[feature]) - decimal(scaling.low[feature]))
        return ("alone", feature)

    seen: dict[object, int] = {}
    with long_decimals():
        keys = [(weight, scale(n)) for n, weight in enumerate(scaling.weights.tolist())]
    groups = np.array([seen.setdefault(key, len(seen)) for key in keys])
    order = groups.argsort(kind="stable")
    return order, changes(groups[order]).nonzero()[0]
