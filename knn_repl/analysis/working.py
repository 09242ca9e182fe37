"""The arithmetic of distances, step by step, as it would be done on paper."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.core import Model, metrics
from knn_repl.core.arrays import Floats
from knn_repl.core.metrics import metric_for
from knn_repl.core.scaling import FARTHEST
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import _
from knn_repl.replies import Record
from knn_repl.wording import format_number


class Working(NamedTuple):
    """How the distance from a query to one row comes about. None is a number too large to hold."""

    title: str  # of the row
    scale: str
    metric: str | float
    steps: list[Record]  # one for each feature: `query`, `row`, `weight`, `gap`, `term` and more
    total: float | None  # of the steps' terms
    lengths: tuple[float | None, ...]  # under cosine, those of the query and of the row
    distance: float | None


def working(dataset: Dataset, model: Model, query: Floats, row: Floats, title: str) -> Working:
    """Work out the distance between two rows of values."""
    sums, gaps = model.working(query, row[None]), model.gaps(query, row[None])[0]
    scaling, both_squares = model.scaling, squares(sums) if model.metric.by_angle else ()
    scaled_query, scaled_row = scaling.apply(query), scaling.apply(row)
    steps = []
    for n, feature in enumerate(dataset.features):
        known = not np.isnan(query[n])
        step = {
            "feature": feature.name,
            "query": feature.shown(query[n]),
            "row": feature.shown(row[n]),
            "known": known,
            "text": bool(feature.words),
        }
        figures = {"weight": model.weights[n], "gap": gaps[n], "term": sums.terms[0, n]}
        if known and not feature.words and scaling.stretch[n]:
            figures |= {"centre": scaling.centre[n], "spread": 1 / scaling.stretch[n]}
            figures |= {"scaled_query": scaled_query[n], "scaled_row": scaled_row[n]}
        if both_squares:
            figures |= {"query_square": both_squares[0][n], "row_square": both_squares[1][0, n]}
        steps.append(step | {name: finite(figure) for name, figure in figures.items()})
    lengths = tuple(_root(own.sum()) for own in both_squares)
    total, distance = finite(sums.totals[0]), finite(sums.distances[0])
    return Working(title, model.rules.scale, model.rules.metric, steps, total, lengths, distance)


def formulas(model: Model, query: Floats, rows: Floats, in_full: bool) -> list[str]:
    """For each row, its distance as a formula: of every feature's gap, or of their total alone."""
    sums, metric = model.working(query, rows), model.rules.metric
    if model.metric.by_angle:
        length, squared = _root(squares(sums)[0].sum()), squares(sums)[1].sum(axis=1)
        pairs = zip(sums.totals.tolist(), squared.tolist(), strict=True)
        return [cosine_formula(product, length, _root(own)) for product, own in pairs]
    if in_full:
        return [formula(metric, powers(metric, gaps)) for gaps in model.gaps(query, rows).tolist()]
    return [formula(metric, [short(total)]) for total in sums.totals.tolist()]


def squares(sums: metrics.Working) -> tuple[Floats, Floats]:
    """Under cosine, the terms of the query's squared length and of the rows'."""
    assert sums.query_squares is not None
    assert sums.row_squares is not None
    return sums.query_squares, sums.row_squares


def _root(square: float) -> float | None:
    return math.sqrt(square) if square < FARTHEST else None


def powers(metric: str | float, gaps: Iterable[float | None]) -> list[str]:
    """The terms that the gaps become, such as `3^2`."""
    power = metric_for(metric).power
    return [short(gap) + ("" if power in (1, math.inf) else f"^{short(power, 15)}") for gap in gaps]


def formula(metric: str | float, terms: Sequence[str]) -> str:
    """The terms combined into a distance, such as `sqrt(3^2 + 4^2)`."""
    power, total = metric_for(metric).power, " + ".join(terms)
    if power == math.inf:
        return _("the largest of {terms}").format(terms=", ".join(terms))
    if power == 1:
        return total
    return f"sqrt({total})" if power == 2 else f"({total})^(1/{short(power, 15)})"


def cosine_formula(product: float | None, *lengths: float | None) -> str:
    """1 - the dot product / the two lengths. A row of zeros has a cosine of 0."""
    if 0 in lengths:
        return "1 - 0"
    return f"1 - {signed(product)} / ({' x '.join(map(short, lengths))})"


def finite(figure: float) -> float | None:
    """A plain float, or None if it overflowed. JSON has no infinity."""
    return float(figure) if abs(figure) < FARTHEST else None


def short(figure: float | None, digits: int = 4) -> str:
    """A figure rounded for reading."""
    if figure is None or finite(figure) is None:
        return _("(too large)")
    return format_number(figure, digits)


def signed(figure: float | None, digits: int = 4) -> str:
    """A figure that follows an operator: 3, or (-3)."""
    text = short(figure, digits)
    return f"({text})" if text.startswith("-") else text
