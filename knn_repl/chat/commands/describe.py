"""/describe and /rows."""

import numpy as np

from knn_repl.analysis.describe import describe, row_table, shape
from knn_repl.chat.arguments import Arguments, span, whole_number
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core.arrays import Ints
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Replies

MOST_ON_SCREEN = 1000


@command(
    "describe",
    "",
    Term("summarise the columns and classes"),
    Term("The deviation is that of the population, as zscore uses it."),
    most_words=0,
    options=SHOW,
)
def describe_dataset(chat: Context, arguments: Arguments) -> Replies:
    """The table's shape, its columns, and how they go with the label."""
    dataset = chat.state.dataset
    longest = max(len(dataset.origin.columns), len(dataset.classes))
    yield shape(dataset)
    yield from describe(dataset, rows_to_show(chat, arguments, longest, 32))


@command(
    "rows",
    "[N or A-B] [scaled]",
    Term("show rows of the data"),
    Term(
        "N shows the first N rows; A-B shows those on lines A to B of the file. With scaled, "
        "values are scaled and weighted, as distances use them."
    ),
    most_words=2,
    completes=("scaled",),
)
def rows(chat: Context, arguments: Arguments) -> Replies:
    """Some rows, raw or as distances see them."""
    dataset, words = chat.state.dataset, arguments.without("scaled").words
    scaled = len(words) < len(arguments.words)
    lines = np.insert(
        dataset.lines, dataset.lines.searchsorted(dataset.questions), dataset.questions
    )
    start, stop = _chosen(lines, " ".join(words) or "10")
    stop = min(stop, start + MOST_ON_SCREEN) if chat.abridged else stop
    table = row_table(dataset, lines[start:stop], chat.state.model if scaled else None)
    later = lines[stop : 2 * stop - start]
    more = f"/rows {later[0]}-{later[-1]}{' scaled' * scaled}" if len(later) else ""
    yield table._replace(hidden=len(lines) - stop, more=more)


def _chosen(lines: Ints, typed: str) -> tuple[int, int]:
    """Where among the lines the rows start and stop."""
    if not (ends := span(typed)):
        why = _("/rows N shows the first N rows, and /rows A-B those on lines A to B.")
        return 0, min(len(lines), whole_number(typed, "N", 1, 10**7, why))
    first, last = (whole_number(end, "A-B", 0, 10**9) for end in ends)
    start, stop = int(lines.searchsorted(first)), int(lines.searchsorted(last, side="right"))
    if start >= stop:
        message = _("No row is on lines {lines}. The rows are on lines {first}-{last}.")
        raise Refusal(message.format(lines=typed, first=lines[0], last=lines[-1]))
    return start, stop
