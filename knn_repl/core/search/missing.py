"""Fill the gaps in a table from what its training rows hold."""

import numpy as np

from knn_repl.core.arrays import Flags, Floats


def typical_values(rows: Floats, text: Flags) -> Floats:
    """Each feature's median, or its commonest word."""
    return np.array([_typical(column, words) for column, words in zip(rows.T, text, strict=True)])


def fill(rows: Floats, values: Floats) -> Floats:
    """The rows with every NaN replaced by its feature's value."""
    return np.where(np.isnan(rows), values, rows)


def typical_without_each_row(rows: Floats, text: Flags) -> Floats:
    """For every row, the typical values of the other rows; 0 for features with no gaps."""
    result = np.zeros(rows.shape)
    for feature in np.flatnonzero(np.isnan(rows).any(axis=0)):
        column, words = rows[:, feature], text[feature]
        # Taking out any value on the same side of the typical one has the same effect.
        side = np.nan_to_num(np.sign(column - _typical(column, words)), nan=2)
        for value in np.unique(side):
            alike = side == value
            result[alike, feature] = _typical(np.delete(column, alike.argmax()), words)
    return result


def _typical(column: Floats, words: bool) -> float:
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    if not words:
        return float(np.median(known))
    codes, counts = np.unique(known, return_counts=True)
    return float(codes[counts.argmax()])
