"""Choose the features that say most about the classes or the target."""

from itertools import combinations

import numpy as np

from knn_repl.core import Classifier, Model, evaluation
from knn_repl.core.arrays import Floats, Ints, pick

SAMPLE = 1000
SHORTLIST = 7
TARGET_CLASSES = 6  # a target is judged as if it were so many classes of equal size


def best_features(model: Model, count: int) -> list[int]:
    """The features along which the classes lie furthest apart, in the table's order."""
    rows, labels = _sample(model)
    apart = np.array([_separation(column, labels) for column in rows.T]) - (model.weights == 0)
    return sorted(np.argsort(-apart, kind="stable")[:count].tolist())


def best_pair(model: Model) -> list[int]:
    """Of the most promising features, the two that classify best together."""
    shortlist, (rows, labels) = best_features(model, SHORTLIST), _sample(model)
    if len(shortlist) <= 2 or len(rows) < 3:
        return shortlist[:2]

    def right(pair: tuple[int, int]) -> int:
        small = Classifier(rows[:, pair], labels, text=model.text[list(pair)])
        plan, k = evaluation.leave_one_out(small.labels), min(7, len(rows) - 1)
        return int(evaluation.scores(small, plan, range(k, k + 1))[0, 0])

    return list(max(combinations(shortlist, 2), key=right))


def _sample(model: Model) -> tuple[Floats, Ints]:
    """Some of the rows, and their classes."""
    some = np.arange(len(model.rows))
    if len(some) > SAMPLE:
        some = np.random.default_rng(0).choice(len(some), SAMPLE, replace=False)
    if isinstance(model, Classifier):
        return pick(model.rows, some), model.labels[some]
    edges = np.quantile(model.truth[some], np.arange(1, TARGET_CLASSES) / TARGET_CLASSES)
    return pick(model.rows, some), edges.searchsorted(model.truth[some])


def _separation(column: Floats, labels: Ints) -> float:
    """The share of a column's variance that lies between the classes."""
    centred = (column - column.mean()) / (np.ptp(column) or 1)
    between = np.bincount(labels, centred) ** 2 / np.maximum(np.bincount(labels), 1)
    return float(between.sum() / (centred @ centred)) if centred @ centred else 0.0
