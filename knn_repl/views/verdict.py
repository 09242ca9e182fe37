"""The vote dictionary and the verdict."""

from collections.abc import Iterator

from knn_repl.analysis.verdict import Estimate, Verdict
from knn_repl.language import _, ngettext
from knn_repl.replies import Line
from knn_repl.views import estimate
from knn_repl.views.answer import about_query, about_row, about_sharing
from knn_repl.views.lines import Lines, prose, whole
from knn_repl.wording import format_number, format_votes, listing, sentences


def show(verdict: Verdict, width: int) -> Lines:
    """The dictionary alone on its line, then the verdict or the tie, then any remarks."""
    yield whole(format_votes(verdict.votes))
    if verdict.tied:
        yield whole(sentences(_tie(verdict), _way_out(verdict)), "tie")
    else:
        yield headline(verdict)
    for remark in (*_tie_rule(verdict), *about_sharing(verdict), *about_row(verdict)):
        yield from prose(remark, width)


def headline(answer: Verdict | Estimate) -> Line:
    """The result on one line, without a request for another k."""
    if isinstance(answer, Estimate):
        return estimate.headline(answer)
    return whole(_tie(answer), "tie") if answer.tied else whole(_verdict(answer), "verdict")


def _verdict(verdict: Verdict) -> str:
    assert verdict.winner is not None
    won, total = verdict.votes[verdict.winner], sum(verdict.votes.values())
    n, query = round(total), about_query(verdict)
    if verdict.weighted and query:
        line = _("Verdict: likely {winner} ({share:.0%} of the weighted vote, for {query})")
    elif verdict.weighted:
        line = _("Verdict: likely {winner} ({share:.0%} of the weighted vote)")
    elif query:
        line = ngettext(
            "Verdict: likely {winner} ({won} of {n:,} neighbour, for {query})",
            "Verdict: likely {winner} ({won} of {n:,} neighbours, for {query})",
            n,
        )
    else:
        line = ngettext(
            "Verdict: likely {winner} ({won} of {n:,} neighbour)",
            "Verdict: likely {winner} ({won} of {n:,} neighbours)",
            n,
        )
    figures = {"won": format_number(won, 4), "n": n, "share": won / total}
    line = line.format(winner=verdict.winner, query=query, **figures)
    if not verdict.wording:
        return line
    return _("{verdict}: {wording}").format(verdict=line, wording=verdict.wording)


def _tie(verdict: Verdict) -> str:
    return _("Tie between {classes}.").format(classes=listing(verdict.tied, 12, "and"))


def _way_out(verdict: Verdict) -> str:
    if not verdict.try_k:
        return _("No k settles it for this query.")
    ks = listing(verdict.try_k, last="or")
    return _("Please choose a different k: {ks} would settle it.").format(ks=ks)


def _tie_rule(verdict: Verdict) -> Iterator[str]:
    if not verdict.level_with or verdict.tied:
        return
    if verdict.ties == "name":
        remark = _("It tied with {classes}, and wins because its name sorts first (ties name).")
    else:
        remark = _(
            "It tied with {classes}, and wins because it has the nearest row (ties nearest)."
        )
    yield remark.format(classes=listing(verdict.level_with, last="and"))
