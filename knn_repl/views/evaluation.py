"""The report of a classifier's test."""

import math

from knn_repl.analysis.cautions import method_sentence
from knn_repl.analysis.evaluate import Evaluation
from knn_repl.core.rules import Rules
from knn_repl.language import _
from knn_repl.replies import Record
from knn_repl.views.lines import Lines, prose
from knn_repl.views.table import grid
from knn_repl.wording import format_changes, format_weights, listing, sentences

MOST_CLASSES = 20


def show(test: Evaluation, width: int) -> Lines:
    """The score, what to compare it with, and the classes one by one."""
    names = list(test.classes)
    if len(names) > MOST_CLASSES:
        names = sorted(names, key=lambda name: -test.classes[name]["rows"])[:MOST_CLASSES]
    counts = _("{right:,} right, {wrong:,} wrong, {tied:,} tied, of {total:,}.")
    parts = {
        "method": prose(str(method_sentence(test.split)), width),
        "settings": settings_lines(test.settings, width, test.k),
        "counts": prose(counts.format(**test._asdict()), width, "verdict"),
        **{name: prose(sentence, width) for name, sentence in _figures(test).items()},
        "confusion": _confusion(test, names, width),
        "classes": _class_scores(test, names, width),
    }
    yield from chosen(parts, test.parts)


def chosen(parts: dict[str, Lines], wanted: tuple[str, ...]) -> Lines:
    """The lines of the wanted parts of a report, or of them all."""
    for name, lines in parts.items():
        if name in wanted or not wanted:
            yield from lines


def settings_lines(settings: Record, width: int, k: int | None = None) -> Lines:
    """Scale, metric and voting always; the other settings where they are unusual and matter."""
    usual = Rules(missing="skip" if settings["filled"] else settings["missing"])._asdict()
    always = dict.fromkeys(("scale", "metric", "voting"))
    items = [f"k={k}"] if k else []
    items += format_changes({name: settings[name] for name in usual}, usual | always)
    weights = format_weights(settings["weights"])
    text = _("Settings: {settings}.").format(settings=listing(items + weights, len(items) + 4))
    return prose(text, width, indent="  ")


def _figures(test: Evaluation) -> dict[str, str]:
    low, high = test.interval
    accuracy = _("Accuracy {share:.1%} (95% interval {low:.1%} to {high:.1%}).")
    error = _("Error rate {share:.1%} ({low:.1%} to {high:.1%}).")
    baseline = _("Baseline {share:.1%}: always guess the commonest class, {name}.")
    its_rows = test.classes.get(test.commonest, {"rows": 0})["rows"]
    if not math.isclose(test.baseline, its_rows / test.total):
        baseline = _("Baseline {share:.1%}: guess any of the equally common classes.")
    balanced = _("Balanced accuracy {share:.1%}: the mean of the classes' recall.")
    ties = _("A tie of m classes earns 1/m.") if test.tied else ""
    return {
        "accuracy": sentences(accuracy.format(share=test.accuracy, low=low, high=high), ties),
        "error": error.format(share=1 - test.accuracy, low=1 - high, high=1 - low),
        "baseline": baseline.format(share=test.baseline, name=test.commonest),
        "balanced": balanced.format(share=test.balanced_accuracy),
    }


def _confusion(test: Evaluation, names: list[str], width: int) -> Lines:
    if len(names) < len(test.classes):
        capped = _("The tables show the {n} largest classes; --json gives them all.")
        yield from prose(capped.format(n=len(names)), width, "quiet")
    rows = [
        [true, *(str(test.confusion[true].get(guess, 0)) for guess in names)]
        + [str(test.ties.get(true, 0))] * bool(test.tied)
        for true in names
        if true in test.confusion
    ]
    headers = [_("true \\ predicted"), *names] + [_("(tie)")] * bool(test.tied)
    yield from grid(headers, rows, width)


def _class_scores(test: Evaluation, names: list[str], width: int) -> Lines:
    if "confusion" in test.parts or not test.parts:
        yield []
    rows = []
    for name in names:
        own = test.classes[name]
        shares = [own[key] for key in ("precision", "recall", "f1")]
        rows.append([name, f"{own['rows']:,}", *("-" if s is None else f"{s:.1%}" for s in shares)])
    yield from grid([_("class"), _("rows"), _("precision"), _("recall"), "F1"], rows, width)
