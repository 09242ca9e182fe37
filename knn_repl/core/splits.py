"""Ways to set test rows aside. A split is an array of the rows to test; the rest train."""

import numpy as np

from knn_repl.core.arrays import Ints


def folds(labels: Ints, count: int, seed: int) -> list[Ints]:
    """Deal the rows into folds like cards, one class after another, so each gets its share."""
    deck = _shuffled_by_class(labels, seed)
    return [np.sort(deck[fold::count]) for fold in range(count)]


def holdout(labels: Ints, size: int, seed: int) -> Ints:
    """A random sample in which every class has its share."""
    evenly_spaced = (2 * np.arange(size) + 1) * len(labels) // (2 * size)
    return np.sort(_shuffled_by_class(labels, seed)[evenly_spaced])


def shuffle(count: int, size: int, seed: int) -> Ints:
    """The rows that scikit-learn's train_test_split tests. Classes play no part in it."""
    return np.sort(np.random.RandomState(seed).permutation(count)[:size])


def others(rows: Ints, count: int) -> Ints:
    """The rows that a split leaves for training."""
    kept = np.ones(count, bool)
    kept[rows] = False
    return kept.nonzero()[0]


def _shuffled_by_class(labels: Ints, seed: int) -> Ints:
    """Classes come in the order of their first rows, so their names make no difference."""
    first_row = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_row, labels, np.arange(len(labels)))
    turn = first_row.argsort().argsort().astype(np.min_scalar_type(len(first_row)))
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    deck: Ints = shuffled[turn[labels[shuffled]].argsort(kind="stable")]
    return deck
