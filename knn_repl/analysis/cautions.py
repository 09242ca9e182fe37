"""What a reader should know before trusting a score or a prediction."""

from collections.abc import Iterator

import numpy as np

from knn_repl.core.arrays import Ints
from knn_repl.datasets.new_rows import NewRows
from knn_repl.language import _, ngettext
from knn_repl.wording import listing


def filled_rows(new: NewRows) -> Iterator[str]:
    """Say how many rows of another file are answered with the help of filled values."""
    if count := int(np.delete(np.isnan(new.queries).any(axis=1), list(new.problems)).sum()):
        yield ngettext(
            "Missing values in {n:,} row were filled in from the training rows.",
            "Missing values in {n:,} rows were filled in from the training rows.",
            count,
        ).format(n=count)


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
    is_sorted = np.count_nonzero(np.diff(labels)) < 2 * len(classes)
    if method in ("first", "last") and is_sorted and len(unseen) + len(untested):
        yield _("The file is sorted by class. holdout and cv give every class its share.")


def never_seen(classes: list[str]) -> list[str]:
    """Name any tested classes that no training row has."""
    message = _("Never seen in training, so never predicted: {classes}.")
    return [message.format(classes=listing(classes))] if classes else []


def seen_before() -> str:
    """Say that the tested rows are the training rows."""
    return _(
        "This score is too good: each test row is also a training row, so it is its own nearest "
        "neighbour. /evaluate cv 10 tests on unseen rows."
    )
