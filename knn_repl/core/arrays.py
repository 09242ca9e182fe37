"""Array types, and helpers for working through big arrays a piece at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Progress = Callable[[float], None]  # called with the share of a job that is done

NARROW = 12  # up to this many features, numpy is faster when each column lies in one piece


def no_progress(done: float) -> None:
    """Ignore a progress report."""


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    """Report the progress of one of several equal parts as progress of the whole."""
    return lambda done: progress((part + done) / parts)


def slices(count: int, size: int) -> list[slice]:
    """Cut range(count) into pieces of the given size."""
    size = max(1, size)
    return [slice(start, start + size) for start in range(0, count, size)]


def in_cache(rows: int, features: int) -> list[slice]:
    """Cut a table's rows into pieces that fit in the processor's cache."""
    return slices(rows, (1 << 16) // max(features, 1))


def laid_out(rows: Floats) -> Floats:
    """The same table in the memory order that suits its shape."""
    return np.asfortranarray(rows) if rows.shape[1] <= NARROW else np.ascontiguousarray(rows)


def pick(rows: Floats, which: Ints) -> Floats:
    """rows[which], keeping the memory order."""
    return rows.T.take(which.T, axis=1).T if rows.flags.f_contiguous else rows.take(which, axis=0)


def changes(values: NDArray[Any]) -> Flags:
    """True for the first value, and for each that differs from the one before it."""
    flags = np.empty(len(values), bool)
    flags[:1] = True
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags


def by_group(groups: Ints) -> Ints:
    """A stable argsort of numbers from 0 up. numpy is much faster when they fit in 16 bits."""
    return groups.astype(np.min_scalar_type(groups.max())).argsort(kind="stable")


def spread_out(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Write out ranges that are given by start and size: each number's range, and the number."""
    source = np.arange(len(sizes)).repeat(sizes)
    return source, np.arange(len(source)) + (starts - sizes.cumsum() + sizes)[source]
