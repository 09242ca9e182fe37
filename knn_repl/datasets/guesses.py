"""Guess which column is the label, and which columns would make poor features."""

import re
from collections.abc import Iterable

import numpy as np

from knn_repl.core.arrays import Floats
from knn_repl.datasets.columns import Column
from knn_repl.datasets.headers import LABEL_NAMES
from knn_repl.datasets.numbers import is_number
from knn_repl.datasets.spelling import name_key
from knn_repl.datasets.table import Table

ID_NAME = re.compile(
    r"(^|.* )(id|uuid|번호)$|id .*|.*(编号|序号|学号|번호|학번|순번|연번)|unnamed: ?\d+"
)
ID_IF_DISTINCT = re.compile(
    r"#|(row ?)?(no|nr|num|number|index|idx|names?)|.* (no|nr|code number)"
    r"|(user|row|customer|passenger|patient|student|sample|roll|serial|case|record) ?(id|number|)"
)
DATE_NAME = re.compile(r"(^|.* )(date|datetime|timestamp)( .*|$)|.*(날짜|일자|日期)")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?i)(\d{{1,4}} ?[-/.년年] ?\d{{1,2}} ?[-/.월月] ?\d{{1,4}}|\d{{4}}-\d\d$"
    r"|\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$"
    rf"|\d{{1,2}}[ -]{MONTH}[ ,-]+\d{{2,4}}|{MONTH} \d{{1,2}},? \d{{4}})"
)
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
EMPTY, MOSTLY_EMPTY, CONSTANT, DATES = "empty", "mostly empty", "constant", "dates or times"
ROW_NUMBERS, ID, RESTATES = "row numbers", "an id", "restates the label"
FREE_TEXT, MIXED = "names or free text", "mixes numbers and text"
FEW_CLASSES = 30
GLANCE = 2000  # rows looked at first, before a check of the whole column


def guess_label(table: Table) -> int:
    """A column with a label's name; else the last or first one if it has few values."""
    sizes = [_class_count(column) for column in table.columns]
    likely = [
        c for c, size in enumerate(sizes) if size and not _is_date(table.names[c], table.columns[c])
    ]
    last = len(sizes) - 1
    if (named := _named_label(table.names, likely)) is not None:
        return named
    worded = [c for c in likely if table.columns[c].words]
    preferred = [last] if last in worded or 0 < sizes[last] <= 10 else []
    preferred += [c for c in (0, last) if c in worded] + worded[::-1] + [last, 0]
    by_size = sorted(likely, key=sizes.__getitem__)
    return next((c for c in preferred + by_size if c in likely), last)


def label_candidates(table: Table) -> list[int]:
    """The likeliest labels, best first."""
    others = [c for c, column in enumerate(table.columns) if _class_count(column)]
    return list(dict.fromkeys([guess_label(table), *others]))[:4]


def is_measurement(column: Column) -> bool:
    """Whether a column is plainly a number to estimate."""
    return not column.words and not _class_count(column) and len(np.unique(column.values)) > 3


def name_column(table: Table, left_out: Iterable[int]) -> int | None:
    """The left-out column that names the rows."""
    naming = (FREE_TEXT, ID, ROW_NUMBERS)
    return next((c for c in left_out if _reason(table, c, None) in naming), None)


def _named_label(names: list[str], likely: list[int]) -> int | None:
    keys = {name_key(names[c]): c for c in likely}
    if "x" in map(name_key, names):  # then y is a coordinate
        keys.pop("y", None)
    if keys.get("class") not in (0, len(names) - 1):  # it is a school class or a travel class
        keys.pop("class", None)
    named = [keys[name] for name in LABEL_NAMES if name in keys]
    return next(iter(named + [c for key, c in keys.items() if key.endswith(" label")]), None)


def _class_count(column: Column) -> int:
    """How many classes the column would give; 0 if it does not look like a label."""
    known = _known(column.values)
    if 2 * len(known) < len(column.values) or (not column.words and not is_whole(known[:GLANCE])):
        return 0
    if not column.words and len(np.unique(known[:GLANCE])) > FEW_CLASSES:
        return 0
    values = np.arange(len(column.words)) if column.words else np.unique(known)
    years = not column.words and values.min() >= 1900 and values.max() <= 2100
    few = len(values) <= (10 * FEW_CLASSES if column.words else FEW_CLASSES)
    repeats = len(values) <= max(len(known) / 2, 3 if column.words else 0)
    return len(values) if len(values) > 1 and few and repeats and not years else 0


def poor_features(table: Table, label: int, classes: Column | None) -> dict[int, str]:
    """The columns to leave out, each with its reason. At least one column always stays."""
    others = [c for c in range(len(table.names)) if c != label]
    reasons = {c: reason for c in others if (reason := _reason(table, c, classes))}
    if len(reasons) < len(others):
        return reasons
    for spared in (RESTATES, ROW_NUMBERS, ID, MOSTLY_EMPTY, MIXED, FREE_TEXT, DATES, CONSTANT):
        if spared in reasons.values():
            return {c: reason for c, reason in reasons.items() if reason != spared}
    return {}


def _reason(table: Table, number: int, classes: Column | None) -> str | None:
    column, name = table.columns[number], table.names[number]
    known = _known(column.values)
    if not len(known):
        return EMPTY
    if 2 * len(known) < len(column.values) - len(table.broken):
        return MOSTLY_EMPTY
    if known.min() == known.max():
        return CONSTANT
    if _is_date(name, column):
        return DATES
    could_be_names = column.words or is_whole(known[:GLANCE])
    if could_be_names and (reason := _naming_reason(table, number, known)):
        return reason
    return RESTATES if classes and _restates(column.values, classes.values) else None


def _naming_reason(table: Table, number: int, known: Floats) -> str | None:
    """Whether a column of words or whole numbers names the rows instead of measuring them."""
    words = table.columns[number].words
    key = name_key(re.sub(r"(?<=[a-z])(?=I[Dd]$|No$)", " ", table.names[number]))
    if not words and _are_row_numbers(table, number, known):
        return ROW_NUMBERS
    if ID_NAME.fullmatch(key):
        return ID
    if not words:
        is_id = ID_IF_DISTINCT.fullmatch(key) and len(np.unique(known)) > 0.9 * len(known)
        return ID if is_id else None
    if len(words) == len(known) > 4 or len(words) > max(10, len(known) / 2):
        return MIXED if any(map(is_number, words[:: len(words) // 50 + 1])) else FREE_TEXT
    return None


def _are_row_numbers(table: Table, number: int, known: Floats) -> bool:
    """Every number from 0 or 1 once. The shorter the table, the more else must point that way."""
    heading = table.layout.names[table.places[number]]
    if number == 0 and table.layout.has_header and not heading:
        return len(np.unique(known)) == len(known)
    doubts = (number > 0) + bool(heading)  # row numbers usually come first, and have no name
    enough = (10, 30, 100)[doubts]
    if len(known) < enough or known.min() not in (0, 1) or np.ptp(known) != len(known) - 1:
        return False
    return len(np.unique(known)) == len(known)


def _is_date(name: str, column: Column) -> bool:
    if column.words:
        some = column.words[:: len(column.words) // 50 + 1]
        return sum(bool(DATE.match(word)) for word in some) > 0.8 * len(some)
    known = _known(column.values[:: len(column.values) // 50 + 1])
    if not len(known) or known.min() < 10_000:
        return False
    compact = all(COMPACT_DATE.fullmatch(f"{value:.15g}") for value in known)
    return compact or bool(DATE_NAME.fullmatch(name_key(name)))


def _restates(values: Floats, classes: Floats) -> bool:
    """Whether each class has exactly one value of its own, in enough rows to rule out chance."""
    for rows in (slice(GLANCE), slice(None)):
        both = ~np.isnan(values[rows] + classes[rows])
        own, codes = values[rows][both], classes[rows][both].astype(int)
        value_of_class = np.full(codes.max(initial=0) + 1, np.nan)
        value_of_class[codes] = own
        if (value_of_class[codes] != own).any():
            return False
    taken = _known(value_of_class)
    return len(np.unique(taken)) == len(taken) > 1 and len(own) >= 4 * len(taken)


def is_whole(values: Floats) -> bool:
    """Whether no value has a fraction. Missing values do not count."""
    return not (np.abs(values - np.rint(values)) > 0).any()


def _known(values: Floats) -> Floats:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values
