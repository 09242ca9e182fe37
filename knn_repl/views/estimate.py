"""The neighbours' values and their mean."""

from knn_repl.analysis.verdict import Estimate
from knn_repl.language import _, ngettext
from knn_repl.replies import Line
from knn_repl.views.answer import about_query, about_row, about_sharing
from knn_repl.views.lines import Lines, prose, whole
from knn_repl.wording import digits_to_tell_apart, format_number, listing

MOST_VALUES = 15


def show(estimate: Estimate, width: int) -> Lines:
    """The values, then the estimate alone on its line, then any remarks."""
    values = listing([format_number(value) for value in estimate.values], MOST_VALUES)
    message = _("{target} of the neighbours: {values}")
    yield from prose(message.format(target=estimate.target, values=values), width, indent="  ")
    yield headline(estimate)
    for remark in (*about_sharing(estimate), *about_row(estimate)):
        yield from prose(remark, width)
    if estimate.beyond:
        remark = _(
            "The query lies beyond the data in {features}. kNN cannot extrapolate: "
            "its estimate is always a mean of values that it has seen."
        )
        yield from prose(remark.format(features=listing(estimate.beyond, 4, "and")), width)


def headline(estimate: Estimate) -> Line:
    """The line that starts with `Estimate:`."""
    query, n = about_query(estimate), estimate.places
    if estimate.weighted and query:
        line = _("Estimate: {value} (the neighbours' weighted mean {target}, for {query})")
    elif estimate.weighted:
        line = _("Estimate: {value} (the neighbours' weighted mean {target})")
    elif query:
        line = ngettext(
            "Estimate: {value} (the {target} of {n:,} neighbour, for {query})",
            "Estimate: {value} (the mean {target} of {n:,} neighbours, for {query})",
            n,
        )
    else:
        line = ngettext(
            "Estimate: {value} (the {target} of {n:,} neighbour)",
            "Estimate: {value} (the mean {target} of {n:,} neighbours)",
            n,
        )
    digits = max(6, digits_to_tell_apart(estimate.values) + 1)
    value = f"{format_number(estimate.value, digits)} {estimate.unit}".strip()
    return whole(line.format(value=value, target=estimate.target, n=n, query=query), "verdict")
