"""The first part of a script: the lines that put a dataset into a DataFrame called `data`.

Users' text enters a script only through repr.
"""

import os

from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.reading.datafile import PlainCsv
from knn_repl.datasets.reading.inputs import Frame, Typed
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
    plain = _plain_csv(dataset)
    rest = _with_pandas(dataset, plain) if plain else _with_knn_repl(dataset, "path")
    return [f"path = {path}", *names, *rest]


def _plain_csv(dataset: Dataset) -> PlainCsv | None:
    """How pandas reads the file, if it gets the same rows, classes and numbers."""
    columns = _columns(dataset)
    by_class = dataset.classes or dataset.class_column != dataset.label
    spellings = dataset.file.as_words(dataset.class_column).spellings if by_class else None
    if spellings and spellings.merged:
        return None
    # Some versions of pandas read only a number's first 17 digits, leading zeros included.
    if any(
        0 < own.high - own.low < 1e-9 * max(1, abs(own.high) / 1000) for own in dataset.features
    ):
        return None
    return dataset.file.plain_csv(columns)


def _columns(dataset: Dataset) -> list[int]:
    features = (own.column for own in dataset.features)
    return list(dict.fromkeys([*features, dataset.label, dataset.class_column]))


def _written_out(dataset: Dataset) -> list[str]:
    rows = (
        f"    [{', '.join(map(literal, [*dataset.shown(values), dataset.truth(row)]))}],"
        for row, values in enumerate(dataset.rows)
    )
    return ["data = pd.DataFrame([", *rows, "], columns=[*features, label])"]


def _with_pandas(dataset: Dataset, plain: PlainCsv) -> list[str]:
    columns, class_name = _columns(dataset), dataset.origin.columns[dataset.class_column]
    names = [dataset.origin.columns[column] for column in columns]
    by_place = dict(sorted(zip(plain.places, names, strict=True)))
    options = ["path", *[f"sep={plain.sep!r}"] * (plain.sep != ",")]
    options += [f"encoding={plain.encoding!r}"] * (plain.encoding != "utf-8")
    options += ["decimal=','"] * (plain.decimal == ",")
    if plain.first_line != 2 or any(plain.header[p : p + 1] != [by_place[p]] for p in by_place):
        options += [f"skiprows={plain.first_line - 1}", "header=None"]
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
