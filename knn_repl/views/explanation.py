"""Why the answer is what it is."""

import math
from collections.abc import Iterator
from itertools import groupby

from knn_repl.analysis.explain import Explanation
from knn_repl.analysis.working import short, signed
from knn_repl.language import Term, _
from knn_repl.replies import Record
from knn_repl.views import working
from knn_repl.views.estimate import format_mean
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import format_votes, listing, sentences

MOST_TERMS = 20  # of a mean that is written out
OTHER_TOOLS = {  # by the tool, and the kinds of tie that bear on its answer
    "textbook equidistant": Term(
        "Textbook code that takes equally far rows in file order would count {votes}."
    ),
    "textbook ties": Term(
        "Textbook code that gives a tie to the class it meets first would say {winner}."
    ),
    "textbook equidistant ties": Term(
        "Textbook code that takes equally far rows in file order would count {votes}, "
        "and give that tie to the class it meets first, {winner}."
    ),
    "scikit-learn equidistant": Term(
        "scikit-learn keeps only some of the equally far rows, so its answer can depend on "
        "which of them it finds first."
    ),
    "scikit-learn ties": Term("scikit-learn gives a tie to the class that sorts first, {winner}."),
    "R equidistant": Term("If all equally far rows vote, as in R's knn, the count is {votes}."),
    "R ties": Term("R's knn settles a tie at random."),
}


def show(why: Explanation, width: int) -> Lines:
    """The working, then each feature's share, then the answer under other choices."""
    remarks = {"shares": _shares(why), "by_k": [_by_k(why)], "elsewhere": _other_tools(why)}
    parts = why.parts or ("working", *remarks)
    said = [remark for part, own in remarks.items() if part in parts for remark in own]
    if "working" in parts:
        yield from working.show(why.working, width)
        for line in _vote(why):
            yield from prose(f"  {line}", width, indent="      ")
        if why.mean:
            yield from prose(_mean(why.mean), width, indent="  ")
        if said:
            yield []
    for remark in said:
        yield from prose(remark, width, indent="  ")


def _vote(why: Explanation) -> Iterator[str]:
    if why.voting == "uniform":
        return
    if why.distance == 0:
        yield _("This row lies exactly on the query, so only such rows vote.")
    else:
        squared = "^2" if why.voting == "squared" else ""
        quotient = f"1 / {short(why.distance)}{squared} = {short(why.vote)}"
        yield _("vote = {working}").format(working=quotient)


def _mean(mean: Record) -> str:
    """Each value times its vote, added up, and divided by the sum of the votes."""
    values, votes = mean["values"], mean["weights"]
    pairs = list(zip(votes, values, strict=True))
    result = f"{short(math.fsum(votes), 6)} = {format_mean(mean['value'], values)}"
    if len(values) > MOST_TERMS:
        total = format_mean(math.fsum(vote * value for vote, value in pairs), values)
        line = _("The estimate is the sum of vote x value, divided by all the votes: {working}.")
        return line.format(working=f"{total} / {result}")
    terms = []
    for vote, alike in groupby(pairs, key=lambda pair: pair[0]):
        own = [signed(pair[1], 15) for pair in alike]
        added = " + ".join(own)
        factor = f"({added})" if len(own) > 1 else added
        terms.append(added if vote == 1 else f"{short(vote, 6)} x {factor}")
    total = " + ".join(terms)
    total = f"({total})" if len(values) > 1 else total
    return _("The estimate is {working}.").format(working=f"{total} / {result}")


def _shares(why: Explanation) -> Iterator[str]:
    if len(why.shares) > 1 and any(why.shares.values()):
        shares = listing([f"{name} {part:.0%}" for name, part in why.shares.items()], 6)
        yield _("Share of the neighbours' distances: {shares}.").format(shares=shares)
    if why.drowning:
        weight = next(step["weight"] for step in why.steps if step["feature"] == why.drowning)
        unscaled = why.scale == "none" and weight <= 1 and why.metric != "hamming"
        fact = _("{feature} outweighs the other features: it is most of the distance to most rows.")
        alike = _("So the neighbours are rows that are close in that feature.")
        yield sentences(
            fact.format(feature=why.drowning),
            alike if why.shares[why.drowning] < 0.5 else "",
            _("To balance the features, try {command}.").format(
                command="/set scale minmax" if unscaled else "/weight"
            ),
        )


def _by_k(why: Explanation) -> str:
    runs = []
    for run in why.by_k:
        ks = run["first"] if run["first"] == run["last"] else f"{run['first']}-{run['last']}"
        answer = short(run["value"], 6) if "value" in run else run["winner"] or _("a tie")
        runs.append(f"{answer} (k={ks})")
    return _("Across k: {answers}.").format(answers=_(", ").join(runs))


def _other_tools(why: Explanation) -> Iterator[str]:
    for other in why.elsewhere:
        tool, rules = other["tool"], other["rules"]
        together = OTHER_TOOLS.get(" ".join([tool, *rules]))
        remarks = [together] if together else [OTHER_TOOLS[f"{tool} {rule}"] for rule in rules]
        yield sentences(*remarks).format(votes=format_votes(other["votes"]), winner=other["winner"])
