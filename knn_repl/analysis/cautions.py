"""What a reader should know before trusting a score: how it was made, and what it misses."""

from collections.abc import Iterator, Mapping
from typing import NotRequired, TypedDict

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.new_rows import NewRows
from knn_repl.language import Term, _, ngettext
from knn_repl.wording import listing

TESTED_ON = {
    "cv": Term("Tested on {folds}-fold cross-validation (seed {seed})."),
    "holdout": Term("Tested on a random {n:,} rows (seed {seed}), trained on the other {rest:,}."),
    "shuffle": Term("Tested on {n:,} shuffled rows (seed {seed}), trained on the other {rest:,}."),
    "first": Term("Tested on the first {n:,} rows, trained on the other {rest:,}."),
    "last": Term("Tested on the last {n:,} rows, trained on the other {rest:,}."),
    "loo": Term("Tested on leave-one-out."),
    "train": Term("Tested on the training rows themselves."),
    "file": Term("Tested on the rows of {file}."),
}
TESTED_ON_ONE_ROW = TESTED_ON | {
    "holdout": Term("Tested on a random 1 row (seed {seed}), trained on the other {rest:,}."),
    "shuffle": Term("Tested on 1 shuffled row (seed {seed}), trained on the other {rest:,}."),
    "first": Term("Tested on the first 1 row, trained on the other {rest:,}."),
    "last": Term("Tested on the last 1 row, trained on the other {rest:,}."),
}
VALIDATED_ON = {
    "cv": Term("Validated on {folds}-fold cross-validation (seed {seed})."),
    "loo": Term("Validated on leave-one-out."),
}
SEEN_BEFORE = Term(
    "This score is too good: each test row is also a training row, so it is its own nearest "
    "neighbour. /evaluate cv 10 tests on unseen rows."
)


class Method(TypedDict):
    """How a test was made, as plain data."""

    name: str  # a key of TESTED_ON
    tested: int  # how many rows
    trained: int  # the fewest rows that any answer came from, and so the largest possible k
    folds: NotRequired[int]
    seed: NotRequired[int]  # of a random split
    file: NotRequired[str]
    left_out: NotRequired[int]  # the file's rows that could not be tested
    filled: NotRequired[int]  # the file's rows that were tested although they have missing values


def method_sentence(method: Method, tuning: bool = False) -> Term:
    """The sentence that says how a test, or a tuning, was made."""
    sentences = TESTED_ON_ONE_ROW if method["tested"] == 1 else TESTED_ON
    sentence = (sentences | VALIDATED_ON if tuning else sentences)[method["name"]]
    return Term(sentence.message, n=method["tested"], rest=method["trained"], **method)


def lacking_classes(method: str, labels: Ints, tested: Ints, classes: list[str]) -> Iterator[str]:
    """Name the classes that a split never trains on or never tests."""
    names, counts = np.array(classes, object), np.bincount(labels, minlength=len(classes))
    if method in ("cv", "loo"):
        if single := names[counts == 1].tolist():
            message = _("With only one row, these classes can never be right: {classes}.")
            yield message.format(classes=listing(single))
        return
    in_test = np.bincount(labels[tested], minlength=len(classes))
    unseen, untested = names[(in_test == counts) & (counts > 0)], names[in_test == 0]
    yield from never_seen(unseen.tolist())
    if len(untested):
        yield _("Never tested: {classes}.").format(classes=listing(untested.tolist()))
    is_sorted = np.count_nonzero(np.diff(labels)) < len(classes)
    if method in ("first", "last") and is_sorted and len(unseen) + len(untested):
        yield _("The file is sorted by class. holdout and cv give every class its share.")


def never_seen(classes: list[str]) -> list[str]:
    """Name any tested classes that no training row has."""
    message = _("Never seen in training, so never predicted: {classes}.")
    return [message.format(classes=listing(classes))] if classes else []


def count_filled(queries: Floats) -> int:
    """How many of the rows that get an answer need filled values for it."""
    return int(np.isnan(queries).any(axis=1).sum())


def filled_rows(count: int) -> list[str]:
    """Say so, if there are any."""
    message = ngettext(
        "Missing values in {n:,} row were filled in from the training rows.",
        "Missing values in {n:,} rows were filled in from the training rows.",
        count,
    )
    return [message.format(n=count)] if count else []


def first_reasons(new: NewRows, reasons: Mapping[int, str]) -> str:
    """The lines of the first few rows that have a problem, each with its reason."""
    item, lines = _("line {line}: {reason}"), new.file.lines
    return listing([item.format(line=lines[n], reason=reasons[n]) for n in sorted(reasons)], 3)
