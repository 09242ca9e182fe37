"""What the neighbours conclude: a verdict on the class, or an estimate of a number."""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.query import Neighbourhood, own_row
from knn_repl.core.explain import settling_ks
from knn_repl.replies import Record, Value, Verdict

__all__ = ["Estimate", "Verdict", "conclude"]


class Estimate(NamedTuple):
    """The mean of the neighbours' values."""

    query: dict[str, Value]
    k: int
    value: float


def conclude(near: Neighbourhood) -> Verdict:
    """The verdict of a vote."""
    query, k, dataset, model, _lines, vote = near
    row = own_row(dataset, query)
    level_with = []
    if model.rules.ties == "nearest" and not vote.tied:
        tied = model.with_rules(ties="ask").classify(query.values, k).tied
        level_with = [name for name in tied if name != vote.winner]
    return Verdict(
        query=dict(zip(dataset.names, dataset.shown(query.values), strict=True)),
        k=k,
        votes=vote.votes,
        winner=vote.winner,
        tied=vote.tied,
        try_k=settling_ks(model, query.values, k) if vote.tied else [],
        wording=dataset.opened.card.classes.get(vote.winner, ""),
        weighted=model.rules.voting == "distance",
        shared=_sharing(near),
        level_with=level_with,
        line=query.line,
        truth=None if row is None else dataset.classes[dataset.labels[row]],
    )


def _sharing(near: Neighbourhood) -> Record | None:
    """The rows that compete for the last places, if the rule for them shaped the count."""
    vote, model = near.result, near.model
    if model.rules.equidistant == "first":
        vote = model.with_rules(equidistant="share").classify(near.query.values, near.k)
    level = vote.neighbours[vote.distances == vote.distances[-1]]
    one_class = model.rules.equidistant != "all" and np.ptp(model.labels[level]) == 0
    no_say = model.rules.voting == "distance" and vote.distances[0] == 0 < vote.distances[-1]
    if len(vote.neighbours) == near.k or one_class or no_say:
        return None
    places = near.k - (len(vote.neighbours) - len(level))
    return {"rows": len(level), "places": places, "rule": model.rules.equidistant}
