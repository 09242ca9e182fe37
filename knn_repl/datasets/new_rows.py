"""Read another file's rows as queries for the current dataset."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Progress, laid_out
from knn_repl.datasets.columns import Column
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.matching import Match, match_columns, own_file
from knn_repl.datasets.options import Hints, read_options
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Input
from knn_repl.datasets.spelling import find, fold, word_codes
from knn_repl.datasets.table import Table
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, listing

UNSEEN = -1.0  # the code of a word that no training row has


class NewRows(NamedTuple):
    """Rows with the dataset's features, in its order."""

    file: DataFile
    queries: Floats
    problems: dict[int, str]  # the rows that cannot be classified, and why
    label: int | None  # the column with the true classes, if there is one
    remarks: list[str]

    @property
    def table(self) -> DataFile:
        """The file."""
        return self.file


class Truth(NamedTuple):
    """The classes that a test file gives."""

    values: Floats
    strangers: list[str]
    remarks: list[str]


def true_classes(new: NewRows, dataset: Dataset) -> Truth:
    """Each row's class number; classes that the dataset lacks are numbered last."""
    column = new.file.as_words(_label(new, dataset))
    words = column.words or []
    known = word_codes(words, dataset.classes)
    strangers = [word for word, code in zip(words, known, strict=True) if code is None]
    return Truth(recoded(column.values, words, [*dataset.classes, *strangers]), strangers, [])


def true_values(new: NewRows, dataset: Dataset) -> Floats:
    """Each row's true number."""
    return new.file.as_numbers(_label(new, dataset)).values


def _label(new: NewRows, dataset: Dataset) -> int:
    if new.label is None:
        raise Refusal(
            f"{new.file.name} has no column {dataset.label_name}. "
            "Name one with label=, or use /predict."
        )
    return new.label


def read_new_rows(
    path: Input, dataset: Dataset, given: Mapping[str, str], fill: bool, progress: Progress
) -> NewRows:
    """Whatever the file leaves unclear is read as the dataset's own file was."""
    options = read_options(given)._replace(hints=_hints(dataset))
    table = DataFile(path, options, progress, keep_empty_rows=True)
    match = match_columns(table, dataset)
    problems = {int(table.lines.searchsorted(line)): why for line, why in table.broken.items()}
    values = []
    for feature, number in zip(dataset.features, match.features, strict=True):
        if feature.words:
            values.append(_words(table, number, feature))
            continue
        column = _numbers(table, number, feature, own_file(dataset))
        values.append(column.values)
        for row, cell in column.typos:
            problems.setdefault(row, f"{feature.name} '{clipped(cell, 20)}' is not a number")
    queries = laid_out(np.array(values).T)
    gaps = np.isnan(queries)
    for row in np.flatnonzero(gaps.all(axis=1) if fill else gaps.any(axis=1)).tolist():
        lacking = [dataset.names[feature] for feature in np.flatnonzero(gaps[row])]
        problems.setdefault(row, f"missing {listing(lacking, 3)}")
    label = find(given["label"], table.names) if "label" in given else match.label
    return NewRows(table, queries, problems, label, list(_remarks(table, match, dataset, queries)))


def _hints(dataset: Dataset) -> Hints:
    table = own_file(dataset)
    words = (word for feature in dataset.features for word in (feature.words or [])[:1000])
    marks = {table.layout.sep: table.mark} if table.mark else {}
    return Hints((*dataset.names, dataset.label_name), frozenset(map(fold, words)), marks)


def _words(table: Table, number: int, feature: Feature) -> Floats:
    column, known = table.as_words(number), feature.words or []
    values = recoded(column.values, column.words or [], known)
    if column.words and not (values >= 0).any():
        raise Refusal(
            f"In {table.name}, {feature.name} holds {listing(column.words, 3)}, but in the dataset "
            f"it holds {listing(known, 3)}. Write it in the same way."
        )
    return values


def _numbers(table: Table, number: int, feature: Feature, original: Table) -> Column:
    """A workbook holds 45% as 0.45, so a percentage beside plain fractions is a clash too."""
    column = table.as_numbers(number)
    ours, theirs = original.unit(feature.column), table.unit(number)
    if ours == "%" and feature.high > 1 and not theirs and table.source.converted:
        theirs = "" if (np.abs(column.values) > 1).any() else "fractions"
    if theirs == "%" and not ours and feature.high <= 1:
        ours = "fractions"
    if ours and theirs and ours != theirs:
        raise Refusal(
            f"{feature.name} is in {theirs} in {table.name}, but in {ours} in "
            f"{original.name}. Write it in the same unit."
        )
    return column


def _remarks(table: Table, match: Match, dataset: Dataset, queries: Floats) -> Iterator[str]:
    """How nameless columns were matched, and where the values are unlike the dataset's."""
    if not match.by_name:
        pairs = sorted(zip(match.features, dataset.names, strict=True))
        taken = listing([f"{column + 1} as {name}" for column, name in pairs], 6)
        yield f"Took the columns of {table.name} by position: {taken}."
    odd = (_oddity(table, *own) for own in zip(dataset.features, queries.T, strict=True))
    yield from islice(filter(None, odd), 3)


def _oddity(table: Table, feature: Feature, values: Floats) -> str:
    lines = table.lines[values == UNSEEN if feature.words else feature.is_far(values)].tolist()
    if not lines:
        return ""
    where = f"On line{'s' * (len(lines) > 1)} {listing(lines, 5)}, {feature.name} is"
    if feature.words:
        return f"{where} a word that the dataset lacks, so it differs from every row."
    return f"{where} far outside the data ({feature.span})."


def recoded(codes: Floats, words: list[str], known: list[str]) -> Floats:
    """Codes for `words` as codes for the `known` words."""
    new = [UNSEEN if code is None else code for code in word_codes(words, known)]
    values: Floats = np.take([*new, np.nan], np.nan_to_num(codes, nan=-1).astype(int))
    return values
