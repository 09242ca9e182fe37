"""A dataset's columns, classes and rows, as tables."""

from typing import NamedTuple

import numpy as np

from knn_repl.core import Model
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term
from knn_repl.replies import Table

FEATURE = Term("feature")
STATISTICS = [
    Term("min"), "25%", Term("median"), "75%", Term("max"), Term("mean"), Term("deviation")
]  # fmt: skip


class Shape(NamedTuple):
    """The size of a table, and of the part that is in use."""

    name: str
    rows: int
    columns: int
    rows_in_use: int
    features: int
    classes: int  # 0 in regression


def shape(dataset: Dataset) -> Shape:
    """How many rows, columns and classes there are."""
    whole = len(dataset.file.lines), len(dataset.origin.columns)
    in_use = len(dataset.lines), len(dataset.features), len(dataset.classes)
    return Shape(dataset.origin.name, *whole, *in_use)


def describe(dataset: Dataset, most: int | None = None) -> list[Table]:
    """Each column's part, the spread of the numbers, and how they go with the label.

    Each table has at most `most` rows.
    """
    features = enumerate(dataset.features)
    numbers = {own.name: dataset.rows[:, n] for n, own in features if not own.words}
    by_label = _correlations if dataset.is_regression else _class_means
    tables = [_columns(dataset, most), _statistics(dataset, numbers, most)]
    return [table for table in [*tables, by_label(dataset, numbers, most)] if table.rows]


def _columns(dataset: Dataset, most: int | None) -> Table:
    rows = []
    for number, (name, part) in enumerate(list(dataset.parts().items())[:most]):
        column = dataset.file.columns[number]
        count, missing = len(column.words or []), int(np.isnan(column.values).sum())
        text = Term("text, 1 value") if count == 1 else Term("text, {n:,} values", n=count)
        rows.append([name, text if count else Term("number"), missing, part])
    headers: list[str] = [
        Term("column"),
        Term("type", "of a column"),
        Term("missing", "count of values"),
        Term("part"),
    ]
    return Table("columns", "", headers, rows, len(dataset.origin.columns) - len(rows))


def _statistics(dataset: Dataset, numbers: dict[str, Floats], most: int | None) -> Table:
    shown = list(numbers.items())[:most]
    hidden, rows = len(numbers) - len(shown), []
    for name, values in shown + [(dataset.label_name, dataset.targets)] * dataset.is_regression:
        known = values[~np.isnan(values)]
        quartiles = np.quantile(known, [0, 0.25, 0.5, 0.75, 1]).tolist()
        rows.append([name, *quartiles, float(known.mean()), float(known.std())])
    first = Term("column") if dataset.is_regression else FEATURE
    return Table("statistics", "", [first, *STATISTICS], rows, hidden, digits=4)


def _class_means(dataset: Dataset, numbers: dict[str, Floats], most: int | None) -> Table:
    counts, means, names = np.bincount(dataset.labels), [], list(numbers)[:most]
    for name in names:
        known = np.bincount(dataset.labels, ~np.isnan(numbers[name])).tolist()
        totals = np.bincount(dataset.labels, np.nan_to_num(numbers[name])).tolist()
        means.append([total / n if n else None for total, n in zip(totals, known, strict=True)])
    rows = [
        [dataset.classes[c], int(counts[c]), *(own[c] for own in means)]
        for c in np.argsort(-counts, kind="stable")[:most]
    ]
    caption, headers = Term("Each class's rows and means:"), [dataset.label_name, Term("rows")]
    return Table("classes", caption, headers + names, rows, len(counts) - len(rows), digits=4)


def _correlations(dataset: Dataset, numbers: dict[str, Floats], most: int | None) -> Table:
    rows = [[name, _correlation(numbers[name], dataset.targets)] for name in list(numbers)[:most]]
    caption = Term(
        "Correlation with {name}: near 1 they rise together, and near -1 one falls as the other "
        "rises.",
        name=dataset.label_name,
    )
    headers: list[str] = [FEATURE, Term("correlation")]
    return Table("correlations", caption, headers, rows, len(numbers) - len(rows), digits=3)


def _correlation(values: Floats, targets: Floats) -> float | None:
    """Pearson's r, over the rows that have the value. It is undefined if either is constant."""
    pairs = np.array([values, targets])[:, ~np.isnan(values)]
    spans = np.ptp(pairs, axis=1, keepdims=True)
    return float(np.corrcoef(pairs / spans)[0, 1]) if spans.all() else None


def row_table(dataset: Dataset, lines: Ints, model: Model | None = None) -> Table:
    """The rows on some lines. With a model, the values are those that its distances use."""
    values = dataset.rows_on(lines)
    values = values if model is None else model.scaled(model.fill(values))
    rows = [
        [*dataset.row_cells(line), *dataset.shown(own), dataset.truth_on(line)]
        for line, own in zip(lines.tolist(), values, strict=True)
    ]
    table = Table("rows", "", [*dataset.row_headers, *dataset.names, dataset.label_name], rows)
    return table._replace(caption=scaled_caption(model), digits=4) if model else table


def scaled_caption(model: Model) -> str:
    """The caption of a table of values as the distances use them."""
    if (model.weights != 1).any():
        return Term("Scaled ({scale}), then weighted:", scale=model.rules.scale)
    return Term("Scaled ({scale}):", scale=model.rules.scale)
