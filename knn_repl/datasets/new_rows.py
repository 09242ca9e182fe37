"""Read another file's rows as queries for the current dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Progress
from knn_repl.datasets.dataset import Dataset, stack
from knn_repl.datasets.options import read_options
from knn_repl.datasets.spelling import find, position, word_codes
from knn_repl.datasets.table import Table
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, listing

UNSEEN = -1.0  # the code of a word that no training row has


class NewRows(NamedTuple):
    """Rows with the dataset's features, in its order."""

    table: Table
    queries: Floats
    problems: dict[int, str]  # the rows that cannot be classified, and why
    label: int | None  # the column with the true classes, if there is one


def read_new_rows(
    path: Path, dataset: Dataset, given: Mapping[str, str], fill: bool, progress: Progress
) -> NewRows:
    """Match columns by name if there is a header, otherwise by position."""
    expected = (*dataset.names, dataset.label_name)
    options = read_options(given)._replace(expected=expected)
    table = Table(path, options, progress, keep_empty_rows=True)
    columns, label = _match(table, dataset)
    problems = {int(table.lines.searchsorted(line)): why for line, why in table.broken.items()}
    values = []
    for feature, number in zip(dataset.features, columns, strict=True):
        column = table.as_words(number) if feature.words else table.as_numbers(number)
        for row, cell in column.typos:
            problems.setdefault(row, f"{feature.name} '{clipped(cell, 20)}' is not a number")
        own = column.values
        values.append(recoded(own, column.words or [], feature.words) if feature.words else own)
    queries = stack(values, np.ones(len(table.lines), bool))
    gaps = np.isnan(queries)
    for row in np.flatnonzero(gaps.all(axis=1) if fill else gaps.any(axis=1)).tolist():
        lacking = [dataset.names[feature] for feature in np.flatnonzero(gaps[row])]
        problems.setdefault(row, f"missing {listing(lacking, 3)}")
    label = find(given["label"], table.names) if "label" in given else label
    return NewRows(table, queries, problems, label)


def recoded(codes: Floats, words: list[str], known: list[str]) -> Floats:
    """Codes for `words` as codes for the `known` words."""
    new = [UNSEEN if code is None else code for code in word_codes(words, known)]
    return np.take([*new, np.nan], np.nan_to_num(codes, nan=-1).astype(int))


def _match(table: Table, dataset: Dataset) -> tuple[list[int], int | None]:
    """The columns of the features, and of the label if the file has it."""
    original, count = dataset.opened.table, len(dataset.features)
    if table.layout.has_header:
        found = [position(name, table.names) for name in dataset.names]
        if None not in found:
            return [c for c in found if c is not None], position(dataset.label_name, table.names)
        if original.layout.has_header or any(c is not None for c in found):
            absent = [name for name, c in zip(dataset.names, found, strict=True) if c is None]
            raise Refusal(
                f"{table.name} has no column {listing(absent, 4, 'or')}; it has "
                f"{listing(table.names)}. Name its columns as in the dataset."
            )
    own = [feature.column for feature in dataset.features]
    if len(table.names) == len(original.names):
        return own, dataset.label
    if len(table.names) == count:
        return list(range(count)), None
    if len(table.names) == len(original.names) - 1:
        return [column - (column > dataset.label) for column in own], None
    if len(table.names) == count + 1:
        return list(range(count)), count
    raise Refusal(
        f"{table.name} has {len(table.names)} columns and no names to match. Give it a header, "
        f"or just these {count}: {listing(dataset.names)}."
    )
