"""The arithmetic of a distance, written so that it can be redone on paper."""

from collections.abc import Iterator

from knn_repl.core.rules import Rules
from knn_repl.replies import Explanation, Record
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import format_number, format_votes, listing

MOST_STEPS = 6
FORMULAS = {
    "minmax": "scaled = (value - min) / (max - min)",
    "zscore": "scaled = (value - mean) / deviation",
    "sigmoid": "scaled = s((value - mean) / deviation), where s(z) = 1 / (1 + e^-z)",
    "none": "values are not scaled",
}
RULES = {
    "textbook": {
        "equidistant": "takes equally far rows in file order",
        "ties": "gives a tie to the class it met first",
    },
    "scikit-learn": {
        "equidistant": "takes equally far rows as it finds them (here: in file order)",
        "ties": "gives a tie to the class that sorts first",
    },
    "R": {"equidistant": "lets all equally far rows vote", "ties": "settles a tie at random"},
}
TOOLS = {"textbook": "Textbook code", "scikit-learn": "scikit-learn", "R": "R's knn"}


def show(why: Explanation, width: int) -> Lines:
    """The working, then each feature's share, then the verdict under other choices."""
    yield from prose(f"The distance to line {why.line} ({FORMULAS[why.scale]}):", width)
    for line in _working(why):
        yield from prose(f"  {line}", width, indent="      ")
    yield []
    for sentence in (*_shares(why), _by_k(why), *map(_other_tool, why.elsewhere)):
        yield from prose(sentence, width, indent="  ")


def _short(value: float) -> str:
    return format_number(value, 4)


def _difference(a: float, b: float, digits: int) -> str:
    """`3 - 2`, or `3 - (-2)`."""
    first, second = format_number(a, digits), format_number(b, digits)
    return f"{first} - ({second})" if b < 0 else f"{first} - {second}"


def _working(why: Explanation) -> Iterator[str]:
    power, steps = Rules(metric=why.metric).power, why.steps
    if len(steps) > MOST_STEPS:
        steps = sorted(steps, key=lambda step: -step["term"])[: MOST_STEPS // 2]
    for step in steps:
        yield from _step(step, why.scale)
    exponent = "" if power in (1, float("inf")) else f"^{format_number(power)}"
    terms = [_short(step["gap"]) + exponent for step in steps]
    if len(steps) < len(why.steps):
        rest = [step["term"] for step in why.steps if step not in steps]
        combined = _short(max(rest) if why.metric == "chebyshev" else sum(rest))
        yield f"the other {len(rest)} features, worked out alike, give {combined}"
        terms.append(combined)
    total = " + ".join(terms)
    if why.metric == "chebyshev":
        total = f"the largest of {', '.join(terms)}"
    elif power == 2:
        total = f"sqrt({total}) = sqrt({_short(why.total)})"
    elif power != 1:
        total = f"({total})^(1/{format_number(power)})"
    yield f"distance = {total} = {_short(why.distance)}"


def _step(step: Record, scale: str) -> Iterator[str]:
    name, query, row, gap = step["feature"], step["query"], step["row"], _short(step["gap"])
    weight = "" if step["weight"] == 1 else f" x {format_number(step['weight'])}"
    if query is None:
        yield f"{name}: unknown, so gap = 0"
    elif isinstance(query, str) and query == row:
        yield f"{name}: {query} and {row} are the same, so gap = 0"
    elif isinstance(query, str) and step["gap"]:
        product = f"1{weight} = " if weight else ""
        yield f"{name}: {query} and {row} differ, so gap = {product}{gap}"
    elif "spread" not in step:
        yield f"{name}: constant or switched off, so gap = 0"
    elif scale == "none":
        yield f"{name}: gap = |{_difference(query, row, 15)}|{weight} = {gap}"
    else:
        digits = 4 if step["gap"] == 0 or step["gap"] > 0.01 * step["weight"] else 6
        indent = " " * min(len(name), 20)
        difference = _difference(step["scaled_query"], step["scaled_row"], digits)
        yield f"{name}: query {_scaling(step, 'query', scale, digits)}"
        yield f"{indent}  row   {_scaling(step, 'row', scale, digits)}"
        yield f"{indent}  gap   |{difference}|{weight} = {gap}"


def _scaling(step: Record, side: str, scale: str, digits: int) -> str:
    """A mean that is large beside the deviation needs more digits."""
    centre, spread = step["centre"], step["spread"]
    exact = 15 if scale == "minmax" else 5 + len(f"{abs(centre / spread):.0f}")
    shifted = _difference(step[side], float(format_number(centre, exact)), 15)
    formula = f"({shifted}) / {format_number(spread, min(exact, 12))}"
    if scale == "sigmoid":
        formula = f"s({formula})"
    return f"{formula} = {format_number(step['scaled_' + side], digits)}"


def _shares(why: Explanation) -> Iterator[str]:
    if len(why.shares) > 1 and any(why.shares.values()):
        shares = [f"{name} {part:.0%}" for name, part in why.shares.items()]
        yield f"Share of the neighbours' distances: {listing(shares, 6)}."
    if why.drowning:
        weight = next(step["weight"] for step in why.steps if step["feature"] == why.drowning)
        cure = "/set scale minmax" if why.scale == "none" and weight <= 1 else "/weight"
        weighted = f", weighted x{format_number(weight)}," if weight > 1 else ""
        alike = ", and that is why they are alike in it" if why.shares[why.drowning] < 0.5 else ""
        yield (
            f"{why.drowning}{weighted} drowns the rest: over all rows it makes up nearly the whole "
            f"distance, so it picks the neighbours almost alone{alike}. {cure} changes that."
        )


def _by_k(why: Explanation) -> str:
    runs = []
    for run in why.by_k:
        ks = run["first"] if run["first"] == run["last"] else f"{run['first']}-{run['last']}"
        runs.append(f"{run['winner'] or 'a tie'} (k={ks})")
    return f"Across k: {', '.join(runs)}."


def _other_tool(other: Record) -> str:
    answer = other["winner"] or listing(other["tied"], last="or")
    reasons = [RULES[other["tool"]][rule] for rule in other["rules"]]
    if "equidistant" in other["rules"]:
        reasons[0] += f", counting {format_votes(other['votes'])}"
    return f"{TOOLS[other['tool']]} would say {answer}: it {', and '.join(reasons)}."
