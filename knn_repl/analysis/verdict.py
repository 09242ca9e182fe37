"""What the neighbours conclude: a verdict on the class, or an estimate of a number."""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.query import Neighbourhood
from knn_repl.core import TIE, Average, Classifier, Vote
from knn_repl.core.arrays import Floats
from knn_repl.replies import Record, Value


class Verdict(NamedTuple):
    """The result of one vote."""

    query: dict[str, Value]
    k: int
    weighted: bool  # nearer rows count more
    shared: Record | None  # `rows` equally far that split the last `places`, if it mattered
    line: int | None  # these four are for `row N`
    name: str
    title: str
    truth: Value
    votes: dict[str, float]
    winner: str | None
    tied: list[str]
    try_k: list[int]  # after a tie, the nearest values of k that settle it
    wording: str  # the card's words for the winner
    level_with: list[str]  # the classes that had as many votes as the winner...
    ties: str  # ...and the rule by which they lost


class Estimate(NamedTuple):
    """The mean of the neighbours' values. The first eight fields are those of a Verdict."""

    query: dict[str, Value]
    k: int
    weighted: bool
    shared: Record | None
    line: int | None
    name: str
    title: str
    truth: Value
    value: float
    values: list[float]  # one for each place, nearest first; rows that share give their mean
    target: str
    unit: str
    beyond: list[str]  # the features in which the query lies outside the training rows


def conclude(near: Neighbourhood) -> Verdict | Estimate:
    """The verdict of a classifier, or the estimate of a regressor."""
    dataset, line = near.dataset, near.query.line
    about_the_query = {
        "query": dict(zip(dataset.names, dataset.shown(near.query.values), strict=True)),
        "k": near.k,
        "weighted": near.model.rules.voting != "uniform",
        "shared": _sharing(near),
        "line": line,
        "name": dataset.name_on(line) if line else "",
        "title": dataset.title(line) if line else "",
        "truth": dataset.truth_on(line) if line else None,
    }
    if isinstance(near.result, Vote):
        return _verdict(near, near.result, about_the_query)
    return _estimate(near, near.result, about_the_query)


def _verdict(near: Neighbourhood, vote: Vote, about_the_query: Record) -> Verdict:
    return Verdict(
        **about_the_query,
        votes=vote.votes,
        winner=vote.winner,
        tied=vote.tied,
        try_k=_settling_ks(near.classifier, near.query.values, near.k) if vote.tied else [],
        wording=near.dataset.origin.card.classes.get(vote.winner, ""),
        level_with=vote.level_with,
        ties=near.model.rules.ties,
    )


def _estimate(near: Neighbourhood, average: Average, about_the_query: Record) -> Estimate:
    model, query = near.model, near.query.values
    outside = (query < model.rows.min(axis=0)) | (query > model.rows.max(axis=0))
    beyond = np.flatnonzero(outside & ~model.text & (model.weights > 0))
    whole_places = (average.shares == 1) & (average.weights > 0)
    values = model.truth[average.neighbours[whole_places]].tolist()
    if (shared := about_the_query["shared"]) and shared["rule"] == "share":
        values += [float(model.truth[near.at_edge()[0]].mean())] * shared["places"]
    return Estimate(
        **about_the_query,
        value=average.value,
        values=values,
        target=near.dataset.label_name,
        unit=near.dataset.label_unit,
        beyond=[near.dataset.features[n].name for n in beyond],
    )


def _sharing(near: Neighbourhood) -> Record | None:
    """The rows that compete for the last places, if the rule for them shaped the result."""
    rules, (edge, places) = near.model.rules, near.at_edge()
    all_alike = rules.equidistant != "all" and np.ptp(near.model.truth[edge]) == 0
    no_say = rules.voting != "uniform" and near.distances[0] == 0 < near.distances[-1]
    if len(edge) == places or (all_alike and not near.dataset.is_regression) or no_say:
        return None
    return {"rows": len(edge), "places": places, "rule": rules.equidistant}


def _settling_ks(model: Classifier, query: Floats, k: int) -> list[int]:
    """The nearest k below and the nearest above that give a winner, where there are any."""
    reach = 16
    while True:
        ks = range(max(1, k - reach), min(len(model.rows), k + reach) + 1)
        settled = np.flatnonzero(model.winners_by_k(query, ks) != TIE) + ks.start
        below, above = settled[settled < k][-1:].tolist(), settled[settled > k][:1].tolist()
        if (below or ks.start == 1) and (above or ks[-1] == len(model.rows)):
            return [*below, *above]
        reach *= 32
