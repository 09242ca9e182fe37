"""Convert many cells to numbers at once, several times faster than one by one."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.exact import LARGEST
from knn_repl.datasets.numbers import cell_value

POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all exact
_cached_value = lru_cache(maxsize=1024)(cell_value)

Bytes = NDArray[np.bytes_]


def to_numbers(cells: Bytes, decimal: str) -> Floats:
    """cell_value of every Latin-1 cell, with short cuts for the usual kinds."""
    flat = np.ascontiguousarray(cells).ravel()
    values, done = _plain_decimals(flat, decimal)
    rest = np.flatnonzero(~done)
    if len(rest) > 100:  # perhaps they are only padded with spaces
        values[rest], done = _plain_decimals(np.strings.strip(flat[rest]), decimal)
        rest = rest[~done]
    if len(rest) > 100 and decimal == ".":  # or have exponents
        with suppress(ValueError):
            values[rest] = flat[rest].astype(float)
            odd = ~(np.abs(values[rest]) <= LARGEST) | (np.strings.find(flat[rest], b"_") >= 0)
            rest = rest[odd]
    values[rest] = [_cached_value(cell.decode("latin-1"), decimal) for cell in flat[rest].tolist()]
    return values.reshape(cells.shape)


def _plain_decimals(cells: Bytes, decimal: str) -> tuple[Floats, Flags]:
    """Read cells such as -12.50 as the whole number 1250 over a power of ten."""
    longest = max(1, int(np.strings.str_len(cells).max()))
    chars = cells.view(np.uint8).reshape(len(cells), -1)[:, :longest].T.copy()  # (place, cell)
    negative, digits = chars[0] == ord("-"), chars - np.uint8(ord("0"))
    is_digit, is_mark, is_end = digits < 10, chars == ord(decimal), chars == 0
    allowed = is_digit | is_mark | is_end
    allowed[0] |= negative
    digits *= is_digit
    tens = is_digit * np.uint8(9) + np.uint8(1)
    whole: Ints = np.zeros(len(cells), np.uint32 if longest < 10 else np.uint64)
    places, marks = np.zeros((2, len(cells)), np.uint8)
    for place in range(longest):
        whole *= tens[place]
        whole += digits[place]
        places += is_digit[place] * marks
        marks += is_mark[place]
    values, exact = _divide(whole, POWERS_OF_TEN.take(places, mode="clip"))
    values *= 1 - 2 * negative.view(np.int8)
    count = is_digit.sum(axis=0, dtype=np.uint8)  # more than 19 digits would overflow
    plain = allowed.all(axis=0) & (count > 0) & (count < 20) & (marks <= 1)
    return values, plain & exact & ~(is_end[:-1] > is_end[1:]).any(axis=0)


def _divide(whole: Ints, power: Floats) -> tuple[Floats, Flags]:
    """The quotients, and which of them are certainly the nearest float."""
    if whole.max() < 2**53:
        return whole / power, np.ones(len(whole), bool)
    quotient = whole.astype(np.longdouble) / power
    doubt = quotient * (2 * np.finfo(np.longdouble).eps)
    low, high = (quotient - doubt).astype(float), (quotient + doubt).astype(float)
    return low, low == high
