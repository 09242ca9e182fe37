"""Decide whether a column is written with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable
from functools import cached_property

from knn_repl.datasets.reading.numbers import parse_number, without_unit


class Marks:
    """The decimal marks of one file."""

    def __init__(self, sample: list[list[str]], sep: str, given: str | None, data: bytes) -> None:
        self.sep, self.given, self.data = sep, given, data
        shown = set()  # by whole columns; a stray cell does not count
        for cells in map(without_unit, sample):
            marks = [_proved([cell])[0] for cell in cells if "." in cell or "," in cell]
            shown |= {mark for mark in ".," if marks.count(mark) > max(1, len(cells) / 4)}
        self.common = shown.pop() if len(shown) == 1 else ""
        self.plain = given or self.common or "."  # the mark that numpy reads the columns with

    @cached_property
    def any_doubt(self) -> bool:
        """Whether the file has anything like 1.234, which the plain mark might read wrongly."""
        return bool(re.search(rb"\%s(?<=\d.)\d{3}(?!\d)" % self.plain.encode(), self.data))

    def of(self, cells: list[str], usual: str = "") -> tuple[str, str]:
        """A column's mark; or else a cell, such as 1.234, that the user must explain.

        If the cells prove nothing, the `usual` mark or the separator decides. The other columns
        can only cast doubt on that, or stand in where the separator says nothing.
        """
        proved, unclear = _proved(cells)
        if (mark := self.given or proved) or not unclear:
            return mark, ""
        if usual or (self.sep == "," and "." in unclear[0]):
            return usual or ".", ""
        if self.sep == ";":
            round_ones = all(cell.endswith("00") for cell in cells if "," in cell)
            likely = "" if round_ones or any(map(str.isdecimal, cells)) else ","
        else:
            likely = "." if self.sep == "," or "." in unclear[0] else ""
        agreed = {likely, self.common} - {""}
        return (agreed.pop(), "") if len(agreed) == 1 else ("", unclear[0])

    def suits(self, mark: str) -> bool:
        """Whether reading with this mark would give the plain numbers the same values."""
        return mark in ("", self.plain) or not self.any_doubt

    def is_safe(self, cells: list[str]) -> bool:
        """Whether numpy may read a column: a 1.234 further down would mean what numpy thinks."""
        return self.of([*cells, f"1{self.plain}234"])[0] == self.plain or not self.any_doubt


def _proved(cells: Iterable[str]) -> tuple[str, list[str]]:
    """The mark that a column's cells prove, or ""; and the cells that have two readings.

    1,5 proves a comma and $1,500 a point, but 1,500 proves nothing.
    """
    lead, unclear = 0, []  # lead: the cells that prove a point, less those that prove a comma
    for cell in (cell for cell in cells if "." in cell or "," in cell):
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point is None or comma is None:
            lead += (point is not None) - (comma is not None)
        elif "," in cell and re.search("[$£¥₩원元円]", cell):
            lead += 1
        elif point != comma:
            unclear.append(cell)
        if abs(lead) > 20 or len(unclear) > 2000:  # enough has been seen
            break
    mark = "." if lead > 0 else ","
    # One stray cell must not turn all the others into thousands.
    stray = abs(lead) == 1 and len(unclear) > 2 and mark not in unclear[0]
    return "" if stray or not lead else mark, unclear
