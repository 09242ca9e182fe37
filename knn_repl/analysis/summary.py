"""What was understood of a table: what is in use, and what was filled in or left out."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.options import SEPARATORS
from knn_repl.datasets.selection import INCOMPLETE
from knn_repl.replies import Record
from knn_repl.wording import listing

FIRST_FEW = 5


class DatasetSummary(NamedTuple):
    """A dataset and its settings at a glance."""

    name: str
    rows: int
    skipped: int  # all the rows that do not vote
    features: list[str]
    label: str
    classes: dict[str, int]
    target: Record | None  # in regression: `low`, `high`, `mean`, and whether it was `guessed`
    names: str  # the column that names the rows
    ignored: dict[str, str]
    left_out: dict[str, Record]  # by reason: `rows`, and the first few `lines`
    questions: list[str]  # the first few rows whose label is ? or empty
    first_question: str  # what to type to answer it
    incomplete: list[str]  # the features whose missing values keep rows out
    vanished: list[str]  # the classes that have no row left for that reason
    filled: dict[str, Record]  # by feature: how many `rows` take which `value`
    text_features: list[str]
    weights: dict[str, float]  # those that are not 1
    scale: str
    k: int
    credit: str
    generated: bool
    reading: Record | None  # how the user's own file was read


def summarise(dataset: Dataset, weights: dict[str, float], scale: str, k: int) -> DatasetSummary:
    """Account for every row and column of the dataset's table."""
    origin = dataset.origin
    incomplete, vanished = _lost_by_skipping(dataset)
    return DatasetSummary(
        name=origin.name,
        rows=len(dataset.lines),
        skipped=sum(map(len, dataset.left_out.values())),
        features=dataset.names,
        label=dataset.label_name,
        classes=dataset.class_counts(),
        target=_target(dataset) if dataset.is_regression else None,
        names=dataset.name_header,
        ignored=dataset.ignored,
        left_out={
            why: {"rows": len(lines), "lines": lines[:FIRST_FEW].tolist()}
            for why, lines in dataset.left_out.items()
        },
        questions=[dataset.title(line) for line in dataset.questions[:FIRST_FEW]],
        first_question="".join(map(dataset.reference, dataset.questions[:1])),
        incomplete=incomplete,
        vanished=vanished,
        filled=_filled(dataset),
        text_features=[feature.name for feature in dataset.features if feature.words],
        weights=weights,
        scale=scale,
        k=k,
        credit=origin.card.credit,
        generated=origin.card.generated,
        reading=None if origin.built_in else _reading(dataset),
    )


def _target(dataset: Dataset) -> Record:
    values = dataset.targets
    spread = {"low": float(values.min()), "high": float(values.max()), "mean": float(values.mean())}
    return {**spread, "guessed": not dataset.origin.has_target}


def _lost_by_skipping(dataset: Dataset) -> tuple[list[str], list[str]]:
    """The features that the skipped rows lack, and the classes that only those rows have."""
    if INCOMPLETE not in dataset.left_out:
        return [], []
    lines, answers = dataset.left_out[INCOMPLETE], dataset.label_column
    lacking = list(compress(dataset.names, np.isnan(dataset.rows_on(lines).min(axis=0))))
    words, kept = dataset.origin.words(dataset.label, answers.words), set(dataset.classes)
    lost = set(answers.values[dataset.file.lines.searchsorted(lines)].tolist())
    return lacking, [word for code, word in enumerate(words) if code in lost and word not in kept]


def _filled(dataset: Dataset) -> dict[str, Record]:
    filled, lacking = {}, np.flatnonzero(np.isnan(dataset.rows.min(axis=0)))
    for n, typical in zip(lacking, dataset.typical(lacking), strict=True):
        feature, rows = dataset.features[n], int(np.isnan(dataset.rows[:, n]).sum())
        filled[feature.name] = {"rows": rows, "value": feature.shown(typical)}
    return filled


def _reading(dataset: Dataset) -> Record:
    names, sep = {sep: name for name, sep in SEPARATORS.items()}, dataset.file.sep
    return {
        "kind": dataset.file.form.kind,
        "encoding": dataset.file.form.encoding,
        "sheet": dataset.file.form.sheet,
        "separator": names.get(sep[:1], sep) or None,
        "decimal": "comma" if dataset.decimal == "," else "point",
        "header": dataset.file.has_header,
        "passed_over": dataset.file.passed_over,
    }


def class_list(counts: dict[str, int], most: int) -> str:
    """Such as `cat 3, dog 2`. Where a name ends in a digit, the counts stand in brackets."""
    form = "{} ({:,})" if any(str(name)[-1].isdigit() for name in counts) else "{} {:,}"
    return listing([form.format(*own) for own in counts.items()], most)
