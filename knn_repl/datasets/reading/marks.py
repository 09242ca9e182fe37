"""Decide whether a column is written with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

from knn_repl.datasets.reading.numbers import parse_number


def proved_mark(cells: Iterable[str]) -> tuple[str, list[str]]:
    """The mark that a column's cells prove, or ""; and the cells that have two readings.

    1,5 proves a comma and $1,500 a point, but 1,500 proves nothing.
    """
    lead, unclear = 0, []
    for cell in (cell for cell in cells if "." in cell or "," in cell):
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point is None or comma is None:
            lead += (point is not None) - (comma is not None)
        elif "," in cell and re.search("[$£¥₩원元円]", cell):
            lead += 1
        elif point != comma:
            unclear.append(cell)
        if abs(lead) > 20 or len(unclear) > 2000:
            break
    mark = "." if lead > 0 else ","
    # One stray cell must not turn all the others into thousands.
    stray = abs(lead) == 1 and len(unclear) > 2 and mark not in unclear[0]
    return "" if stray or not lead else mark, unclear


def common_mark(columns: Iterable[list[str]]) -> str:
    """The one mark that whole columns show. A stray cell does not count."""
    marks = set()
    for cells in columns:
        shown = [proved_mark([cell])[0] for cell in cells if "." in cell or "," in cell]
        marks |= {mark for mark in ".," if shown.count(mark) > max(1, len(cells) / 4)}
    return marks.pop() if len(marks) == 1 else ""


def decimal_mark(cells: list[str], sep: str, common: str, usual: str = "") -> tuple[str, str]:
    """A column's mark; or else a cell, such as 1.234, that the user must explain.

    If the cells prove nothing, the `usual` mark or the separator decides. The `common` mark of the
    other columns can only cast doubt on that, or stand in where the separator says nothing.
    """
    proved, unclear = proved_mark(cells)
    if proved or not unclear:
        return proved, ""
    if usual or (sep == "," and "." in unclear[0]):
        return usual or ".", ""
    if sep == ";":
        round_ones = all(cell.endswith("00") for cell in cells if "," in cell)
        likely = "" if round_ones or any(map(str.isdecimal, cells)) else ","
    else:
        likely = "." if sep == "," or "." in unclear[0] else ""
    agreed = {likely, common} - {""}
    return (agreed.pop(), "") if len(agreed) == 1 else ("", unclear[0])
