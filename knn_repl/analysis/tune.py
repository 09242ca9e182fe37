"""Choose k, and the scale, metric and voting, by their scores on unseen rows."""

from itertools import product
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.evaluate import evaluate, settings_of
from knn_repl.analysis.model import Model
from knn_repl.analysis.splitting import Method, Split
from knn_repl.core import Regressor, evaluation, splits
from knn_repl.core.arrays import Floats, Progress, no_progress, part_of
from knn_repl.core.rules import CHOICES
from knn_repl.replies import Record

USUAL_LAST_K = 30
SMALL_TABLE, FEW_VALUES = 1000, 50
VARIED = ("scale", "metric", "voting")


class Tuning(NamedTuple):
    """The score of every k.

    For classes a score has `k`, `right`, `wrong`, `tied`, `accuracy` and `training_accuracy`.
    For numbers it has `k`, `mae`, `rmse`, `r2` and `training_rmse`.
    """

    method: str
    settings: Record
    best_k: int
    total: int
    scores: list[Record]
    split: Method
    measure: str  # what chose the best k: `accuracy` or `rmse`
    parts: tuple[str, ...] = ()  # if any, only these parts are shown


class Candidate(NamedTuple):
    """A scale, metric and voting, with the score of their best k."""

    settings: Record
    score: Record


class FinalTest(NamedTuple):
    """The winner's score on rows that had no part in choosing it."""

    k: int
    settings: Record
    total: int
    measure: str
    score: Record  # `right`, `wrong`, `tied`, `accuracy`, `interval`; or `mae`, `rmse`, `r2`


def usual_ks(split: Split) -> range:
    """The values of k that are tried if none are named."""
    return range(1, min(USUAL_LAST_K, split.method["trained"]) + 1)


def measure_of(model: Model) -> str:
    """The figure by which a model is judged."""
    return "rmse" if isinstance(model, Regressor) else "accuracy"


def tune(
    model: Model, split: Split, ks: range | None = None, progress: Progress = no_progress
) -> Tuning:
    """Each k's score on the tested rows, beside its score on the training rows."""
    model, plan, ks = split.without_reserved(model), split.plan, ks or usual_ks(split)
    scores, best_k = _scores(model, plan, ks, part_of(progress, 0, 2))
    if len(plan.splits) == 1:
        model = model.changed(keep=splits.others(plan.tested, len(model.rows)))
    own_rows, measure = evaluation.on_training_rows(model.truth), measure_of(model)
    for score, own in zip(
        scores, _scores(model, own_rows, ks, part_of(progress, 1, 2))[0], strict=True
    ):
        score[f"training_{measure}"] = own[measure]
    settings, method = settings_of(split.dataset, model), split.method
    return Tuning(split.description, settings, best_k, len(split.lines), scores, method, measure)


def rank_settings(
    model: Model, split: Split, ks: range | None = None, progress: Progress = no_progress
) -> list[Candidate]:
    """Every scale, metric and voting, best first. Among equals the model's own come first."""
    model, ks = split.without_reserved(model), ks or usual_ks(split)
    variants, ranking = _variants(model), []
    for number, settings in enumerate(variants):
        part = part_of(progress, number, len(variants))
        scores, best_k = _scores(model.with_rules(**settings), split.plan, ks, part)
        ranking.append(Candidate(settings, scores[ks.index(best_k)]))
    measure = measure_of(model)
    return sorted(  # to 12 digits, so that rounding error decides nothing
        ranking, key=lambda own: float(f"{own.score[measure]:.12g}"), reverse=measure == "accuracy"
    )


def final_test(model: Model, split: Split, k: int, progress: Progress = no_progress) -> FinalTest:
    """Test once on the rows that the split reserved."""
    if not len(split.reserved):
        raise ValueError("the split has reserved no rows; make it with reserve=")
    plan = evaluation.on_splits(model.truth, [split.reserved])
    on_reserved = split._replace(plan=plan, reserved=split.reserved[:0])
    report = evaluate(model, on_reserved, k, progress)._asdict()
    figures = ("right", "wrong", "tied", "accuracy", "interval", "mae", "rmse", "r2")
    score = {name: report[name] for name in figures if name in report}
    return FinalTest(k, report["settings"], report["total"], measure_of(model), score)


def _variants(model: Model) -> list[Record]:
    """Hamming distance only asks whether values are equal, so one scale is enough for it."""
    own = tuple(getattr(model.rules, name) for name in VARIED)
    hamming_scales = [model.rules.scale] if _suits_hamming(model.rows) else []
    others = [
        (scale, metric, voting)
        for scale, metric, voting in product(*(CHOICES[name] for name in VARIED))
        if metric != "hamming" or scale in hamming_scales
    ]
    return [dict(zip(VARIED, values, strict=True)) for values in dict.fromkeys([own, *others])]


def _suits_hamming(rows: Floats) -> bool:
    """In a large table of measurements all rows differ everywhere: slow to rank, and no use."""
    few_values = (len(np.unique(column[:SMALL_TABLE])) <= FEW_VALUES for column in rows.T)
    return len(rows) <= SMALL_TABLE or all(few_values)


def _scores(
    model: Model, plan: evaluation.Plan, ks: range, progress: Progress
) -> tuple[list[Record], int]:
    """The figures of each k, and the best k."""
    if isinstance(model, Regressor):
        errors, best_k = evaluation.errors_by_k(model, plan, ks, progress)
        return [{"k": k, **own._asdict()} for k, own in zip(ks, errors, strict=True)], best_k
    found = evaluation.accuracies(model, plan, ks, progress)
    names = ("right", "wrong", "tied", "accuracy")
    rows = zip(ks, *(getattr(found, name).tolist() for name in names), strict=True)
    return [dict(zip(("k", *names), row, strict=True)) for row in rows], found.best_k
