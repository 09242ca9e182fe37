"""Choose the features that show the classes best."""

from itertools import combinations

import numpy as np

from knn_repl.core import Classifier, evaluation
from knn_repl.core.arrays import Floats, Ints, pick

SAMPLE = 1000
SHORTLIST = 7


def best_features(model: Classifier, count: int) -> list[int]:
    """The features along which the classes lie furthest apart, in the table's order."""
    rows, labels = _sample(model)
    apart = np.array([_separation(column, labels) for column in rows.T]) - (model.weights == 0)
    return sorted(np.argsort(-apart, kind="stable")[:count].tolist())


def best_pair(model: Classifier) -> list[int]:
    """Of the most promising features, the two that classify best together."""
    shortlist, (rows, labels) = best_features(model, SHORTLIST), _sample(model)
    if len(shortlist) <= 2 or len(rows) < 3:
        return shortlist[:2]

    def right(pair: tuple[int, int]) -> int:
        small = Classifier(
            rows[:, pair], labels, text=model.text[list(pair)], classes=model.classes
        )
        k = min(7, len(rows) - 1)
        return int(
            evaluation.scores(small, evaluation.leave_one_out(labels), range(k, k + 1))[0, 0]
        )

    return list(max(combinations(shortlist, 2), key=right))


def _sample(model: Classifier) -> tuple[Floats, Ints]:
    count = len(model.rows)
    some = (
        np.arange(count)
        if count <= SAMPLE
        else np.random.default_rng(0).choice(count, SAMPLE, False)
    )
    return pick(model.rows, some), model.labels[some]


def _separation(column: Floats, labels: Ints) -> float:
    """The share of a column's variance that lies between the classes."""
    centred = column - column.mean()
    between = np.bincount(labels, centred) ** 2 / np.maximum(np.bincount(labels), 1)
    return float(between.sum() / (centred @ centred)) if centred @ centred else 0.0
