"""Draw a scene as one HTML file with plotly. It works offline and can send nothing anywhere."""

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from knn_repl.core import TIE
from knn_repl.language import _, current_language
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
    Axis,
    Matrix,
    Panel,
    Scene,
)
from knn_repl.wording import format_number, sentences, visible

SHAPES = (
    "circle", "square", "triangle-up", "diamond", "triangle-down", "cross",
    "x", "triangle-left", "triangle-right", "pentagon", "hexagon", "octagon",
)  # fmt: skip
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
    scene = scene if isinstance(scene, Matrix) else refined(scene)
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
    rows, columns = grid_shape(len(scene.panels))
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
    return figure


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
    def trace(name: str, xs: Any, ys: Any, mode: str = "markers", **look: Any) -> Any:
        return go.Scatter(x=xs, y=ys, name=_text(name), legendgroup=_text(name), mode=mode, **look)

    if panel.verdicts:
        yield _regions(panel, scene.colours)
    if panel.verdicts and not scene.banded:
        swatch = {"symbol": "square", "size": 14, "color": TIE_COLOUR, "opacity": 0.4}
        yield trace(TIED, [None], [None], marker=swatch)
    mode = "lines+markers" if panel.joined else "markers"
    for group in largest_first(panel, len(scene.legend)):
        own, name = np.flatnonzero(panel.groups == group), scene.legend[group]
        shape = SHAPES[0 if scene.banded else group]
        marker = {"symbol": shape, "color": scene.colours[group], "size": 8, "opacity": 0.85}
        hover = [_hover(panel, name, point) for point in own.tolist()]
        look = {"marker": marker, "hovertext": hover, "hoverinfo": "text", "legendrank": group}
        yield trace(name, panel.xs[own], panel.ys[own], mode, **look)
    if named := captions(panel):
        xs, ys = zip(*named, strict=True)
        look = {"text": list(map(_text, named.values())), "textposition": "top right"}
        yield trace("", xs, ys, "text", showlegend=False, hoverinfo="skip", **look)
    if panel.curve:
        along = panel.x.centres(CURVE_POINTS)
        yield trace(ESTIMATE, along, panel.curve(along), "lines", line={"color": CURVE_COLOUR})
    if len(near := panel.neighbours):
        ring = {"symbol": "circle-open", "size": 16, "color": "black"}
        yield trace(NEIGHBOURS, panel.xs[near], panel.ys[near], marker=ring, hoverinfo="skip")
    if panel.outline:
        dashes = {"color": QUERY_COLOUR, "dash": "dash"}
        yield trace(KTH_DISTANCE, *panel.outline, "lines", line=dashes, hoverinfo="skip")
    if panel.star:
        star = {"symbol": "star", "size": 20, "color": QUERY_COLOUR}
        yield trace(scene.star_name, [panel.star[0]], [panel.star[1]], marker=star)


def _hover(panel: Panel, name: str, point: int) -> str:
    facts = [name, *(_("line {line}").format(line=n) for n in panel.lines[point : point + 1])]
    for axis, value in ((panel.x, panel.xs[point]), (panel.y, panel.ys[point])):
        value = round(value) if axis.words or axis.whole else value  # undo any spreading
        facts.append(f"{axis.title}: {axis.words[value] if axis.words else format_number(value)}")
    return "<br>".join(map(_text, facts))


def _regions(panel: Panel, group_colours: list[str]) -> Any:
    colours = [TIE_COLOUR, *group_colours]
    steps = [
        ((n + end) / len(colours), colour) for n, colour in enumerate(colours) for end in (0, 1)
    ]
    columns, rows = REGION_CELLS
    return go.Heatmap(
        x=panel.x.centres(columns), y=panel.y.centres(rows), z=panel.regions(columns, rows),
        zmin=TIE - 0.5, zmax=len(group_colours) - 0.5, colorscale=steps, opacity=0.3,
        showscale=False, hoverinfo="skip",
    )  # fmt: skip


def _matrix(matrix: Matrix) -> Any:
    true, predicted = [_text(n) for n in matrix.true], [_text(n) for n in matrix.predicted]
    hover = [[f"{TRUE_CLASS}: {t}<br>{PREDICTED_CLASS}: {p}" for p in predicted] for t in true]
    cells = go.Heatmap(
        z=100 * matrix.shares(), zmin=0, zmax=100, colorscale="Blues", text=matrix.counts.tolist(),
        texttemplate="%{text}", hovertext=hover, hoverinfo="text",
        colorbar={"title": str(CLASS_SHARE)},
    )  # fmt: skip
    figure = go.Figure(cells)
    figure.update_xaxes(
        title=str(PREDICTED_CLASS), tickvals=list(range(len(predicted))), ticktext=predicted
    )
    figure.update_yaxes(
        title=str(TRUE_CLASS), tickvals=list(range(len(true))), ticktext=true, autorange="reversed"
    )
    return figure
