"""Test a classifier on rows whose classes are known."""

import math
from collections.abc import Iterator
from itertools import chain, starmap
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints, Progress, no_progress, pick
from knn_repl.core.classifier import Classifier
from knn_repl.core.missing import fill, typical_without_each_row
from knn_repl.core.search.threads import results
from knn_repl.core.splits import others
from knn_repl.core.vote import TIE, find_winners

# Tables of these sizes have their folds run side by side. Smaller ones gain nothing from threads,
# and larger ones use every core within a fold, in less memory.
SIDE_BY_SIDE = range(8000, 400_000)
Answers = Iterator[tuple[Ints, Ints]]  # batches of (test rows, their winners for each k)


class Trial(NamedTuple):
    """Which rows are tested, and what the classifier may see meanwhile."""

    kind: str  # "splits", "loo", "train" or "outside"
    tested: Ints  # row numbers, in order
    truth: Ints  # their classes
    splits: tuple[Ints, ...] = ()
    queries: Floats | None = None  # for "outside": rows that are not among the training rows

    def training_rows(self, rows: int) -> int:
        """The fewest rows that any test row is classified from: the largest possible k."""
        return rows - max(map(len, self.splits), default=self.kind == "loo")


def on_splits(labels: Ints, splits: list[Ints]) -> Trial:
    """Test each split with a classifier trained on the other rows."""
    tested = np.sort(np.concatenate(splits))
    return Trial("splits", tested, labels[tested], tuple(splits))


def leave_one_out(labels: Ints) -> Trial:
    """Test each row with a classifier trained on all the others."""
    return Trial("loo", np.arange(len(labels)), labels)


def on_training_rows(labels: Ints) -> Trial:
    """Test the very rows that the classifier knows."""
    return Trial("train", np.arange(len(labels)), labels)


def on_new_rows(queries: Floats, truth: Ints) -> Trial:
    """Test rows from elsewhere."""
    return Trial("outside", np.arange(len(truth)), truth, queries=queries)


def predictions(model: Classifier, trial: Trial, k: int, progress: Progress = no_progress) -> Ints:
    """The winner, or TIE, for each tested row."""
    predicted = np.empty(len(trial.tested), int)
    for places, winners in _answers(model, trial, range(k, k + 1), progress):
        predicted[places] = winners[0]
    return predicted


def scores(model: Classifier, trial: Trial, ks: range, progress: Progress = no_progress) -> Ints:
    """Right, wrong and tied for every k, as (ks, 3), from one search per split."""
    right, tied = np.zeros((2, len(ks)), int)
    for places, winners in _answers(model, trial, ks, progress):
        right += (winners == trial.truth[places]).sum(axis=1)
        tied += (winners == TIE).sum(axis=1)
    return np.column_stack([right, len(trial.tested) - right - tied, tied])


def _answers(model: Classifier, trial: Trial, ks: range, progress: Progress) -> Answers:
    """The winners, batch by batch, with their positions in trial.tested."""
    done = 0
    for rows, winners in _batches(model, trial, ks):
        yield trial.tested.searchsorted(rows), winners
        done += len(rows)
        progress(done / len(trial.tested))


def _batches(model: Classifier, trial: Trial, ks: range) -> Answers:
    """Train each classifier that the trial needs, and let it answer for its rows."""

    def answer(trained: Classifier, rows: Ints) -> Answers:
        queries = pick(model.given, rows) if trial.queries is None else trial.queries
        if trained.rules.missing == "fill":
            queries = fill(queries, trained.typical)
        leave_out = None
        if trial.kind == "loo":
            queries, leave_out = pick(trained.rows, rows), rows
        for poll in trained.polls(queries, ks, leave_out=leave_out):
            yield rows[poll.which], find_winners(poll.leaders)

    def fold(split: Ints) -> Answers:
        return answer(model.changed(keep=others(split, len(model.rows))), split)

    if len(trial.splits) > 1 and model.rows.size in SIDE_BY_SIDE and len(ks) <= 100:
        yield from chain.from_iterable(results(lambda split: list(fold(split)), trial.splits))
    elif trial.splits:
        yield from chain.from_iterable(map(fold, trial.splits))
    elif trial.kind == "loo" and np.isnan(model.given).any():
        yield from chain.from_iterable(starmap(answer, _filled_without_own_row(model)))
    else:
        yield from answer(model, trial.tested)


def _filled_without_own_row(model: Classifier) -> Iterator[tuple[Classifier, Ints]]:
    """Leave-one-out with gaps: rows whose absence gives the same fill values share a round."""
    typical = typical_without_each_row(model.given, model.text)
    fills, round_of_row = np.unique(typical, axis=0, return_inverse=True)
    for number, values in enumerate(fills):
        filled = Classifier(
            fill(model.given, values),
            model.labels,
            model.rules._replace(missing="skip"),
            weights=model.weights,
            text=model.text,
            classes=model.classes,
        )
        yield filled, np.flatnonzero(round_of_row.ravel() == number)


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of an accuracy."""
    z = 1.959964
    middle = right + z * z / 2
    spread = z * math.sqrt(right * (total - right) / total + z * z / 4)
    return max(0, (middle - spread) / (total + z * z)), min(1, (middle + spread) / (total + z * z))


def class_scores(truth: Ints, predicted: Ints, classes: int) -> tuple[Floats, Floats, Floats]:
    """Precision, recall and F1 of every class; NaN where there is nothing to divide by."""
    hits = np.bincount(truth[truth == predicted], minlength=classes)
    actual = np.bincount(truth, minlength=classes)
    claimed = np.bincount(predicted[predicted != TIE], minlength=classes)
    with np.errstate(invalid="ignore"):
        return hits / claimed, hits / actual, 2 * hits / (actual + claimed)


def confusion(truth: Ints, predicted: Ints, classes: int) -> dict[tuple[int, int], int]:
    """How often each (true class, predicted class or TIE) occurs."""
    cells, counts = np.unique(truth * (classes + 1) + predicted + 1, return_counts=True)
    pairs = (divmod(cell, classes + 1) for cell in cells.tolist())
    return {(true, guess - 1): n for (true, guess), n in zip(pairs, counts.tolist(), strict=True)}
