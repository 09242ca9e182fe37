"""Decide what each column of a table is for, and which rows can vote."""

from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Ints
from knn_repl.datasets import guesses
from knn_repl.datasets.opening import Origin
from knn_repl.datasets.options import names
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.limits import MOST_CLASSES
from knn_repl.datasets.reading.numbers import ASKED, is_number
from knn_repl.datasets.spelling import find, position, tidy, word_codes
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, listing

# Why a column is not a feature, beside the reasons that are guessed.
NOT_CHOSEN, ROW_NAMES = Term("not chosen"), Term("the rows' names")
# Why a row does not vote.
BROKEN, OTHER_CLASS = Term("not a row of the table"), Term("another class")
QUESTION, NO_LABEL = Term("a question"), Term("no label")
NO_VALUES, INCOMPLETE = Term("no values"), Term("missing values")


class Roles(NamedTuple):
    """The columns other than the label."""

    features: list[int]
    names: int | None  # the column that names the rows
    ignored: dict[str, str]  # every column that is not a feature, with the reason


def read_label(origin: Origin, label: int) -> Column:
    """The column to predict: words for classes, and numbers for regression."""
    column, name = origin.file.columns[label], origin.columns[label]
    if origin.has_target and column.words:
        if all(map(is_number, column.words)):  # an earlier text= made them words
            return origin.file.as_numbers(label)
        message = _(
            "{name} holds words such as '{word}', and only a number can be estimated. "
            "Give label= to predict it as a class."
        )
        word = next(word for word in origin.words(label, column.words) if not is_number(word))
        raise Refusal(message.format(name=name, word=clipped(word, 20)))
    if not column.words and (origin.has_target or guesses.is_measurement(column)):
        return column
    column = origin.file.as_words(label)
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
    classes = origin.file.as_words(column)
    known = origin.words(column, classes.words)
    wanted = [typed] if typed in known else names(typed) or [typed]
    codes = word_codes(wanted, known)
    if None in codes:
        name = wanted[codes.index(None)]
        raise suggest(_("There is no class '{name}'.").format(name=clipped(name)), name, known)
    questions = np.isnan(classes.values) & np.isnan(answers.values)
    return column, ~np.isin(classes.values, np.array(codes)) & ~questions


def _class_column(origin: Origin, typed: str) -> int:
    """In regression: the column given as the label, or else one that holds the first class."""
    if origin.has_target and "label" in origin.options:
        return find(origin.options["label"], origin.columns)
    for number, column in enumerate(origin.file.columns):
        codes = word_codes(names(typed), origin.words(number, column.words))
        if any(code is not None for code in codes):
            return number
    own = position(origin.card.label or "", origin.columns)
    return guesses.label_candidates(origin.file)[0] if own is None else own


def choose_roles(origin: Origin, label: int, answers: Column, class_column: int) -> Roles:
    """The features are those that the user or else the card names, or else all that look useful."""
    columns, given = origin.columns, origin.options
    if label in (origin.features or []):
        message = _("{name} is the label, so it cannot be a feature too. Leave it out.")
        raise Refusal(message.format(name=columns[label]))
    named = find(given["name"], columns) if "name" in given else None
    asked = origin.features or [c for c in origin.cards if c not in (label, named)]
    others = sorted(set(range(len(columns))) - {label, *asked})
    classes = answers if answers.words else None
    reasons = dict(guesses.poor_features(origin.file, label, classes)) if others else {}
    if class_column != label and len(names(given["classes"])) == 1:
        reasons[class_column] = guesses.CONSTANT
    if named is None:
        named = guesses.name_column(origin.file, [c for c in others if c in reasons])
    else:
        reasons[named] = ROW_NAMES
    features = asked or [c for c in others if c not in reasons]
    if not features:
        raise Refusal(_("No column is left to measure by. Choose one with features=."))
    ignored: dict[str, str] = {
        columns[c]: reasons.get(c, NOT_CHOSEN) for c in others if asked or c in reasons
    }
    return Roles(features, named, ignored)


def choose_rows(
    origin: Origin, label: int, answers: Column, features: list[int], unwanted: Flags, missing: str
) -> tuple[Flags, dict[str, Ints]]:
    """Which rows vote, and the lines of the others by reason."""
    file = origin.file
    _refuse_if_mostly_broken(origin)
    lacking = np.zeros(len(file.lines), np.int16)
    for column in features:
        if file.columns[column].has_missing:
            lacking += np.isnan(file.columns[column].values)
    empty = lacking == len(features)
    problems = {
        BROKEN: file.is_broken(),
        OTHER_CLASS: unwanted,
        QUESTION: _is_asked(file, label) & ~empty,
        NO_LABEL: np.isnan(answers.values),
        INCOMPLETE: (lacking > 0) & (missing == "skip"),
        NO_VALUES: empty,
    }
    keep = np.ones(len(file.lines), bool)
    left_out: dict[str, Ints] = {}
    for reason, rows in problems.items():
        if (rows := rows & keep).any():
            left_out[reason], keep = file.lines[rows], keep & ~rows
    if not keep.any():
        if INCOMPLETE in left_out:
            message = _("Every row of {name} lacks a value. Choose other features, or fill them.")
        else:
            message = _("No row of {name} has both a label and a feature. Choose other columns.")
        raise Refusal(message.format(name=origin.name))
    return keep, left_out


def _is_asked(file: DataFile, label: int) -> Flags:
    """Which rows have a question mark or nothing for their label."""
    if not file.columns[label].has_missing:
        return np.zeros(len(file.lines), bool)
    codes, spellings = file.text(label)
    asked: Flags = np.array([tidy(cell) in ASKED for cell in spellings])[codes]
    return asked


def _refuse_if_mostly_broken(origin: Origin) -> None:
    broken = origin.file.broken
    if len(broken) > max(2, len(origin.file.lines) / 4):
        message = _(
            "{name}, line {line}: {reason}. Other lines do not fit either: {lines}. "
            "Fix them, or name the separator with sep=."
        )
        line, *others = broken
        raise Refusal(
            message.format(
                name=origin.name, line=line, reason=broken[line], lines=listing(others, 4)
            )
        )
