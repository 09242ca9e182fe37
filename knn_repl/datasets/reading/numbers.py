"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or $40."""

import re
import unicodedata
from functools import lru_cache

LARGEST = 1e150  # differences between larger numbers could overflow
MISSING = frozenset([
    "", "?", "??", "???", "？", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN",
    "null", "NULL", "Null", "<NA>", "#NV", "#NULL!", "\\N",
])  # fmt: skip
ASKED = ("", "?", "？")  # a label like this makes its row a question
MISSING_NUMBER = frozenset([*(word.lower() for word in MISSING), "none", "-", "--", "."])
MISSING_NUMBER |= {"-nan", "+nan"}  # as C writes it

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹₽\\]|[원元円]|USD|EUR|GBP|KRW|CNY|JPY|CHF)"
DRESSED = re.compile(rf"([-+]?) ?{CURRENCY}? ?([-+]?[\d.,][\d.,' eE+-]*?) ?(?:%|{CURRENCY})?")
ACCOUNTING_ZERO = re.compile(rf"{CURRENCY}\s*-|-\s*{CURRENCY}")  # as Excel shows it
UNIT = re.compile(r"\d( [^\d\s.,]{1,6}|[mck]?[mgl]|[kK%]|°[CF]?|[^\x00-\x7f\d]{1,2})\s*$")
PLAIN = r"(?:\d+(?:{0}\d*)?|{0}\d+)(?:[eE][-+]?\d+)?"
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
    if not cell.lstrip("-").strip("0123456789.,"):
        return cell  # there is nothing to take off
    if re.search("[\u00b2\u00b3\u00b9\u2070-\u2089]", cell):  # 10 squared is not 102
        return ""
    cell = unicodedata.normalize("NFKC", cell).strip("\0\u200b\ufeff \t\r\n").lstrip("'")
    cell = re.sub("[\u2212\u2013]", "-", cell).replace("\u2019", "'")
    cell = re.sub(r"^\((.*)\)$|^(.*[.,]\d+)-$", r"-\1\2", cell)  # accountants write (5) and 5.00-
    found = DRESSED.fullmatch(cell)
    return found[1] + found[2] if found else "0" if ACCOUNTING_ZERO.fullmatch(cell) else ""


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


@lru_cache(maxsize=1024)
def is_missing(cell: str) -> bool:
    """Whether a cell among numbers stands for a missing value."""
    return cell.strip().lower() in MISSING_NUMBER


def unit_of(cells: list[str]) -> str:
    """The unit, or percent sign, that every cell with a digit in it ends in; if there is one."""
    measured = (cell for cell in cells if re.search(r"\d", cell))
    unit = UNIT.search(next(measured, ""))
    return unit[1] if unit and all(cell.rstrip().endswith(unit[1]) for cell in measured) else ""


def without_unit(cells: list[str]) -> list[str]:
    """`39.1 mm` as `39.1`."""
    if not (unit := unit_of(cells)):
        return cells
    return [c if ACCOUNTING_ZERO.fullmatch(c) else c.rstrip().removesuffix(unit) for c in cells]
