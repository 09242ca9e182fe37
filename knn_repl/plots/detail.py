"""What images and pages share: the marks, a close-up, and points that can be told apart."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Floats
from knn_repl.language import Term, _
from knn_repl.plots.scene import ESTIMATE, KTH_DISTANCE, Axis, Panel, Scene, number_axis
from knn_repl.wording import fitted, listing

MOST_POINTS = 20_000
REGION_CELLS = (360, 270)
CURVE_POINTS = 1200
TIE_COLOUR, QUERY_COLOUR, CURVE_COLOUR = "#555555", "#E00000", "#D55E00"
TRUE_CLASS, PREDICTED_CLASS = Term("true class"), Term("predicted class")
CLASS_SHARE = Term("share of the true class (%)")


class Mark(NamedTuple):
    """Something that is drawn over the points, with its name in the legend."""

    kind: str  # curve, ring, outline or star
    name: str
    xs: Floats
    ys: Floats


def marks(scene: Scene, panel: Panel) -> Iterator[Mark]:
    """A panel's marks, in the order of drawing."""
    if panel.curve:
        xs = panel.x.centres(CURVE_POINTS)
        yield Mark("curve", ESTIMATE, xs, panel.curve(xs))
    if len(near := panel.neighbours):
        yield Mark("ring", _("neighbours"), panel.xs[near], panel.ys[near])
    if panel.outline:
        yield Mark("outline", KTH_DISTANCE, *panel.outline)
    if panel.star:
        yield Mark("star", scene.star_name, np.array(panel.star[:1]), np.array(panel.star[1:]))


def refined(scene: Scene) -> Scene:
    """The scene as it is drawn where there is room for detail."""
    first, notes = scene.panels[0], list(scene.notes)
    panels = [*scene.panels, *_close_up(first)]
    if len(first.xs) > MOST_POINTS:
        message = _("A random {drawn:,} of the {total:,} rows are drawn.")
        notes.append(message.format(drawn=MOST_POINTS, total=len(first.xs)))
    if any(_stacks(panel, axis) for panel in panels for axis in (panel.x, panel.y)):
        notes.append(_("Points are spread a little, so that equal values do not hide each other."))
    if len(panels) > len(scene.panels):
        notes.append(_("Right: a close-up of the query."))
    return scene._replace(panels=[_thinned(panel) for panel in panels], notes=notes)


def _close_up(panel: Panel) -> list[Panel]:
    """A second panel, if the neighbourhood is too small to see in the first."""
    if panel.outline is None or panel.names:
        return []
    axes = []
    for axis, edge in zip((panel.x, panel.y), panel.outline, strict=True):
        low, high = float(edge.min()), float(edge.max())
        if not 0 < high - low < axis.span / 5:
            return []
        axes.append(number_axis(axis.title, low - (high - low) / 2, high + (high - low) / 2))
    return [panel._replace(x=axes[0], y=axes[1])]


def _thinned(panel: Panel) -> Panel:
    if panel.joined or panel.names:
        return panel
    x, y = panel.x, panel.y
    kept = np.flatnonzero(
        (panel.xs >= x.low) & (panel.xs <= x.high) & (panel.ys >= y.low) & (panel.ys <= y.high)
    )
    if len(kept) > MOST_POINTS:
        kept = np.random.default_rng(0).choice(kept, MOST_POINTS, replace=False)
    neighbours = panel.neighbours[:MOST_POINTS]
    kept = np.union1d(kept, neighbours)
    return panel._replace(
        xs=_spread(panel.xs[kept], _stacks(panel, x), 1),
        ys=_spread(panel.ys[kept], _stacks(panel, y), 2),
        groups=panel.groups[kept],
        lines=panel.lines[kept],
        neighbours=kept.searchsorted(neighbours),
    )


def _stacks(panel: Panel, axis: Axis) -> bool:
    """Whether many points share a few values. Beside an outline, true places matter more."""
    few_values = axis.whole and axis.span < 25 and len(panel.xs) > 100
    exact = panel.outline or panel.joined or panel.curve
    return bool(axis.words and not panel.names) or (few_values and not exact)


def _spread(values: Floats, spread: bool, seed: int) -> Floats:
    return values + spread * np.random.default_rng(seed).uniform(-0.3, 0.3, len(values))


def captions(panel: Panel) -> dict[tuple[float, float], str]:
    """What to write beside each place at which there are named points."""
    names = defaultdict(list)
    for x, y, name in zip(panel.xs.tolist(), panel.ys.tolist(), panel.names, strict=False):
        names[x, y].append(fitted(name, 18))
    return {place: listing(own, 3) for place, own in names.items()}


def grid_shape(panels: int) -> tuple[int, int]:
    """Rows and columns of panels."""
    return -(-panels // 3), min(panels, 3)


def largest_first(panel: Panel, groups: int) -> list[int]:
    """The order of drawing, so that a large class does not bury a small one."""
    sizes = np.bincount(panel.groups, minlength=groups)
    return sorted(range(groups), key=lambda group: -sizes[group])
