"""Let numpy read many lines of numbers at once. None means that they hold something else."""

import io
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from knn_repl.core.arrays import Ints, slices
from knn_repl.core.fast.threads import for_each
from knn_repl.datasets.reading.columns import Numbers
from knn_repl.datasets.reading.numbers import LARGEST

FAILURES = (ValueError, OverflowError, Warning)  # older versions of numpy only warn


def load(text: bytes, sep: bytes, shape: tuple[int, int], **options: Any) -> Numbers | None:
    """Numbers in so many rows and columns. The options are those of loadtxt."""
    options |= {"delimiter": sep.decode(), "comments": None, "ndmin": 2, "max_rows": shape[0]}
    with suppress(*FAILURES), warnings.catch_warnings(action="error"):
        found: Numbers = np.loadtxt(io.BytesIO(text), encoding="utf-8", **options)
        too_large = found.dtype.kind == "f" and (np.abs(found) > LARGEST).any()
        return found if found.shape == shape and not too_large else None
    return None


def load_counts(text: bytes, sep: bytes, sizes: Ints, width: int) -> Numbers | None:
    """Lines of these sizes with only numbers from 0 to 9999, such as pixels, by (column, row).

    Unlike loadtxt, fromstring can work on every core. It checks little, so each line must prove
    to be exactly as long as its numbers are when they are written out again.
    """
    found, starts = np.empty((width, len(sizes)), np.int16), np.r_[0, sizes.cumsum()]

    def read(rows: slice) -> None:
        cells = text[starts[rows.start] : starts[min(rows.stop, len(sizes))]].replace(b"\n", sep)
        chars = np.frombuffer(cells, np.uint8)
        if ((chars - ord("0") > 9) != (chars == sep[0])).any():
            raise ValueError
        values = np.fromstring(cells, np.int16, sep=sep.decode()).reshape(-1, width)
        digits = sum((values >= 10**n).view(np.uint8) for n in (1, 2, 3))
        if not np.array_equal(np.sum(digits, axis=1, dtype=np.uint16) + 2 * width, sizes[rows]):
            raise ValueError
        found[:, rows] = values.T

    with suppress(*FAILURES), warnings.catch_warnings(action="error"):
        if text[: sizes[0] - 1].replace(sep, b"").isdigit():
            for_each(read, slices(len(sizes), 100_000 // width))
            return found
    return None
