"""A column of a table, and whether it holds numbers or words."""

import re
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.datasets.numbers import MISSING, cell_value, is_number, proven_mark, two_readings
from knn_repl.datasets.spelling import Spellings, group_spellings

UNIT = re.compile(r"\d( [^\d\s.,]{1,6}|[mck]?[mgl]|[kK%]|°[CF]?|[^\x00-\x7f]{1,2})\s*$")


class Column(NamedTuple):
    """Numbers, or codes for words; NaN where a cell is missing or unreadable."""

    values: Floats
    spellings: Spellings | None = None  # None for numbers
    decimal: str = "."
    typos: tuple[tuple[int, str], ...] = ()  # (row, cell) for what is not a number among numbers

    @property
    def words(self) -> list[str] | None:
        """What the codes stand for."""
        return None if self.spellings is None else self.spellings.words

    @property
    def has_missing(self) -> bool:
        """Whether any value is missing."""
        return bool(np.isnan(self.values).any())

    def without(self, rows: Flags) -> "Column":
        """The column with some rows made missing."""
        return self._replace(values=np.where(rows, np.nan, self.values))


class Ambiguous(Exception):
    """A column's numbers could use either decimal mark. The argument is a cell that shows it."""


def word_column(codes: Ints, given: list[str], keep_case: bool | None) -> Column:
    """Read a column as words."""
    counts = np.bincount(codes, minlength=len(given)).tolist()
    spellings = group_spellings(given, counts, keep_case)
    values = np.array(spellings.codes, float)
    values[values < 0] = np.nan
    return Column(values[codes], spellings)


def number_column(codes: Ints, given: list[str], decimal: str, force: bool) -> Column | None:
    """Read a column as numbers; unless forced, only if that is what it holds."""
    readings = np.array([cell_value(cell, decimal) for cell in given])
    if not force and not _holds_numbers(given, readings, np.bincount(codes, minlength=len(given))):
        return None
    values = readings[codes]
    typos = np.flatnonzero(np.isinf(values))
    values[typos] = np.nan
    return Column(values, None, decimal, tuple((row, given[codes[row]]) for row in typos.tolist()))


def _holds_numbers(given: list[str], readings: Floats, counts: Ints) -> bool:
    """Whether the unreadable cells are slips or markers in a column of numbers."""
    good, bad = np.isfinite(readings) & (counts > 0), np.isinf(readings) & (counts > 0)
    numbers, slips, kinds = counts[good].sum(), counts[bad].sum(), np.flatnonzero(bad)
    if slips > numbers or not numbers:
        return not slips
    if slips <= 2 or all(is_number(given[kind]) or given[kind].startswith("#") for kind in kinds):
        return True
    if good.sum() <= 12 and len(kinds) <= slips / 3:
        return False  # categories such as 0, 1, 2, 3+
    return bool(slips <= numbers / 10 or len(kinds) <= 3)


def unit_of(given: list[str]) -> str:
    """The unit, or percent sign, that every cell with a digit in it ends in; if there is one."""
    measured = (cell for cell in given if re.search(r"\d", cell))
    unit = UNIT.search(next(measured, ""))
    return unit[1] if unit and all(cell.rstrip().endswith(unit[1]) for cell in measured) else ""


def without_unit(given: list[str]) -> list[str]:
    """`39.1 mm` as `39.1`."""
    unit = unit_of(given)
    return [cell.rstrip().removesuffix(unit) for cell in given] if unit else given


def is_plain(column: Column, given: list[str]) -> bool:
    """Whether the cells needed no tidying to be read as this column."""
    written = set(given) - MISSING
    if column.words:
        return written <= set(column.words)
    plain = re.compile(rf"-?[0-9]*[{column.decimal}]?[0-9]+([eE][-+]?[0-9]+)?")
    return all(map(plain.fullmatch, written))


def could_hold_numbers(given: list[str]) -> bool:
    """A quick look that spares reading a million names as numbers."""
    return len(given) < 200 or any(map(is_number, without_unit(given[:: len(given) // 200])))


def decimal_mark(cells: list[str], in_file: str | None, sep: str) -> str:
    """The column's own evidence, else the file's, else what goes with the separator."""
    mark = proven_mark(cells) or in_file
    unclear = [] if mark else [cell for cell in cells if two_readings(cell)]
    if not unclear:
        return mark or "."
    used = "," if "," in unclear[0] else "."
    if sep == "," or (used == "." and sep != ";"):
        return "."
    bare = any(re.fullmatch(r"\s*-?\d{3}\s*", cell) for cell in cells)
    like_thousands = bare or all(re.search(r"00\D*$", cell) for cell in unclear)
    if sep == ";" and used == "," and not like_thousands:
        return ","
    raise Ambiguous(unclear[0])
