"""Convert many cells to numbers at once, several times faster than one by one."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats
from knn_repl.datasets.numbers import cell_value

POWERS_OF_TEN = np.array([float(10**power) for power in range(64)])
_cached_value = lru_cache(maxsize=1024)(cell_value)


def to_numbers(cells: NDArray[np.bytes_], decimal: str) -> Floats:
    """cell_value of every Latin-1 cell. Plain decimals, nearly all of them, take a short cut."""
    flat = np.ascontiguousarray(cells).ravel()
    values, plain = _plain_decimals(flat, decimal)
    others = np.flatnonzero(~plain)
    values[others] = [
        _cached_value(cell.decode("latin-1"), decimal) for cell in flat[others].tolist()
    ]
    return values.reshape(cells.shape)


def _plain_decimals(cells: NDArray[np.bytes_], decimal: str) -> tuple[Floats, Flags]:
    """Read cells such as -12.50 as the whole number 1250 over a power of ten, which is exact."""
    longest = max(1, int(np.strings.str_len(cells).max()))
    chars = cells.view(np.uint8).reshape(len(cells), -1)[:, :longest].T.copy()  # (place, cell)
    negative = chars[0] == ord("-")
    digits = chars - np.uint8(ord("0"))
    is_digit, is_mark, is_end = digits < 10, chars == ord(decimal), chars == 0
    allowed = is_digit | is_mark | is_end
    allowed[0] |= negative
    digits *= is_digit
    tens = is_digit * np.uint8(9) + np.uint8(1)
    whole, places = np.zeros(len(cells)), np.zeros(len(cells), np.uint8)
    marks = np.zeros(len(cells), np.uint8)
    for place in range(longest):
        whole *= tens[place]
        whole += digits[place]
        places += is_digit[place] * marks
        marks += is_mark[place]
    plain = allowed.all(axis=0) & is_digit.any(axis=0) & (marks <= 1) & (places <= 22)
    plain &= (whole < 2**53) & ~(is_end[:-1] > is_end[1:]).any(axis=0)
    whole /= POWERS_OF_TEN.take(places, mode="clip")
    whole *= 1 - 2 * negative.view(np.int8)
    return whole, plain
