"""/describe and /rows."""

from typing import Any

import numpy as np

from knn_repl.chat.arguments import Arguments, span, whole_number
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core.arrays import Floats
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import counted


@command(
    "describe",
    "",
    Term("summarise the columns and classes"),
    Term("The deviation is that of the population, as zscore uses it."),
    most_words=0,
    options=SHOW,
)
def describe(chat: Context, arguments: Arguments) -> Replies:
    """The table's shape, its columns, and its classes."""
    dataset, table = chat.state.dataset, chat.state.dataset.opened.table
    yield Note(
        f"{dataset.opened.name} has {counted(len(table.lines), 'row')} and "
        f"{counted(len(table.names), 'column')}. In use: {counted(len(dataset.lines), 'row')}, "
        f"{counted(len(dataset.features), 'feature')}, {counted(len(dataset.classes), 'class')}."
    )
    most = rows_to_show(chat, arguments, max(len(table.names), len(dataset.classes)), 32)
    numeric = [n for n, feature in enumerate(dataset.features) if not feature.words]
    columns = [_column_row(dataset, column) for column in range(len(table.names))[:most]]
    headers = ["column", "type", "missing", "part"]
    yield Table("columns", "", headers, columns, len(table.names) - len(columns))
    if numeric:
        headers = ["feature", "min", "25%", "median", "75%", "max", "mean", "deviation"]
        spread = [[dataset.names[n], *_statistics(dataset.rows[:, n])] for n in numeric[:most]]
        yield Table("statistics", "", headers, spread, len(numeric) - len(spread), digits=4)
    yield _classes(dataset, numeric[:most], most)


def _column_row(dataset: Dataset, number: int) -> list[Any]:
    table = dataset.opened.table
    name, column = table.names[number], table.columns[number]
    kind = f"text, {counted(len(column.words), 'value')}" if column.words else "number"
    part = "label" if number == dataset.label else dataset.ignored.get(name, "feature")
    return [name, kind, int(np.isnan(column.values).sum()), part]


def _statistics(values: Floats) -> list[float]:
    known = values[~np.isnan(values)]
    quartiles: list[float] = np.quantile(known, [0, 0.25, 0.5, 0.75, 1]).tolist()
    return [*quartiles, float(known.mean()), float(known.std())]


def _classes(dataset: Dataset, numeric: list[int], most: int) -> Table:
    counts, means = np.bincount(dataset.labels), []
    for feature in numeric:
        values = dataset.rows[:, feature]
        known = np.bincount(dataset.labels, ~np.isnan(values)).tolist()
        totals = np.bincount(dataset.labels, np.nan_to_num(values)).tolist()
        means.append([total / n if n else None for total, n in zip(totals, known, strict=True)])
    rows = [
        [dataset.classes[c], int(counts[c]), *(own[c] for own in means)]
        for c in np.argsort(-counts, kind="stable")[:most]
    ]
    headers = [dataset.label_name, "rows", *(dataset.names[feature] for feature in numeric)]
    return Table(
        "classes", "Each class's rows and means:", headers, rows, len(counts) - len(rows), digits=4
    )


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
    dataset, model = chat.state.dataset, chat.state.model
    words = arguments.without("scaled").words
    scaled = len(words) < len(arguments.words)
    chosen = _chosen_rows(dataset, " ".join(words) or "10")
    shown = chosen[:1000] if chat.abridged else chosen
    values = dataset.rows[shown.start : shown.stop]
    if scaled:
        filled = model.rows[shown.start : shown.stop]
        values = np.where(model.text, filled, model.ruler.scaling.apply(filled) * model.weights)
    table = [
        [int(dataset.lines[row]), *dataset.shown(own), dataset.classes[dataset.labels[row]]]
        for row, own in zip(shown, values, strict=True)
    ]
    caption = f"Scaled ({model.rules.scale}){', then weighted' if chat.state.weights() else ''}:"
    later = dataset.lines[shown.stop : shown.stop + len(shown)]
    yield Table(
        "rows",
        caption if scaled else "",
        ["line", *dataset.names, dataset.label_name],
        table,
        hidden=len(dataset.lines) - shown.stop,
        more=f"/rows {later[0]}-{later[-1]}{' scaled' * scaled}" if len(later) else "",
        digits=4 if scaled else 15,
    )


def _chosen_rows(dataset: Dataset, typed: str) -> range:
    lines = dataset.lines
    if not (ends := span(typed)):
        return range(
            min(len(lines), whole_number(typed, "The number of rows", 1, 10**7, " (or lines A-B)"))
        )
    first, last = (whole_number(end, "A line", 0, 10**9) for end in ends)
    chosen = range(lines.searchsorted(first), lines.searchsorted(last, side="right"))
    if not chosen:
        raise Refusal(f"No row is on lines {typed}. The rows are on lines {lines[0]}-{lines[-1]}.")
    return chosen
