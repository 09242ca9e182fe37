"""The first part of a script: the lines that put a dataset into a DataFrame called `data`.

Users' text enters a script only through repr.
"""

import os
import re

from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Frame, Typed, codec_of
from knn_repl.datasets.reading.numbers import MISSING
from knn_repl.datasets.selection import OTHER_CLASS
from knn_repl.datasets.spelling import position
from knn_repl.language import _
from knn_repl.wording import wrapped


def reading(dataset: Dataset, with_rows: bool) -> list[str]:
    """With `with_rows`, a built-in dataset is written out, as a typed table always is."""
    origin, source = dataset.origin, dataset.origin.source
    names = [
        *listed("features = [", list(map(repr, dataset.names)), "]"),
        f"label = {dataset.label_name!r}",
    ]
    if isinstance(source, Typed) or (with_rows and origin.built_in):
        return names + _written_out(dataset)
    if isinstance(source, Frame):
        return names + _with_knn_repl(dataset, source.name)
    assert dataset.file.path is not None
    path = f"DATA / '{source}.csv'" if origin.built_in else repr(os.path.abspath(dataset.file.path))
    rest = _with_pandas(dataset) if _pandas_agrees(dataset) else _with_knn_repl(dataset, "path")
    return [f"path = {path}", *names, *rest]


def _pandas_agrees(dataset: Dataset) -> bool:
    """Whether pandas gets the same rows, classes and numbers from the file."""
    file, columns = dataset.file, _columns(dataset)
    by_class = dataset.classes or dataset.class_column != dataset.label
    spellings = file.as_words(dataset.class_column).spellings if by_class else None
    # Some versions of pandas read only a number's first 17 digits, leading zeros included.
    delicate = any(0 < f.high - f.low < 1e-9 * max(1, abs(f.high) / 1000) for f in dataset.features)
    two_marks = _marks(dataset) >= {".", ","}
    if (spellings and spellings.merged) or delicate or two_marks or not _is_tidy(file):
        return False
    return all(_is_as_written(file, column) for column in columns)


def _marks(dataset: Dataset) -> set[str]:
    """The decimal marks that the columns in use were read with."""
    file = dataset.file
    plain = {c: file.marks.plain for c, place in enumerate(file.places) if place in file.rows.plain}
    return {plain.get(column, file.columns[column].mark) for column in _columns(dataset)}


def _is_tidy(file: DataFile) -> bool:
    """Whether the file is plain delimited text, with nothing but its header and its rows."""
    sep = file.sep.encode()
    special = file.form.kind != "text" or file.form.packed or file.layout.dialect.single_quotes
    ragged = file.broken or file.passed_over or file.rows.ragged or file.layout.first_line > 2
    padding = (b" " + sep, sep + b" ", b"\n ", b" \n", b' "', b'" ', "，".encode())
    if special or ragged or file.options.keep or b" " in sep:
        return False
    data = file.source.data  # one byte is far quicker to look for than two
    return not any(all(byte in data for byte in part) and part in data for part in padding)


def _is_as_written(file: DataFile, column: int) -> bool:
    """Whether no cell of a column needed tidying."""
    found = file.columns[column]
    if file.places[column] in file.rows.plain and not found.words:
        return True
    written = set(file.text(column).spellings) - MISSING
    number = re.compile(rf"-?[0-9]*[{found.mark or '.'}]?[0-9]+([eE][-+]?[0-9]+)?")
    return written <= set(found.words) if found.words else all(map(number.fullmatch, written))


def _columns(dataset: Dataset) -> list[int]:
    features = (own.column for own in dataset.features)
    return list(dict.fromkeys([*features, dataset.label, dataset.class_column]))


def _written_out(dataset: Dataset) -> list[str]:
    rows = (
        f"    [{', '.join(map(literal, [*dataset.shown(values), dataset.truth(row)]))}],"
        for row, values in enumerate(dataset.rows)
    )
    return ["data = pd.DataFrame([", *rows, "], columns=[*features, label])"]


def _with_pandas(dataset: Dataset) -> list[str]:
    columns, class_name = _columns(dataset), dataset.origin.columns[dataset.class_column]
    file, layout, encoding = dataset.file, dataset.file.layout, codec_of(dataset.file.form.encoding)
    by_place = {file.places[column]: dataset.origin.columns[column] for column in sorted(columns)}
    options = ["path", *[f"sep={file.sep!r}"] * (file.sep != ",")]
    options += [f"encoding={encoding!r}"] * (encoding != "utf-8")
    options += ["decimal=','"] * ("," in _marks(dataset))
    if layout.first_line != 2 or any(layout.header[p : p + 1] != [by_place[p]] for p in by_place):
        options += [f"skiprows={layout.first_line - 1}", "header=None"]
        options += [f"usecols={list(by_place)}", f"names={list(by_place.values())}"]
    text = [own.name for own in dataset.features if own.words]
    text += [class_name] * (bool(dataset.classes) or dataset.class_column != dataset.label)
    options += [f"dtype={{{', '.join(f'{name!r}: str' for name in text)}}}"] * bool(text)
    options += ["keep_default_na=False"]
    lacks_values = any(dataset.file.columns[column].has_missing for column in columns)
    options += [f"na_values={sorted(MISSING)}"] * lacks_values
    if dataset.missing == "fill":
        drop = "data = data.dropna(subset=[label]).dropna(subset=features, how='all')"
    else:
        drop = "data = data.dropna(subset=[*features, label])"
    lines = listed("data = pd.read_csv(", options, ")")
    if OTHER_CLASS in dataset.left_out:
        column = dataset.file.as_words(dataset.class_column)
        codes = set(column.values[dataset.file.lines.searchsorted(dataset.lines)].tolist())
        kept = [word for code, word in enumerate(column.words or []) if code in codes]
        lines.append(f"data = data[data[{class_name!r}].isin({kept!r})]")
    return lines + [drop] * bool(dataset.left_out.keys() - {OTHER_CLASS})


def _with_knn_repl(dataset: Dataset, what: str) -> list[str]:
    origin = dataset.origin
    options = origin.read
    if classes := origin.options.get("classes"):
        options |= {"classes": classes, "label": _reference(dataset.class_column, dataset)}
    options["target" if dataset.is_regression else "label"] = _reference(dataset.label, dataset)
    options["features"] = ",".join(_reference(own.column, dataset) for own in dataset.features)
    options["missing"] = dataset.missing
    arguments = [what, *(f"{key}={value!r}" for key, value in options.items())]
    return [
        *comment(_("pandas may read this file differently, so knn_repl reads it.")),
        *listed("table = load(", arguments, ")"),
        "data = pd.DataFrame(map(table.shown, table.rows), columns=features).fillna(float('nan'))",
        "data[label] = table.targets"
        if dataset.is_regression
        else "data[label] = [table.classes[number] for number in table.labels]",
    ]


def _reference(column: int, dataset: Dataset) -> str:
    """A column's number, unless that is another column's name."""
    number = str(column + 1)
    return number if position(number, dataset.origin.columns) in (None, column) else f"col{number}"


def literal(value: str | float | None) -> str:
    """A cell as Python, with no digit lost."""
    return "np.nan" if value is None else repr(value).removesuffix(".0")


def comment(text: str) -> list[str]:
    """A paragraph as comment lines."""
    return [f"# {line}" for line in wrapped(text, 77)]


def listed(start: str, items: list[str], end: str) -> list[str]:
    """A call or list on one line if it fits, or else over several."""
    if len(line := start + ", ".join(items) + end) <= 80:
        return [line]
    lines = [start, "   "]
    for item in items:
        if lines[-1].strip() and len(lines[-1]) + len(item) > 77:
            lines.append("   ")
        lines[-1] += f" {item},"
    return [*lines, end]
