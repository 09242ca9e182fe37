"""Draw a scene as lines of text: its title, panels, axes and legend."""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from string import ascii_uppercase

import numpy as np

from knn_repl.language import _
from knn_repl.plots import cells
from knn_repl.plots.scene import ESTIMATE, KTH_DISTANCE, TIED, Axis, Matrix, Panel, Scene
from knn_repl.replies import Line
from knn_repl.wording import fitted, padded, width_of, wrapped

SHADES = " .:+#"
AXIS_LINES = 4  # the two titles, the rule and its labels


def draw(scene: Scene | Matrix, columns: int, lines: int) -> list[Line]:
    """The picture in at most so many columns, and in so many lines where that can be read."""
    if isinstance(scene, Matrix):
        return list(_matrix(scene, columns))
    looks = cells.looks(scene)
    notes = [[("quiet", text)] for note in scene.notes for text in wrapped(note, columns)]
    longest_keys = _flow(_keys(scene, looks, {"A", cells.NEIGHBOUR, cells.MIXED}), columns)
    across = 1 if len(scene.panels) == 1 else max(1, min(3, columns // 39))
    tiers = [scene.panels[start : start + across] for start in range(0, len(scene.panels), across)]
    room = lines - 1 - len(longest_keys) - len(notes)
    width, height = columns // across, max(10 if len(tiers) > 1 else 7, room // len(tiers))
    picture: list[Line] = [[("heading", fitted(scene.title, columns))]]
    used: set[str] = set()
    for tier in tiers:
        drawn = [list(_panel(panel, looks, width - (across > 1), height, used)) for panel in tier]
        picture += [_side_by_side(parts, width) for parts in zip_longest(*drawn, fillvalue=[])]
    return picture + _flow(_keys(scene, looks, used), columns) + notes


def _keys(scene: Scene, looks: list[cells.Look], used: set[str]) -> Iterator[Line]:
    """The items of the legend. `used` holds the characters that stand in the panels."""
    first = scene.panels[0]
    if scene.banded:
        yield [("", fitted(scene.banded, 30) + ":")]
    for look, name in zip(looks, scene.legend, strict=True):
        fill = [("", " "), (look.fill_style, look.fill * 2)] if first.verdicts else []
        colon = ":" if scene.banded and not fill else ""
        text = "" if name == look.marker else f"{colon} {fitted(name, 24)}"
        yield [(look.style, look.marker), *fill, ("", text)]
    if first.verdicts and not scene.banded:
        yield [("region-tie", cells.TIE_FILL * 2), ("", f" {TIED}")]
    if first.curve:
        yield [("curve", cells.CURVE * 2), ("", f" {ESTIMATE}")]
    if any(panel.star for panel in scene.panels):
        yield [("query", cells.STAR), ("", f" {scene.star_name}")]
    if len(first.neighbours) and used & set(ascii_uppercase):
        yield [("", _("capitals: neighbours"))]
    if len(first.neighbours) and cells.NEIGHBOUR in used:
        yield [("neighbour", cells.NEIGHBOUR), ("", " " + _("neighbour"))]
    if first.outline and first.names and not first.verdicts:
        yield [("outline", cells.OUTLINE * 2), ("", f" {KTH_DISTANCE}")]
    if cells.MIXED in used:
        mixed = _("several ranges") if scene.banded else _("several classes")
        yield [("", f"{cells.MIXED} {_('both') if first.joined else mixed}")]


def _flow(items: Iterator[Line], columns: int) -> list[Line]:
    lines: list[Line] = [[]]
    for item in items:
        if lines[-1] and _width(lines[-1]) + 3 + _width(item) > columns:
            lines.append([])
        lines[-1] += [("", "   "), *item] if lines[-1] else item
    return lines


def _width(line: Line) -> int:
    return sum(width_of(text) for style, text in line)


def _side_by_side(parts: tuple[Line, ...], width: int) -> Line:
    before = [piece for part in parts[:-1] for piece in [*part, ("", " " * (width - _width(part)))]]
    return before + parts[-1]


def _panel(
    panel: Panel, looks: list[cells.Look], width: int, height: int, used: set[str]
) -> Iterator[Line]:
    """The cells between their axes. Their characters are added to `used`."""
    panel, rows = _fit_rows(panel, width - 8, height - AXIS_LINES)
    ticks = panel.y.ticks(rows if panel.y.words or panel.true_shape else max(3, rows // 2))
    labels = {
        int(panel.y.cells(np.array(at), rows)): fitted(text, width // 4)
        for at, text in ticks.items()
    }
    margin = max(map(width_of, labels.values()), default=0) + 1
    drawn = columns = width - margin - 1
    if panel.true_shape:  # a cell is twice as tall as it is wide; names may use the room beyond
        drawn = min(columns, max(2, round(2 * rows * panel.x.span / panel.y.span)))
    wider = panel.x._replace(high=panel.x.low + panel.x.span * (columns / drawn))
    grid = cells.Cells(panel if drawn == columns else panel._replace(x=wider), looks, columns, rows)
    used.update(grid.text.flat)
    yield [("", fitted(panel.y.title, width))]
    for row in reversed(range(rows)):
        label = labels.get(row, "")
        edge = " " * (margin - 1 - width_of(label)) + label + (" +" if row in labels else " |")
        styled = zip(grid.styles[row].tolist(), grid.text[row].tolist(), strict=True)
        runs = groupby(styled, key=lambda cell: cell[0])
        yield [("", edge), *((style, "".join(cell[1] for cell in run)) for style, run in runs)]
    apart = 4 if panel.x.words else 8
    if panel.true_shape:  # as many labels as have room, so that values can be read off
        apart = 1 + max(map(width_of, panel.x.ticks(drawn // 2).values()), default=1)
    ticks = panel.x.ticks(drawn // apart)
    yield from ([("", " " * margin + line)] for line in _x_axis(panel.x, ticks, drawn))


def _fit_rows(panel: Panel, columns: int, rows: int) -> tuple[Panel, int]:
    """Use as many of the rows as give each word, or each unit of a small plot, an equal part."""
    y, true_shape = panel.y, panel.true_shape and not panel.verdicts  # regions fill the width
    if y.words and len(y.words) <= rows:
        rows = len(y.words) * (3 if rows >= 3 * len(y.words) else 1)
    elif panel.names and y.whole and 1 <= y.in_whole_units().span <= rows:
        y = y.in_whole_units()
        rows -= rows % round(y.span)
    if true_shape:
        unit = min(rows / y.span, columns / 2 / panel.x.span)
        unit = int(unit) if unit >= 1 and float(y.span).is_integer() else unit
        rows = max(3, round(unit * y.span))
    if y.whole and rows % (2 * y.span) == 0:  # else whole numbers would lie between two rows
        half_row = y.span / rows / 2
        y = y._replace(low=y.low - half_row, high=y.high - half_row)
    return panel._replace(y=y, true_shape=true_shape), rows


def _x_axis(axis: Axis, ticks: dict[float, str], columns: int) -> list[str]:
    """The rule, the labels that have room, and the title."""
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
        yield [("", " " * (margin + 1) + _("predicted"))]
        names = "".join(" " + padded(matrix.predicted[c], size - 1) for c in shown)
        yield [("", padded(_("true"), margin) + names)]
        for row, name in enumerate(matrix.true):
            line = [("", padded(name, margin))]
            for c in shown:
                count = int(matrix.counts[row, c])
                cell = " " + str(count).ljust(size - 1, SHADES[shades[row, c]])
                line.append(("quiet" if not count else "verdict" if c == row else "error", cell))
            yield line
    key = _("Share of the true class: . up to 25%  : up to 50%  + up to 75%  # more")
    yield from ([("quiet", text)] for text in wrapped(key, columns))
