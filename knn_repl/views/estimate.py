"""The neighbours' values and their mean."""

from knn_repl.analysis.verdict import Estimate
from knn_repl.language import _, ngettext
from knn_repl.replies import Line
from knn_repl.views.answer import about_query, about_row, about_sharing
from knn_repl.views.lines import Lines, prose, whole
from knn_repl.wording import digits_to_tell_apart, format_number, listing, sentences

MOST_VALUES = 15


def show(estimate: Estimate, width: int) -> Lines:
    """The values, then the estimate alone on its line, then any remarks."""
    shown = [format_number(value) for value in estimate.values]
    remarks = list(about_sharing(estimate))
    if estimate.shared and estimate.shared["rule"] == "share":
        places, mean = estimate.shared["places"], format_mean(estimate.values[-1], estimate.values)
        shown[-places:] = [mean] * places
        remark = _("In the list above, their mean stands for them: {mean}.")
        remarks.append(remark.format(mean=mean))
    values = listing(shown, MOST_VALUES)
    message = _("{target} of the neighbours: {values}")
    yield from prose(message.format(target=estimate.target, values=values), width, indent="  ")
    yield headline(estimate)
    for remark in filter(None, [sentences(*remarks), *about_row(estimate)]):
        yield from prose(remark, width)
    if estimate.beyond:
        remark = _(
            "The query lies beyond the data in {features}. kNN cannot extrapolate: "
            "its estimate is always a mean of values that it has seen."
        )
        yield from prose(remark.format(features=listing(estimate.beyond, 4, "and")), width)


def headline(estimate: Estimate) -> Line:
    """The line that starts with `Estimate:`."""
    query, n = about_query(estimate), len(estimate.values)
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
    value = f"{format_mean(estimate.value, estimate.values)} {estimate.unit}".strip()
    return whole(line.format(value=value, target=estimate.target, n=n, query=query), "verdict")


def format_mean(mean: float, values: list[float]) -> str:
    """A mean, to six digits, or to more if the values differ only further on."""
    return format_number(mean, max(6, digits_to_tell_apart(values) + 1))
