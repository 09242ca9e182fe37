"""What gets a colour of its own: a class, or in regression a range of the target."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.core import TIE
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import _
from knn_repl.plots.scene import BAND_COLOURS, COLOURS, round_step
from knn_repl.wording import format_number


class Groups(NamedTuple):
    """A legend, and the place in it of any class numbers or target values."""

    legend: list[str]
    places: Callable[[NDArray[Any]], Ints]


def groups_of(dataset: Dataset) -> Groups:
    """The groups of a dataset's rows, and of the answers that come from them."""
    return _bands(dataset.targets) if dataset.is_regression else _classes(dataset)


def _classes(dataset: Dataset) -> Groups:
    """Small classes share a group if the colours run out."""
    classes = dataset.classes
    if len(classes) <= len(COLOURS):
        return Groups(classes, lambda numbers: numbers)
    largest = np.sort(np.argsort(-np.bincount(dataset.labels), kind="stable")[: len(COLOURS) - 1])
    place = np.full(len(classes), len(largest))
    place[largest] = np.arange(len(largest))
    others = _("{n:,} others").format(n=len(classes) - len(largest))
    legend = [*(classes[number] for number in largest), others]
    return Groups(legend, lambda numbers: np.where(numbers == TIE, TIE, place[numbers]))


def _bands(targets: Floats) -> Groups:
    """Equal ranges between round numbers. A value on an edge belongs to the range above it."""
    low, high = float(targets.min()), float(targets.max())
    span = max(high - low, abs(high) * 1e-12, 1e-280)
    step = round_step(span, len(BAND_COLOURS) - 1)
    first = math.floor(low / step)
    multiples = range(first, max(math.ceil(high / step), first + 1) + 1)[: len(BAND_COLOURS) + 1]
    edges = [float(f"{multiple * step:.15g}") for multiple in multiples]
    legend = [
        _("{low} to {high}").format(low=format_number(start), high=format_number(end))
        for start, end in pairwise(edges)
    ]
    legend = legend if high > low else [format_number(low)]
    inner = np.array(edges[1 : len(legend)]) - step * 1e-9  # rounding must not change a band
    return Groups(legend, lambda values: inner.searchsorted(values, "right"))
