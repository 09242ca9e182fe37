"""Split lines into cells, and find the separator that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from knn_repl.datasets.numbers import is_number
from knn_repl.datasets.options import SEPARATORS

ALIGNED = "  "  # columns lined up with two or more spaces, where a cell may hold single ones
DECORATION = re.compile(r"\s*(```\w*|[-=+|: ]*[-=]{3}[-=+|: ]*|sep=.)\s*")
Row = list[str]


def split_lines(lines: Iterable[str], sep: str, strict: bool = False) -> Iterator[Row]:
    """The rows of the lines. A quoted cell may span several lines."""
    if sep == ALIGNED:
        lines, sep = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    elif sep == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    elif sep == ",":  # a Chinese or Japanese keyboard types a wide comma
        lines = (line if "," in line else line.replace("，", ",") for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)


def filled(row: Row) -> Row:
    """The cells that are not empty."""
    return [cell for cell in row if cell.strip()]


def trimmed(row: Row) -> Row:
    """The row without its trailing empty cells."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def is_comment(row: Row, width: int) -> bool:
    """Whether a row is a remark or a ruled line. `#N/A` and `#12` may begin a real row."""
    if row[0].startswith(("#", "%", "//")):
        return len(row) < width or bool(re.match(r"(#+|%|//) |#-?\d+\.\d", row[0]))
    return not row[0][:1].isalnum() and bool(DECORATION.fullmatch(" ".join(row)))


def steady_width(rows: list[Row]) -> tuple[int, int]:
    """How many rows agree on a number of cells, and that number.

    Trailing and doubled separators are forgiven where more rows agree without them.
    """
    best = (0, 1)
    for cells in (list, trimmed, filled):
        widths = Counter(len(cells(row)) for row in rows)
        agreeing, width = max(((n, w) for w, n in widths.items() if w > 1), default=best)
        best = (agreeing, width) if agreeing > best[0] else best
    return best


def guess_separator(lines: list[str]) -> str:
    """The separator that gives most lines the same number of cells."""
    lines = [line for line in lines if not line.startswith("#")] or lines
    text = "".join(lines).replace("，", ",")
    present = [sep for sep in (*SEPARATORS.values(), ALIGNED) if sep in text]
    tables = {sep: _each_line(lines, sep) for sep in present}
    agreeing = {sep: steady_width(rows)[0] for sep, rows in tables.items()}
    best = max(agreeing, key=agreeing.__getitem__, default=",")
    if best in (" ", ALIGNED) and _punctuated(text):
        best = max(agreeing, key=lambda sep: agreeing[sep] * (sep in ",;"))
    rivals = best == "," and " " in agreeing and agreeing[" "] == agreeing[","]
    if rivals and _decimal_commas(tables[" "], tables[","]):
        return " "
    return best if 3 * agreeing.get(best, 0) > len(lines) or best not in (" ", ALIGNED) else ","


def _each_line(lines: list[str], sep: str) -> list[Row]:
    """Line by line, so that a wrong separator's view of the quotes cannot swallow rows."""
    try:
        return [row for line in lines for row in split_lines([line], sep) if filled(row)]
    except csv.Error:
        return []


def _punctuated(text: str) -> bool:
    """Whether the spaces only follow the real separator, as in `1, 2, A`."""
    return any(is_number(cell[:-1]) and cell[-1] in ",;" for cell in text.split()[-20:])


def _decimal_commas(by_space: list[Row], by_comma: list[Row]) -> bool:
    """Whether the commas sit inside numbers, as in `5,1 3,5 setosa`."""
    spaced = [cell for row in by_space[-5:] for cell in row]
    if not all(is_number(cell) for cell in spaced if "," in cell):
        return False
    return any(" " in cell.strip() for row in by_comma[-5:] for cell in row)
