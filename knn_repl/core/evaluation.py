"""Test a model on rows whose classes or values are known."""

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
from knn_repl.core.measures import Accuracies, Errors, Verdicts, accuracies_of, errors_of_sums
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


# Classification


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
    return [accuracies_of(total, ks, len(plan.tested)) for total in totals]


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


# Regression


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
        results.append(ErrorsByK(errors_of_sums(plan.truth, absolute, squared), best_k))
    return results
