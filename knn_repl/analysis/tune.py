"""Choose k, and the scale, metric and voting, by their scores on unseen rows."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from knn_repl.analysis.cautions import Method
from knn_repl.analysis.evaluate import evaluate, settings_of
from knn_repl.analysis.model import AnyModel
from knn_repl.analysis.splitting import Split
from knn_repl.core import Regressor, evaluation, splits
from knn_repl.core.arrays import Progress, no_progress, part_of
from knn_repl.core.rules import CHOICES
from knn_repl.replies import Record

USUAL_LAST_K = 30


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


def measure_of(model: AnyModel) -> str:
    """The figure by which a model is judged."""
    return "rmse" if isinstance(model, Regressor) else "accuracy"


def tune(
    model: AnyModel, split: Split, ks: range | None = None, progress: Progress = no_progress
) -> Tuning:
    """Each k's score on the tested rows, beside its score on the training rows."""
    model, plan, ks = split.without_reserved(model), split.plan, ks or usual_ks(split)
    voting = [model.rules.voting]
    [(scores, best_k)] = _scores(model, plan, ks, voting, part_of(progress, 0, 2))
    if len(plan.splits) == 1:
        model = model.changed(keep=splits.others(plan.tested, len(model.rows)))
    own_rows, measure = evaluation.on_training_rows(model.truth), measure_of(model)
    [(training, _)] = _scores(model, own_rows, ks, voting, part_of(progress, 1, 2))
    for score, own in zip(scores, training, strict=True):
        score[f"training_{measure}"] = own[measure]
    settings, method = settings_of(split.dataset, model), split.method
    return Tuning(split.description, settings, best_k, len(split.lines), scores, method, measure)


def rank_settings(
    model: AnyModel, split: Split, ks: range | None = None, progress: Progress = no_progress
) -> list[Candidate]:
    """Every scale, metric and voting, best first. Among equals the model's own come first."""
    model, ks = split.without_reserved(model), ks or usual_ks(split)
    rules, measure, votings = model.rules, measure_of(model), list(CHOICES["voting"])
    pairs = dict.fromkeys(
        [*product(CHOICES["scale"], CHOICES["metric"]), (rules.scale, rules.metric)]
    )
    spaces: list[Record] = [
        {"scale": scale, "metric": metric}
        for scale, metric in pairs
        if metric != "hamming" or scale == rules.scale  # no scale changes which values are equal
    ]
    ranking = []
    for number, space in enumerate(spaces):
        part = part_of(progress, number, len(spaces))
        found = _scores(model.with_rules(**space), split.plan, ks, votings, part)
        for voting, (scores, best_k) in zip(votings, found, strict=True):
            ranking.append(Candidate(space | {"voting": voting}, scores[ks.index(best_k)]))

    def rank(candidate: Candidate) -> tuple[float, bool]:
        score = float(f"{candidate.score[measure]:.12g}")  # rounding error must decide nothing
        return score if measure == "rmse" else -score, rules._replace(**candidate.settings) != rules

    return sorted(ranking, key=rank)


def final_test(
    model: AnyModel, split: Split, k: int, progress: Progress = no_progress
) -> FinalTest:
    """Test once on the rows that the split reserved."""
    if not len(split.reserved):
        raise ValueError("the split has reserved no rows; make it with reserve=")
    plan = evaluation.on_splits(model.truth, [split.reserved])
    on_reserved = split._replace(plan=plan, reserved=split.reserved[:0])
    report = evaluate(model, on_reserved, k, progress)._asdict()
    figures = ("right", "wrong", "tied", "accuracy", "interval", "mae", "rmse", "r2")
    score = {name: report[name] for name in figures if name in report}
    return FinalTest(k, report["settings"], report["total"], measure_of(model), score)


def _scores(
    model: AnyModel, plan: evaluation.Plan, ks: range, votings: list[str], progress: Progress
) -> Iterator[tuple[list[Record], int]]:
    """For each voting, the figures of each k, and the best k. They all share one search."""
    if isinstance(model, Regressor):
        for errors, best_k in evaluation.errors_by_voting(model, plan, ks, votings, progress):
            yield [{"k": k, **own._asdict()} for k, own in zip(ks, errors, strict=True)], best_k
        return
    names = ("right", "wrong", "tied", "accuracy")
    for found in evaluation.accuracies_by_voting(model, plan, ks, votings, progress):
        rows = zip(ks, *(getattr(found, name).tolist() for name in names), strict=True)
        yield [dict(zip(("k", *names), row, strict=True)) for row in rows], found.best_k
