"""Arithmetic that agrees with pencil and paper.

In floating point 0.3 - 0.2 is not 0.2 - 0.1. Rounding a difference to the decimal places that
its operands can hold removes that error. What later steps add is far below TOLERANCE.
"""

import numpy as np

from knn_repl.core.arrays import Floats

TOLERANCE = 1e-12  # distances that differ by a smaller share than this are equal
LARGEST = 1e150  # differences between larger numbers could overflow

# For each binary exponent, 10 ** (the decimal places that a float of that size holds for certain).
_EXPONENTS = np.r_[0:1025, -1075:0]
_PLACES = 10.0 ** np.clip(np.floor((53 - _EXPONENTS) * np.log10(2) - np.log10(3)), 0, 308)


def subtract(values: Floats, origin: Floats, size: Floats) -> Floats:
    """values - origin as on paper. `size` is the largest magnitude in each column of values."""
    places = _PLACES[np.frexp(np.abs(origin) + size * 1e-280 + 1e-300)[1]]
    difference: Floats = values - origin
    difference *= places
    np.rint(difference, out=difference)
    difference /= places
    return difference
