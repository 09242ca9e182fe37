"""Read many plain numbers at once. The results are those of parse_number, only sooner."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.datasets.reading.numbers import LARGEST, is_missing
from knn_repl.datasets.reading.tokens import Cells

MOST_PLACES = 24
POWERS_OF_TEN = np.array([float(10**power) for power in range(20)])  # all exact
Numbers = NDArray[Any]  # floats, or small integers where those are enough


def plain_numbers(cells: Cells, mark: str) -> Numbers:
    """NaN for a missing value, and infinity for any cell that is not like -12.5 or 1e-3.

    `mark` is the decimal mark. If it is empty, only whole numbers are plain.
    """
    lengths = np.minimum(cells.ends - cells.starts, MOST_PLACES).astype(np.uint8).ravel()
    width, starts = int(lengths.max(initial=1)), cells.starts.ravel()
    chars = np.zeros((-(-width // 4) * 4, len(lengths)), np.uint8)  # (place, cell)
    for place in range(width):
        np.multiply(cells.chars[place:].take(starts), lengths > place, out=chars[place])
    digits = chars - np.uint8(ord("0"))
    is_digit = (digits < 10).view(np.uint8)
    count = is_digit.sum(axis=0, dtype=np.uint8)
    whole = _joined(digits * is_digit, is_digit * 9 + 1)
    if width < 16 and lengths.all() and (count == lengths).all():
        return whole.reshape(cells.starts.shape)
    negative, is_mark = chars[0] == ord("-"), (chars == ord(mark or "\n")).view(np.uint8)
    marks = is_mark.sum(axis=0, dtype=np.uint8)
    mark_at = (is_mark * np.arange(1, len(chars) + 1, dtype=np.uint8)[:, None]).max(axis=0)
    values, exact = _divide(whole, POWERS_OF_TEN.take((lengths - mark_at) * marks, mode="clip"))
    values *= 1 - 2 * negative.view(np.int8)
    plain = (count + marks + negative == lengths) & (marks <= 1) & (count > 0) & (count < 20)
    values[lengths == 0] = np.nan
    rest = np.flatnonzero(~(plain & exact) & (lengths > 0))
    values[rest] = _others(cells.pick(np.unravel_index(rest, cells.starts.shape)).texts(), mark)
    return values.reshape(cells.starts.shape)


def _joined(digits: Ints, tens: Ints) -> Ints:
    """-12.50 as 1250: join the places in pairs, then in fours. Without a digit, `tens` is 1."""
    for kind in (np.uint8, np.uint16):
        digits = np.multiply(digits[::2], tens[1::2], dtype=kind) + digits[1::2]
        tens = np.multiply(tens[::2], tens[1::2], dtype=kind)
    whole: Ints = digits[0].astype([np.uint16, np.uint32, np.uint64][min(len(digits), 3) - 1])
    for place in range(1, len(digits)):
        whole = whole * tens[place] + digits[place]
    return whole


def _divide(whole: Ints, power: Floats) -> tuple[Floats, Flags]:
    """The quotients, and which of them are certainly the nearest float."""
    if int(whole.max(initial=0)) < 2**53:
        return whole / power, np.ones(len(whole), bool)
    quotient = whole.astype(np.longdouble) / power
    doubt = quotient * (2 * np.finfo(np.longdouble).eps)
    low, high = (quotient - doubt).astype(float), (quotient + doubt).astype(float)
    return low, low == high


def _others(texts: list[str], mark: str) -> Floats:
    """Words for a missing value, and numbers with an exponent or very many digits."""
    missing = {text for text in set(texts) if len(text) < 5 and is_missing(text)}
    written = ["nan" if text in missing else text.replace(",", ".") for text in texts]
    if re.fullmatch(f"[-+0-9eE{mark}]*", "".join(text for text in texts if text not in missing)):
        with suppress(ValueError):
            values = np.array(written, float)
            return np.where(np.abs(values) > LARGEST, np.inf, values)
    return np.array([np.nan if text in missing else np.inf for text in texts])
