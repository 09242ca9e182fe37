"""Naive kNN in exact arithmetic, written straight from the rules. It uses none of the core."""

import math
import statistics
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache, lru_cache

DIGITS = 90
POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf, "hamming": 1}


def exact(value):
    return Fraction(repr(float(value)))


def decimal(fraction):
    return Decimal(fraction.numerator) / fraction.denominator


def typical(column, words):
    known = [cell for cell in column if not math.isnan(cell)] or [0.0]
    if not words:
        return float(statistics.median(map(exact, known)))
    commonest = statistics.multimode(known)
    return commonest[0] if len(commonest) == 1 else -2.0  # a word that no row has


def fill(training_rows, rows, text=None):
    """The rows, with each missing value replaced by what is typical of the training rows."""
    columns = list(zip(*training_rows, strict=True))
    text = [False] * len(columns) if text is None else text
    values = [typical(column, words) for column, words in zip(columns, text, strict=True)]
    return [[values[n] if math.isnan(cell) else cell for n, cell in enumerate(row)] for row in rows]


@lru_cache(maxsize=256)
def scaler(column, scale):
    """A function that scales the values of one feature."""
    cells = [exact(cell) for cell in column]
    if scale == "none":
        centre, spread = 0, 1
    elif scale == "minmax":
        centre, spread = min(cells), decimal(max(cells) - min(cells))
    else:
        centre, spread = statistics.mean(cells), decimal(statistics.pvariance(cells)).sqrt()

    @cache
    def scaled(value):
        z = decimal(exact(value) - centre) / spread
        if scale != "sigmoid":
            return z
        return 1 / (1 + (-z).exp()) if z >= 0 else z.exp() / (1 + z.exp())

    return scaled


def coordinates(column, value, scale, words):
    """For each row, its coordinates and the query's, in pairs. Each word has an axis of its own."""
    if math.isnan(value) or (len(set(column)) == 1 and scale != "none"):
        return [[] for _ in column]
    if words:
        return [[(1, 1)] if cell == value else [(1, 0), (0, 1)] for cell in column]
    scaled = scaler(column, scale)
    return [[(scaled(cell), scaled(value))] for cell in column]


def minkowski(features, power):
    gaps = [max((abs(a - b) for a, b in pairs), default=Decimal(0)) for pairs in features]
    if power == math.inf:
        return max(gaps)
    total = sum(gap ** Decimal(repr(power)) for gap in gaps)
    return total.sqrt() if power == 2 else total ** (1 / Decimal(repr(power)))


def cosine(features):
    pairs = [pair for feature in features for pair in feature]
    squares = sum(a * a for a, _ in pairs) * sum(b * b for _, b in pairs)
    return 1 - sum(a * b for a, b in pairs) / squares.sqrt() if squares else Decimal(1)


def distances(rows, query, rules, weights=None, text=None):
    """Every row's distance from the query, as Fractions."""
    weights = [1] * len(query) if weights is None else weights
    text = [False] * len(query) if text is None else text
    rows = fill(rows, rows, text) if rules.missing == "fill" else rows
    with localcontext(prec=DIGITS + 40):
        columns = []
        for n, column in enumerate(zip(*rows, strict=True)):
            words, weight = text[n] or rules.metric == "hamming", decimal(exact(weights[n]))
            cells = coordinates(tuple(map(float, column)), float(query[n]), rules.scale, words)
            columns.append([[(a * weight, b * weight) for a, b in pairs] for pairs in cells])
        power = POWERS.get(rules.metric, rules.metric)
        found = [
            cosine(row) if rules.metric == "cosine" else minkowski(row, power)
            for row in zip(*columns, strict=True)
        ]
    return [round(Fraction(distance), DIGITS) for distance in found]


def ballots(far, k, rules):
    """How much each row counts."""
    order = sorted(range(len(far)), key=far.__getitem__)
    edge = far[order[k - 1]]
    inside = [row for row in order if far[row] < edge]
    level = [row for row in order if far[row] == edge]
    share = Fraction(k - len(inside), len(level)) if rules.equidistant == "share" else Fraction(1)
    if rules.equidistant == "first":
        level = level[: k - len(inside)]
    shares = dict.fromkeys(inside, Fraction(1)) | dict.fromkeys(level, share)
    if rules.voting == "uniform":
        return shares
    power = 1 if rules.voting == "distance" else 2
    on_query = {row: share for row, share in shares.items() if far[row] == 0}
    return on_query or {row: share / far[row] ** power for row, share in shares.items()}


def vote(rows, labels, query, k, rules, weights=None, text=None):
    """The votes as Fractions, and the classes that come first."""
    far = distances(rows, query, rules, weights, text)
    cast, votes = ballots(far, k, rules), Counter()
    for row, ballot in cast.items():
        votes[labels[row]] += ballot
    leaders = [
        name for name in votes if votes[name] > max(votes.values()) * (1 - Fraction(1, 10**60))
    ]
    if rules.ties == "nearest":
        nearest = {name: min(far[row] for row in cast if labels[row] == name) for name in leaders}
        leaders = [name for name in leaders if nearest[name] == min(nearest.values())]
    if rules.ties == "name":
        numbers = all(str(name).lstrip("-").replace(".", "", 1).isdigit() for name in labels)
        leaders = [min(leaders, key=float if numbers else str)]
    return dict(votes), sorted(leaders)


def estimate(rows, targets, query, k, rules, weights=None, text=None):
    """The weighted mean of the neighbours' targets, as a Fraction."""
    cast = ballots(distances(rows, query, rules, weights, text), k, rules)
    return sum(exact(targets[row]) * ballot for row, ballot in cast.items()) / sum(cast.values())
