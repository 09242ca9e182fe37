"""What was understood of a table, in a few lines."""

from collections import defaultdict
from collections.abc import Iterator

from knn_repl.analysis.summary import DatasetSummary, class_list
from knn_repl.datasets.selection import (
    BROKEN,
    INCOMPLETE,
    NO_LABEL,
    OTHER_CLASS,
    QUESTION,
    ROW_NAMES,
)
from knn_repl.language import Term, _, ngettext
from knn_repl.replies import Record
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import clipped, format_number, format_value, listing, sentences

SEPARATED = {
    "comma": Term("comma-separated"),
    "tab": Term("tab-separated"),
    "semicolon": Term("semicolon-separated"),
    "pipe": Term("pipe-separated"),
    "space": Term("space-separated"),
}


def show(summary: DatasetSummary, width: int) -> Lines:
    """Rows and classes first, then features, then whatever was filled in or left out."""
    paragraphs = [
        _source(summary),
        *(_targets(summary, summary.target) if summary.target else [_classes(summary)]),
        _features(summary),
        summary.names
        and _("The rows are named by {column}.").format(column=str(summary.names).rstrip(".")),
        _other_columns(summary),
        _filled(summary),
        *(_left_out(summary, reason) for reason in summary.left_out),
        _vanished(summary),
    ]
    for paragraph in filter(None, paragraphs):
        yield from prose(paragraph, width, indent="  ")


def _source(summary: DatasetSummary) -> str:
    if reading := summary.reading:
        as_expected = reading["header"] and reading["decimal"] == "point"
        in_sight = reading["kind"] in ("typed", "frame")
        return "" if in_sight and as_expected else _reading(summary.name, reading)
    if summary.credit or summary.generated:
        credit = summary.credit or _("generated sample")
        return _("{name}: {credit}.").format(name=summary.name, credit=credit)
    return ""


def _reading(name: str, reading: Record) -> str:
    separator = reading["separator"]
    facts = [
        {"arff": "Weka ARFF", "orange": "Orange"}.get(reading["kind"]),
        reading["encoding"],
        reading["sheet"] and _("sheet {name}").format(name=reading["sheet"]),
        separator and SEPARATED.get(separator, _("separated by {mark}").format(mark=separator)),
        _("decimal comma") if reading["decimal"] == "comma" else _("decimal point"),
        _("with a header") if reading["header"] else _("no header"),
    ]
    return _("Read {name}: {facts}.").format(name=name, facts=listing(list(filter(None, facts))))


def _classes(summary: DatasetSummary) -> str:
    classes = class_list(summary.classes, 10)
    message = ngettext(
        "{n:,} row, by {label}: {classes}.", "{n:,} rows, by {label}: {classes}.", summary.rows
    )
    return message.format(n=summary.rows, label=summary.label, classes=classes)


def _targets(summary: DatasetSummary, target: Record) -> Iterator[str]:
    figures = {key: format_number(target[key], 6) for key in ("low", "high", "mean")}
    yield ngettext(
        "{n:,} row, to estimate {label}: {low} to {high}, mean {mean}.",
        "{n:,} rows, to estimate {label}: {low} to {high}, mean {mean}.",
        summary.rows,
    ).format(n=summary.rows, label=summary.label, **figures)
    if target["guessed"]:
        column = f'"{summary.label}"' if " " in str(summary.label) else summary.label
        yield _(
            "{label} looks like a measurement, so this is regression: the answer is the mean of "
            "the neighbours' values. For classes instead, type: {command}"
        ).format(label=summary.label, command=f"/load text={column} label={column}")


def _features(summary: DatasetSummary) -> str:
    features = []
    for name in summary.features:
        shown = _("{name} (text)").format(name=name) if name in summary.text_features else name
        if name in summary.weights:
            weight = format_number(summary.weights[name])
            shown = _("{name} (counts x{weight})").format(name=shown, weight=weight)
        features.append(shown)
    message = _("Features: {features}. Scale: {scale}.")
    return message.format(features=listing(features, 12), scale=summary.scale)


def _other_columns(summary: DatasetSummary) -> str:
    by_reason = defaultdict(list)
    for name, reason in summary.ignored.items():
        if name != summary.names or reason != ROW_NAMES:
            by_reason[reason].append(name)
    if not by_reason:
        return ""
    groups = "; ".join(f"{listing(names, 4)} ({reason})" for reason, names in by_reason.items())
    return _("Columns left out: {columns}. /features brings them back.").format(columns=groups)


def _filled(summary: DatasetSummary) -> str:
    if not summary.filled:
        return ""
    columns = [
        ngettext(
            "{name} = {value} ({n:,} row)", "{name} = {value} ({n:,} rows)", own["rows"]
        ).format(
            name=clipped(name, 24), value=clipped(format_value(own["value"], 6), 16), n=own["rows"]
        )
        for name, own in sorted(summary.filled.items(), key=lambda item: -item[1]["rows"])
    ]
    return _(
        "Missing values are filled with the median or the commonest word: {columns}. "
        "/set missing skip leaves such rows out."
    ).format(columns=listing(columns, 6))


def _left_out(summary: DatasetSummary, reason: str) -> str:
    n, lines = summary.left_out[reason]["rows"], summary.left_out[reason]["lines"]
    if reason == QUESTION:
        message = ngettext(
            "{n:,} row has no {label}, so it is a question and does not vote: {lines}. "
            "Type {command} to answer it.",
            "{n:,} rows have no {label}, so they are questions and do not vote: {lines}. "
            "Type {command} to answer the first.",
            n,
        )
    elif reason == OTHER_CLASS:
        message = ngettext(
            "{n:,} row of another class is left out.",
            "{n:,} rows of other classes are left out.",
            n,
        )
    elif reason == BROKEN:
        message = ngettext(
            "{n:,} row left out, not a row of the table: line {lines}.",
            "{n:,} rows left out, not a row of the table: lines {lines}.",
            n,
        )
    elif reason == NO_LABEL and not summary.target:
        message = ngettext(
            "{n:,} row left out, no label: line {lines}.",
            "{n:,} rows left out, no label: lines {lines}.",
            n,
        )
    elif reason in (INCOMPLETE, NO_LABEL):
        message = ngettext(
            "{n:,} row left out, missing {columns}: line {lines}.",
            "{n:,} rows left out, missing {columns}: lines {lines}.",
            n,
        )
    else:
        message = ngettext(
            "{n:,} row left out, no values: line {lines}.",
            "{n:,} rows left out, no values: lines {lines}.",
            n,
        )
    where = listing(summary.questions if reason == QUESTION else lines)
    where = _("{items} and more").format(items=where) if n > len(lines) else where
    if reason == INCOMPLETE:
        message = sentences(message, _("/set missing fill keeps such rows."))
    columns = listing(summary.incomplete if reason == INCOMPLETE else [summary.label], 4, "or")
    return message.format(
        n=n, lines=where, command=summary.first_question, label=summary.label, columns=columns
    )


def _vanished(summary: DatasetSummary) -> str:
    if not summary.vanished:
        return ""
    return ngettext(
        "No row of the class {classes} is left, so it can never be the verdict.",
        "No row of the classes {classes} is left, so they can never be the verdict.",
        len(summary.vanished),
    ).format(classes=listing(summary.vanished, 12, "and"))
