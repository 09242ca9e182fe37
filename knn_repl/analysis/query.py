"""Find the neighbours of one query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.model import AnyModel
from knn_repl.core import Average, Classifier, Vote
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.replies import Value


class Query(NamedTuple):
    """A value for every feature. NaN leaves a feature out."""

    values: Floats
    line: int | None = None  # the row that it was taken from, which is not its own neighbour


class Neighbourhood(NamedTuple):
    """A query with its k nearest rows, and all that went into finding them."""

    query: Query
    k: int
    dataset: Dataset
    model: AnyModel  # trained without the query's own row
    lines: Ints  # the line in the file of each of the model's rows
    result: Vote | Average

    @property
    def neighbours(self) -> Ints:
        """Positions among the model's rows, nearest first; over k if some are equally far."""
        return self.result.neighbours

    @property
    def distances(self) -> Floats:
        """Each neighbour's distance."""
        return self.result.distances

    @property
    def classifier(self) -> Classifier:
        """The model, for a question that only classes can answer."""
        if not isinstance(self.model, Classifier):
            raise ValueError("this needs classes, but the model estimates a number")
        return self.model

    def truth(self, row: int) -> Value:
        """The class or the target of one of the model's rows."""
        return self.dataset.truth_on(self.lines[row])

    def at_edge(self) -> tuple[Ints, int]:
        """The neighbours that are as far as the k-th, and the places that are left for them."""
        edge = self.neighbours[self.distances == self.distances[-1]]
        return edge, self.k - (len(self.neighbours) - len(edge))


def neighbourhood(
    dataset: Dataset, model: AnyModel, query: Query | Sequence[Value], k: int
) -> Neighbourhood:
    """Run kNN on one query. Plain values are numbers, words, or None to leave a feature out."""
    if not isinstance(query, Query):
        pairs = zip(dataset.features, query, strict=True)
        values = [own.words.index(v) if own.words and isinstance(v, str) else v for own, v in pairs]
        query = Query(np.array(values, dtype=float))
    model, lines = training_rows(dataset, model, query)
    answer = model.classify if isinstance(model, Classifier) else model.estimate
    return Neighbourhood(query, k, dataset, model, lines, answer(query.values, k))


def row_query(dataset: Dataset, line: int) -> Query:
    """The row on a line of the file as a query, filled from the other rows under `missing fill`."""
    row = dataset.row_on(line)
    values = dataset.rows_on([line])[0] if row is None else dataset.rows[row].copy()
    missing = np.flatnonzero(np.isnan(values))
    if len(missing) and dataset.missing == "fill":
        values[missing] = dataset.typical(missing)
    return Query(values, line)


def training_rows(dataset: Dataset, model: AnyModel, query: Query | None) -> tuple[AnyModel, Ints]:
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
