"""A test's method in words."""

from knn_repl.analysis.splitting import Method
from knn_repl.language import _, ngettext

# The `method` field of JSON, which is English in every language.
PHRASES = {
    "cv": "{folds}-fold cross-validation (seed {seed})",
    "holdout": "a random {rows} (seed {seed}), trained on the other {trained:,}",
    "shuffle": "a shuffled {rows} (seed {seed}), trained on the other {trained:,}",
    "first": "the first {rows}, trained on the other {trained:,}",
    "last": "the last {rows}, trained on the other {trained:,}",
    "loo": "leave-one-out",
    "train": "the training rows themselves",
    "file": "the rows of {file}",
}


def phrase(method: Method) -> str:
    """The method as JSON names it."""
    rows = "1 row" if method["tested"] == 1 else f"{method['tested']:,} rows"
    return PHRASES[method["name"]].format(rows=rows, **method)


def tested_on(method: Method) -> str:
    """The sentence for a test."""
    count = method["tested"]
    return {
        "cv": _("Tested on {folds}-fold cross-validation (seed {seed})."),
        "holdout": ngettext(
            "Tested on a random {tested:,} row (seed {seed}), trained on the other {trained:,}.",
            "Tested on a random {tested:,} rows (seed {seed}), trained on the other {trained:,}.",
            count,
        ),
        "shuffle": ngettext(
            "Tested on {tested:,} shuffled row (seed {seed}), trained on the other {trained:,}.",
            "Tested on {tested:,} shuffled rows (seed {seed}), trained on the other {trained:,}.",
            count,
        ),
        "first": ngettext(
            "Tested on the first {tested:,} row, trained on the other {trained:,}.",
            "Tested on the first {tested:,} rows, trained on the other {trained:,}.",
            count,
        ),
        "last": ngettext(
            "Tested on the last {tested:,} row, trained on the other {trained:,}.",
            "Tested on the last {tested:,} rows, trained on the other {trained:,}.",
            count,
        ),
        "loo": _("Tested on leave-one-out."),
        "train": _("Tested on the training rows themselves."),
        "file": _("Tested on the rows of {file}."),
    }[method["name"]].format(**method)


def validated_on(method: Method) -> str:
    """The sentence for a test that chooses k."""
    count = method["tested"]
    return {
        "cv": _("Validated on {folds}-fold cross-validation (seed {seed})."),
        "holdout": ngettext(
            "Validated on a random {tested:,} row (seed {seed}), trained on the other {trained:,}.",
            "Validated on a random {tested:,} rows (seed {seed}), trained on the other "
            "{trained:,}.",
            count,
        ),
        "shuffle": ngettext(
            "Validated on {tested:,} shuffled row (seed {seed}), trained on the other {trained:,}.",
            "Validated on {tested:,} shuffled rows (seed {seed}), trained on the other "
            "{trained:,}.",
            count,
        ),
        "first": ngettext(
            "Validated on the first {tested:,} row, trained on the other {trained:,}.",
            "Validated on the first {tested:,} rows, trained on the other {trained:,}.",
            count,
        ),
        "last": ngettext(
            "Validated on the last {tested:,} row, trained on the other {trained:,}.",
            "Validated on the last {tested:,} rows, trained on the other {trained:,}.",
            count,
        ),
        "loo": _("Validated on leave-one-out."),
        "train": _("Validated on the training rows themselves."),
        "file": _("Validated on the rows of {file}."),
    }[method["name"]].format(**method)
