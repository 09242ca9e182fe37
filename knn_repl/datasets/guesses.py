"""Guess which column is the label, and which columns would make poor features."""

import re
from collections.abc import Iterable

import numpy as np

from knn_repl.core.arrays import Floats, changes
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.header import LABEL_NAMES
from knn_repl.datasets.reading.limits import MOST_CLASSES
from knn_repl.datasets.reading.numbers import is_number
from knn_repl.datasets.spelling import name_key
from knn_repl.language import Term

ID_NAME = re.compile(
    r"(^|.* )(id|uuid|번호)$|id .*|.*(编号|序号|学号|번호|학번|순번|연번)|unnamed: ?\d+"
)
ID_IF_DISTINCT = re.compile(
    r"#|(row ?)?(no|nr|num|number|index|idx|names?)|.* (no|nr|code number)|이름|姓名"
    r"|(user|row|customer|passenger|patient|student|sample|roll|serial|case|record) ?(id|number|)"
)
ID_IF_COUNTING = re.compile(
    r"(obs|observation|point|example|instance|item|subject|person|day|s[ /]?no?|i|№|관측|样本)"
)
DATE_NAME = re.compile(r"(^|.* )(date|datetime|timestamp)( .*|$)|.*(날짜|일자|日期)")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?i)(\d{{1,4}} ?[-/.년年] ?\d{{1,2}} ?[-/.월月] ?\d{{1,4}}|\d{{4}}-\d\d$"
    r"|\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$"
    rf"|\d{{1,2}}[ -]{MONTH}[ ,-]+\d{{2,4}}|{MONTH} \d{{1,2}},? \d{{4}})"
)
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
EMPTY, MOSTLY_EMPTY, CONSTANT = Term("empty"), Term("mostly empty"), Term("constant")
ROW_NUMBERS, ID, FREE_TEXT = Term("row numbers"), Term("an id"), Term("names or free text")
DATES, MIXED = Term("dates or times"), Term("mixes numbers and text")
RESTATES, GIVES_AWAY = Term("restates the label"), Term("each value has only one class")
SET_ASIDE = Term("the file says so")
MILDEST = GIVES_AWAY, RESTATES, ROW_NUMBERS, ID, MOSTLY_EMPTY, MIXED, FREE_TEXT, DATES, CONSTANT
FEW_CLASSES = 30
GLANCE = 2000  # rows looked at first, before a check of the whole column


def label_candidates(file: DataFile) -> list[int]:
    """Up to four columns, best first: one with a label's name, or the last or first of words."""
    sizes, last = [_class_count(column) for column in file.columns], len(file.names) - 1
    likely = [c for c, size in enumerate(sizes) if size and not _is_date(file, c)]
    worded = [c for c in likely if file.columns[c].words]
    ranked = [last] * (last in worded or 0 < sizes[last] <= 10) + [0] * (0 in worded)
    ranked += [*worded[::-1], last, 0, *sorted(likely, key=sizes.__getitem__)]
    ranked.sort(key=lambda c: sizes[c] > max(10, len(file.lines) / 4))  # many tiny classes
    ranked = _named_labels(file.names, likely) + ranked
    declared = [c for c, role in file.roles.items() if role == "class"]
    return list(dict.fromkeys(declared + [c for c in ranked if c in likely]))[:4] or [last]


def _named_labels(names: list[str], likely: list[int]) -> list[int]:
    keys = {name_key(names[c]): c for c in likely}
    if "x" in map(name_key, names):  # then y is a coordinate
        keys.pop("y", None)
    if keys.get("class") not in (0, len(names) - 1):  # it is a school class or a travel class
        keys.pop("class", None)
    named = [keys[name] for name in LABEL_NAMES if name in keys]
    return named + [c for key, c in keys.items() if key.endswith(" label")]


def _class_count(column: Column) -> int:
    """How many classes the column would give; 0 if it does not look like a label."""
    known, words = column.known, column.words
    if not words and (not is_whole(known[:GLANCE]) or _count(known[:GLANCE]) > FEW_CLASSES):
        return 0
    if 2 * len(known) < len(column.stored) or (not words and 1900 <= known.min() <= 2100):
        return 0
    count, most = (len(words), 10 * FEW_CLASSES) if words else (_count(known), FEW_CLASSES)
    return count if 1 < count <= min(most, max(len(known) / 2, 3 if words else 0)) else 0


def is_measurement(column: Column) -> bool:
    """Whether a column is plainly a number to estimate, and not codes for classes."""
    values, rows = _distinct(column.known), len(column.known)
    if column.words or len(values) < 3:
        return False
    if len(values) > MOST_CLASSES:
        return True
    counts_up = is_whole(values) and values[0] in (-1, 0, 1) and values[-1] <= 1.1 * len(values) + 1
    if counts_up and (len(values) <= 10 or 2 * len(values) <= rows):
        return False
    return len(values) > min(FEW_CLASSES, rows / 2)


def poor_features(file: DataFile, label: int, classes: Column | None) -> dict[int, Term]:
    """The columns to leave out, each with its reason. At least one column always stays."""
    others = [c for c in range(len(file.names)) if c != label]
    reasons = {c: why for c in others if (why := _reason(file, c) or _leak(file, c, classes))}
    if len(reasons) < len(others):
        return reasons
    spared = next((why for why in MILDEST if why in reasons.values()), None)
    return {c: why for c, why in reasons.items() if spared and why != spared}


def name_column(file: DataFile, left_out: Iterable[int]) -> int | None:
    """The left-out column that names the rows: short words if there are any, or else an id."""
    found = []
    for c in left_out:
        column = file.columns[c]
        if _reason(file, c) in (FREE_TEXT, ID, ROW_NUMBERS, SET_ASIDE):
            short = max(map(len, column.words or [""])) <= 90
            distinct = _count(column.known) > 0.9 * (len(file.lines) - len(file.broken))
            found += [c] if short and distinct and (column.words or file.headings[c]) else []
    return min(found, key=lambda c: (c > 3 or not file.columns[c].words, c), default=None)


def _reason(file: DataFile, number: int) -> Term | None:
    column = file.columns[number]
    known = column.known
    if file.roles.get(number, "class") != "class":
        return SET_ASIDE
    if not len(known):
        return EMPTY
    if 2 * len(known) < len(column.stored) - len(file.broken):
        return MOSTLY_EMPTY
    if known.min() == known.max():
        return CONSTANT
    if _is_date(file, number):
        return DATES
    return _naming_reason(file, number, known) if is_whole(known[:GLANCE]) else None


def _naming_reason(file: DataFile, number: int, known: Floats) -> Term | None:
    """Whether a column of words or whole numbers names the rows instead of measuring them."""
    words = file.columns[number].words
    key = name_key(re.sub(r"(?<=[a-z])(?=I[Dd]$|No$)", " ", file.names[number]))
    if not words and _are_row_numbers(file, number, known):
        return ROW_NUMBERS
    if ID_NAME.fullmatch(key):
        return ID
    if not words:
        likely = ID_IF_DISTINCT.fullmatch(key) or (number == 0 and _are_serial(file, known))
        return ID if likely and _count(known) > 0.9 * len(known) else None
    enough = 3 if number == 0 or ID_IF_DISTINCT.fullmatch(key) else 5
    if len(words) == len(known) >= enough or len(words) > max(10, len(known) / 2):
        return MIXED if any(map(is_number, words[:: len(words) // 50 + 1])) else FREE_TEXT
    return None


def _are_row_numbers(file: DataFile, number: int, known: Floats) -> bool:
    """Every number from 0 or 1 once. The shorter the table, the more else must point that way."""
    heading = file.headings[number]
    if number == 0 and file.has_header and not heading:
        return _count(known) == len(known)
    doubts = (number > 0) + bool(heading)  # row numbers usually come first, and have no name
    enough = 2 if ID_IF_COUNTING.fullmatch(name_key(heading)) else (10, 30, 100)[doubts]
    holes = np.ptp(known) + 1.0 - len(known)  # a broken row may have held one of the numbers
    if len(known) < enough or known.min() not in (0, 1) or not 0 <= holes <= len(file.broken):
        return False
    return _count(known) == len(known)


def _are_serial(file: DataFile, known: Floats) -> bool:
    """Long numbers without a heading that mostly rise, as the ids of samples do."""
    long, rising = (known >= 100_000).mean(), (known[1:] > known[:-1]).mean()
    return not file.headings[0] and len(known) >= 30 and bool(long > 0.75 and rising > 0.75)


def _is_date(file: DataFile, number: int) -> bool:
    column = file.columns[number]
    if column.words:
        some = column.words[:: len(column.words) // 50 + 1]
        return sum(bool(DATE.match(word)) for word in some) > 0.8 * len(some)
    known = column.known[:: len(column.stored) // 50 + 1]
    if not len(known) or known.min() < 10_000:
        return False
    compact = all(COMPACT_DATE.fullmatch(f"{value:.15g}") for value in known)
    return compact or bool(DATE_NAME.fullmatch(name_key(file.names[number])))


def _leak(file: DataFile, number: int, classes: Column | None) -> Term | None:
    """Whether each value goes with one class only, in enough rows to rule out chance.

    A good measurement can do that too, so numbers count only if each class has just one.
    """
    column = file.columns[number]
    if classes is None or not classes.words:
        return None
    for rows in (slice(100), slice(GLANCE), slice(None)):
        values, codes = column.stored[rows], classes.stored[rows]
        both = ~np.isnan(values + codes)
        kinds, first, which = np.unique(values[both], return_index=True, return_inverse=True)
        class_of_kind = codes[both][first]
        too_many = len(kinds) > len(column.words or classes.words)
        if too_many or (class_of_kind[which] != codes[both]).any():
            return None
    if _count(class_of_kind) < 2 or len(which) < 4 * len(kinds):
        return None
    one_for_each = _count(class_of_kind) == len(kinds)
    return RESTATES if one_for_each else GIVES_AWAY if column.words else None


def is_whole(values: Floats) -> bool:
    """Whether no value has a fraction. Missing values do not count."""
    return values.dtype.kind != "f" or not (np.abs(values - np.rint(values)) > 0).any()


def _distinct(values: Floats) -> Floats:
    """As np.unique, whose first use is slow because it imports masked arrays."""
    ordered = np.sort(values)
    return ordered[changes(ordered)]


def _count(values: Floats) -> int:
    return len(_distinct(values))
