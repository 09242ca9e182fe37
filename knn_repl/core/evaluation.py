"""Test a model on rows whose classes or values are known."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Floats, Ints, Progress, no_progress, pick
from knn_repl.core.classifier import Classifier
from knn_repl.core.fast.jobs import Job, Kind, Result, Work, jobs, run
from knn_repl.core.fast.search import Batch
from knn_repl.core.fast.tally import TIE
from knn_repl.core.regressor import Regressor
from knn_repl.core.splits import others

Truth = NDArray[Any]  # class numbers, or targets


class Plan(NamedTuple):
    """Which rows are tested, and what the model may learn from meanwhile."""

    kind: str  # "splits", "loo", "train" or "outside"
    tested: Ints  # row numbers, in order
    truth: Truth  # of those rows
    splits: tuple[Ints, ...] = ()
    queries: Floats | None = None  # for "outside": rows that are not among the training rows

    def training_rows(self, rows: int) -> int:
        """The fewest rows that any test row is answered from: the largest possible k."""
        return rows - max(map(len, self.splits), default=self.kind == "loo")


def on_splits(truth: Truth, splits: list[Ints]) -> Plan:
    """Test each split with a model trained on the other rows."""
    tested = np.sort(np.concatenate(splits))
    return Plan("splits", tested, truth[tested], tuple(splits))


def leave_one_out(truth: Truth) -> Plan:
    """Test each row with a model trained on all the others."""
    return Plan("loo", np.arange(len(truth)), truth)


def on_training_rows(truth: Truth) -> Plan:
    """Test the very rows that the model knows."""
    return Plan("train", np.arange(len(truth)), truth)


def on_new_rows(queries: Floats, truth: Truth) -> Plan:
    """Test rows from elsewhere."""
    return Plan("outside", np.arange(len(truth)), truth, queries=queries)


def _carry_out(
    model: Kind,
    plan: Plan,
    ks: range,
    work: Work[Kind, Result],
    progress: Progress,
    votings: Sequence[str] = (),
) -> Job[Result]:
    """Train each model that the plan needs, and do the work for each batch of its test rows."""
    measure = any(voting != "uniform" for voting in votings)

    def rounds() -> Iterator[Job[Result]]:
        for split in plan.splits:
            trained = model.changed(keep=others(split, len(model.rows)))
            queries = trained.fill(pick(model.given, split))
            yield from jobs(trained, queries, plan.tested.searchsorted(split), ks, work, measure)
        if not plan.splits:
            queries = model.rows if plan.queries is None else model.fill(plan.queries)
            asked = None if plan.kind == "loo" else queries
            yield from jobs(model, asked, plan.tested, ks, work, measure)

    return run(rounds(), model, len(plan.tested), ks[-1], progress, len(plan.splits) or 1)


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


class Baseline(NamedTuple):
    """The result of always guessing the commonest class of the training rows."""

    accuracy: float
    classes: list[int]  # several, if they are equally common


def verdicts(model: Classifier, plan: Plan, k: int, progress: Progress = no_progress) -> Verdicts:
    """The winner, or the tied classes, for each tested row."""

    def decide(trained: Classifier, batch: Batch) -> Verdicts:
        [count] = trained.count(batch, range(k, k + 1))
        winners = count.winners()[0]
        counter, query = np.nonzero(count.leaders[:, 0] & (winners == TIE))
        return Verdicts(winners, batch.which[query], count.classes[counter, query].astype(int))

    winners, ties = np.empty(len(plan.tested), int), [np.empty((2, 0), int)]
    for which, part in _carry_out(model, plan, range(k, k + 1), decide, progress):
        winners[which] = part.winners
        ties.append(np.array(part[1:]))
    rows, classes = np.hstack(ties)
    order = np.lexsort((classes, rows))
    return Verdicts(winners, rows[order], classes[order])


def predictions(model: Classifier, plan: Plan, k: int, progress: Progress = no_progress) -> Ints:
    """The winner, or TIE, for each tested row."""
    return verdicts(model, plan, k, progress).winners


def accuracies(
    model: Classifier, plan: Plan, ks: range, progress: Progress = no_progress
) -> Accuracies:
    """The scores for every k, from one search for each split."""
    return accuracies_by_voting(model, plan, ks, [model.rules.voting], progress)[0]


def accuracies_by_voting(
    model: Classifier,
    plan: Plan,
    ks: range,
    votings: Sequence[str],
    progress: Progress = no_progress,
) -> list[Accuracies]:
    """The scores for every k under each kind of voting. They all share one search."""

    def score(trained: Classifier, batch: Batch) -> list[list[tuple[slice, dict[int, Ints]]]]:
        truth = plan.truth[batch.which]
        counts = (trained.count(batch, ks, model.rules._replace(voting=each)) for each in votings)
        return [[(count.ks, count.outcomes(truth)) for count in each] for each in counts]

    totals: list[dict[int, Ints]] = [defaultdict(lambda: np.zeros(len(ks), int)) for _ in votings]
    for _, found in _carry_out(model, plan, ks, score, progress, votings):
        for total, parts in zip(totals, found, strict=True):
            for part, outcomes in parts:
                for outcome, queries in outcomes.items():
                    total[outcome][part] += queries
    return [_accuracies(total, ks, len(plan.tested)) for total in totals]


def _accuracies(outcomes: dict[int, Ints], ks: range, total: int) -> Accuracies:
    """Add up in whole numbers, so that accuracies which are equal on paper are equal."""
    right, wrong = outcomes[1], outcomes[-1]
    parts = math.lcm(*(size for size in outcomes if size > 0))
    earned = sum(n.astype(object) * (parts // size) for size, n in outcomes.items() if size > 0)
    accuracy = np.asarray(earned / (parts * total), float)
    return Accuracies(right, wrong, total - right - wrong, accuracy, ks[int(np.argmax(earned))])


def scores(model: Classifier, plan: Plan, ks: range, progress: Progress = no_progress) -> Ints:
    """Right, wrong and tied for every k, as (ks, 3)."""
    return np.column_stack(accuracies(model, plan, ks, progress)[:3])


def baseline(model: Classifier, plan: Plan) -> Baseline:
    """Guess the class that is commonest in the training rows of all the rounds together."""
    counts = np.bincount(model.labels) * max(len(plan.splits), 1)
    for split in plan.splits:
        counts -= np.bincount(model.labels[split], minlength=len(counts))
    commonest = np.flatnonzero(counts == counts.max())
    hits = int(np.isin(plan.truth, commonest).sum())
    return Baseline(hits / (len(commonest) * len(plan.truth)), commonest.tolist())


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


class ErrorsByK(NamedTuple):
    """The errors for every k."""

    errors: list[Errors]
    best_k: int  # the smallest of those with the lowest RMSE


def estimates(model: Regressor, plan: Plan, k: int, progress: Progress = no_progress) -> Floats:
    """The estimate for each tested row."""
    result, ks = np.empty(len(plan.tested)), range(k, k + 1)
    for which, found in _carry_out(model, plan, ks, lambda m, b: m.averages(b, ks), progress):
        result[which] = found[0]
    return result


def baseline_estimates(model: Regressor, plan: Plan) -> Floats:
    """For each tested row, the mean of the rows that it would be estimated from."""
    targets = model.targets
    if plan.kind == "loo":
        return np.asarray((targets.sum() - targets) / (len(targets) - 1))
    result = np.full(len(plan.tested), targets.mean())
    for split in plan.splits:
        result[plan.tested.searchsorted(split)] = targets[others(split, len(targets))].mean()
    return result


def errors(truth: Floats, estimates: Floats) -> Errors:
    """How far the estimates are from the truth."""
    misses = np.abs(estimates - truth)
    return _errors(truth, misses.sum(keepdims=True), (misses**2).sum(keepdims=True))[0]


def errors_by_k(
    model: Regressor, plan: Plan, ks: range, progress: Progress = no_progress
) -> ErrorsByK:
    """The errors for every k, from one search for each split."""
    return errors_by_voting(model, plan, ks, [model.rules.voting], progress)[0]


def errors_by_voting(
    model: Regressor,
    plan: Plan,
    ks: range,
    votings: Sequence[str],
    progress: Progress = no_progress,
) -> list[ErrorsByK]:
    """The errors for every k under each kind of voting. They all share one search."""

    def miss(trained: Regressor, batch: Batch) -> Floats:
        found = [trained.averages(batch, ks, model.rules._replace(voting=each)) for each in votings]
        misses = np.abs(np.array(found) - plan.truth[batch.which])
        return np.stack([misses.sum(axis=-1), (misses**2).sum(axis=-1)], axis=1)

    sums, results = np.zeros((len(votings), 2, len(ks))), []
    for _, part in _carry_out(model, plan, ks, miss, progress, votings):
        sums += part
    for absolute, squared in sums:
        rmse = np.sqrt(squared / len(plan.truth))
        rounding = 1e-12 * rmse.min() + 1e-15 * np.abs(plan.truth).mean()
        best_k = ks[int(np.argmax(rmse <= rmse.min() + rounding))]
        results.append(ErrorsByK(_errors(plan.truth, absolute, squared), best_k))
    return results


def _errors(truth: Floats, absolute: Floats, squared: Floats) -> list[Errors]:
    """The errors for each sum of absolute misses and of squared misses."""
    count, variance = len(truth), float(truth.var()) if np.ptp(truth) else 0
    return [
        Errors(total / count, math.sqrt(square), 1 - square / variance if variance else None)
        for total, square in zip(absolute.tolist(), (squared / count).tolist(), strict=True)
    ]
