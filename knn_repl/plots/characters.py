"""Draw a scene with ASCII characters, which are one cell wide in every terminal."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

import numpy as np
from numpy.typing import NDArray

from knn_repl.core import TIE
from knn_repl.core.arrays import Ints
from knn_repl.plots.scene import Axis, Matrix, Panel, Scene
from knn_repl.replies import Line
from knn_repl.wording import fitted, padded, width_of, wrapped

MARKERS = "oxvzsnuwcmek"
FILLS = ".-/:|\\~'_,`;"
STAR, LEVEL, TIE_FILL = "*", "%", "?"  # LEVEL: a cell in which no class has the majority
EMPTY = -2
SHADES = " .:+#"

Cells = NDArray[np.object_]


def draw(scene: Scene | Matrix, columns: int, lines: int) -> list[Line]:
    """The picture in at most so many columns, and in so many lines where that can be read."""
    if isinstance(scene, Matrix):
        return list(_matrix(scene, columns))
    markers = _markers(scene.legend)
    notes = [[("quiet", text)] for note in scene.notes for text in wrapped(note, columns)]
    keys = _flow(_keys(scene, markers), columns)
    across = 1 if len(scene.panels) == 1 else max(1, min(3, columns // 39))
    bands = [scene.panels[start : start + across] for start in range(0, len(scene.panels), across)]
    height = max(10 if len(bands) > 1 else 7, (lines - 1 - len(keys) - len(notes)) // len(bands))
    picture: list[Line] = [[("heading", fitted(scene.title, columns))]]
    for band in bands:
        drawn = [
            list(_panel(panel, markers, columns // across - (across > 1), height)) for panel in band
        ]
        picture += [
            _side_by_side(parts, columns // across) for parts in zip_longest(*drawn, fillvalue=[])
        ]
    return picture + keys + notes


def _markers(legend: list[str]) -> list[str]:
    """Each class's initial, if those all differ."""
    for end in (0, -1):
        initials = [name[end].lower() for name in legend]
        if len(set(initials)) == len(legend) and all(c.isascii() and c.isalnum() for c in initials):
            return initials
    return list(MARKERS[: len(legend)])


def _as_neighbour(marker: str) -> str:
    return marker.upper() if marker.isalpha() else "@"


def _keys(scene: Scene, markers: list[str]) -> Iterator[Line]:
    first = scene.panels[0]
    for group, name in enumerate(scene.legend):
        fill = [("", " "), (f"region{group}", FILLS[group] * 2)] if first.verdicts else []
        yield [
            (f"class{group}", markers[group]),
            *fill,
            ("", "" if name == markers[group] else f" {fitted(name, 24)}"),
        ]
    if first.verdicts:
        yield [("region-tie", TIE_FILL * 2), ("", " tie")]
    if any(panel.star for panel in scene.panels):
        yield [("query", STAR), ("", f" {scene.star_name}")]
    if len(first.neighbours):
        yield [
            ("neighbour", "".join(dict.fromkeys(map(_as_neighbour, [*markers[:3], LEVEL])))),
            ("", " neighbour"),
        ]
    yield [("", f"{LEVEL} both" if first.joined else f"{LEVEL} mixed")]


def _flow(items: Iterator[Line], columns: int) -> list[Line]:
    lines: list[Line] = [[]]
    for item in items:
        if lines[-1] and _width(lines[-1]) + 3 + _width(item) > columns:
            lines.append([])
        lines[-1] += [("", "   "), *item] if lines[-1] else item
    return lines


def _width(line: Line) -> int:
    return sum(width_of(text) for _, text in line)


def _side_by_side(parts: tuple[Line, ...], width: int) -> Line:
    before = [piece for part in parts[:-1] for piece in [*part, ("", " " * (width - _width(part)))]]
    return before + parts[-1]


def _panel(panel: Panel, markers: list[str], width: int, height: int) -> Iterator[Line]:
    rows = height - 4
    if panel.y.words and len(panel.y.words) <= rows:  # an odd number of rows for every word
        each = min(3, rows // len(panel.y.words))
        rows = len(panel.y.words) * (each - 1 + each % 2)
    ticks = panel.y.ticks(rows if panel.y.words else max(3, rows // 2))
    labels = {
        int(panel.y.cells(np.array(at), rows)): fitted(text, width // 4)
        for at, text in ticks.items()
    }
    margin = max(map(width_of, labels.values()), default=0) + 1
    columns = width - margin - 1
    text, styles = cell_grid(panel, markers, columns, rows)
    yield [("", fitted(panel.y.title, width))]
    for row in reversed(range(rows)):
        label = labels.get(row, "")
        runs = groupby(
            zip(styles[row].tolist(), text[row].tolist(), strict=True), key=lambda cell: cell[0]
        )
        edge = " " * (margin - 1 - width_of(label)) + label + (" +" if row in labels else " |")
        yield [("", edge), *((style, "".join(char for _, char in run)) for style, run in runs)]
    yield from ([("", " " * margin + line)] for line in _x_axis(panel.x, columns))


def cell_grid(panel: Panel, markers: list[str], columns: int, rows: int) -> tuple[Cells, Cells]:
    """Every cell's character and style, lowest row first: regions, rows, neighbours, star."""
    text, styles = np.full((rows, columns), " ", object), np.full((rows, columns), "", object)
    groups = range(len(markers))
    verdicts = panel.regions(columns, rows)
    if verdicts is not None:  # TIE is -1, so it picks the last of each list
        text = np.array([*FILLS[: len(markers)], TIE_FILL], object)[verdicts]
        styles = np.array([*(f"region{group}" for group in groups), "region-tie"], object)[verdicts]
    cells = panel.y.cells(panel.ys, rows) * columns + panel.x.cells(panel.xs, columns)
    major = _majority(cells, panel.groups, len(markers), (rows, columns))
    taken = major != EMPTY
    text[taken] = np.array([*markers, LEVEL], object)[major[taken]]
    own = np.array([*(f"class{group}" for group in groups), ""], object)[major[taken]]
    styles[taken] = own if verdicts is None else styles[taken] + ",on-region"
    near = np.zeros((rows, columns), bool)
    near.flat[cells[panel.neighbours]] = True
    text[near] = [_as_neighbour(marker) for marker in text[near]]
    styles[near] += np.where(styles[near] == "", "neighbour", ",neighbour").astype(object)
    if panel.star:
        at = (
            panel.y.cells(np.array(panel.star[1]), rows),
            panel.x.cells(np.array(panel.star[0]), columns),
        )
        text[at], styles[at] = STAR, "query"
    return text, styles


def _majority(cells: Ints, groups: Ints, count: int, shape: tuple[int, int]) -> Ints:
    """The commonest group in each cell; TIE if there are several, EMPTY if none."""
    counts = np.bincount(cells * count + groups, minlength=shape[0] * shape[1] * count).reshape(
        *shape, count
    )
    most = counts.max(axis=2, keepdims=True)
    leader = np.where((counts == most).sum(axis=2) == 1, counts.argmax(axis=2), TIE)
    return np.where(most[:, :, 0] > 0, leader, EMPTY)


def _x_axis(axis: Axis, columns: int) -> list[str]:
    """The rule, the labels that have room, and the title."""
    ticks = axis.ticks(columns // (4 if axis.words else 8))
    rule, labels = ["-"] * columns, ""
    for at, text in ticks.items():
        cell = int(axis.cells(np.array(at), columns))
        text = fitted(text, max(4, columns // len(ticks) - 1) if axis.words else columns)
        start = min(max(0, cell + 1 - width_of(text) // 2), columns + 1 - width_of(text))
        if not labels or start > width_of(labels):
            rule[cell], labels = "+", labels + " " * (start - width_of(labels)) + text
    title = fitted(axis.title, columns)
    return ["+" + "".join(rule), labels, " " * ((columns - width_of(title)) // 2) + title]


def _matrix(matrix: Matrix, columns: int) -> Iterator[Line]:
    """Each count beside a shade for its share of the true class."""
    margin = min(16, max(4, *map(width_of, matrix.true)))
    digits = len(str(matrix.counts.max()))
    size = max(digits + 2, min(14, (columns - margin) // len(matrix.predicted)))
    fits = (columns - margin) // size
    shades = np.ceil(matrix.shares() * (len(SHADES) - 1)).astype(int)
    yield from ([("heading", text)] for text in wrapped(matrix.title, columns))
    for start in range(0, len(matrix.predicted), fits):
        shown = range(start, min(start + fits, len(matrix.predicted)))
        yield [("", " " * (margin + 1) + "predicted")]
        names = "".join(" " + padded(matrix.predicted[c], size - 1) for c in shown)
        yield [("", "true".ljust(margin) + names)]
        for row, name in enumerate(matrix.true):
            line = [("", padded(name, margin))]
            for c in shown:
                count = int(matrix.counts[row, c])
                cell = " " + str(count).ljust(size - 1, SHADES[shades[row, c]])
                line.append(("quiet" if not count else "verdict" if c == row else "error", cell))
            yield line
    key = "Share of the true class: . up to 25%  : up to 50%  + up to 75%  # more"
    yield from ([("quiet", text)] for text in wrapped(key, columns))
