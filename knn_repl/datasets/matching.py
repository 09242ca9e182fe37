"""Find the dataset's features among the columns of another file."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.numbers import cell_value
from knn_repl.datasets.spelling import position, word_codes
from knn_repl.datasets.table import Table
from knn_repl.refusal import Refusal
from knn_repl.wording import listing


class Match(NamedTuple):
    """Columns of the other file."""

    features: list[int]  # in the dataset's order
    label: int | None
    by_name: bool = False


def own_file(dataset: Dataset) -> Table:
    """The file that the dataset came from."""
    return getattr(dataset, "file", None) or dataset.opened.table


def match_columns(table: Table, dataset: Dataset) -> Match:
    """By name if there is a header; otherwise by position, in the layout that the values fit."""
    found = [position(name, table.names) for name in dataset.names]
    named = [column for column in found if column is not None]
    if table.layout.has_header and len(named) == len(found):
        return Match(named, position(dataset.label_name, table.names), by_name=True)
    if table.layout.has_header and (named or own_file(dataset).layout.has_header):
        absent = [name for name, column in zip(dataset.names, found, strict=True) if column is None]
        raise Refusal(
            f"{table.name} has no column {listing(absent, 4, 'or')}; it has "
            f"{listing(table.names)}. Name its columns as in the dataset, or give header=no."
        )
    layouts = list(_layouts(dataset, len(table.names)))
    if not layouts:
        raise Refusal(
            f"{table.name} has {len(table.names)} columns and no names to match. Give it a header, "
            f"or just these {len(dataset.features)}: {listing(dataset.names)}."
        )
    if len(layouts) == 1:
        return layouts[0]
    return max(layouts, key=lambda match: _fit(match, table, dataset))


def _layouts(dataset: Dataset, width: int) -> Iterator[Match]:
    """The usual ways to lay out so many columns, likeliest first."""
    own, label = [feature.column for feature in dataset.features], dataset.label
    everything = list(range(len(own_file(dataset).names)))
    unlabelled = [column for column in everything if column != label]
    orders = [everything, unlabelled, sorted([*own, label])]
    for features in (sorted(own), own):
        orders += [features, [*features, label], [label, *features]]
    orders += [[-1, *order] for order in orders]  # with an id in front
    for order in dict.fromkeys(tuple(order) for order in orders if len(order) == width):
        place = {column: n for n, column in enumerate(order)}
        yield Match([place[column] for column in own], place.get(label))


def _fit(match: Match, table: Table, dataset: Dataset) -> int:
    """How many cells of the first rows are like those that the dataset has."""
    pairs = zip(dataset.features, match.features, strict=True)
    fitting = sum(_usual(feature, table.first_cells(n), table.mark or ".") for feature, n in pairs)
    classes = [] if match.label is None else table.first_cells(match.label)
    return fitting + _known(classes, dataset.classes)


def _usual(feature: Feature, cells: list[str], mark: str) -> int:
    if feature.words:
        return _known(cells, feature.words)
    values = np.array([cell_value(cell, mark) for cell in cells])
    return int((np.isfinite(values) & ~feature.is_far(values)).sum())


def _known(cells: list[str], words: list[str]) -> int:
    return sum(code is not None for code in word_codes(cells, words))
