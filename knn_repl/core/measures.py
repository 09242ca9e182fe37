"""The figures that say how good some verdicts or estimates are."""

import math
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.fast.tally import TIE

# Classification. A tie among m classes that include the truth earns 1/m, as a fair draw would.


class Verdicts(NamedTuple):
    """The outcome for each tested row."""

    winners: Ints  # a class number, or TIE
    tied_rows: Ints  # one entry for each leader of each tie: the row's position in plan.tested...
    tied_classes: Ints  # ...and the class

    def leaders(self, position: int) -> list[int]:
        """One row's winner, or the classes that tied."""
        if self.winners[position] != TIE:
            return [int(self.winners[position])]
        start, end = self.tied_rows.searchsorted([position, position + 1])
        return sorted(self.tied_classes[start:end].tolist())

    def guesses(self) -> tuple[Ints, Ints, Floats]:
        """Every guess: its row, its class, and the share of the row that it stands for."""
        decided = np.flatnonzero(self.winners != TIE)
        rows = np.r_[decided, self.tied_rows]
        return rows, np.r_[self.winners[decided], self.tied_classes], 1 / np.bincount(rows)[rows]

    def credit(self, truth: Ints) -> Floats:
        """What each row earns. The mean is the accuracy."""
        rows, classes, shares = self.guesses()
        return np.bincount(rows, shares * (classes == truth[rows]), len(truth)).astype(float)


class Accuracies(NamedTuple):
    """The scores for every k."""

    right: Ints
    wrong: Ints
    tied: Ints
    accuracy: Floats
    best_k: int  # the smallest of those with the highest accuracy


def accuracies_of(outcomes: dict[int, Ints], ks: range, total: int) -> Accuracies:
    """Add up in whole numbers, so that accuracies which are equal on paper are equal."""
    right, wrong = outcomes[1], outcomes[-1]
    parts = math.lcm(*(size for size in outcomes if size > 0))
    earned = sum(n.astype(object) * (parts // size) for size, n in outcomes.items() if size > 0)
    accuracy = np.asarray(earned / (parts * total), float)
    return Accuracies(right, wrong, total - right - wrong, accuracy, ks[int(np.argmax(earned))])


def wilson_interval(right: float, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of an accuracy."""
    z = 1.959964
    middle = right + z * z / 2
    spread = z * math.sqrt(right * (total - right) / total + z * z / 4)
    return max(0, (middle - spread) / (total + z * z)), min(1, (middle + spread) / (total + z * z))


def precision_recall(
    truth: Ints, verdicts: Verdicts, classes: int
) -> tuple[Floats, Floats, Floats]:
    """Precision, recall and F1 of every class; NaN where there is nothing to divide by."""
    _, guessed, shares = verdicts.guesses()
    hits = np.bincount(truth, verdicts.credit(truth), classes)
    actual, claimed = np.bincount(truth, minlength=classes), np.bincount(guessed, shares, classes)
    with np.errstate(invalid="ignore"):
        return hits / claimed, hits / actual, 2 * hits / (actual + claimed)


def confusion(truth: Ints, predicted: Ints, classes: int) -> dict[tuple[int, int], int]:
    """How often each (true class, predicted class or TIE) occurs."""
    cells, counts = np.unique(truth * (classes + 1) + predicted + 1, return_counts=True)
    pairs = (divmod(cell, classes + 1) for cell in cells.tolist())
    return {(true, guess - 1): n for (true, guess), n in zip(pairs, counts.tolist(), strict=True)}


# Regression


class Errors(NamedTuple):
    """How far some estimates are from the truth."""

    mae: float  # the mean absolute error
    rmse: float  # the root of the mean squared error
    r2: float | None  # the share of the variance that they explain; None if there is no variance


def errors(truth: Floats, estimates: Floats) -> Errors:
    """How far the estimates are from the truth."""
    misses = np.abs(estimates - truth)
    return errors_of_sums(truth, misses.sum(keepdims=True), (misses**2).sum(keepdims=True))[0]


def errors_of_sums(truth: Floats, absolute: Floats, squared: Floats) -> list[Errors]:
    """The errors for each sum of absolute misses and of squared misses."""
    count, variance = len(truth), float(truth.var()) if np.ptp(truth) else 0
    return [
        Errors(total / count, math.sqrt(square), 1 - square / variance if variance else None)
        for total, square in zip(absolute.tolist(), (squared / count).tolist(), strict=True)
    ]
