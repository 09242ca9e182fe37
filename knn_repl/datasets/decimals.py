"""Convert many cells to numbers at once, several times faster than one by one."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.datasets.reading.numbers import LARGEST, cell_value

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
    lengths = np.strings.str_len(cells)
    width = max(1, -(-int(lengths.max()) // 8)) * 8
    chars = np.zeros((width, len(cells)), np.uint8)  # (place, cell)
    chars[: cells.itemsize] = cells.view(np.uint8).reshape(len(cells), -1)[:, :width].T
    negative, digits = chars[0] == ord("-"), chars - np.uint8(ord("0"))
    is_digit, is_mark = (digits < 10).view(np.uint8), (chars == ord(decimal)).view(np.uint8)
    count, marks = (flags.sum(axis=0, dtype=np.uint8) for flags in (is_digit, is_mark))
    mark_at = (is_mark * np.arange(1, width + 1, dtype=np.uint8)[:, None]).max(axis=0)
    power = POWERS_OF_TEN.take((lengths - mark_at) * marks, mode="clip")
    values, exact = _divide(_whole_numbers(digits * is_digit, is_digit * 9 + 1), power)
    values *= 1 - 2 * negative.view(np.int8)
    plain = (count + marks + negative == lengths) & (marks <= 1)
    return values, plain & exact & (count > 0) & (count < 20)  # more digits would overflow


def _whole_numbers(digits: Ints, tens: Ints) -> Ints:
    """Join places in pairs, then fours and eights. Where there is no digit, `tens` is 1."""
    for kind in (np.uint8, np.uint16, np.uint32):
        digits = np.multiply(digits[::2], tens[1::2], dtype=kind) + digits[1::2]
        tens = np.multiply(tens[::2], tens[1::2], dtype=kind)
    whole: Ints = digits[0].astype(np.uint64)
    for place in range(1, len(digits)):
        whole = whole * tens[place] + digits[place]
    return whole


def _divide(whole: Ints, power: Floats) -> tuple[Floats, Flags]:
    """The quotients, and which of them are certainly the nearest float."""
    if whole.max() < 2**53:
        return whole / power, np.ones(len(whole), bool)
    quotient = whole.astype(np.longdouble) / power
    doubt = quotient * (2 * np.finfo(np.longdouble).eps)
    low, high = (quotient - doubt).astype(float), (quotient + doubt).astype(float)
    return low, low == high
