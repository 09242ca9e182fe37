"""Test a model on rows whose truth is known, and report how it went."""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.cautions import Method
from knn_repl.analysis.model import AnyModel, unusual_weights
from knn_repl.analysis.splitting import Split
from knn_repl.core import TIE, Classifier, Regressor, evaluation, measures
from knn_repl.core.arrays import Floats, Ints, Progress, no_progress
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term
from knn_repl.replies import Record

MOST_DENSE = 100  # with more classes, the confusion table leaves out its zeros


class Evaluation(NamedTuple):
    """How a classifier did. In every share, a tie of m classes with the truth earns 1/m."""

    method: str
    k: int
    settings: Record
    right: int
    wrong: int
    tied: int
    total: int
    accuracy: float
    interval: tuple[float, float]
    baseline: float
    commonest: str
    balanced_accuracy: float
    confusion: dict[str, dict[str, int]]
    ties: dict[str, int]  # by true class
    classes: dict[str, Record]  # `rows`, `precision`, `recall`, `f1`
    split: Method
    parts: tuple[str, ...] = ()  # if any, only these parts are shown


class RegressionReport(NamedTuple):
    """How a regressor did."""

    method: str
    k: int
    settings: Record
    total: int
    mae: float
    rmse: float
    r2: float | None  # None if the true values are all the same
    baseline: Record  # `mae`, `rmse` and `r2` of always guessing the training mean
    split: Method
    parts: tuple[str, ...] = ()  # if any, only these parts are shown


class ClassOutcome(NamedTuple):
    """A classifier's verdict on each tested row."""

    split: Split
    model: Classifier
    k: int
    verdicts: measures.Verdicts

    def answer(self, place: int) -> str | None:
        """The winning class; None for a tie."""
        winner = self.verdicts.winners[place]
        return None if winner == TIE else self.split.classes[winner]

    def truth(self, place: int) -> str:
        """The true class."""
        return self.split.classes[int(self.split.plan.truth[place])]

    def compare(self, place: int) -> str:
        """Whether the answer is right, wrong or tied."""
        if self.answer(place) is None:
            return Term("tied")
        return Term("right") if self.answer(place) == self.truth(place) else Term("wrong")

    def mistakes(self) -> Ints:
        """The places of the rows that were wrong or tied."""
        return np.flatnonzero(self.verdicts.winners != self.split.plan.truth)

    def report(self) -> Evaluation:
        """Every figure about the test."""
        split, winners = self.split, self.verdicts.winners
        truth, names = split.plan.truth.astype(int), split.classes
        total, right, tied = len(truth), int((truth == winners).sum()), int((winners == TIE).sum())
        credit = float(self.verdicts.credit(truth).sum())
        baseline = evaluation.baseline(self.model, split.plan)
        cells = measures.confusion(truth, winners, len(names))
        classes = self._classes(truth)
        recalls = [own["recall"] for own in classes.values() if own["rows"]]
        return Evaluation(
            method=split.description,
            k=self.k,
            settings=settings_of(split.dataset, self.model),
            right=right,
            wrong=total - right - tied,
            tied=tied,
            total=total,
            accuracy=credit / total,
            interval=measures.wilson_interval(credit, total),
            baseline=baseline.accuracy,
            commonest=names[baseline.classes[0]],
            balanced_accuracy=float(np.mean(recalls)),
            confusion=_named_confusion(cells, names, list(classes)),
            ties={names[true]: count for (true, guess), count in cells.items() if guess == TIE},
            classes=classes,
            split=split.method,
        )

    def _classes(self, truth: Ints) -> dict[str, Record]:
        """The figures of every class that was tested or predicted."""
        names, winners = self.split.classes, self.verdicts.winners
        counts = np.bincount(truth, minlength=len(names)).tolist()
        scores = np.column_stack(measures.precision_recall(truth, self.verdicts, len(names)))
        known = np.where(np.isnan(scores), np.array(None), scores).tolist()
        return {
            names[c]: dict(
                zip(("rows", "precision", "recall", "f1"), [counts[c], *known[c]], strict=True)
            )
            for c in np.union1d(truth, winners[winners != TIE]).tolist()
        }


class NumberOutcome(NamedTuple):
    """A regressor's estimate for each tested row."""

    split: Split
    model: Regressor
    k: int
    estimates: Floats

    def answer(self, place: int) -> float:
        """The estimate."""
        return float(self.estimates[place])

    def truth(self, place: int) -> float:
        """The true value."""
        return float(self.split.plan.truth[place])

    def compare(self, place: int) -> float:
        """The error."""
        return self.answer(place) - self.truth(place)

    def mistakes(self) -> Ints:
        """The places of the rows with any error beyond rounding, the largest error first."""
        truth = self.split.plan.truth
        errors = np.abs(self.estimates - truth)
        order = np.argsort(-errors, kind="stable")
        places: Ints = order[errors[order] > 1e-14 * np.abs(truth[order])]
        return places

    def report(self) -> RegressionReport:
        """Every figure about the test."""
        split, truth = self.split, self.split.plan.truth.astype(float)
        means = evaluation.baseline_estimates(self.model, split.plan)
        return RegressionReport(
            split.description,
            self.k,
            settings_of(split.dataset, self.model),
            len(truth),
            *measures.errors(truth, self.estimates),
            baseline=measures.errors(truth, means)._asdict(),
            split=split.method,
        )


Outcome = ClassOutcome | NumberOutcome


def evaluate(
    model: AnyModel, split: Split, k: int, progress: Progress = no_progress
) -> Evaluation | RegressionReport:
    """Test a model that was trained on the split's dataset."""
    return run_test(model, split, k, progress).report()


def run_test(model: AnyModel, split: Split, k: int, progress: Progress = no_progress) -> Outcome:
    """Like evaluate, but with the answer for each row."""
    model = split.without_reserved(model)
    if isinstance(model, Regressor):
        return NumberOutcome(split, model, k, evaluation.estimates(model, split.plan, k, progress))
    return ClassOutcome(split, model, k, evaluation.verdicts(model, split.plan, k, progress))


def answers_on(outcome: Outcome, line: int) -> list[str | float | None]:
    """What the test said of the dataset's row on that line; nothing if it was not tested."""
    places = np.flatnonzero(outcome.split.lines == line).tolist()
    return [outcome.answer(place) for place in places if outcome.split.plan.queries is None]


def settings_of(dataset: Dataset, model: AnyModel) -> Record:
    """The model's rules, the weights that are not 1, and whether any missing value was filled."""
    filled = model.rules.missing == "fill" and bool(np.isnan(model.given.min()))
    return {**model.rules._asdict(), "weights": unusual_weights(dataset, model), "filled": filled}


def _named_confusion(
    cells: dict[tuple[int, int], int], names: list[str], involved: list[str]
) -> dict[str, dict[str, int]]:
    zeros = dict.fromkeys(involved, 0) if len(involved) <= MOST_DENSE else {}
    confusion: dict[str, dict[str, int]] = {}
    for (true, guess), count in cells.items():
        row = confusion.setdefault(names[true], dict(zeros))
        if guess != TIE:
            row[names[guess]] = count
    return confusion
