"""What a picture shows, whatever it is drawn with."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats, Ints
from knn_repl.language import Term
from knn_repl.wording import format_number

# Okabe and Ito's colour-blind-safe palette, then five of Paul Tol's. Shapes differ as well.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#332288", "#999933", "#882255", "#44AA99", "#000000", "#888888",
)  # fmt: skip
COLOUR_NAMES = {"blue": 0, "orange": 1, "green": 2, "pink": 3, "red": 5}  # for classes so named
# Ranges of a number go from light to dark, on the viridis scale.
BAND_COLOURS = (
    "#e8d800", "#addc30", "#5ec962", "#28ae80", "#21918c",
    "#2c728e", "#3b528b", "#472d7b", "#440154",
)  # fmt: skip
NO_ROWS = np.empty(0, int)
QUERY, TIED = Term("query"), Term("tie")
KTH_DISTANCE, ESTIMATE = Term("k-th distance"), Term("estimate")


def round_step(span: float, steps: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that covers the span in so many steps."""
    exponent = math.floor(math.log10(span / steps))
    sizes = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))
    return next(size for size in sizes if size * steps >= span * (1 - 1e-9))


class Axis(NamedTuple):
    """One direction of a panel. Words stand at 0, 1, 2 and so on."""

    title: str
    low: float
    high: float
    words: Sequence[str] | None = None
    whole: bool = False  # only whole numbers make sense

    @property
    def span(self) -> float:
        """The axis's length."""
        return self.high - self.low

    def reaching(self, values: Floats) -> "Axis":
        """The axis, made longer if the values lie beyond it."""
        room = float(np.ptp(values)) * 0.04
        low, high = float(values.min()) - room, float(values.max()) + room
        return self._replace(low=min(self.low, low), high=max(self.high, high))

    def in_whole_units(self) -> "Axis":
        """The axis, lengthened so that every whole number has an equal part of it."""
        return self._replace(
            low=math.floor(self.low + 0.5) - 0.5, high=math.ceil(self.high - 0.5) + 0.5
        )

    def ticks(self, most: int) -> dict[float, str]:
        """Round positions along the axis, with their labels. One alone would show no scale."""
        step = round_step(self.span, max(2, most))
        step = max(step, 1) if self.whole or self.words else step
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        if len(multiples) < 2 and most < 5:
            return self.ticks(5)
        places = [float(f"{multiple * step:.15g}") for multiple in multiples]
        return {at: self.words[int(at)] if self.words else format_number(at) for at in places}

    def cells(self, values: Floats, count: int) -> Ints:
        """Which of `count` equal cells each value falls in."""
        found = np.asarray(values - self.low)
        found *= count / self.span
        found += 1e-9  # so that rounding moves no point
        return found.clip(0, count - 1, out=found).astype(np.int32)

    def centres(self, count: int) -> Floats:
        """The value at the middle of each cell."""
        return self.low + (np.arange(count) + 0.5) * self.span / count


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
    curve: Callable[[Floats], Floats] | None = None  # the estimate at any values of x
    joined: bool = False  # the points of each group are joined by a line
    names: Sequence[str] = ()  # written beside the points
    true_shape: bool = False  # a unit is equally long on both axes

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
    star_name: str = QUERY
    banded: str = ""  # the target, if the groups are ranges of it, lowest first, and not classes

    def shade(self, group: int) -> int:
        """A group's place in its palette. A few bands are spread over the whole of theirs."""
        if self.banded:
            return round(group * (len(BAND_COLOURS) - 1) / max(1, len(self.legend) - 1))
        named = [COLOUR_NAMES.get(name.lower(), -1) for name in self.legend]
        return named[group] if len(set(named) - {-1}) == len(named) else group

    @property
    def colours(self) -> list[str]:
        """Each group's colour."""
        palette = BAND_COLOURS if self.banded else COLOURS
        return [palette[self.shade(group)] for group in range(len(self.legend))]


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
    room = max(room, 0.5 * whole, 1e-280)  # a shorter axis could not be divided into cells
    return Axis(title, low - room, high + room, None, whole)


def word_axis(title: str, words: Sequence[str]) -> Axis:
    """An axis with a band for each word."""
    return Axis(title, -0.5, len(words) - 0.5, words)


def grid_scene(
    title: str,
    axes: Sequence[str],
    points: Sequence[Sequence[float]],
    classes: Sequence[str],
    names: Sequence[str] = (),
    query: Sequence[float] | None = None,
) -> Scene:
    """A few points with whole coordinates, drawn as on squared paper."""
    legend = sorted(set(classes))
    everything = np.array([*points, *([query] if query else [])], float)
    x, y = (
        Axis(name, values.min() - 0.5, values.max() + 0.5, whole=True)
        for name, values in zip(axes, everything.T, strict=True)
    )
    xs, ys = everything[: len(points)].T
    groups = np.array([legend.index(name) for name in classes])
    star = (query[0], query[1]) if query else None
    panel = Panel(x, y, xs, ys, groups, star=star, names=names, true_shape=True)
    return Scene(title, legend, [panel], [])
