"""A naive classifier in exact arithmetic, written straight from the rules."""

import math
import statistics
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction


def exact(value):
    return Fraction(repr(float(value)))


def decimal(fraction):
    return Decimal(fraction.numerator) / fraction.denominator


def column_gaps(column, value, scale, text):
    """Each row's scaled difference from the value, in 80-digit decimals."""
    if math.isnan(value) or len(set(column)) == 1:
        return [Decimal(0)] * len(column)
    if text:
        return [Decimal(int(cell != value)) for cell in column]
    column, value = [exact(cell) for cell in column], exact(value)
    if scale in ("none", "minmax"):
        spread = 1 if scale == "none" else max(column) - min(column)
        return [decimal(abs(cell - value) / spread) for cell in column]
    mean, deviation = statistics.mean(column), decimal(statistics.pvariance(column)).sqrt()

    def scaled(cell):
        z = decimal(cell - mean) / deviation
        return z if scale == "zscore" else 1 / (1 + (-z).exp())

    query = scaled(value)
    return [abs(scaled(cell) - query) for cell in column]


def distances(rows, query, rules, weights, text):
    columns = [
        [gap * decimal(exact(weight)) for gap in column_gaps(column, value, rules.scale, words)]
        for column, value, weight, words in zip(
            zip(*rows, strict=True), query, weights, text, strict=True
        )
    ]
    if rules.power == math.inf:
        found = [max(gaps) for gaps in zip(*columns, strict=True)]
    else:
        p = Decimal(rules.power)
        totals = [sum(gap**p for gap in gaps) for gaps in zip(*columns, strict=True)]
        found = [total.sqrt() if p == 2 else total ** (1 / p) for total in totals]
    return [Fraction(round(distance, 45)) for distance in found]


def vote(rows, labels, query, k, rules, weights=None, text=None):
    """The votes as Fractions, and the classes that come first."""
    weights = [1] * len(query) if weights is None else weights
    text = [False] * len(query) if text is None else text
    with localcontext(prec=80):
        far = distances(rows, query, rules, weights, text)
    order = sorted(range(len(rows)), key=far.__getitem__)
    edge = far[order[k - 1]]
    inside = [row for row in order if far[row] < edge]
    level = [row for row in order if far[row] == edge]
    share = Fraction(k - len(inside), len(level)) if rules.equidistant == "share" else 1
    if rules.equidistant == "first":
        level = level[: k - len(inside)]
    ballots = {row: Fraction(1) for row in inside} | dict.fromkeys(level, share)
    if rules.voting == "distance":
        on_query = {row: ballot for row, ballot in ballots.items() if far[row] == 0}
        ballots = on_query or {row: ballot / far[row] for row, ballot in ballots.items()}
    votes = Counter()
    for row, ballot in ballots.items():
        votes[labels[row]] += ballot
    leaders = [name for name in votes if max(votes.values()) - votes[name] < Fraction(1, 10**30)]
    if rules.ties == "nearest":
        nearest = {name: min(far[r] for r in ballots if labels[r] == name) for name in leaders}
        leaders = [name for name in leaders if nearest[name] == min(nearest.values())]
    return dict(votes), sorted(leaders)
