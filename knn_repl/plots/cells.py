"""Fill the inside of a panel with ASCII characters, which are one cell wide in every terminal."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.core import TIE
from knn_repl.core.arrays import Floats, Ints
from knn_repl.plots.scene import Panel, Scene
from knn_repl.wording import fitted, width_of

MARKERS = "oxvzsnuwcmek"
FILLS, BAND_FILLS = ".-/:|\\~'_,`;", " .,-:;=+#"
STAR, TIE_FILL, CURVE, STEP, OUTLINE, NEIGHBOUR = "*?-|.@"
MIXED = "%"  # a cell in which no group has the majority
EMPTY = -2


class Look(NamedTuple):
    """How a group's points and its region are drawn."""

    marker: str
    style: str
    fill: str
    fill_style: str


NO_GROUP = Look(MIXED, "", TIE_FILL, "region-tie")


def looks(scene: Scene) -> list[Look]:
    """Each group's look. Bands are numbered from the lowest."""
    shades = list(enumerate(map(scene.shade, range(len(scene.legend)))))
    if scene.banded:
        return [Look(str(n + 1), "", BAND_FILLS[shade], f"band{shade}") for n, shade in shades]
    markers = _markers([str(name) for name in scene.legend])
    return [Look(markers[n], f"class{shade}", FILLS[n], f"region{shade}") for n, shade in shades]


def _markers(legend: list[str]) -> list[str]:
    """Each class's first letter, or its last, if those all differ."""
    for end in (0, -1):
        letters = [name[end].lower() for name in legend]
        if 1 < len(set(letters)) == len(legend) and all(
            c.isascii() and c.isalnum() for c in letters
        ):
            return letters
    return list(MARKERS)


class Cells:
    """Every cell's character and style, lowest row first. Later layers cover earlier ones."""

    def __init__(self, panel: Panel, groups: list[Look], columns: int, rows: int) -> None:
        self.panel, self.columns, self.rows = panel, columns, rows
        every = np.array([*groups, NO_GROUP], object)  # TIE is -1, so it picks the last
        self.markers, self.marker_styles, self.fills, self.fill_styles = every.T
        self.text = np.full((rows, columns), " ", object)
        self.styles = np.full((rows, columns), "", object)
        self.taken = np.zeros((rows, columns), bool)  # by something that no name may cover
        self._background()
        self._points()
        if panel.star:
            at = self._cells(*np.array(panel.star))
            self.text[at], self.styles[at], self.taken[at] = STAR, "query", True
        self._names()

    def _cells(self, xs: Floats, ys: Floats) -> tuple[Ints, Ints]:
        return self.panel.y.cells(ys, self.rows), self.panel.x.cells(xs, self.columns)

    def _background(self) -> None:
        """Regions, a fitted curve, or on a plot of a few named points the k-th distance."""
        panel = self.panel
        if (verdicts := panel.regions(self.columns, self.rows)) is not None:
            self.text, self.styles = self.fills[verdicts], self.fill_styles[verdicts]
        elif panel.curve:
            xs = panel.x.centres(self.columns)
            heights, columns = self._cells(xs, panel.curve(xs))
            for column, (low, high) in enumerate(map(sorted, pairwise(heights)), 1):
                self.text[low + 1 : high, column] = STEP
            self.text[heights, columns] = CURVE
            self.styles[self.text != " "] = "curve"
        elif panel.outline and panel.names:
            at = self._cells(*panel.outline)
            self.text[at], self.styles[at] = OUTLINE, "outline"

    def _points(self) -> None:
        panel = self.panel
        rows, columns = self._cells(panel.xs, panel.ys)
        major = self._majority(rows * self.columns + columns, panel.groups)
        self.taken = taken = major != EMPTY
        if panel.curve:  # among many points the curve would vanish, so it stays on top
            taken = taken & (bool(panel.names) | (self.text != CURVE))
        self.text[taken] = self.markers[major[taken]]
        on_region = self.styles[taken] + ",on-region"
        self.styles[taken] = on_region if panel.verdicts else self.marker_styles[major[taken]]
        near = np.zeros_like(taken)
        near[rows[panel.neighbours], columns[panel.neighbours]] = True
        markers = self.markers[major[near]]
        self.text[near] = [own.upper() if own.isalpha() else NEIGHBOUR for own in markers]
        self.styles[near] = [f"{style},neighbour".lstrip(",") for style in self.styles[near]]

    def _majority(self, cells: Ints, groups: Ints) -> Ints:
        """The commonest group in each cell; TIE if there are several, EMPTY if none."""
        count = len(self.markers)
        counts = np.bincount(cells * count + groups, minlength=self.text.size * count)
        counts = counts.reshape(self.rows, self.columns, count)
        most = counts.max(axis=2, keepdims=True)
        leader = np.where((counts == most).sum(axis=2) == 1, counts.argmax(axis=2), TIE)
        return np.where(most[:, :, 0] > 0, leader, EMPTY)

    def _names(self) -> None:
        """Write each name in the first free place beside, above or below its point."""
        panel, names = self.panel, defaultdict(list)
        for row, column, name in zip(*self._cells(panel.xs, panel.ys), panel.names, strict=False):
            names[row, column].append(fitted(name, 12))
        for (row, column), own in names.items():
            text = "(" + fitted(", ".join(own), 24) + ")"
            size = width_of(text)
            places = [(row, column + 1), (row, column - size)]
            places += [(row + up, column - left) for left in range(size) for up in (1, -1)]
            for line, start in places:
                span = (line, slice(start, start + size))
                inside = 0 <= line < self.rows and 0 <= start <= self.columns - size
                if inside and not self.taken[span].any():
                    self.text[span], self.taken[span] = [text] + [""] * (size - 1), True
                    self.styles[span] = self.styles[span] if panel.verdicts else "quiet"
                    break
