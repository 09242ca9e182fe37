"""/distances: the table that a student makes by hand, to check every step against."""

from typing import Any

import numpy as np

from knn_repl.analysis.describe import scaled_caption
from knn_repl.analysis.query import Query, row_query, training_rows
from knn_repl.analysis.working import finite, formulas, working
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.asking.looking_back import for_table, truth_header
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core.arrays import Floats
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Replies, Table
from knn_repl.wording import format_value, width_of

SMALL_TABLE = 20  # rows; such a table is shown whole
FRAME = 10  # lines that captions, headers and the prompt take
MOST_FEATURES = 6  # with more, there is no room for each one's figures


@command(
    "distances",
    "[A B]",
    Term("show every row's distance from the query"),
    Term(
        "Lists the rows, nearest first, with the working and the rank of each. Equally far rows "
        "share a rank. With two rows, by line or by name, it works out the distance between them."
    ),
    options=SHOW,
)
def distances(chat: Context, arguments: Arguments) -> Replies:
    """The distances from the last query under the present settings, or that between two rows."""
    state = chat.state
    if arguments.words:
        return _between(chat, *_two_lines(state.dataset, arguments))
    if state.query is None:
        raise Refusal(_("There is no query yet. Type one, or name two rows: /distances A B"))
    return _from_query(chat, arguments, state.query)


def _from_query(chat: Context, arguments: Arguments, query: Query) -> Replies:
    dataset = chat.state.dataset
    model, lines = training_rows(dataset, chat.state.model, query)
    few_features = len(dataset.features) <= MOST_FEATURES
    scaled = few_features and model.rules.scale != "none" and not model.metric.as_words
    fitting = max(5, (chat.window[1] - FRAME) // (2 if scaled else 1))
    usual = len(lines) if len(lines) <= SMALL_TABLE else fitting
    count = rows_to_show(chat, arguments, len(lines), usual)
    ranking = model.ranking(query.values, count)
    rows, lengths, ranks = ranking.rows[:count], ranking.distances[:count], ranking.places[:count]
    values, names = model.rows[rows], [dataset.row_cells(line) for line in lines[rows].tolist()]
    if scaled:
        both = np.vstack([query.values, values])
        yield _scaled(chat, both, model.scaling.weighted(both), names)

    truths = map(dataset.truth_on, lines[rows].tolist())
    columns = zip(ranks.tolist(), names, for_table(chat, lengths), truths, strict=True)
    table: list[list[Any]] = [[rank, *name, length, truth] for rank, name, length, truth in columns]
    headers = [Term("rank"), *dataset.row_headers, Term("distance"), truth_header(dataset)]
    sums = formulas(model, query.values, values, few_features)
    if chat.abridged and max(map(len, sums)) > min(chat.window[0], 80) - _width([headers, *table]):
        sums = formulas(model, query.values, values, in_full=False)
    for row, cell in zip([headers, *table], [Term("working"), *sums], strict=True):
        row.insert(-2, cell)
    caption = _("Distances from the query, nearest first (metric {metric}):")
    caption = caption.format(metric=format_value(model.rules.metric))
    yield Table("distances", caption, headers, table, len(lines) - count)


def _width(table: list[list[Any]]) -> int:
    """The terminal cells that the columns take, with the space after each."""
    columns = zip(*table, strict=True)
    return sum(max(width_of(format_value(cell)) for cell in column) + 2 for column in columns)


def _scaled(chat: Context, values: Floats, scaled: Floats, names: list[list[Any]]) -> Table:
    """The query and the rows as the metric sees them."""
    dataset, digits = chat.state.dataset, 4 if chat.abridged else 17
    query_name = [Term("query"), ""][: len(dataset.row_headers)]
    rows = []
    for name, own, own_scaled in zip([query_name, *names], values, scaled.tolist(), strict=True):
        cells = zip(dataset.shown(own), own_scaled, strict=True)
        rows.append([*name, *(finite(s) if isinstance(v, float) else v for v, s in cells)])
    caption = scaled_caption(chat.state.model)
    return Table("scaled", caption, [*dataset.row_headers, *dataset.names], rows, digits=digits)


def _two_lines(dataset: Dataset, arguments: Arguments) -> list[int]:
    """Names may hold spaces, as in `Obs 1 Obs 2`, so the words are cut at each place in turn."""
    words = arguments.words[:20] if arguments.words[1:] else arguments.words[0].split(",", 1)
    refusals = [arguments.misuse()]
    for cut in sorted(range(1, len(words)), key=lambda cut: -abs(2 * cut - len(words))):
        first, second = (" ".join(part).strip(", ") for part in (words[:cut], words[cut:]))
        try:
            return dataset.row_names.find(first, second)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[-1]


def _between(chat: Context, first: int, second: int) -> Replies:
    dataset, model = chat.state.dataset, chat.state.model
    query, row = (row_query(dataset, line).values for line in (first, second))
    query[np.isnan(row)] = np.nan  # a feature counts only if both rows have it
    if np.isnan(query).all():
        raise Refusal(_("Those two rows have no feature in common. Choose others."))
    row = np.where(np.isnan(row), model.rows[0], row)
    titles = [dataset.title(first), dataset.title(second)]
    cells = [*titles, *for_table(chat, model.distances(query, row[None]))]
    caption = _("Taking {row} as the query:").format(row=titles[0])
    yield Table("distances", caption, [Term("from"), Term("to"), Term("distance")], [cells])
    yield working(dataset, model, query, row, titles[1])
