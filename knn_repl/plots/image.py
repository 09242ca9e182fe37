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
from knn_repl.plots.detail import (
    CURVE_POINTS,
    REGION_CELLS,
    captions,
    grid_shape,
    largest_first,
    refined,
)
from knn_repl.plots.scene import (
    CLASS_SHARE,
    CURVE_COLOUR,
    ESTIMATE,
    KTH_DISTANCE,
    NEIGHBOURS,
    PREDICTED_CLASS,
    QUERY_COLOUR,
    TIE_COLOUR,
    TIED,
    TRUE_CLASS,
    Matrix,
    Panel,
    Scene,
)
from knn_repl.wording import fitted, sentences, wrapped

SHAPES = "os^DvPX<>ph8"
MARKER_SIZES = {100: 7, 1500: 5.5, 5000: 4, np.inf: 2}  # by the number of points
REGION_ALPHA, BAND_ALPHA, TIE_ALPHA = 0.22, 0.45, 0.45
STAR: dict[str, Any] = {
    "marker": "*",
    "markersize": 20,
    "color": QUERY_COLOUR,
    "markeredgecolor": "white",
    "linestyle": "",
}
RING: dict[str, Any] = {
    "marker": "o",
    "markersize": 12,
    "fillstyle": "none",
    "color": "black",
    "linestyle": "",
}
OUTLINE: dict[str, Any] = {"color": QUERY_COLOUR, "linestyle": "--", "linewidth": 1.3}
CURVE: dict[str, Any] = {"color": CURVE_COLOUR, "linewidth": 2}


def render(scene: Scene | Matrix, kind: str) -> bytes:
    """The content of a file of the kind "png", "svg" or "pdf"."""
    font_manager.fontManager.addfont(str(FONT_PATH))
    style: dict[Any, Any] = {
        "font.family": [
            "DejaVu Sans",
            font_manager.FontProperties(fname=str(FONT_PATH)).get_name(),
        ],
        "font.size": 13,
        "text.parse_math": False,  # a class such as $5-$10 is not a formula
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    content = io.BytesIO()
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about emoji, or a tight layout
        figure = _matrix(scene) if isinstance(scene, Matrix) else _scene(refined(scene))
        figure.savefig(content, format=kind, dpi=150)
    return content.getvalue()


def _scene(scene: Scene) -> Figure:
    rows, columns = grid_shape(len(scene.panels))
    size = ((10, 13, 15)[columns - 1], 6.2 if rows == 1 and columns < 3 else 1.2 + 4 * rows)
    figure = Figure(figsize=size, layout="constrained")
    for number, panel in enumerate(scene.panels, 1):
        _panel(figure.add_subplot(rows, columns, number), scene, panel, columns > 1)
    figure.suptitle(fitted(scene.title, 80), fontsize=16, x=0.02, ha="left")
    figure.supxlabel(
        "\n".join(wrapped(sentences(*scene.notes), int(size[0] * 11))),
        fontsize=10,
        color="#555555",
        x=0.02,
        ha="left",
    )
    keys = _keys(scene)
    figure.legend(
        [key for key, name in keys],
        [fitted(name, 28) for key, name in keys],
        loc="outside right center",
        frameon=False,
    )
    return figure


def _panel(axes: Axes, scene: Scene, panel: Panel, crowded: bool) -> None:
    verdicts = panel.regions(*REGION_CELLS)
    if verdicts is not None:
        alpha = BAND_ALPHA if scene.banded else REGION_ALPHA
        colours = to_rgba_array([*scene.colours, TIE_COLOUR], alpha)
        colours[TIE, 3] = TIE_ALPHA
        extent = (panel.x.low, panel.x.high, panel.y.low, panel.y.high)
        axes.imshow(
            colours[verdicts], extent=extent, origin="lower", aspect="auto", interpolation="nearest"
        )
    size = next(size for fewer_than, size in MARKER_SIZES.items() if len(panel.xs) < fewer_than)
    for group in largest_first(panel, len(scene.legend)):
        own = panel.groups == group
        axes.plot(panel.xs[own], panel.ys[own], **_look(scene, group), markersize=size, alpha=0.85)
    for place, text in captions(panel).items():
        axes.annotate(text, place, (7, 7), textcoords="offset points", fontsize=11)
    axes.plot(panel.xs[panel.neighbours], panel.ys[panel.neighbours], **RING)
    if panel.curve:
        xs = panel.x.centres(CURVE_POINTS)
        axes.plot(xs, panel.curve(xs), **CURVE)
    if panel.outline:
        axes.plot(*panel.outline, **OUTLINE)
    if panel.star:
        axes.plot(*panel.star, **STAR)
    _label_axes(axes, panel, crowded)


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
        "markeredgecolor": "white",
        "markeredgewidth": 0.3,
    }


def _keys(scene: Scene) -> list[tuple[Any, str]]:
    """Built by hand, because an automatic legend drops names that start with an underscore."""
    first = scene.panels[0]
    keys: list[tuple[Any, str]] = [
        (Line2D([], [], markersize=9, **_look(scene, group)), name)
        for group, name in enumerate(scene.legend)
    ]
    if first.verdicts and not scene.banded:
        keys.append((Patch(color=TIE_COLOUR, alpha=TIE_ALPHA, linewidth=0), TIED))
    if any(panel.star for panel in scene.panels):
        keys.append((Line2D([], [], **STAR), scene.star_name))
    if len(first.neighbours):
        keys.append((Line2D([], [], **RING), NEIGHBOURS))
    if first.outline:
        keys.append((Line2D([], [], **OUTLINE), KTH_DISTANCE))
    if first.curve:
        keys.append((Line2D([], [], **CURVE), ESTIMATE))
    return keys


def _matrix(matrix: Matrix) -> Figure:
    side = max(6, 2.5 + 0.5 * len(matrix.predicted))
    figure = Figure(figsize=(side + 2.5, side), layout="constrained")
    axes, shares = figure.add_subplot(), matrix.shares()
    shading = axes.imshow(100 * shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    figure.colorbar(shading, label=str(CLASS_SHARE))
    for (row, column), count in np.ndenumerate(matrix.counts):
        colour = "white" if shares[row, column] > 0.55 else "black" if count else "#999999"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(matrix.predicted)), [fitted(name, 18) for name in matrix.predicted])
    axes.set_yticks(range(len(matrix.true)), [fitted(name, 18) for name in matrix.true])
    if max(map(len, matrix.true)) * len(matrix.predicted) > 50:
        _slant(axes)
    axes.set(xlabel=str(PREDICTED_CLASS), ylabel=str(TRUE_CLASS))
    figure.suptitle("\n".join(wrapped(matrix.title, 55)), fontsize=15)
    return figure


def _slant(axes: Axes) -> None:
    for label in axes.get_xticklabels():
        label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
