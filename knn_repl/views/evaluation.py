"""The report of a test."""

from knn_repl.core.rules import Rules
from knn_repl.replies import Evaluation, Record
from knn_repl.views.lines import Lines, prose
from knn_repl.views.table import grid
from knn_repl.wording import format_number, format_value, listing

MOST_CLASSES = 20


def show(test: Evaluation, width: int) -> Lines:
    """The score, what to compare it with, and the classes one by one."""
    low, high = test.interval
    yield from prose(f"Tested on {test.method}.", width)
    yield from prose(f"Settings: k={test.k}, {settings_text(test.settings)}.", width, indent="  ")
    counts = f"{test.right:,} right, {test.wrong:,} wrong, {test.tied:,} tied, of {test.total:,}."
    yield from prose(counts, width, "verdict")
    ties = ", counting ties as errors" if test.tied else ""
    for sentence in (
        f"Accuracy {test.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}).",
        f"Error rate {1 - test.accuracy:.1%} ({1 - high:.1%} to {1 - low:.1%}){ties}.",
        f"Baseline {test.baseline:.1%}: always guess the commonest class, {test.commonest}.",
        f"Balanced accuracy {test.balanced_accuracy:.1%}: the mean of the classes' recall.",
    ):
        yield from prose(sentence, width)
    names = list(test.classes)
    if len(names) > MOST_CLASSES:
        names = sorted(names, key=lambda name: -test.classes[name]["rows"])[:MOST_CLASSES]
        capped = f"The tables show the {MOST_CLASSES} largest classes; --json gives them all."
        yield from prose(capped, width, "quiet")
    yield []
    yield from _confusion(test, names, width)
    yield []
    yield from _class_scores(test, names, width)


def settings_text(settings: Record) -> str:
    """Scale, metric and voting always; the other settings where they are not the default."""
    usual = Rules()._asdict()
    parts = [
        f"{name} {format_value(settings[name])}"
        for name in usual
        if name in ("scale", "metric", "voting") or settings[name] != usual[name]
    ]
    weights = [f"{name} x{format_number(weight)}" for name, weight in settings["weights"].items()]
    return ", ".join([*parts, listing(weights, 4)] if weights else parts)


def _confusion(test: Evaluation, names: list[str], width: int) -> Lines:
    rows = [
        [true, *(str(test.confusion[true].get(guess, 0)) for guess in names)]
        + [str(test.ties.get(true, 0))] * bool(test.tied)
        for true in names
        if true in test.confusion
    ]
    return grid(["true \\ predicted", *names] + ["(tie)"] * bool(test.tied), rows, width)


def _class_scores(test: Evaluation, names: list[str], width: int) -> Lines:
    rows = []
    for name in names:
        own = test.classes[name]
        shares = [
            "-" if own[key] is None else f"{own[key]:.1%}" for key in ("precision", "recall", "f1")
        ]
        rows.append([name, f"{own['rows']:,}", *shares])
    return grid(["class", "rows", "precision", "recall", "F1"], rows, width)
