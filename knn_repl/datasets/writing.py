"""Write a table as a CSV file that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Sequence

# A cell between NULs that a spreadsheet would run. A signed number, or signs alone, are harmless.
HARMLESS = r"(?:[-+][\d.,]*\d(?:[eE][-+]?\d+)?%?|[-+]+)\s*\0"
FORMULA = re.compile(rf"\0(?!{HARMLESS})(?:[\t\r]|\s*[-=+@＝＋－＠])")


def as_csv(headers: Sequence[str], columns: Sequence[Sequence[str]]) -> bytes:
    """The file's content, with the byte-order mark that tells Excel the text is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_disarmed(headers))
    writer.writerows(zip(*map(_disarmed, columns), strict=True))
    return text.getvalue().encode("utf-8-sig")


def _disarmed(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    column = "\0".join(["", *cells, ""])  # one search of all cells is much faster than one of each
    if column.count("\0") == len(cells) + 1 and not FORMULA.search(column):
        return cells
    return [
        "'" + cell if "\0" in cell or FORMULA.match("\0" + cell + "\0") else cell for cell in cells
    ]
