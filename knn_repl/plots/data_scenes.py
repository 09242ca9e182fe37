"""Scenes of the data: its rows, a query's neighbours, and the model's answer at every point."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knn_repl.analysis.model import AnyModel, unusual_weights
from knn_repl.analysis.query import Neighbourhood
from knn_repl.core import Average
from knn_repl.core.arrays import Floats, Ints, Progress, no_progress, part_of, slices
from knn_repl.core.exact import LARGEST
from knn_repl.core.missing import typical_values
from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.guesses import is_whole
from knn_repl.language import _, ngettext
from knn_repl.plots.groups import groups_of
from knn_repl.plots.outline import outline
from knn_repl.plots.scene import Axis, Panel, Scene, number_axis, word_axis
from knn_repl.wording import format_number, format_value, format_weights, listing

FEW_ROWS = 15  # a plot of up to this many names them, and shows the whole outline


class Subject(NamedTuple):
    """What is drawn: a dataset, its model, and perhaps a query with its neighbours."""

    dataset: Dataset
    model: AnyModel  # without the query's own row, if it has one
    lines: Ints
    k: int
    near: Neighbourhood | None = None
    progress: Progress = no_progress
    steady: bool = False  # the axes must not follow the outline, because the query will move

    @classmethod
    def around(cls, near: Neighbourhood) -> "Subject":
        """The rows that a query was compared with."""
        return cls(near.dataset, near.model, near.lines, near.k, near)

    def anchor(self) -> Floats:
        """The query, or else a typical row."""
        if self.near:
            return self.near.query.values
        return typical_values(self.model.rows, self.model.text)


def scatter(subject: Subject, features: list[int]) -> Scene:
    """One or two features, or every pair of more."""
    dataset = subject.dataset
    pairs = [list(pair) for pair in combinations(features, 2)] or [features]
    panels = [_panel(subject, pair) for pair in pairs]
    banded, notes = _target(dataset) if dataset.is_regression and len(features) > 1 else "", []
    if hidden := [name for n, name in enumerate(dataset.names) if n not in features]:
        message = _("Not drawn, but counted in distances: {features}.")
        if subject.near:
            message = _(
                "Not drawn, but counted in distances, so the neighbours may not look nearest "
                "here: {features}."
            )
        notes.append(message.format(features=listing(hidden, 4)))
    if subject.near and any(panel.star is None for panel in panels):
        notes.append(_("The query has no star where its value is unknown."))
    one_group = dataset.is_regression and not banded
    legend = [_("rows")] if one_group else groups_of(dataset).legend
    return Scene(_title(subject), legend, panels, notes, banded=banded)


def regions(subject: Subject, features: list[int]) -> Scene:
    """The answer at every point, with the features that are not drawn held still."""
    dataset, scene, anchor = subject.dataset, scatter(subject, features), subject.anchor()
    answers, places = _answers(subject, features, anchor), groups_of(dataset).places
    panel = scene.panels[0]
    if dataset.is_regression and len(features) == 1:
        panel = panel._replace(curve=lambda xs: answers(xs, xs))
    else:
        panel = panel._replace(verdicts=lambda xs, ys: places(answers(xs, ys)))
    notes = []
    if held := [
        f"{feature.name} {format_value(feature.shown(anchor[n]), 6)}"
        for n, feature in enumerate(dataset.features)
        if n not in features
    ]:
        message = _("Other features are held at typical values: {values}.")
        if subject.near:
            message = _("Other features are held at the query's values: {values}.")
        notes.append(message.format(values=listing(held, 3)))
    title = _("{name}: regions for k={k}, {settings}")
    if dataset.is_regression:
        title = _("{name}: estimates for k={k}, {settings}")
    title = title.format(name=dataset.origin.caption, k=subject.k, settings=_settings(subject))
    return scene._replace(title=title, panels=[panel], notes=notes)


def _settings(subject: Subject) -> str:
    """What shapes the regions."""
    rules, weights = subject.model.rules, unusual_weights(subject.dataset, subject.model)
    items = [f"scale {rules.scale}", format_value(rules.metric)]
    items += [f"voting {rules.voting}"] * (rules.voting != "uniform")
    return listing(items + format_weights(weights), 5)


def _title(subject: Subject) -> str:
    name, count = subject.dataset.origin.caption, len(subject.lines)
    if subject.near is None:
        title = ngettext("{name}: {n:,} row by {label}", "{name}: {n:,} rows by {label}", count)
        return title.format(name=name, n=count, label=subject.dataset.label_name)
    result = subject.near.result
    if isinstance(result, Average):
        title = _("{name}: the estimate is {answer} for k={k}")
        return title.format(name=name, answer=format_number(result.value, 6), k=subject.k)
    title = _("{name}: the query is likely {answer} for k={k}")
    if result.tied:
        title = _("{name}: the query is a tie for k={k}")
    return title.format(name=name, answer=result.winner, k=subject.k)


def _target(dataset: Dataset) -> str:
    return _with_unit(dataset.label_name, dataset.label_unit)


def _with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and not str(name).endswith(f"_{unit}") else name


class Direction(NamedTuple):
    """An axis, with the positions of the rows and of the query along it."""

    axis: Axis
    rows: Floats
    query: float


def _panel(subject: Subject, pair: list[int]) -> Panel:
    dataset, near = subject.dataset, subject.near
    x = _feature(subject, pair[0])
    y = _feature(subject, pair[1]) if len(pair) == 2 else _truth(subject)
    groups = groups_of(dataset).places(subject.model.truth)
    if dataset.is_regression and len(pair) == 1:
        groups = np.zeros_like(groups)
    few = subject.lines.tolist() if len(subject.lines) <= FEW_ROWS else []
    names = [dataset.name_on(line) or dataset.title(line) for line in few]
    panel = Panel(x.axis, y.axis, x.rows, y.rows, groups, subject.lines, names=names)
    if near is None:
        return panel
    star = None if np.isnan([x.query, y.query]).any() else (x.query, y.query)
    panel = panel._replace(neighbours=near.neighbours[near.result.shares > 0], star=star)
    has_outline = subject.model.metric.name not in ("cosine", "hamming")
    if len(dataset.features) == len(pair) == 2 and star and has_outline:
        return panel if subject.model.text.any() else _outlined(panel, near, pair, subject.steady)
    return panel


def _feature(subject: Subject, number: int) -> Direction:
    feature, values = subject.dataset.features[number], subject.model.rows[:, number]
    query = float(subject.near.query.values[number]) if subject.near else np.nan
    title = _with_unit(feature.name, feature.card.unit)
    if words := feature.words:  # a negative code is none of the words
        axis = word_axis(title, [*words, "?"] if values.min() < 0 or query < 0 else words)
        values = np.where(values < 0, len(words), values)
        return Direction(axis, values, len(words) if query < 0 else query)
    low, high = float(np.fmin(feature.low, query)), float(np.fmax(feature.high, query))
    whole = is_whole(values[:1000]) and is_whole(values)
    return Direction(number_axis(title, low, high, whole), values, query)


def _truth(subject: Subject) -> Direction:
    """The upward axis beside a single feature: the target, or a strip for each class."""
    dataset, truth = subject.dataset, subject.model.truth
    if dataset.is_regression:
        result = subject.near and subject.near.result
        low, high = float(dataset.targets.min()), float(dataset.targets.max())
        estimate = result.value if isinstance(result, Average) else np.nan
        return Direction(number_axis(_target(dataset), low, high), truth.astype(float), estimate)
    legend, places = groups_of(dataset)
    between_strips = (len(legend) - 1) // 2 + 0.5 * (len(legend) > 1)
    return Direction(word_axis(dataset.label_name, legend), places(truth) * 1.0, between_strips)


def _outlined(panel: Panel, near: Neighbourhood, pair: list[int], steady: bool) -> Panel:
    """Add the outline. A plot of few rows makes room for all of it, in its true shape."""
    spans = np.array([panel.x.span, panel.y.span])[pair]
    points, closed = outline(near, spans)
    xs, ys = points[:, pair].T
    panel = panel._replace(outline=(xs, ys))
    if steady or not (closed and panel.names):
        return panel
    x, y = panel.x.reaching(xs), panel.y.reaching(ys)
    as_on_paper = near.model.rules.scale == "none" and np.ptp(near.model.weights) == 0
    return panel._replace(x=x, y=y, true_shape=bool(as_on_paper and 0.5 < x.span / y.span < 3))


def _answers(
    subject: Subject, features: list[int], anchor: Floats
) -> Callable[[Floats, Floats], NDArray[Any]]:
    """A function that gives the model's answers at any points of the panel."""
    model = subject.model

    def answers(xs: Floats, ys: Floats) -> NDArray[Any]:
        drawn = [
            np.rint(values) if model.text[n] else values.clip(-LARGEST, LARGEST)
            for n, values in zip(features, (xs, ys), strict=False)
        ]
        # Words give many equal points. As a complex number, each pair is quickly asked only once.
        points, back = np.unique(drawn[0] + 1j * drawn[-1], return_inverse=True)
        parts, found = slices(len(points), 4_000_000 // len(anchor)), []
        for number, part in enumerate(parts):
            queries = np.tile(anchor, (len(points[part]), 1))
            queries[:, features[0]], queries[:, features[-1]] = points[part].real, points[part].imag
            progress = part_of(subject.progress, number, len(parts))
            found.append(model.predict(queries, subject.k, progress))
        everywhere: NDArray[Any] = np.concatenate(found)[back]
        return everywhere

    return answers
