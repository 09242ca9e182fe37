"""A column of a file, and whether it holds numbers or words."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import NARROW, Flags, Floats, Ints, slices
from knn_repl.core.fast.threads import for_each
from knn_repl.datasets.reading.numbers import ASKED, MISSING, is_missing, is_number, parse_number
from knn_repl.datasets.spelling import class_key, fold, tidy

SHORT_ANSWERS = {"y", "n", "m", "f", "t", "no", "ok"}  # typed in either case by habit
Numbers = NDArray[Any]  # floats, or small integers where those are enough


class Coded(NamedTuple):
    """A column as text, with each spelling held once."""

    codes: Ints  # each row's position in `spellings`
    spellings: list[str]


class Spellings(NamedTuple):
    """The distinct words of a column."""

    words: list[str]  # in alphabetical order, each in its commonest spelling
    merged: dict[str, list[str]]  # a word's other spellings
    case_kept: bool  # some words differ only by case, and were kept apart
    missing: tuple[str, ...]  # words such as NA that were read as missing values


class Column(NamedTuple):
    """Numbers, or codes for words; NaN where a cell is missing or unreadable."""

    stored: Numbers
    spellings: Spellings | None = None  # None for numbers
    mark: str = ""  # the decimal mark, if the cells show one
    typos: tuple[tuple[int, str], ...] = ()  # (row, cell) for what is not a number among numbers
    unlike: tuple[str, ...] = ()  # cells that seem to be in different units, such as $5 and €5

    @property
    def values(self) -> Floats:
        """The values as floats."""
        return self.stored.astype(float, copy=False)

    @property
    def has_missing(self) -> bool:
        """Whether any value is missing."""
        return self.stored.dtype.kind == "f" and bool(np.isnan(self.stored).any())

    @property
    def known(self) -> Numbers:
        """The values that are not missing."""
        return self.stored[~np.isnan(self.stored)] if self.has_missing else self.stored

    @property
    def words(self) -> list[str] | None:
        """What the codes stand for."""
        return None if self.spellings is None else self.spellings.words


def word_column(text: Coded, keep_case: bool | None, keep: Collection[str]) -> Column:
    """Group a column's spellings into words. Words in `keep` are not missing values."""
    counts, tidied = np.bincount(text.codes).tolist(), list(map(tidy, text.spellings))
    missing = MISSING.difference(keep).intersection(tidied)
    used = [n for n, word in enumerate(tidied) if word not in missing]
    if keep_case is None:
        keep_case = len(used) < 1000 and _case_has_meaning({fold(tidied[n], True) for n in used})
    keys = {n: class_key(fold(tidied[n], keep_case)) for n in used}
    leaders: dict[str, int] = {}  # for each word, its commonest spelling
    for n, key in keys.items():
        if (other := leaders.setdefault(key, n)) != n:
            leaders[key] = min(other, n, key=lambda own: (-counts[own], text.spellings[own]))
    order = sorted(leaders.values(), key=tidied.__getitem__)
    words, codes = [tidied[n] for n in order], np.full(len(tidied), np.nan)
    codes[order] = np.arange(len(order))
    codes[used] = codes[[leaders[key] for key in keys.values()]]
    merged: dict[str, list[str]] = {}
    for n in sorted(set(used).difference(order), key=text.spellings.__getitem__):
        merged.setdefault(words[int(codes[n])], []).append(text.spellings[n])
    case_kept = keep_case and len({*map(fold, words)}) < len(words)
    spellings = Spellings(words, merged, case_kept, tuple(sorted(missing - {*ASKED})))
    return Column(codes[text.codes], spellings)


def _case_has_meaning(words: set[str]) -> bool:
    """True for letters (a, A, b, B) and genotypes (AA, Aa, aa), where both cases abound."""
    folded = [word.casefold() for word in words]
    paired = {word for word in folded if folded.count(word) > 1}
    if any(len(word) > 2 for word in paired) or set(folded) <= SHORT_ANSWERS:
        return False
    return len(paired) >= 3 or 2 * len(paired) > len(set(folded))


def cell_values(cells: list[str], mark: str) -> Floats:
    """NaN for a missing value, and infinity for a cell that is not a number."""
    values = np.array([parse_number(cell, mark or ".") for cell in cells], float)
    for n in np.flatnonzero(np.isnan(values)).tolist():
        values[n] = np.nan if is_missing(cells[n]) else np.inf
    return values


def number_column(text: Coded, mark: str, force: bool) -> Column | None:
    """Read a column as numbers; unless forced, only if that is what it holds."""
    codes, given = text
    readings = cell_values(given, mark)
    if not force and not _holds_numbers(given, readings, np.bincount(codes)):
        return None
    values = readings[codes]
    typos = np.flatnonzero(np.isinf(values))
    values[typos] = np.nan
    cells = tuple((row, given[codes[row]]) for row in typos.tolist())
    return Column(values, None, mark, cells, _unlike(given, readings))


def _unlike(given: list[str], readings: Floats) -> tuple[str, ...]:
    """A cell for each sign of money, or a percentage beside a fraction, if there are several."""
    numbers = {given[n]: readings[n] for n in np.flatnonzero(np.isfinite(readings))[:5000]}
    examples = {"".join(re.findall("[%$€£¥₩₹₽]", cell)): cell for cell in numbers}
    bare = [abs(value) for cell, value in numbers.items() if "%" not in cell]
    if not ("%" in examples and 0 < max(bare, default=0) < 1):
        examples.pop("", "")  # a sign that was simply left off
    return tuple(examples.values()) if len(examples) > 1 else ()


def _holds_numbers(given: list[str], readings: Floats, counts: Ints) -> bool:
    """Whether the unreadable cells are typos or markers in a column of numbers."""
    good, bad = np.isfinite(readings), np.isinf(readings)
    numbers, typos, kinds = counts[good].sum(), counts[bad].sum(), np.flatnonzero(bad)
    if typos > numbers or not numbers:
        return not typos
    if typos <= 2 or all(is_number(given[kind]) or given[kind].startswith("#") for kind in kinds):
        return True
    if good.sum() <= 12 and len(kinds) <= typos / 3:
        return False  # categories such as 0, 1, 2, 3+
    return bool(typos <= numbers / 10 or len(kinds) <= 3)


def matrix(columns: list[Column], keep: Flags | None = None) -> Floats:
    """Columns side by side. They are copied some rows at a time, which stay in the cache."""
    kept = np.arange(len(columns[0].stored)) if keep is None else np.flatnonzero(keep)
    every_row = len(kept) == len(columns[0].stored)
    rows = np.empty((len(kept), len(columns)), order="F" if len(columns) <= NARROW else "C")

    def copy(part: slice) -> None:
        which = part if every_row else kept[part]
        rows[part] = np.array([column.stored[which] for column in columns]).T

    for_each(copy, slices(len(kept), 3_000_000 // len(columns)))
    return rows
