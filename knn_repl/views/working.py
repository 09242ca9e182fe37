"""The arithmetic of a distance, written so that it can be redone on paper."""

import math
from collections.abc import Iterator

from knn_repl.analysis.working import Working, cosine_formula, formula, powers, short, signed
from knn_repl.core.metrics import metric_for
from knn_repl.language import Term, _, ngettext
from knn_repl.replies import Record
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import format_value, padded, width_of

MOST_STEPS = 6
HEADINGS = {
    "minmax": Term("The distance to {row} (scaled = (value - min) / (max - min)):"),
    "zscore": Term("The distance to {row} (scaled = (value - mean) / deviation):"),
    "sigmoid": Term(
        "The distance to {row} (scaled = s((value - mean) / deviation), "
        "where s(z) = 1 / (1 + e^-z)):"
    ),
    "none": Term("The distance to {row} (values are not scaled):"),
    "hamming": Term("The distance to {row} (count the features that differ):"),
}


def show(working: Working, width: int) -> Lines:
    """A line or three for each feature, then the distance."""
    heading = HEADINGS["hamming" if working.metric == "hamming" else working.scale]
    yield from prose(str(heading).format(row=working.title), width)
    steps = working.steps
    if len(steps) > MOST_STEPS:
        steps = sorted(steps, key=_size, reverse=True)[: MOST_STEPS // 2]
    arithmetic = _cosine if working.metric == "cosine" else _gaps
    for line in arithmetic(working, steps):
        yield from prose(f"  {line}", width, indent="      ")


def _size(step: Record) -> float:
    return math.inf if step["term"] is None else float(abs(step["term"]))


def _others(working: Working, shown: list[Record], key: str = "term") -> float:
    """What the features that are not shown give together."""
    rest = [math.inf if s[key] is None else s[key] for s in working.steps if s not in shown]
    return float(max(rest) if working.metric == "chebyshev" else sum(rest))


def _about_others(working: Working, shown: list[Record]) -> str:
    n = len(working.steps) - len(shown)
    return ngettext(
        "the other {n} feature, worked out alike, gives {total}",
        "the other {n} features, worked out alike, give {total}",
        n,
    ).format(n=n, total=short(_others(working, shown)))


def _gaps(working: Working, steps: list[Record]) -> Iterator[str]:
    """Every metric but cosine combines the features' gaps."""
    for step in steps:
        yield from _gap(step, working)
    terms = powers(working.metric, [step["gap"] for step in steps])
    if len(steps) < len(working.steps):
        yield _about_others(working, steps)
        terms.append(short(_others(working, steps)))
    sums = [formula(working.metric, terms)]
    if metric_for(working.metric).power == 2 and (working.total or not working.distance):
        sums.append(formula(working.metric, [short(working.total)]))
    yield _("distance = {working}").format(working=" = ".join([*sums, short(working.distance)]))


def _gap(step: Record, working: Working) -> Iterator[str]:
    weight = "" if step["weight"] == 1 else f" x {short(step['weight'], 15)}"
    gap = short(step["gap"])
    if not step["known"]:
        yield _about(step, _("{feature}: unknown, so gap = 0"))
    elif (as_words := step["text"] or working.metric == "hamming") and step["query"] == step["row"]:
        yield _about(step, _("{feature}: {query} and {row} are the same, so gap = 0"))
    elif as_words and step["gap"]:
        product = f"1{weight} = {gap}" if weight else gap
        yield _about(step, _("{feature}: {query} and {row} differ, so gap = {gap}"), gap=product)
    elif as_words or "spread" not in step:
        yield _about(step, _("{feature}: constant or switched off, so gap = 0"))
    elif working.scale == "none" or (_digits(step) > 8 and working.scale != "sigmoid"):
        spread = "" if working.scale == "none" else f" / {short(step['spread'], 6)}"
        difference = f"|{short(step['query'], 15)} - {signed(step['row'], 15)}|{spread}"
        yield _about(step, _("{feature}: gap = {gap}"), gap=f"{difference}{weight} = {gap}")
    else:
        digits = _digits(step)
        query, row = short(step["scaled_query"], digits), signed(step["scaled_row"], digits)
        last = f"|{query} - {row}|{weight} = {gap}"
        yield from _scaled(step, working.scale, digits, _("gap"), last)


def _cosine(working: Working, steps: list[Record]) -> Iterator[str]:
    """Cosine multiplies where the other metrics subtract."""
    for step in steps:
        yield from _product(step, working.scale)
    if some_hidden := len(steps) < len(working.steps):
        yield _about_others(working, steps)

    def added(key: str) -> str:
        hidden = [_others(working, steps, key)] if some_hidden else []
        return " + ".join(map(signed, [*(step[key] for step in steps), *hidden]))

    query, row = working.lengths
    yield _("dot product = {working}").format(working=f"{added('term')} = {short(working.total)}")
    for line, key, length in (
        (_("length of the query = {working}"), "query_square", query),
        (_("length of the row = {working}"), "row_square", row),
    ):
        yield line.format(working=f"sqrt({added(key)}) = {short(length)}")
    if 0 in working.lengths:
        yield _("A row of zeros has no direction, so the cosine counts as 0.")
    quotient = cosine_formula(working.total, query, row)
    yield _("distance = {working}").format(working=f"{quotient} = {short(working.distance)}")


def _product(step: Record, scale: str) -> Iterator[str]:
    weight = "" if step["weight"] == 1 else f" x {short(step['weight'], 15)}^2"
    term = short(step["term"])
    if not step["known"]:
        yield _about(step, _("{feature}: unknown, so it is left out"))
    elif not (step["query_square"] or step["row_square"] or "spread" in step):
        yield _about(step, _("{feature}: constant or switched off, so it is left out"))
    elif step["text"]:
        both = f"1 x {int(step['query'] == step['row'])}{weight} = {term}"
        yield _about(step, _("{feature}: {query} and {row} give {product}"), product=both)
    elif scale == "none":
        both = f"{short(step['query'], 15)} x {signed(step['row'], 15)}{weight} = {term}"
        yield _about(step, _("{feature}: product = {product}"), product=both)
    else:
        both = f"{short(step['scaled_query'])} x {signed(step['scaled_row'])}{weight} = {term}"
        yield from _scaled(step, scale, 4, _("product"), both)


def _about(step: Record, line: str, **fields: str) -> str:
    query, row = format_value(step["query"]), format_value(step["row"])
    return line.format(feature=step["feature"], query=query, row=row, **fields)


def _digits(step: Record) -> int:
    """The digits that two scaled values need for their difference to show."""
    if not (step["gap"] and step["scaled_query"] is not None):
        return 4
    size = max(abs(step["scaled_query"]), abs(step["scaled_row"])) * step["weight"] / step["gap"]
    usual = 4 if step["gap"] > 0.01 * step["weight"] else 6
    return min(16, max(usual, math.ceil(math.log10(size + 1)) + 1))


def _scaled(step: Record, scale: str, digits: int, last_word: str, last: str) -> Iterator[str]:
    """Three aligned lines: the query scaled, the row scaled, and what is done with the two."""
    words = [_("query"), _("row"), last_word]
    lines = [_scaling(step, side, scale, digits) for side in ("query", "row")] + [last]
    lead = f"{step['feature']}:"
    for word, line in zip(words, lines, strict=True):
        yield f"{lead} {padded(word, max(map(width_of, words)))} {line}"
        lead = " " * min(width_of(lead), 21)


def _scaling(step: Record, side: str, scale: str, digits: int) -> str:
    """A mean that is large beside the deviation needs more digits."""
    centre, spread = step["centre"], step["spread"]
    exact = 15 if scale == "minmax" else max(5, digits - 1) + len(f"{abs(centre / spread):.0f}")
    shifted = f"({short(step[side], 15)} - {signed(centre, min(exact, 15))})"
    quotient = f"{shifted} / {short(spread, min(exact, 12))}"
    scaled = short(step[f"scaled_{side}"], digits)
    return f"s({quotient}) = {scaled}" if scale == "sigmoid" else f"{quotient} = {scaled}"
