"""/why: the neighbours, and how the answer comes about."""

import numpy as np

from knn_repl.analysis.explain import explain
from knn_repl.analysis.query import Neighbourhood
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.asking.looking_back import changed_since, for_table, last_answered, truth_header
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core.arrays import Floats, Ints
from knn_repl.language import Term, _, ngettext
from knn_repl.replies import Drawing, Replies, Table
from knn_repl.wording import format_value

MOST_LISTED = 20  # with more neighbours, those alike in distance and class share a row
MOST_VALUES = 6  # with more features, the neighbours' values are left to /rows


@command(
    "why",
    "",
    Term("explain the last vote"),
    Term(
        "Shows the neighbours, the arithmetic for the nearest one, each feature's share of "
        "the distance, the answer for other k, and where other tools could disagree."
    ),
    most_words=0,
    options=SHOW,
)
def why(chat: Context, arguments: Arguments) -> Replies:
    """Explain the last verdict or estimate."""
    near = last_answered(chat)
    yield from changed_since(chat)
    yield _neighbours(chat, arguments, near)
    if near.dataset.picture_width:
        yield _pictures(near, chat.window[0])
    yield explain(near)


def _neighbours(chat: Context, arguments: Arguments, near: Neighbourhood) -> Table:
    dataset, (firsts, sizes, votes) = near.dataset, _groups(near)
    in_full = not chat.abridged or "show" in arguments.options
    features = len(dataset.features) if in_full or len(dataset.features) <= MOST_VALUES else 0
    firsts = firsts[: rows_to_show(chat, arguments, len(firsts))]
    distances, cast = for_table(chat, near.distances[firsts]), for_table(chat, votes[: len(firsts)])
    shown, rows = near.neighbours[firsts], []
    for row, size, distance, vote in zip(shown, sizes, distances, cast, strict=False):
        line, *name = dataset.row_cells(near.lines[row])
        if size > 1:
            line = Term("{line} and {n:,} more", line=line, n=int(size) - 1)
        values = dataset.shown(near.model.rows[row])[:features] if features else []
        rows.append([line, *name, *values, distance, near.truth(row), vote])
    headers = [*dataset.row_headers, *dataset.names[:features], Term("distance")]
    headers += [truth_header(dataset), Term("weight") if dataset.is_regression else Term("vote")]
    return Table("neighbours", _caption(near), headers, rows, len(sizes) - len(rows))


def _caption(near: Neighbourhood) -> str:
    extra = int((near.result.shares > 0).sum()) - near.k
    if extra:
        caption = ngettext(
            "The nearest row, and {extra:,} more just as far:",
            "The {n:,} nearest rows, and {extra:,} more just as far:",
            near.k,
        )
    else:
        caption = ngettext("The nearest row:", "The {n:,} nearest rows:", near.k)
    return caption.format(n=near.k, extra=extra)


def _groups(near: Neighbourhood) -> tuple[Ints, Ints, Floats]:
    """For each line of the table: its first neighbour's place, how many it holds, their votes."""
    places = group = np.flatnonzero(near.result.shares)
    if len(places) > MOST_LISTED:
        truth = np.unique(near.model.truth[near.neighbours[places]], return_inverse=True)[1]
        group = near.distances.searchsorted(near.distances[places]) * len(places) + truth
    first, member_of = np.unique(group, return_index=True, return_inverse=True)[1:]
    sizes, votes = np.bincount(member_of), np.bincount(member_of, near.result.weights[places])
    order = first.argsort()
    return places[first[order]], sizes[order], votes[order].astype(float)


def _pictures(near: Neighbourhood, columns: int) -> Drawing:
    from knn_repl.plots.thumbnails import thumbnails

    dataset, pictures = near.dataset, [((_("query"), ""), near.query.values)]
    for row in near.neighbours[:7]:
        truth = _("is {truth}").format(truth=format_value(near.truth(row)))
        pictures.append(((str(dataset.title(near.lines[row])), truth), near.model.rows[row]))
    return thumbnails(dataset, pictures, columns)
