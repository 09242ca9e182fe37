"""What the views of a verdict and of an estimate both say."""

from collections.abc import Iterator

from knn_repl.analysis.verdict import Estimate, Verdict
from knn_repl.language import _, ngettext
from knn_repl.wording import format_value, listing, sentences


def about_query(answer: Verdict | Estimate) -> str:
    """The row that the query came from; or its values, if there are only one or two."""
    if answer.title or len(answer.query) > 2:
        return str(answer.title)
    values = [f"{name} {format_value(value)}" for name, value in answer.query.items()]
    return listing(values, last="and")


def about_sharing(answer: Verdict | Estimate) -> Iterator[str]:
    """What became of the rows that were equally far at the k-th place."""
    if not answer.shared:
        return
    rule, places = answer.shared["rule"], answer.shared["places"]
    if rule == "share":
        remark = ngettext(
            "{rows:,} rows are equally far at the edge, so they share the last vote.",
            "{rows:,} rows are equally far at the edge, so they share the last {n:,} votes.",
            places,
        )
    elif rule == "first":
        remark = ngettext(
            "{rows:,} rows are equally far at the edge, and the first of them in the file votes.",
            "{rows:,} rows are equally far at the edge, and the first {n:,} of them in the file "
            "vote.",
            places,
        )
    else:
        remark = _("{rows:,} rows are equally far at the edge, and all of them vote.")
    yield remark.format(rows=answer.shared["rows"], n=places)


def about_row(answer: Verdict | Estimate) -> Iterator[str]:
    """For a row of the table, its true class or value."""
    if answer.truth is None:
        return
    if isinstance(answer, Verdict):
        left_out = _("{row} did not vote.") if answer.name else _("Line {line} did not vote.")
        message = sentences(left_out, _("Its true class is {truth}."))
    else:
        message = _("The estimate does not use {row} itself. Its true value is {truth}.")
    yield message.format(row=answer.title, line=answer.line, truth=format_value(answer.truth))
