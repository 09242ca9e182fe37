"""Read another file's rows as queries, in the way that the dataset's own rows were read."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Progress
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.matching import Match, match_columns
from knn_repl.datasets.options import Hints, ReadOptions, read_options
from knn_repl.datasets.reading.columns import Column, matrix
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Input
from knn_repl.datasets.spelling import class_key, find, fold, word_codes
from knn_repl.language import Term, _, ngettext
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, listing

UNSEEN = -1.0  # the code of a word that no training row has


class NewRows(NamedTuple):
    """A query for each of the file's rows, with the dataset's features in its order."""

    file: DataFile
    queries: Floats  # NaN where a value is missing
    problems: dict[int, Term]  # the rows that cannot be answered, and why
    label: int | None  # the column with the true answers, if there is one
    remarks: list[str]


def read_new_rows(
    what: Input, dataset: Dataset, given: Mapping[str, str], fill: bool, progress: Progress
) -> NewRows:
    """With `fill`, a row that lacks some of its values is no problem."""
    file = DataFile(what, _options(given, dataset), progress)
    match = match_columns(file, dataset)
    problems = {int(file.lines.searchsorted(line)): why for line, why in file.broken.items()}
    columns = []
    for feature, number in zip(dataset.features, match.features, strict=True):
        columns.append((_words if feature.words else _numbers)(file, number, feature, dataset.file))
        for row, cell in columns[-1].typos:
            typo = Term(
                "{name} '{cell}' is not a number", name=feature.name, cell=clipped(cell, 20)
            )
            problems.setdefault(row, typo)
    queries = matrix(columns)
    missing = np.isnan(queries)
    for row in np.flatnonzero(missing.all(axis=1) if fill else missing.any(axis=1)).tolist():
        lacking = [dataset.names[feature] for feature in np.flatnonzero(missing[row])]
        problems.setdefault(row, Term("missing {names}", names=listing(lacking, 3)))
    label = find(given["label"], file.names) if "label" in given else match.label
    remarks = [*file.notes(), *_remarks(file, match, dataset, columns)]
    return NewRows(file, queries, problems, label, remarks)


def true_classes(new: NewRows, dataset: Dataset) -> tuple[Floats, list[str], list[str]]:
    """Each row's class; the strangers, which are numbered after the known classes; and remarks."""
    column = new.file.as_words(_label(new, dataset))
    words, classes = column.words or [], dataset.classes
    codes, exact = _codes(words, classes), word_codes(words, classes)
    strangers = [word for word, code in zip(words, codes, strict=True) if code is None]
    if words and strangers == words:
        raise _other_words(new.file, dataset.label_name, words, classes)
    message = _("In {name}, '{written}' counts as the class '{known}'.")
    remarks = [
        message.format(name=new.file.name, written=clipped(word), known=clipped(classes[code]))
        for word, code, same in zip(words, codes, exact, strict=True)
        if code is not None and same is None
    ]
    return _recoded(column, [*classes, *strangers]), strangers, remarks[:3]


def true_values(new: NewRows, dataset: Dataset) -> Floats:
    """Each row's number, for regression."""
    usual = _usual_mark(new.file, dataset.file, dataset.label)
    return new.file.as_numbers(_label(new, dataset), usual).values


def _label(new: NewRows, dataset: Dataset) -> int:
    if new.label is None:
        message = _("{name} has no column {label}. Name one with label=, or use /predict.")
        raise Refusal(message.format(name=new.file.name, label=dataset.label_name))
    return new.label


def _options(given: Mapping[str, str], dataset: Dataset) -> ReadOptions:
    own, options = dataset.file, read_options(given)
    words = (word for feature in dataset.features for word in (feature.words or [])[:1000])
    names, folded = (*dataset.names, dataset.label_name), frozenset(map(fold, words))
    legacy = "" if own.form.encoding.upper().startswith("UTF") else own.form.encoding
    hints = Hints(names, folded, True, legacy, own.sep, bool(own.rows.doubled))
    # Spellings stay apart here, and each is then matched to the dataset's words.
    return options._replace(hints=hints, keep=options.keep + own.options.keep, keep_case=True)


def _words(file: DataFile, number: int, feature: Feature, _own: DataFile) -> Column:
    column, known = file.as_words(number), feature.words or []
    values = _recoded(column, known)
    if column.words and not (values >= 0).any():
        raise _other_words(file, feature.name, column.words, known)
    return Column(values)


def _other_words(file: DataFile, column: str, words: list[str], known: list[str]) -> Refusal:
    message = _(
        "In {name}, the column {column} holds {theirs}, but in the dataset it holds {ours}. "
        "Use the same words in both."
    )
    theirs, ours = listing(words, 3), listing(known, 3)
    return Refusal(message.format(name=file.name, column=column, theirs=theirs, ours=ours))


def _codes(words: list[str], known: list[str]) -> list[int | None]:
    loose = word_codes(list(map(class_key, words)), list(map(class_key, known)))
    return [b if a is None else a for a, b in zip(word_codes(words, known), loose, strict=True)]


def _recoded(column: Column, known: list[str]) -> Floats:
    """A column's codes as positions in the known words."""
    new = [UNSEEN if code is None else code for code in _codes(column.words or [], known)]
    values: Floats = np.take([*new, np.nan], np.nan_to_num(column.values, nan=-1).astype(int))
    return values


def _usual_mark(file: DataFile, own: DataFile, column: int) -> str:
    return (own.options.decimal or own.columns[column].mark) if file.sep == own.sep else ""


def _numbers(file: DataFile, number: int, feature: Feature, own: DataFile) -> Column:
    """A workbook holds 45% as 0.45, so a percentage beside plain fractions is a clash too."""
    column = file.as_numbers(number, _usual_mark(file, own, feature.column))
    ours, theirs = own.unit(feature.column), file.unit(number)
    if ours == "%" and feature.high > 1 and not theirs and file.form.kind == "workbook":
        theirs = "" if (np.abs(column.values) > 1).any() else _("fractions")
    if theirs == "%" and not ours and feature.high <= 1:
        ours = _("fractions")
    if ours and theirs and ours != theirs:
        message = _("{column} is in {theirs} in {name}, but in {ours} in {own}. Use the same unit.")
        fields = {"column": feature.name, "name": file.name, "own": own.name}
        raise Refusal(message.format(theirs=theirs, ours=ours, **fields))
    return column


def _remarks(
    file: DataFile, match: Match, dataset: Dataset, columns: list[Column]
) -> Iterator[str]:
    """How nameless columns were matched, and where the values are unlike the dataset's."""
    if not match.by_name:
        pairs = sorted(zip(match.features, dataset.names, strict=True))
        taken = [_("{number} as {name}").format(number=c + 1, name=name) for c, name in pairs]
        message = _("Took the columns of {name} by position: {columns}.")
        yield message.format(name=file.name, columns=listing(taken, 6))
        if file.has_header:
            yield _("Its first line was read as a header. header=no reads it as a row.")
    unusual = (_unusual(file, *pair) for pair in zip(dataset.features, columns, strict=True))
    yield from islice(filter(None, unusual), 3)


def _unusual(file: DataFile, feature: Feature, column: Column) -> str:
    values = column.values
    lines = file.lines[values == UNSEEN if feature.words else feature.is_far(values)].tolist()
    new_word = ngettext(
        "On line {lines}, {name} is a word that the dataset lacks, so it differs from every row.",
        "On lines {lines}, {name} is a word that the dataset lacks, so it differs from every row.",
        len(lines),
    )
    far = ngettext(
        "On line {lines}, {name} is far outside the data ({span}).",
        "On lines {lines}, {name} is far outside the data ({span}).",
        len(lines),
    )
    message = "" if not lines else new_word if feature.words else far
    return message.format(lines=listing(lines, 5), name=feature.name, span=feature.span)
