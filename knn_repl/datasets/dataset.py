"""Choose the features, and the rows that can vote."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import NARROW, Flags, Floats, Ints, no_progress
from knn_repl.datasets.cards import FeatureCard
from knn_repl.datasets.columns import Column
from knn_repl.datasets.guesses import poor_features
from knn_repl.datasets.limits import MOST_CLASSES
from knn_repl.datasets.opening import Opened, open_dataset
from knn_repl.datasets.table import Table
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, counted, format_number, listing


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
        return f"{format_number(self.low, 6)} to {format_number(self.high, 6)}"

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
    """The rows that vote, and where they came from."""

    opened: Opened
    label: int
    label_column: Column
    features: list[Feature]
    rows: Floats  # (rows, features); NaN where `missing fill` will fill
    labels: Ints  # positions in `classes`
    classes: list[str]  # in alphabetical order
    lines: Ints  # each row's line in the file
    left_out: dict[str, Ints]  # lines, by reason
    ignored: dict[str, str]  # columns, with reasons

    @property
    def names(self) -> list[str]:
        """The features' names."""
        return [feature.name for feature in self.features]

    @property
    def label_name(self) -> str:
        """The name of the column that holds the classes."""
        return self.opened.table.names[self.label]

    @property
    def decimal(self) -> str:
        """A comma, if any feature is written with a decimal comma."""
        columns = (self.opened.table.columns[feature.column] for feature in self.features)
        return "," if any(column.decimal == "," for column in columns) else "."

    def class_counts(self) -> dict[str, int]:
        """The rows of each class, commonest first."""
        counts = zip(self.classes, np.bincount(self.labels).tolist(), strict=True)
        return dict(sorted(counts, key=lambda item: -item[1]))

    def row_on(self, line: int) -> int | None:
        """The row that came from a line of the file, if it is in use."""
        row = int(self.lines.searchsorted(min(line, int(self.lines[-1]) + 1)))
        return row if row < len(self.lines) and self.lines[row] == line else None

    def shown(self, values: Floats) -> list[str | float | None]:
        """A row's values as users know them."""
        return [feature.shown(value) for feature, value in zip(self.features, values, strict=True)]


def build_dataset(opened: Opened, label: int, fill: bool = False) -> Dataset:
    """With `fill`, a row may lack some of its features."""
    table = opened.table
    _refuse_if_mostly_broken(table)
    classes = _classes(table, label)
    chosen, ignored = _choose_columns(opened, label, classes)
    keep, left_out = _usable_rows(table, classes, chosen, fill)
    if not keep.any():
        reason = max(left_out, key=lambda why: len(left_out[why]))
        raise Refusal(
            f"No row of {table.name} can be used: {reason}. Choose other columns, or fill the gaps."
        )
    rows = stack([table.columns[c].values for c in chosen], keep)
    codes = classes.values[keep].astype(int)
    present = np.bincount(codes) > 0
    names = [(classes.words or [])[code] for code in np.flatnonzero(present)]
    labels = codes if present.all() else (present.cumsum() - 1)[codes]
    features, lines = _features(opened, chosen, rows), table.lines[keep]
    return Dataset(opened, label, classes, features, rows, labels, names, lines, left_out, ignored)


def _choose_columns(
    opened: Opened, label: int, classes: Column
) -> tuple[list[int], dict[str, str]]:
    """The features' columns, and the names of the others with why each is left out."""
    names, asked = opened.table.names, opened.features or []
    if label in asked:
        raise Refusal(f"{names[label]} is the label, so it cannot be a feature too. Leave it out.")
    others = sorted(set(range(len(names))) - {label, *asked})
    poor = poor_features(opened.table, label, classes) if others else {}
    if asked:
        return asked, {names[c]: poor.get(c, "not chosen") for c in others}
    return [c for c in others if c not in poor], {names[c]: why for c, why in poor.items()}


def load(path: str | Path, **options: str) -> Dataset:
    """Read a file in one call, with the options of /load and missing="fill" if wanted."""
    opened = open_dataset(Path(path), options, no_progress)
    if opened.label is None:
        raise Refusal(f"Name the label with label=: one of {listing(opened.table.names)}.")
    return build_dataset(opened, opened.label, options.get("missing") == "fill")


def stack(columns: list[Floats], keep: Flags) -> Floats:
    """The kept rows of the columns as one table, laid out as the classifier likes it."""
    rows = np.empty((int(keep.sum()), len(columns)), order="F")
    for place, values in enumerate(columns):
        rows[:, place] = values if len(rows) == len(keep) else values[keep]
    return rows if len(columns) <= NARROW else np.ascontiguousarray(rows)


def _refuse_if_mostly_broken(table: Table) -> None:
    if len(table.broken) > max(2, len(table.lines) / 4):
        line, reason = next(iter(table.broken.items()))
        others = counted(len(table.broken) - 1, "more line")
        raise Refusal(
            f"{table.name}, line {line}: {reason}, and {others} do not fit either. "
            "Fix them, or name the separator with sep=."
        )


def _classes(table: Table, label: int) -> Column:
    column = table.columns[label]
    count = len(column.words) if column.words else len(np.unique(column.values[:100_000]))
    if count <= MOST_CLASSES:
        column = table.as_words(label)
        count = len(column.words or [])
    if count > MOST_CLASSES:
        raise Refusal(
            f"{table.names[label]} has over {MOST_CLASSES:,} different values, so it looks like a "
            "measurement or an id, not classes. Choose another label."
        )
    return column


def _usable_rows(
    table: Table, classes: Column, chosen: list[int], fill: bool
) -> tuple[Flags, dict[str, Ints]]:
    """Which rows stay, and the lines of the others by reason."""
    gaps = {c: gap for c in chosen if (gap := np.isnan(table.columns[c].values)).any()}
    problems = {"not a row of the table": table.is_broken(), "no label": np.isnan(classes.values)}
    if gaps and not fill:
        lacking = listing([table.names[c] for c in gaps], 4, "or")
        problems[f"missing {lacking}"] = np.any(list(gaps.values()), axis=0)
    elif len(gaps) == len(chosen):
        problems["no values"] = np.all(list(gaps.values()), axis=0)
    keep, left_out = np.ones(len(table.lines), bool), {}
    for reason, rows in problems.items():
        if (rows := rows & keep).any():
            left_out[reason], keep = table.lines[rows], keep & ~rows
    return keep, left_out


def _features(opened: Opened, chosen: list[int], rows: Floats) -> list[Feature]:
    table, features = opened.table, []
    for column, low, high in zip(chosen, np.fmin.reduce(rows), np.fmax.reduce(rows), strict=True):
        name, card = table.names[column], opened.cards.get(column, FeatureCard())
        if np.isnan(low):
            raise Refusal(f"{clipped(name)} has no values in the rows that are left. Leave it out.")
        features.append(
            Feature(name, column, table.columns[column].words, card, float(low), float(high))
        )
    return features
