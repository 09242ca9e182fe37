"""Draw a scene as one HTML file with plotly. It works offline and can send nothing anywhere."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from knn_repl.core import TIE
from knn_repl.core.arrays import Ints
from knn_repl.language import _, current_language
from knn_repl.plots import detail
from knn_repl.plots.detail import CURVE_COLOUR, QUERY_COLOUR, TIE_COLOUR
from knn_repl.plots.scene import TIED, Axis, Matrix, Panel, Scene
from knn_repl.wording import format_number, sentences, visible

SHAPES = (
    "circle", "square", "triangle-up", "diamond", "triangle-down", "cross",
    "x", "triangle-left", "triangle-right", "pentagon", "hexagon", "octagon",
)  # fmt: skip
MARKS: dict[str, dict[str, Any]] = {
    "curve": {"mode": "lines", "line": {"color": CURVE_COLOUR}, "hoverinfo": "all"},
    "ring": {"marker": {"symbol": "circle-open", "size": 16, "color": "black"}},
    "outline": {"mode": "lines", "line": {"color": QUERY_COLOUR, "dash": "dash"}},
    "star": {"marker": {"symbol": "star", "size": 20, "color": QUERY_COLOUR}, "hoverinfo": "all"},
}
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
PAGE = """<!doctype html>
<html lang="{language}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title></head>
<body style="margin:1em 2em;font-family:sans-serif">
<h2>{title}</h2>{plot}<p style="color:#555">{notes}</p></body></html>
"""


def render(scene: Scene | Matrix, kind: str) -> bytes:
    """The content of the page."""
    scene = scene if isinstance(scene, Matrix) else detail.refined(scene)
    figure = _matrix(scene) if isinstance(scene, Matrix) else _scene(scene)
    figure.update_layout(template="simple_white", font_size=15, margin={"t": 30})
    config = {"displaylogo": False, "showSendToCloud": False, "scrollZoom": True}
    plot = figure.to_html(
        full_html=False, include_plotlyjs=True, config=config, default_height="80vh", div_id="plot"
    )
    notes = "" if isinstance(scene, Matrix) else sentences(*scene.notes)
    return PAGE.format(
        language=current_language(),
        policy=POLICY,
        title=_text(scene.title),
        plot=plot,
        notes=_text(notes),
    ).encode()


def _text(text: str) -> str:
    """plotly reads some HTML tags in any label, so users' text is always escaped."""
    return html.escape(visible(text), quote=False)


def _scene(scene: Scene) -> Any:
    rows, columns = detail.grid_shape(len(scene.panels))
    figure = make_subplots(rows, columns, horizontal_spacing=0.08)
    for number, panel in enumerate(scene.panels):
        where = {"row": number // columns + 1, "col": number % columns + 1}
        for trace in _traces(scene, panel):
            if number and trace.type == "scatter":
                trace.showlegend = False
            figure.add_trace(trace, **where)
        figure.update_xaxes(_axis(panel.x), **where)
        figure.update_yaxes(_axis(panel.y), **where)
        if panel.true_shape:
            figure.update_yaxes(scaleanchor=f"x{number + 1 if number else ''}", **where)
    return figure.update_layout(legend_title=_text(scene.banded), legend_tracegroupgap=0)


def _axis(axis: Axis) -> dict[str, Any]:
    look = {
        "title": {"text": _text(axis.title)},
        "range": [axis.low, axis.high],
        "exponentformat": "none",
    }
    if not axis.words:
        return look
    ticks = axis.ticks(40)
    return look | {"tickvals": list(ticks), "ticktext": [_text(word) for word in ticks.values()]}


def _traces(scene: Scene, panel: Panel) -> Iterator[Any]:
    if panel.verdicts:
        yield _regions(panel, scene.colours)
    if panel.verdicts and not scene.banded:
        swatch = {"symbol": "square", "size": 14, "color": TIE_COLOUR, "opacity": 0.4}
        yield _trace(TIED, [], [], marker=swatch)
    for group in detail.largest_first(panel, len(scene.legend)):
        yield _points(scene, panel, group)
    if named := detail.captions(panel):
        xs, ys = zip(*named, strict=True)
        names = _trace("", xs, ys, mode="text", text=list(map(_text, named.values())))
        yield names.update(textposition="top right", cliponaxis=False, showlegend=False)
    for kind, name, along, up in detail.marks(scene, panel):
        yield _trace(name, along, up, **MARKS[kind])


def _trace(name: str, xs: Any, ys: Any, **look: Any) -> Any:
    """plotly leaves an empty trace out of the legend, so that gets one invisible point."""
    xs, ys = (xs, ys) if len(xs) else ([None], [None])
    usual = {"mode": "markers", "hoverinfo": "skip"}
    return go.Scatter(usual | look, x=xs, y=ys, name=_text(name), legendgroup=_text(name))


def _points(scene: Scene, panel: Panel, group: int) -> Any:
    own, name = np.flatnonzero(panel.groups == group), scene.legend[group]
    marker = {"symbol": SHAPES[group], "color": scene.colours[group], "size": 8, "opacity": 0.85}
    if scene.banded:  # without an edge, a point would vanish in its own band
        marker |= {"symbol": SHAPES[0], "line": {"width": 0.5}}
    mode = "lines+markers" if panel.joined else "markers"
    points = _trace(name, panel.xs[own], panel.ys[own], mode=mode, marker=marker, legendrank=group)
    return points.update(hoverinfo="text", hovertext=_hovers(panel, name, own))


def _hovers(panel: Panel, name: str, own: Ints) -> NDArray[Any]:
    """For each of a group's points: the group, the line, and the two values."""
    facts, line = [[_text(name)] * len(own)], _text(_("line {line}"))
    if len(panel.lines):
        facts.append([line.format(line=n) for n in panel.lines[own].tolist()])
    for axis, values in ((panel.x, panel.xs[own]), (panel.y, panel.ys[own])):
        values = values.round() if axis.words or axis.whole else values  # undo any spreading
        title, words = _text(axis.title), [_text(word) for word in axis.words or ()]
        shown = (words[int(at)] if words else format_number(at) for at in values.tolist())
        facts.append([f"{title}: {text}" for text in shown])
    return np.array(["<br>".join(point) for point in zip(*facts, strict=True)], object)


def _regions(panel: Panel, group_colours: list[str]) -> Any:
    colours = [TIE_COLOUR, *group_colours]
    steps = [
        ((n + end) / len(colours), colour) for n, colour in enumerate(colours) for end in (0, 1)
    ]
    columns, rows = detail.REGION_CELLS
    return go.Heatmap(
        x=panel.x.centres(columns), y=panel.y.centres(rows), z=panel.regions(columns, rows),
        zmin=TIE - 0.5, zmax=len(group_colours) - 0.5, colorscale=steps, opacity=0.3,
        showscale=False, hoverinfo="skip",
    )  # fmt: skip


def _matrix(matrix: Matrix) -> Any:
    true, predicted = [_text(n) for n in matrix.true], [_text(n) for n in matrix.predicted]
    up, along = str(detail.TRUE_CLASS), str(detail.PREDICTED_CLASS)
    hover = [[f"{up}: {row}<br>{along}: {column}" for column in predicted] for row in true]
    cells = go.Heatmap(
        z=100 * matrix.shares(), zmin=0, zmax=100, colorscale="Blues", text=matrix.counts.tolist(),
        texttemplate="%{text}", hovertext=hover, hoverinfo="text",
        colorbar={"title": str(detail.CLASS_SHARE)},
    )  # fmt: skip
    figure = go.Figure(cells)
    figure.update_xaxes(title=along, tickvals=list(range(len(predicted))), ticktext=predicted)
    figure.update_yaxes(title=up, tickvals=list(range(len(true))), ticktext=true)
    return figure.update_yaxes(autorange="reversed")
