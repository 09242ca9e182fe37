"""What a picture shows, whatever it is drawn with."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.core.explain import round_step
from knn_repl.wording import format_number

# Okabe and Ito's colour-blind-safe palette, then five of Paul Tol's. Shapes differ as well.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#332288", "#999933", "#882255", "#44AA99", "#000000", "#888888",
)  # fmt: skip
TIE_COLOUR, QUERY_COLOUR = "#555555", "#E00000"
NO_ROWS = np.empty(0, int)


class Axis(NamedTuple):
    """One direction of a panel. Words stand at 0, 1, 2 and so on."""

    title: str
    low: float
    high: float
    words: Sequence[str] | None = None
    whole: bool = False  # only whole numbers make sense

    def ticks(self, most: int) -> dict[float, str]:
        """Round positions along the axis, with their labels."""
        step = round_step(self.high - self.low, max(2, most))
        step = max(step, 1) if self.whole or self.words else step
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        places = [float(f"{multiple * step:.15g}") for multiple in multiples]
        return {at: self.words[int(at)] if self.words else format_number(at) for at in places}

    def cells(self, values: Floats, count: int) -> Ints:
        """Which of `count` equal cells each value falls in."""
        found = (values - self.low) * (count / (self.high - self.low))
        return found.clip(0, count - 1).astype(int)

    def centres(self, count: int) -> Floats:
        """The value at the middle of each cell."""
        return self.low + (np.arange(count) + 0.5) * (self.high - self.low) / count


class Panel(NamedTuple):
    """Points between two axes."""

    x: Axis
    y: Axis
    xs: Floats
    ys: Floats
    groups: Ints  # each point's position in the scene's legend
    lines: Ints = NO_ROWS  # each point's line in the file
    star: tuple[float, float] | None = None
    neighbours: Ints = NO_ROWS  # positions among the points
    outline: tuple[Floats, Floats] | None = None
    verdicts: Callable[[Floats, Floats], Ints] | None = None  # the group, or TIE, at any points
    joined: bool = False  # each group is a curve

    def regions(self, columns: int, rows: int) -> Ints | None:
        """The verdict at the middle of every cell, as (rows, columns), lowest row first."""
        if self.verdicts is None:
            return None
        xs, ys = np.meshgrid(self.x.centres(columns), self.y.centres(rows))
        return self.verdicts(xs.ravel(), ys.ravel()).reshape(rows, columns)


class Scene(NamedTuple):
    """Panels that share a legend."""

    title: str
    legend: list[str]
    panels: list[Panel]
    notes: list[str]
    star_name: str = "query"


class Matrix(NamedTuple):
    """A confusion table."""

    title: str
    true: list[str]
    predicted: list[str]
    counts: Ints  # (true, predicted)

    def shares(self) -> Floats:
        """Each count as a share of its true class."""
        shares: Floats = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        return shares


def number_axis(title: str, low: float, high: float, whole: bool = False) -> Axis:
    """An axis with a little room around the values."""
    room = max((high - low) * 0.04, max(abs(low), abs(high)) * 1e-13)
    if high == low:
        room = abs(low) / 10 or 1
    room = max(room, 0.5 * whole)
    return Axis(title, low - room, high + room, None, whole)


def word_axis(title: str, words: Sequence[str]) -> Axis:
    """An axis with a band for each word."""
    return Axis(title, -0.5, len(words) - 0.5, words)
