"""Draw a scene as PNG, SVG or PDF with matplotlib. No display is needed."""

import io
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from noto_cjk_sans_jp_regular import FONT_PATH

from knn_repl.core import TIE
from knn_repl.plots import detail
from knn_repl.plots.detail import CURVE_COLOUR, QUERY_COLOUR, TIE_COLOUR
from knn_repl.plots.scene import TIED, Matrix, Panel, Scene
from knn_repl.wording import fitted, sentences, wrapped

SHAPES = "os^DvPX<>ph8"
MARKER_SIZES = {20: 9, 100: 7, 1500: 5.5, 5000: 4, np.inf: 2}  # by the number of points
REGION_ALPHA, BAND_ALPHA, TIE_ALPHA = 0.22, 0.45, 0.45
MARKS: dict[str, dict[str, Any]] = {  # ls is the line's style, ms the marker's size, mec its edge
    "curve": {"color": CURVE_COLOUR, "linewidth": 2},
    "ring": {"color": "black", "ls": "", "marker": "o", "ms": 13, "fillstyle": "none"},
    "outline": {"color": QUERY_COLOUR, "ls": "--", "linewidth": 1.3},
    "star": {"color": QUERY_COLOUR, "ls": "", "marker": "*", "ms": 20, "mec": "white"},
}


def render(scene: Scene | Matrix, kind: str) -> bytes:
    """The content of a file of the kind "png", "svg" or "pdf"."""
    font_manager.fontManager.addfont(str(FONT_PATH))
    east_asian = font_manager.FontProperties(fname=str(FONT_PATH)).get_name()
    style: dict[Any, Any] = {
        "font.family": ["DejaVu Sans", east_asian],
        "font.size": 13,
        "text.parse_math": False,  # a class such as $5-$10 is not a formula
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    content = io.BytesIO()
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about emoji, or a tight layout
        figure = _matrix(scene) if isinstance(scene, Matrix) else _scene(detail.refined(scene))
        figure.savefig(content, format=kind, dpi=150)
    return content.getvalue()


def _scene(scene: Scene) -> Figure:
    rows, columns = detail.grid_shape(len(scene.panels))
    size = ((10, 13, 15)[columns - 1], 6.2 if rows == 1 and columns < 3 else 1.2 + 4 * rows)
    figure = Figure(figsize=size, layout="constrained")
    keys = _group_keys(scene)
    marks: dict[str, Line2D] = {}
    for number, panel in enumerate(scene.panels, 1):
        axes = figure.add_subplot(rows, columns, number)
        _points(axes, scene, panel)
        for kind, name, xs, ys in detail.marks(scene, panel):
            [marks[name]] = axes.plot(xs, ys, **MARKS[kind])
        _label_axes(axes, panel, crowded=columns > 1)
    figure.suptitle(fitted(scene.title, 80), fontsize=16, x=0.02, ha="left")
    notes = "\n".join(wrapped(sentences(*scene.notes), size[0] * 11))
    figure.supxlabel(notes, fontsize=10, color="#555555", x=0.02, ha="left")
    names, handles = zip(*keys, *marks.items(), strict=True)
    labels, title = [fitted(name, 28) for name in names], fitted(scene.banded, 28)
    figure.legend(handles, labels, title=title, loc="outside right center", frameon=False)
    return figure


def _points(axes: Axes, scene: Scene, panel: Panel) -> None:
    """The regions, the points on them, and their names."""
    verdicts = panel.regions(*detail.REGION_CELLS)
    if verdicts is not None:
        alpha = BAND_ALPHA if scene.banded else REGION_ALPHA
        colours = to_rgba_array([*scene.colours, TIE_COLOUR], alpha)
        colours[TIE, 3] = TIE_ALPHA
        extent = (panel.x.low, panel.x.high, panel.y.low, panel.y.high)
        axes.imshow(
            colours[verdicts], extent=extent, origin="lower", aspect="auto", interpolation="nearest"
        )
    size = next(size for fewer_than, size in MARKER_SIZES.items() if len(panel.xs) < fewer_than)
    for group in detail.largest_first(panel, len(scene.legend)):
        own = panel.groups == group
        axes.plot(panel.xs[own], panel.ys[own], **_look(scene, group), markersize=size, alpha=0.85)
    for place, text in detail.captions(panel).items():
        axes.annotate(text, place, (8, 8), textcoords="offset points", fontsize=11, zorder=5)


def _label_axes(axes: Axes, panel: Panel, crowded: bool) -> None:
    for drawn, axis in ((axes.xaxis, panel.x), (axes.yaxis, panel.y)):
        long_labels = axis is panel.x and crowded and max(map(len, axis.ticks(7).values())) > 4
        ticks = axis.ticks(25 if axis.words else 4 if long_labels else 7)
        drawn.set_ticks(list(ticks), [fitted(text, 18) for text in ticks.values()])
        drawn.set_label_text(fitted(axis.title, 45))
    if sum(len(label.get_text()) for label in axes.get_xticklabels()) > 40:
        _slant(axes)
    axes.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high))
    axes.set_aspect("equal" if panel.true_shape else "auto")


def _look(scene: Scene, group: int) -> dict[str, Any]:
    return {
        "marker": SHAPES[0 if scene.banded else group],
        "color": scene.colours[group],
        "linestyle": "-" if scene.panels[0].joined else "",
        "markeredgecolor": "black" if scene.banded else "white",  # a band hides its own colour
        "markeredgewidth": 0.4,
    }


def _group_keys(scene: Scene) -> list[tuple[str, Any]]:
    """Built by hand, because an automatic legend drops names that start with an underscore."""
    keys: list[tuple[str, Any]] = [
        (name, Line2D([], [], markersize=9, **_look(scene, group)))
        for group, name in enumerate(scene.legend)
    ]
    if scene.panels[0].verdicts and not scene.banded:
        keys.append((TIED, Patch(color=TIE_COLOUR, alpha=TIE_ALPHA, linewidth=0)))
    return keys


def _matrix(matrix: Matrix) -> Figure:
    side = max(6, 2.5 + 0.5 * len(matrix.predicted))
    figure = Figure(figsize=(side + 2.5, side), layout="constrained")
    axes, shares = figure.add_subplot(), matrix.shares()
    shading = axes.imshow(100 * shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    figure.colorbar(shading, label=str(detail.CLASS_SHARE))
    for (row, column), count in np.ndenumerate(matrix.counts):
        colour = "white" if shares[row, column] > 0.55 else "black" if count else "#999999"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(matrix.predicted)), [fitted(name, 18) for name in matrix.predicted])
    axes.set_yticks(range(len(matrix.true)), [fitted(name, 18) for name in matrix.true])
    if max(map(len, matrix.true)) * len(matrix.predicted) > 50:
        _slant(axes)
    axes.set(xlabel=str(detail.PREDICTED_CLASS), ylabel=str(detail.TRUE_CLASS))
    figure.suptitle("\n".join(wrapped(matrix.title, 70)), fontsize=13)
    return figure


def _slant(axes: Axes) -> None:
    for label in axes.get_xticklabels():
        label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
