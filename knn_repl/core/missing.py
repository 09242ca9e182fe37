"""Fill in the missing values of a table from what its training rows hold."""

import numpy as np

from knn_repl.core.arrays import Flags, Floats
from knn_repl.core.exact import decimal, long_decimals

NO_WORD = -2.0  # stands in where no word is the commonest; it differs from every real word


def typical_values(rows: Floats, text: Flags) -> Floats:
    """Each feature's median, or its commonest word."""
    return np.array([_typical(column, words) for column, words in zip(rows.T, text, strict=True)])


def fill(rows: Floats, values: Floats) -> Floats:
    """The rows with every NaN replaced by its feature's value."""
    return np.where(np.isnan(rows), values, rows)


def typical_without_each_row(column: Floats, words: bool) -> Floats:
    """For every row, the typical value of the other rows."""
    typical = _typical(column, words)
    if words:  # only the loss of a commonest word matters, and not if two more are as common
        commonest = _commonest(column[~np.isnan(column)])
        alike = [column == word for word in commonest] if len(commonest) <= 2 else []
    else:  # the loss of any value on the same side of the median has the same effect
        alike = [column < typical, column == typical, column > typical]
    result = np.full(len(column), typical)
    for rows in filter(np.any, alike):
        result[rows] = _typical(np.delete(column, rows.argmax()), words)
    return result


def _typical(column: Floats, words: bool) -> float:
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    if words:  # to pick among equally common words would let their names or their order decide
        commonest = _commonest(known)
        return float(commonest[0]) if len(commonest) == 1 else NO_WORD
    half = len(known) // 2
    known.partition(half)
    if len(known) % 2:
        return float(known[half])
    with long_decimals():
        return float((decimal(known[:half].max()) + decimal(known[half])) / 2)


def _commonest(codes: Floats) -> Floats:
    words, counts = np.unique(codes, return_counts=True)
    commonest: Floats = words[counts == counts.max(initial=0)]
    return commonest
