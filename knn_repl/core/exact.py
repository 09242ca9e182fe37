"""Arithmetic that agrees with pencil and paper.

On paper, a number is the decimal that Python prints for it. In floating point 0.3 - 0.2 is not
0.2 - 0.1, so whatever floats cannot tell apart is worked out again in long decimals.
"""

from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, localcontext
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Floats

Decimals = NDArray[Any]  # an array of Decimal objects

LARGEST = 1e150  # differences between larger numbers could overflow
ROUNDING = 5e-15  # `subtract` is off by less than this share of the numbers that it is given
DIGITS = 100  # results that agree to this many digits are equal

_WORKING = Context(prec=DIGITS + 50, Emax=MAX_EMAX, Emin=MIN_EMIN)
_RESULTS = Context(prec=DIGITS, Emax=MAX_EMAX, Emin=MIN_EMIN)

# For each binary exponent, 10 ** (the decimal places that a float of that size holds for certain).
_EXPONENTS = np.r_[0:1025, -1075:0]
_PLACES = 10.0 ** np.clip(np.floor((53 - _EXPONENTS) * np.log10(2) - np.log10(3)), 0, 308)


def subtract(values: Floats, origin: Floats, size: Floats) -> Floats:
    """values - origin as on paper. `size` is the largest magnitude in each column of values."""
    return tidied(values - origin, np.abs(origin) + (size * 1e-280 + 1e-300))


def tidied(values: Floats, size: Floats) -> Floats:
    """Round the values, in place, to the decimal places that a number as big as `size` holds."""
    places = _PLACES.take(np.frexp(size)[1])
    values *= places
    np.rint(values, out=values)
    values /= places
    return values


def as_whole_numbers(*tables: Floats) -> tuple[list[Floats], Flags, int]:
    """Move the decimal point right: the new tables, where all are whole, and by how many places."""
    sample = np.concatenate([table[:: len(table) // 16 + 1].ravel() for table in tables])
    places = int(_shifted(sample, 10.0 ** np.arange(10)[:, None])[1].sum(axis=1).argmax())
    numbers, short = zip(*(_shifted(table, 10.0**places) for table in tables), strict=True)
    return list(numbers), np.logical_and.reduce(np.broadcast_arrays(*short)), places


def _shifted(values: Floats, shift: Floats | float) -> tuple[Floats, Flags]:
    whole = np.rint(values * shift)
    return whole, (whole / shift == values) & (np.abs(whole) < 2e15)


def long_decimals() -> AbstractContextManager[Context]:
    """A context in which Decimals keep far more digits than DIGITS."""
    return localcontext(_WORKING)


def endless_decimals() -> AbstractContextManager[Context]:
    """A context in which sums and products lose no digit at all. It is not for dividing."""
    return localcontext(_WORKING, prec=MAX_PREC)


@lru_cache(maxsize=1 << 14)
def decimal(value: float) -> Decimal:
    """A float as it is written."""
    return Decimal(repr(float(value)))


def decimals(values: NDArray[Any]) -> Decimals:
    """Floats as they are written."""
    result: Decimals = np.frompyfunc(decimal, 1, 1)(values)
    return result


def rounded(value: Decimal) -> Decimal:
    """Drop the digits that long decimals may have got wrong, so that `==` can be trusted."""
    return _RESULTS.plus(value)
