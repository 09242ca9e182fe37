"""Numbers as people write them: 1,234.5 or 1.234,5 or 12% or $40."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LARGEST = 1e150  # differences between larger numbers could overflow
MISSING = frozenset([
    "", "?", "??", "???", "？", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN",
    "null", "NULL", "Null",
])  # fmt: skip
MISSING_NUMBER = frozenset([*(word.lower() for word in MISSING), "none", "-", "--", ".", "<na>"])

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₩₹₽\\]|[원元円]|USD|EUR|GBP|KRW|CNY|JPY|CHF)"
DRESSED = re.compile(rf"([-+]?) ?{CURRENCY}? ?([-+]?[\d.,][\d.,' eE+-]*?) ?(?:%|{CURRENCY})?")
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
    if re.search("[\u00b2\u00b3\u00b9\u2070-\u2089]", cell):  # 10 squared is not 102
        return ""
    cell = unicodedata.normalize("NFKC", cell).strip("\0\u200b\ufeff \t\r\n").lstrip("'")
    cell = re.sub("[\u2212\u2013]", "-", cell).replace("\u2019", "'")
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = "-" + cell[1:-1]
    found = DRESSED.fullmatch(cell)
    return found[1] + found[2] if found else ""


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def is_missing(cell: str) -> bool:
    """Whether a cell among numbers stands for a missing value."""
    return cell.strip().lower() in MISSING_NUMBER


class Ambiguous(Exception):
    """A column's numbers could use either decimal mark. The argument is a cell that shows it."""


def decimal_mark(cells: Iterable[str], sep: str, usual: str = "") -> str:
    """The mark that a column's own cells prove, else the usual one, else the separator's.

    1,5 proves a comma, but 1,500 does not. If no cell has a mark, the result is empty.
    """
    cells, lead, unclear = list(cells), 0, []
    for cell in [cell for cell in cells if "." in cell or "," in cell]:
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        lead += (point is not None) - (comma is not None)
        unclear += [cell] if None not in (point, comma) and point != comma else []
        if abs(lead) > 20 or len(unclear) > 2000:
            break
    proven = "" if not lead else "." if lead > 0 else ","
    one_stray = abs(lead) == 1 and len(unclear) > 2 and proven not in unclear[0]
    if not unclear or (proven and not one_stray):
        return proven
    return usual or _likely_mark(cells, unclear, sep)


def _likely_mark(cells: list[str], unclear: list[str], sep: str) -> str:
    used, other = ",." if "," in unclear[0] else ".,"
    bare = any(re.fullmatch(r"\D*[1-9]\d\d?\D*", cell) for cell in cells)
    round_ones = sum(bool(re.search(r"00\D*$", cell)) for cell in unclear)
    if sep == "," or (used == "." and sep != ";" and not (bare and round_ones > 1)):
        return "."
    if bare and round_ones > 1:  # whoever writes 300 without decimals does not write 1.2 as 1.200
        return other
    if sep == ";" and used == "," and not bare and round_ones < len(unclear):
        return ","
    raise Ambiguous(unclear[0])
