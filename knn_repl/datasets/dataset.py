"""A Dataset: the rows that vote, their features, and what each row's answer is."""

import math
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.missing import typical_values
from knn_repl.datasets import selection
from knn_repl.datasets.cards import FeatureCard
from knn_repl.datasets.opening import Origin, open_table
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Frame
from knn_repl.datasets.row_names import RowNames
from knn_repl.datasets.spelling import find
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, format_number, listing


class Feature(NamedTuple):
    """A column that distances are measured in."""

    name: str
    column: int
    words: list[str] | None  # None for numbers
    card: FeatureCard
    low: float
    high: float

    @property
    def span(self) -> str:
        """The range of the data, in words."""
        low, high = format_number(self.low, 6), format_number(self.high, 6)
        return _("{low} to {high}").format(low=low, high=high)

    def is_far(self, values: Floats | float) -> Flags:
        """Outside by a quarter of the range, or under half of the smallest positive value."""
        slack = (self.high - self.low) / 4
        least = self.low - (min(slack, self.low / 2) if self.low > 0 else slack)
        return np.asarray((values < least) | (values > self.high + slack))

    def shown(self, value: float) -> str | float | None:
        """A value as users know it: a word, a number, or None if it is unknown."""
        if np.isnan(value) or (self.words and value < 0):
            return None
        return self.words[int(value)] if self.words else float(value)

    def text(self, value: float) -> str:
        """A value as it would be typed."""
        shown = self.shown(value)
        return "?" if shown is None else shown if isinstance(shown, str) else format_number(shown)


class Dataset(NamedTuple):
    """Each row has a class in `labels` or, for regression, a number in `targets`.

    Users know a row by its line in the file, and by its name if it has one.
    """

    origin: Origin
    label: int  # the column to predict
    label_column: Column
    class_column: int  # what classes= chose by: the label, or another column in regression
    features: list[Feature]
    rows: Floats  # (rows, features); NaN where the model is to fill in a missing value
    labels: Ints  # positions in `classes`
    classes: list[str]  # in alphabetical order
    targets: Floats
    lines: Ints
    row_names: RowNames
    missing: str  # "fill" keeps the rows that lack a value, and "skip" leaves them out
    left_out: dict[str, Ints]  # the lines of the rows that do not vote, by reason
    ignored: dict[str, str]  # the columns that are not features, with reasons

    @property
    def file(self) -> DataFile:
        """All of the table's columns and rows, in use or not."""
        return self.origin.file

    @property
    def is_regression(self) -> bool:
        """Whether the answer is a number, not a class."""
        return not self.classes

    @property
    def names(self) -> list[str]:
        """The features' names."""
        return [feature.name for feature in self.features]

    @property
    def label_name(self) -> str:
        """The name of the column to predict."""
        return self.origin.columns[self.label]

    @property
    def label_unit(self) -> str:
        """The unit of the targets, if the table or its card gives one."""
        card = self.origin.cards.get(self.label, FeatureCard())
        return (self.file.unit(self.label) or card.unit) if self.is_regression else ""

    @property
    def decimal(self) -> str:
        """A comma, if any feature is written with a decimal comma."""
        columns = (self.file.columns[feature.column] for feature in self.features)
        return "," if any(column.mark == "," for column in columns) else "."

    @property
    def picture_width(self) -> int:
        """The pixels in a row, if the features in use are a whole picture; else 0."""
        whole = [feature.column for feature in self.features] == list(self.origin.cards)
        return self.origin.card.picture_width if whole else 0

    @property
    def default_k(self) -> int:
        """The card's k, or 5. Under 25 rows, the largest odd k whose square is at most the rows."""
        root = math.isqrt(len(self.rows))
        return min(self.origin.card.k or min(5, root - 1 + root % 2), len(self.rows))

    @property
    def questions(self) -> Ints:
        """The lines of the rows that have no label. They do not vote, but can be answered."""
        return self.left_out.get(selection.QUESTION, self.lines[:0])

    def feature_named(self, name: str) -> int:
        """The position of a feature that a user gave by name or by number."""
        return find(name, self.names, _("There is no feature '{name}'."))

    def parts(self) -> dict[str, str]:
        """What each column is: the label, the target, a feature, or the reason that it is not."""
        parts = self.ignored | dict.fromkeys(self.names, Term("feature"))
        parts[self.label_name] = Term("target") if self.is_regression else Term("label")
        return {name: parts[name] for name in self.origin.columns}

    def class_counts(self) -> dict[str, int]:
        """The rows of each class, commonest first."""
        counts = zip(self.classes, np.bincount(self.labels).tolist(), strict=True)
        return dict(sorted(counts, key=lambda item: -item[1]))

    def truth(self, row: int) -> str | float:
        """A row's class, or its target."""
        return float(self.targets[row]) if self.is_regression else self.classes[self.labels[row]]

    def truth_on(self, line: int) -> str | float | None:
        """The same for the row on a line; None for a question."""
        row = self.row_on(line)
        return None if row is None else self.truth(row)

    def typical(self, features: Ints) -> Floats:
        """What fills a missing value in some features: the median, or the commonest word."""
        text = np.array([bool(self.features[n].words) for n in features], bool)
        return typical_values(self.rows[:, features], text)

    def shown(self, values: Floats) -> list[str | float | None]:
        """A row's values as users know them."""
        return [feature.shown(value) for feature, value in zip(self.features, values, strict=True)]

    def row_on(self, line: int) -> int | None:
        """The row that came from a line of the file, if it votes."""
        row = int(self.lines.searchsorted(min(line, int(self.lines[-1]) + 1)))
        return row if row < len(self.lines) and self.lines[row] == line else None

    def rows_on(self, lines: Ints | list[int]) -> Floats:
        """The features of the rows on some lines, voting or not, in the file's order."""
        columns = [feature.column for feature in self.features]
        return self.file.matrix(columns, np.isin(self.file.lines, lines))

    @property
    def name_header(self) -> str:
        """The name of the column that names the rows, if there is one."""
        return self.row_names.header

    def name_on(self, line: int) -> str:
        """Such as `Alice` or `Obs 5`; empty if the row has no name."""
        return self.row_names.name(line)

    def title(self, line: int) -> str:
        """How a sentence speaks of a row: `line 6`, or `Obs 5 (line 6)`."""
        if name := self.name_on(line):
            return Term("{name} (line {line})", name=clipped(name, 40), line=int(line))
        return Term("line {line}", line=int(line))

    @property
    def row_headers(self) -> list[str]:
        """The headers of the columns that begin a table of rows."""
        return [Term("line"), *filter(None, [self.name_header])]

    def row_cells(self, line: int) -> list[int | str]:
        """The cells under `row_headers`."""
        return [int(line), self.row_names.cell(line)] if self.name_header else [int(line)]

    def reference(self, line: int) -> str:
        """What to type to take a row as the query, such as `row 6` or `row Obs 5`."""
        return self.row_names.reference(int(line))

    def with_features(self, columns: list[int]) -> "Dataset":
        """The same table, measured in other columns."""
        return build_dataset(self.origin._replace(features=columns), self.label, self.missing)

    def with_missing(self, missing: str) -> "Dataset":
        """The same table, under another rule for missing values."""
        return build_dataset(self.origin, self.label, missing)


def load(path: str | Path | Any, **options: str) -> Dataset:
    """Read a file or a pandas DataFrame, with the options of /load and missing="fill" if wanted."""
    source = Path(path) if isinstance(path, str | PathLike) else Frame("DataFrame", path)
    origin = open_table(source, options)
    if origin.label is None:
        message = _("Name the label with label=: one of {columns}.")
        raise Refusal(message.format(columns=listing(origin.columns)))
    missing = "fill" if options.get("missing") == "fill" else "skip"
    return build_dataset(origin, origin.label, missing)


def build_dataset(origin: Origin, label: int, missing: str) -> Dataset:
    """Take the features and the voting rows out of a table."""
    file, answers = origin.file, selection.read_label(origin, label)
    class_column, unwanted = selection.choose_classes(origin, label, answers)
    roles = selection.choose_roles(origin, label, answers, class_column)
    keep, left_out = selection.choose_rows(
        origin, label, answers, roles.features, unwanted, missing
    )
    rows = file.matrix(roles.features, keep)
    known, nothing = answers.values[keep], np.empty(0)
    labels, classes = _classes_in_use(known if answers.words else nothing, answers.words or [])
    return Dataset(
        origin=origin,
        label=label,
        label_column=answers,
        class_column=class_column,
        features=_features(origin, roles.features, rows),
        rows=rows,
        labels=labels,
        classes=origin.words(label, classes),
        targets=nothing if answers.words else known,
        lines=file.lines[keep],
        row_names=RowNames(origin, roles.names, left_out),
        missing=missing,
        left_out=left_out,
        ignored=roles.ignored,
    )


def _classes_in_use(codes: Floats, words: list[str]) -> tuple[Ints, list[str]]:
    """Number the classes again, without those that have no row left."""
    present = np.bincount(codes.astype(int)) > 0
    return (present.cumsum() - 1)[codes.astype(int)], [words[c] for c in np.flatnonzero(present)]


def _features(origin: Origin, chosen: list[int], rows: Floats) -> list[Feature]:
    features = []
    for column, low, high in zip(chosen, np.fmin.reduce(rows), np.fmax.reduce(rows), strict=True):
        name, words = origin.columns[column], origin.file.columns[column].words
        if np.isnan(low):
            message = _("{name} has no values in the rows that are left. Leave it out.")
            raise Refusal(message.format(name=clipped(name)))
        card, words = origin.cards.get(column, FeatureCard()), words and origin.words(column, words)
        features.append(Feature(name, column, words, card, float(low), float(high)))
    return features
