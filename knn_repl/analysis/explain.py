"""Explain one answer: how the nearest row's distance comes about, and what else bears on it."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.query import Neighbourhood
from knn_repl.analysis.working import Working, finite, working
from knn_repl.core import TIE, Average, Classifier, Vote
from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.knn import VOTING_POWER
from knn_repl.core.rules import by_name
from knn_repl.replies import Record, Value

SAMPLE = 2000  # rows that show whether one feature outweighs the others


class Explanation(NamedTuple):
    """The working for the nearest row (the fields of a Working), and remarks on the answer."""

    title: str
    scale: str
    metric: str | float
    steps: list[Record]
    total: float | None
    lengths: tuple[float | None, ...]
    distance: float | None
    line: int
    label: Value
    voting: str
    vote: float | None  # of a row as near as this one
    mean: Record | None  # for an estimate: the neighbours' `values` and `weights`, and the `value`
    shares: dict[str, float]  # each feature's part in the neighbours' distances
    drowning: str | None  # a feature that outweighs all the others
    by_k: list[Record]  # runs of k: `first`, `last`, and their `winner` or `value`
    elsewhere: list[Record]  # other tools' tie rules: `tool`, `rules`, `votes`, `winner`, `tied`
    parts: tuple[str, ...] = ()  # if any, all that is shown: working, shares, by_k, elsewhere

    @property
    def working(self) -> Working:
        """The first fields, which are the arithmetic of the nearest row's distance."""
        return Working._make(self[: len(Working._fields)])


def explain(near: Neighbourhood) -> Explanation:
    """Everything that /why says below its table of neighbours."""
    dataset, model, result, nearest = near.dataset, near.model, near.result, near.neighbours[0]
    line = int(near.lines[nearest])
    has_shares = not dataset.picture_width and not model.metric.by_angle
    return Explanation(
        *working(dataset, model, near.query.values, model.rows[nearest], dataset.title(line)),
        line=line,
        label=near.truth(nearest),
        voting=model.rules.voting,
        vote=_vote(near),
        mean=_mean(near, result) if isinstance(result, Average) else None,
        shares=_shares(near, near.neighbours, model.metric.power) if has_shares else {},
        drowning=_outweighing(near) if has_shares else None,
        by_k=_runs_of_k(near),
        elsewhere=_other_tools(near, result) if isinstance(result, Vote) else [],
    )


@np.errstate(over="ignore", divide="ignore")
def _vote(near: Neighbourhood) -> float | None:
    return finite(near.distances[0] ** -VOTING_POWER[near.model.rules.voting])


def _mean(near: Neighbourhood, average: Average) -> Record:
    counts = average.weights > 0
    values, weights = near.model.truth[average.neighbours[counts]], average.weights[counts]
    return {"values": values.tolist(), "weights": weights.tolist(), "value": average.value}


def _shares(near: Neighbourhood, rows: Ints, power: float) -> dict[str, float]:
    """Each feature's part of the sum behind a distance, averaged over the rows; largest first."""
    gaps: Floats = np.minimum(near.model.gaps(near.query.values, near.model.rows[rows]), 1e300)
    gaps = gaps[gaps.any(axis=1)]
    terms = (gaps / gaps.max(axis=1, keepdims=True)) ** power
    parts = (terms / terms.sum(axis=1, keepdims=True)).sum(axis=0) / max(1, len(gaps))
    named = zip(near.dataset.names, parts.tolist(), strict=True)
    return dict(sorted(named, key=lambda item: -item[1]))


def _outweighing(near: Neighbourhood) -> str | None:
    """Judged over the table: among the neighbours, the deciding feature may differ least."""
    rows = np.arange(len(near.lines))
    if len(rows) > SAMPLE:
        rows = np.random.default_rng(0).integers(len(rows), size=SAMPLE)
    shares = _shares(near, rows, min(near.model.metric.power, 2))
    (name, largest), *others = shares.items()
    return name if largest >= 0.9 and any(share for _name, share in others) else None


def _runs_of_k(near: Neighbourhood) -> list[Record]:
    """The answer for values of k around this one."""
    model, query, k = near.model, near.query.values, near.k
    ks = range(max(1, k - 20), min(len(model.rows), max(15, k + 10)) + 1)
    if not isinstance(model, Classifier):
        values = zip(ks, model.estimates_by_k(query, ks).tolist(), strict=True)
        chosen = {ks[0], k - 2, k, k + 2, k + 5, ks[-1]}
        return [{"first": n, "last": n, "value": value} for n, value in values if n in chosen]
    runs, first = [], ks.start
    for winner, alike in groupby(model.winners_by_k(query, ks).tolist()):
        last = first + len(list(alike)) - 1
        name = None if winner == TIE else model.classes[winner]
        runs.append({"first": first, "last": last, "winner": name})
        first = last + 1
    return runs


def _other_tools(near: Neighbourhood, ours: Vote) -> list[Record]:
    """Where the tie rules of the textbook, scikit-learn and R can give another answer.

    Which equally far rows scikit-learn keeps cannot be foreseen, so no winner is claimed then.
    """
    model = near.classifier
    if model.rules.voting != "uniform":  # rounding decides whether they see a weighted tie at all
        return []
    met = [model.classes[label] for label in model.labels[near.neighbours].tolist()]
    edge, places = near.at_edge()
    inside, level = Counter(met[: -len(edge)]), Counter(met[-len(edge) :])
    textbook = _count("textbook", met[: near.k], ours)
    scikit_learn = _count("scikit-learn", met[: near.k], ours)
    textbook["winner"] = textbook["winner"] or next(c for c in met if c in textbook["tied"])
    if len(edge) > places and len(level) > 1 and not _safe(ours.winner, inside, level, places):
        scikit_learn |= {"rules": ["equidistant"], "votes": {}, "winner": None, "tied": []}
    elif scikit_learn["tied"]:
        scikit_learn["winner"] = by_name(scikit_learn["tied"])[0]
    tools = (textbook, scikit_learn, _count("R", met, ours))
    return [
        tool for tool in tools if tool["rules"] and (ours.tied or tool["winner"] != ours.winner)
    ]


def _count(tool: str, voters: list[str], ours: Vote) -> Record:
    """One whole vote for each of the voters, and the kinds of tie rule that come into play."""
    votes = dict(sorted(Counter(voters).items(), key=lambda item: (-item[1], item[0])))
    leaders = [name for name, count in votes.items() if count == votes[next(iter(votes))]]
    winner, tied = (leaders[0], []) if len(leaders) == 1 else (None, leaders)
    rules = ["equidistant"] * (votes != ours.votes) + ["ties"] * bool(tied)
    return {"tool": tool, "winner": winner, "tied": tied, "votes": votes, "rules": rules}


def _safe(winner: str | None, inside: Counter[str], level: Counter[str], places: int) -> bool:
    """Whether the winner wins, whichever of the equally far rows take the last places."""
    if winner is None:
        return False
    least = inside[winner] + max(0, places - (level.total() - level[winner]))
    rivals = (inside + level).keys() - {winner}
    return all(inside[rival] + min(places, level[rival]) < least for rival in rivals)
