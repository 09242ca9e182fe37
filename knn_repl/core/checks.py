"""Check what callers hand to the library. Each failure is a ValueError with the actual numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.exact import LARGEST


def table(rows: ArrayLike) -> Floats:
    """The training rows as floats."""
    result = np.asarray(rows, dtype=float)
    if result.ndim != 2 or not result.size:
        raise ValueError(f"rows must have the shape (rows, features), not {result.shape}")
    return result


def names(rows: Any) -> list[Any] | None:
    """The column names of a pandas DataFrame, or the labels of a Series."""
    found = list(rows.keys()) if hasattr(rows, "to_numpy") and hasattr(rows, "keys") else []
    return None if found == list(range(len(found))) else found  # pandas numbers nameless columns


def queries(values: Any, features: list[Any] | None) -> Floats:
    """The queries as floats. If they and the training rows have names, in the order of those."""
    given = names(values)
    if given and features and given != features:
        if unmatched := [
            name for name in features if not given.count(name) == features.count(name) == 1
        ]:
            raise ValueError(f"each query needs exactly one value for {unmatched}, but has {given}")
        values = values[features]
    return np.asarray(values, dtype=float)


def targets(values: ArrayLike, rows: int) -> Floats:
    """Each row's number."""
    result = np.asarray(values, dtype=float)
    if result.shape != (rows,):
        raise ValueError(f"{rows} rows need {rows} targets, not the shape {result.shape}")
    if not np.abs(result).max() <= LARGEST:
        raise ValueError(f"targets must be numbers within ±{LARGEST}")
    return result


def numbered(labels: ArrayLike, classes: Sequence[Any] | None, rows: int) -> tuple[list[Any], Ints]:
    """The class names, and each row's class as a position among them."""
    given = np.asarray(labels)
    if given.shape != (rows,):
        raise ValueError(f"{rows} rows need {rows} labels, not the shape {given.shape}")
    if classes is None:
        if given.dtype.kind == "i" and 0 <= given.min() <= given.max() < rows:  # no need to sort
            present = np.bincount(given) > 0
            return present.nonzero()[0].tolist(), (present.cumsum() - 1)[given]
        names = np.unique(given)
        return names.tolist(), names.searchsorted(given)
    if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= len(classes):
        raise ValueError(f"with {len(classes)} classes, labels must be 0 to {len(classes) - 1}")
    return list(classes), given.astype(int, copy=False)


def features(weights: ArrayLike | None, text: ArrayLike | None, count: int) -> tuple[Floats, Flags]:
    """Each feature's weight, and whether it is text."""
    factors = np.ones(count) if weights is None else np.asarray(weights, dtype=float)
    flags = np.zeros(count, bool) if text is None else np.asarray(text, dtype=bool)
    if factors.shape != (count,) or flags.shape != (count,):
        raise ValueError(f"weights and text need {count} values each, one per feature")
    if not 0 <= factors.min() <= factors.max() <= LARGEST:
        raise ValueError(f"weights must be from 0 to {LARGEST}, not {factors.tolist()}")
    return factors, flags


def ks(values: range, rows: int) -> None:
    """Every k must have enough rows to vote."""
    if not values or values.step != 1 or values.start < 1 or values[-1] > rows:
        raise ValueError(f"k must be from 1 to {rows}, not {values.start} to {values.stop - 1}")


def has_unknowns(queries: Floats, count: int) -> bool:
    """Whether any query holds a NaN."""
    if queries.ndim != 2 or queries.shape[1] != count:
        raise ValueError(f"each query needs {count} values, not the shape {queries.shape[1:]}")
    if queries.min(initial=0) >= -LARGEST and queries.max(initial=0) <= LARGEST:
        return False
    if (np.abs(queries) > LARGEST).any():
        raise ValueError(f"queries must lie within ±{LARGEST}")
    return True
