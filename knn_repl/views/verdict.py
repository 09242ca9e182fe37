"""The vote dictionary and the verdict."""

from collections.abc import Iterator

from knn_repl.replies import Line, Verdict
from knn_repl.views.lines import Lines, prose, whole
from knn_repl.wording import counted, format_number, format_value, format_votes, listing

EQUIDISTANT = {
    "share": "{rows:,} rows are equally far at the edge, so they share the last {votes}.",
    "first": "{rows:,} rows are equally far at the edge, and file order gave out the last {votes}.",
    "all": "{rows:,} rows are equally far at the edge, and all of them vote.",
}


def show(verdict: Verdict, width: int) -> Lines:
    """The dictionary alone on its line, then the verdict or the tie, then any remarks."""
    yield whole(format_votes(verdict.votes))
    yield whole(_tie(verdict), "tie") if verdict.tied else headline(verdict)
    for remark in _remarks(verdict):
        yield from prose(remark, width)


def _verdict(verdict: Verdict) -> str:
    won, total = verdict.votes[verdict.winner or ""], sum(verdict.votes.values())
    if verdict.weighted:
        support = f"{won / total:.0%} of the weighted vote"
    else:
        support = f"{format_number(won, 4)} of {counted(round(total), 'neighbour')}"
    values = [f"{name} {format_value(value)}" for name, value in verdict.query.items()]
    query = f", for {listing(values, last='and')}" if len(values) <= 2 else ""
    query = f", for line {verdict.line}" if verdict.line else query
    wording = f": {verdict.wording}" if verdict.wording else ""
    return f"Verdict: likely {verdict.winner} ({support}{query}){wording}"


def headline(verdict: Verdict) -> Line:
    """The result without the request for another k."""
    return whole(_tied(verdict), "tie") if verdict.tied else whole(_verdict(verdict), "verdict")


def _tied(verdict: Verdict) -> str:
    return f"Tie between {listing(verdict.tied, 12, 'and')}."


def _tie(verdict: Verdict) -> str:
    tie = _tied(verdict)
    if not verdict.try_k:
        return f"{tie} No k settles it for this query."
    return (
        f"{tie} Please choose a different k: {listing(verdict.try_k, last='or')} would settle it."
    )


def _remarks(verdict: Verdict) -> Iterator[str]:
    if verdict.level_with:
        others = listing(verdict.level_with, last="and")
        yield f"It tied with {others}, and wins because it has the nearest row (ties nearest)."
    if shared := verdict.shared:
        votes = "vote" if shared["places"] == 1 else f"{shared['places']:,} votes"
        yield EQUIDISTANT[shared["rule"]].format(rows=shared["rows"], votes=votes)
    if verdict.truth is not None:
        yield f"Line {verdict.line} did not vote. Its true class is {verdict.truth}."
