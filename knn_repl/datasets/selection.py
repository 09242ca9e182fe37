"""Decide what each column of a table is for, and which rows can vote."""

from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.datasets import guesses
from knn_repl.datasets.columns import Column
from knn_repl.datasets.limits import MOST_CLASSES
from knn_repl.datasets.opening import Origin
from knn_repl.datasets.options import names
from knn_repl.datasets.spelling import find, position, word_codes
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, listing

# Why a column is not a feature, beside the reasons that are guessed.
NOT_CHOSEN, ROW_NAMES = Term("not chosen"), Term("the rows' names")
# Why a row does not vote.
BROKEN, OTHER_CLASS = Term("not a row of the table"), Term("another class")
NO_LABEL, NO_VALUES, INCOMPLETE = Term("no label"), Term("no values"), Term("missing values")
NAMING = (guesses.FREE_TEXT, guesses.MIXED, guesses.ID, guesses.ROW_NUMBERS)


class Roles(NamedTuple):
    """The columns other than the label."""

    features: list[int]
    names: int | None  # the column that names the rows
    ignored: dict[str, str]  # every column that is not a feature, with the reason


def is_measurement(values: Floats) -> bool:
    """Whether numbers are plainly amounts and not classes: many differ, and they are not codes."""
    known = values[:100_000][~np.isnan(values[:100_000])]
    kinds = np.unique(known)
    if len(kinds) <= min(guesses.FEW_CLASSES, max(3, len(known) / 2)):
        return False
    count_up = guesses.is_whole(kinds) and kinds[0] in (0, 1) and kinds[-1] <= 1.25 * len(kinds)
    return not count_up or len(kinds) > min(MOST_CLASSES, max(5, len(known) / 2))


def read_label(origin: Origin, label: int) -> Column:
    """The column to predict: words for classes, and numbers for regression."""
    column, name = origin.table.columns[label], origin.columns[label]
    if origin.has_target and column.words:
        message = _(
            "{name} holds words such as '{word}', and only a number can be estimated. "
            "Give label= to predict it as a class."
        )
        word = origin.table.first_non_number(label) or origin.words(column.words[:1])[0]
        raise Refusal(message.format(name=name, word=clipped(word, 20)))
    if not column.words and (origin.has_target or is_measurement(column.values)):
        return column
    column = origin.table.as_words(label)
    if len(column.words or []) > MOST_CLASSES:
        message = _(
            "{name} has over {n:,} different values, so it looks like an id, not classes. "
            "Choose another label."
        )
        raise Refusal(message.format(name=name, n=MOST_CLASSES))
    return column


def choose_classes(origin: Origin, label: int, answers: Column) -> tuple[int, Flags]:
    """The column that classes= speaks of, and the rows of the classes that it does not name."""
    typed = origin.options.get("classes")
    if typed is None:
        return label, np.zeros(len(answers.values), bool)
    column = label if answers.words else _class_column(origin, typed)
    classes = origin.table.as_words(column)
    known = origin.words(classes.words or [])
    wanted = [typed] if typed in known else names(typed) or [typed]
    codes = word_codes(wanted, known)
    if None in codes:
        name = wanted[codes.index(None)]
        raise suggest(_("There is no class '{name}'.").format(name=clipped(name)), name, known)
    return column, ~np.isin(classes.values, np.array(codes)) & ~np.isnan(classes.values)


def _class_column(origin: Origin, typed: str) -> int:
    """In regression: the column given as the label, or else one that holds the first class."""
    if origin.has_target and "label" in origin.options:
        return find(origin.options["label"], origin.columns)
    for number, column in enumerate(origin.table.columns):
        if any(c is not None for c in word_codes(names(typed), origin.words(column.words or []))):
            return number
    own = position(origin.card.label or "", origin.columns)
    return guesses.guess_label(origin.table) if own is None else own


def choose_roles(origin: Origin, label: int, answers: Column, class_column: int) -> Roles:
    """The features are those that the user or else the card names, or else all that look useful."""
    columns, given = origin.columns, origin.options
    if label in (origin.features or []):
        message = _("{name} is the label, so it cannot be a feature too. Leave it out.")
        raise Refusal(message.format(name=columns[label]))
    named = find(given["name"], columns) if "name" in given else None
    asked = origin.features or [c for c in origin.cards if c not in (label, named)]
    others = sorted(set(range(len(columns))) - {label, *asked})
    classes = answers if answers.words else answers.without(np.ones(len(answers.values), bool))
    reasons = dict(guesses.poor_features(origin.table, label, classes)) if others else {}
    if class_column != label and len(names(given["classes"])) == 1:
        reasons[class_column] = guesses.CONSTANT
    if named is None:
        named = next((c for c in others if reasons.get(c) in NAMING and _names(origin, c)), None)
    else:
        reasons[named] = ROW_NAMES
    features = asked or [c for c in others if c not in reasons]
    if not features:
        raise Refusal(_("No column is left to measure by. Choose one with features=."))
    ignored = {columns[c]: reasons.get(c, NOT_CHOSEN) for c in others if asked or c in reasons}
    return Roles(features, named, ignored)


def _names(origin: Origin, column: int) -> bool:
    """Whether a column's cells would serve as names: short words, or numbers under a heading."""
    if words := origin.table.columns[column].words:
        return sum(map(len, words[:100])) <= 40 * len(words[:100])
    return origin.columns[column] != f"col{column + 1}"


def choose_rows(
    origin: Origin, features: list[int], answers: Column, unwanted: Flags, missing: str
) -> tuple[Flags, dict[str, Ints]]:
    """Which rows vote, and the lines of the others by reason."""
    table = origin.table
    _refuse_if_mostly_broken(origin)
    lacking = np.zeros(len(table.lines), np.int16)
    for column in features:
        lacking += np.isnan(table.columns[column].values)
    problems = {
        BROKEN: table.is_broken(),
        OTHER_CLASS: unwanted,
        NO_LABEL: np.isnan(answers.values) & (lacking < len(features)),
        INCOMPLETE: (lacking > 0) & (missing == "skip"),
        NO_VALUES: lacking == len(features),
    }
    keep = np.ones(len(table.lines), bool)
    left_out: dict[str, Ints] = {}
    for reason, rows in problems.items():
        if (rows := rows & keep).any():
            left_out[reason], keep = table.lines[rows], keep & ~rows
    if not keep.any():
        if INCOMPLETE in left_out:
            message = _("Every row of {name} lacks a value. Choose other features, or fill them.")
        else:
            message = _("No row of {name} has both a label and a feature. Choose other columns.")
        raise Refusal(message.format(name=origin.name))
    return keep, left_out


def _refuse_if_mostly_broken(origin: Origin) -> None:
    broken = origin.table.broken
    if len(broken) > max(2, len(origin.table.lines) / 4):
        message = _(
            "{name}, line {line}: {reason}. Other lines do not fit either: {lines}. "
            "Fix them, or name the separator with sep=."
        )
        line, *others = broken
        raise Refusal(
            message.format(name=origin.name, line=line, reason=broken[line], lines=listing(others, 4))
        )
