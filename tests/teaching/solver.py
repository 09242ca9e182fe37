"""Solve an `exercise` JSON record by the textbook, with none of the product's code.

solve(record) gives the right answer as typed, and some slips as {typed: words of the message}.
"""

from collections import Counter
from fractions import Fraction
from math import dist, sqrt
from statistics import mean, pstdev, stdev


def solve(e):
    return SOLVERS[e["skill"]](e)


def by_distance(e, rows=None, query=None):
    rows, query = rows or e["rows"], query or e["query"]
    return sorted(range(len(rows)), key=lambda n: dist(rows[n], query))


def count(e, k, power=0):
    votes = Counter()
    for n in by_distance(e)[:k]:
        votes[e["labels"][n]] += dist(e["rows"][n], e["query"]) ** power
    return votes


def typed(votes):
    return ", ".join(f"{name} {n:.3f}" for name, n in votes.items())


def leaders(votes):
    return [name for name, n in votes.items() if n == max(votes.values())]


def distance(e):
    (row,), query = e["rows"], e["query"]
    gaps = [abs(a - b) for a, b in zip(row, query, strict=True)]
    squared = sum(gap * gap for gap in gaps)
    root, total, largest = f"sqrt({squared})", str(sum(gaps)), str(max(gaps))
    if e["metric"] == "euclidean":
        return root, {
            str(squared): "square root",
            total: "Manhattan",
            f"√{total}": "root of the sum",
        }
    if e["metric"] == "manhattan":
        signed = sum(query) - sum(row)
        return total, {root: "Euclidean", largest: "Chebyshev", str(signed): "negative"}
    if e["metric"] == "chebyshev":
        return largest, {root: "Euclidean", total: "Manhattan", str(min(gaps)): "smallest"}
    if e["metric"] == "hamming":
        return str(len(gaps) - gaps.count(0)), {str(gaps.count(0)): "equal", total: "Manhattan"}
    dot = sum(a * b for a, b in zip(row, query, strict=True))
    cos = dot / sqrt(sum(a * a for a in row) * sum(a * a for a in query))
    return f"{1 - cos:.2g}", {f"{cos:.3g}": "similarity", str(dot): "lengths"}


def nearest(e):
    order, k = by_distance(e), e["k"]
    by_x = sorted(order, key=lambda n: abs(e["rows"][n][0] - e["query"][0]))
    right, one, far, more = (
        " ".join(e["names"][n] for n in rows)
        for rows in (order[:k], by_x[:k], order[-k:], order[: k + 1])
    )
    assert dist(e["rows"][order[k - 1]], e["query"]) < dist(e["rows"][order[k]], e["query"])
    return right, {far: "farthest"} | {one: "one feature", more: "too many"}


def vote(e):
    votes, k = count(e, e["k"]), e["k"]
    if e["ask"] == "class":
        (winner,), (first,) = leaders(votes), count(e, 1)
        return winner, {first: "k=1"} | dict.fromkeys({*e["labels"]} - {*votes}, "no vote")
    others = {1: "k=1", 99: "every row"}
    others |= {k - 1: "too few", k + 1: "too many"} if e["skill"] == "vote" else {}
    return typed(votes), {typed(count(e, other)): said for other, said in others.items()}


def weighted(e):
    def answer(power):
        votes = count(e, e["k"], power)
        return f"{votes[e['focus']]}/{votes.total()}" if e["focus"] else typed(votes)

    return answer(-1), {answer(0): "equal weights", answer(1): "far rows", answer(-2): "distance²"}


def tie(e):
    labels = [e["labels"][n] for n in by_distance(e)]
    top = leaders(count(e, e["k"]))
    if e["ask"] == "spot":
        return (
            ("tie", dict.fromkeys(top, "neither")) if top[1:] else (top[0], {"tie": "more votes"})
        )
    if e["ask"] == "settle":
        winner, loser = sorted(top, key=labels.index)
        return winner, {loser: "nearer row", "tie": "settles"}
    halves = Counter(labels[:2]) + Counter(dict.fromkeys(labels[2:4], 0.5))
    return typed(halves), {typed(count(e, 3)): "picks one", typed(count(e, 4)): "whole vote"}


def average(e):
    near = by_distance(e)[: e["k"]]
    prices = [e["labels"][n] for n in near]
    if e["voting"] == "uniform":
        slips = {sum(prices): "sum", prices[0]: "alone", mean(e["labels"]): "every row"}
        return f"{sum(prices)}/{len(prices)}", {f"{n:.4g}": said for n, said in slips.items()}
    weights = [1 / dist(e["rows"][n], e["query"]) for n in near]
    total = sum(w * price for w, price in zip(weights, prices, strict=True))
    slips = {mean(prices): "equal weights", total: "weighted sum", prices[0]: "alone"}
    return f"{total / sum(weights):.3g}", {f"{n:.4g}": said for n, said in slips.items()}


def scaled(e):
    columns, value = list(zip(*e["rows"], strict=True)), e["query"][0]
    minmax = e["scale"] == "minmax"
    fits = [(min(c), max(c) - min(c)) if minmax else (mean(c), pstdev(c)) for c in columns]
    if e["ask"] == "nearest":
        *rows, query = (
            [(v - centre) / spread for v, (centre, spread) in zip(row, fits, strict=True)]
            for row in [*e["rows"], e["query"]]
        )
        raw = e["names"][by_distance(e)[0]]
        return e["names"][by_distance(e, rows, query)[0]], {raw: "before scaling"}
    (centre, spread), column = fits[0], columns[0]
    above = value - centre
    if minmax:
        slips = {value / max(column): "value / max", above / max(column): "by the max"}
    else:
        slips = {
            above / stdev(column): "by 4",
            above / spread**2: "variance",
            -above / spread: "negative",
        }
    if not minmax and e["ask"] == "value":  # the deviation is given
        slips = {-above / spread: "negative", above: "Now divide"}
    return f"({value}-{centre})/{spread}", {f"{n:.3g}": said for n, said in slips.items()}


def leave_one_out(e):
    def wrong(start):
        names = []
        for name, row, label in zip(e["names"], e["rows"], e["labels"], strict=True):
            near = by_distance(e, query=row)[start : start + e["k"]]
            names += [name] * (leaders(Counter(e["labels"][n] for n in near)) != [label])
        return names

    missed, rows = wrong(1), len(e["rows"])
    if e["ask"] == "accuracy":
        return f"{rows - len(missed)}/{rows}", {
            "100%": "own",
            f"{len(missed)}/{rows}": "error rate",
        }
    others = "".join(sorted({*e["names"]} - {*missed}))
    return " ".join(missed), {others: "right class", "".join(wrong(0)): "own neighbour"}


def confusion(e):
    rows, n = e["rows"], e["names"].index(e["focus"]) if e["focus"] else 0
    accuracy = Fraction(sum(row[i] for i, row in enumerate(rows)), sum(map(sum, rows)))
    if e["ask"] == "accuracy":
        return f"{float(accuracy):.1%}", {str(1 - accuracy): "error rate"}
    scores = {
        "accuracy": str(accuracy),
        "precision": f"{rows[n][n]}/{sum(row[n] for row in rows)}",
        "recall": f"{rows[n][n]}/{sum(rows[n])}",
    }
    return scores.pop(e["ask"]), {text: f"is the {name}" for name, text in scores.items()}


def choose_k(e):
    best = min if e["ask"] == "errors" else max
    training, validation = (
        dict(zip(e["names"], c, strict=True)) for c in zip(*e["rows"], strict=True)
    )
    assert len({*validation.values()}) == len(validation)
    return f"k={best(validation, key=validation.get)}", {
        best(training, key=training.get): "training"
    }


SOLVERS = {
    "distance": distance, "metrics": distance, "nearest": nearest, "vote": vote, "picture": vote,
    "weighted": weighted, "tie": tie, "average": average, "minmax": scaled, "zscore": scaled,
    "leave-one-out": leave_one_out, "confusion": confusion, "choose-k": choose_k,
}  # fmt: skip
