"""Find the neighbours of one query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.model import Model
from knn_repl.core import Vote
from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.missing import typical_values
from knn_repl.datasets.dataset import Dataset


class Query(NamedTuple):
    """A value for every feature. NaN leaves a feature out."""

    values: Floats
    line: int | None = None  # the row that it was taken from, which is not its own neighbour


class Neighbourhood(NamedTuple):
    """A query with its k nearest rows, and all that went into finding them."""

    query: Query
    k: int
    dataset: Dataset
    model: Model  # trained without the query's own row
    lines: Ints  # the line in the file of each of the model's rows
    result: Vote

    @property
    def neighbours(self) -> Ints:
        """Positions among the model's rows, nearest first; over k if some are equally far."""
        return self.result.neighbours

    @property
    def distances(self) -> Floats:
        """Each neighbour's distance."""
        return self.result.distances


def neighbourhood(
    dataset: Dataset, model: Model, query: Query | Sequence[float], k: int
) -> Neighbourhood:
    """Run kNN on one query."""
    if not isinstance(query, Query):
        query = Query(np.array(query, dtype=float))
    model, lines = training_rows(dataset, model, query)
    return Neighbourhood(query, k, dataset, model, lines, model.classify(query.values, k))


def row_query(dataset: Dataset, line: int) -> Query:
    """The row on a line of the file as a query. The other rows fill its missing values."""
    values = dataset.rows[dataset.row_on(line)].copy()
    missing = np.isnan(values)
    if missing.any():
        text = np.array([feature.words is not None for feature in dataset.features])
        values[missing] = typical_values(dataset.rows[:, missing], text[missing])
    return Query(values, line)


def training_rows(dataset: Dataset, model: Model, query: Query | None) -> tuple[Model, Ints]:
    """A model of every row but the query's own, and the lines of those rows."""
    own = own_row(dataset, query)
    if own is None:
        return model, dataset.lines
    others = np.delete(np.arange(len(dataset.lines)), own)
    return model.changed(keep=others), dataset.lines[others]


def own_row(dataset: Dataset, query: Query | None) -> int | None:
    """The training row that the query was taken from, if any."""
    return dataset.row_on(query.line) if query and query.line else None


def largest_k(dataset: Dataset, query: Query | None) -> int:
    """How many rows can be the query's neighbours."""
    return len(dataset.lines) - (own_row(dataset, query) is not None)
