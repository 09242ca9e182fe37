"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or $40."""

import math
import re
import unicodedata
from collections.abc import Iterable

LARGEST = 1e150  # differences between larger numbers could overflow

MISSING = frozenset([
    "", "?", "??", "???", "？", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN",
    "null", "NULL", "Null",
])  # fmt: skip
MISSING_NUMBER = frozenset([*(word.lower() for word in MISSING), "none", "-", "--", ".", "<na>"])

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹₽\\]|[원元円]|USD|EUR|GBP|KRW|CNY|JPY|CHF)"
DRESSED = re.compile(rf"([-+]?) ?{CURRENCY}? ?([-+]?[\d.,][\d.,' eE+-]*?) ?(?:%|{CURRENCY})?")
PLAIN = r"(?:\d+{0}?\d*|{0}\d+)(?:[eE][-+]?\d+)?"
GROUPED = r"[1-9]\d{{0,2}}(?:(?:{1}\d{{3}})+|(?:{1}\d\d)+{1}\d{{3}})(?:{0}\d*)?"
FORMS = {
    mark: re.compile(f"[-+]?(?:{PLAIN}|{GROUPED})".format(f"[{mark}]", f"[{group} ']"))
    for mark, group in (".,", ",.")
}


def parse_number(cell: str, decimal: str = ".") -> float | None:
    """The number that a cell holds, or None. `decimal` is "." or ","."""
    if len(cell) > 400:
        return None
    if not FORMS[decimal].fullmatch(cell):
        cell = _undressed(cell)
        if not FORMS[decimal].fullmatch(cell):
            return None
    digits = cell.replace("," if decimal == "." else ".", "").replace(" ", "").replace("'", "")
    value = float(digits.replace(",", "."))
    return value if abs(value) <= LARGEST else None


def _undressed(cell: str) -> str:
    """Without signs for money or percent, and with ordinary digits, spaces and minus signs."""
    if re.search("[\u00b2\u00b3\u00b9\u2070-\u2089]", cell):  # 10 squared is not 102
        return ""
    cell = unicodedata.normalize("NFKC", cell).strip("\0\u200b\ufeff \t\r\n").lstrip("'")
    cell = re.sub("[\u2212\u2013]", "-", cell).replace("\u2019", "'")
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = "-" + cell[1:-1]
    found = DRESSED.fullmatch(cell)
    return found[1] + found[2] if found else ""


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def cell_value(cell: str, decimal: str) -> float:
    """A cell of a number column: NaN if it is missing, infinity if it cannot be read."""
    if cell.strip().lower() in MISSING_NUMBER:
        return math.nan
    value = parse_number(cell, decimal)
    return math.inf if value is None else value


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the telling cells need: 1,5 tells; 1,500 and 15 do not."""
    lead = 0
    for cell in cells:
        if "." in cell or "," in cell:
            lead += (parse_number(cell, ".") is not None) - (parse_number(cell, ",") is not None)
            if abs(lead) > 20:
                break
    return None if lead == 0 else "." if lead > 0 else ","


def two_readings(cell: str) -> bool:
    """Whether a cell, like 1,234 or 1.234, is a different number under each decimal mark."""
    readings = {parse_number(cell, mark) for mark in ".,"}
    return len(readings) == 2 and None not in readings
