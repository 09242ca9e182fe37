"""Find the dataset's features among the columns of another file."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.reading.columns import cell_values
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.spelling import position, word_codes
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import listing


class Match(NamedTuple):
    """Columns of the other file."""

    features: list[int]  # in the dataset's order
    label: int | None
    by_name: bool = False


def match_columns(file: DataFile, dataset: Dataset) -> Match:
    """By name if there is a header; otherwise by position, in the layout that the values fit."""
    *found, label = _by_name([*dataset.names, dataset.label_name], file.names)
    named = [column for column in found if column is not None]
    if file.has_header and len(named) == len(found):
        return Match(named, label, by_name=True)
    if file.has_header and (named or dataset.file.has_header):
        absent = [name for name, column in zip(dataset.names, found, strict=True) if column is None]
        message = _(
            "{name} has no column {absent}; it has {columns}. "
            "Name its columns as in the dataset, or give header=no."
        )
        lacking, columns = listing(absent, 4, "or"), listing(file.names)
        raise Refusal(message.format(name=file.name, absent=lacking, columns=columns))
    if layouts := list(_layouts(dataset, len(file.names))):
        return max(layouts, key=lambda match: len(layouts) > 1 and _fit(match, file, dataset))
    message = _(
        "{name} has {n} columns and no names to match. Give it a header, or just these {needed}: "
        "{names}."
    )
    names = listing(dataset.names)
    raise Refusal(message.format(name=file.name, n=len(file.names), needed=len(found), names=names))


def _by_name(wanted: list[str], names: list[str]) -> list[int | None]:
    """No column serves twice, and an exact name comes before a loose one."""
    taken = set(names).intersection(wanted)
    found: list[int | None] = []
    for name in wanted:
        column = position(name, names)
        free = column is not None and (names[column] == name or names[column] not in taken)
        found.append(column if free and column not in found else None)
    return found


def _layouts(dataset: Dataset, width: int) -> Iterator[Match]:
    """The usual ways to lay out so many columns, likeliest first."""
    own, label = [feature.column for feature in dataset.features], dataset.label
    everything = list(range(len(dataset.file.names)))
    unlabelled = [column for column in everything if column != label]
    orders = [everything, unlabelled, sorted([*own, label])]
    for features in (sorted(own), own):
        orders += [features, [*features, label], [label, *features]]
    orders += [[-1, *order] for order in orders]  # with an id in front
    for order in dict.fromkeys(tuple(order) for order in orders if len(order) == width):
        place = {column: n for n, column in enumerate(order)}
        yield Match([place[column] for column in own], place.get(label))


def _fit(match: Match, file: DataFile, dataset: Dataset) -> int:
    """How many cells of the first rows are like those that the dataset has."""
    pairs = zip(dataset.features, match.features, strict=True)
    fitting = sum(_usual(feature, file.first_cells(column)) for feature, column in pairs)
    classes = [] if match.label is None else file.first_cells(match.label)
    return fitting + _known(classes, dataset.classes)


def _usual(feature: Feature, cells: list[str]) -> int:
    if feature.words:
        return _known(cells, feature.words)
    values = np.array([cell_values(cells, mark) for mark in ".,"])
    return int((np.isfinite(values) & ~feature.is_far(values)).any(axis=0).sum())


def _known(cells: list[str], words: list[str]) -> int:
    return sum(code is not None for code in word_codes(cells, words))
