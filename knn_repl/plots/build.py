"""Describe the data, a vote, a tuning or a test as a scene."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from knn_repl.core import TIE, Classifier, Vote
from knn_repl.core.arrays import Floats, Ints, Progress, no_progress, part_of, slices
from knn_repl.core.missing import typical_values
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.guesses import is_whole
from knn_repl.plots.scene import COLOURS, Axis, Matrix, Panel, Scene, number_axis, word_axis
from knn_repl.wording import format_value, listing


class Subject(NamedTuple):
    """A dataset, its classifier, and perhaps a query with its vote."""

    dataset: Dataset
    model: Classifier  # without the query's own row, if it has one
    lines: Ints
    k: int
    query: Floats | None = None
    vote: Vote | None = None
    progress: Progress = no_progress

    def anchor(self) -> Floats:
        """The query, or else a typical row."""
        return (
            typical_values(self.model.rows, self.model.text) if self.query is None else self.query
        )


def scatter(subject: Subject, features: list[int]) -> Scene:
    """One or two features, or every pair of more."""
    legend, group_of = _legend(subject)
    pairs = [list(pair) for pair in combinations(features, 2)] or [features]
    panels = [_panel(subject, pair, legend, group_of) for pair in pairs]
    hidden = [name for n, name in enumerate(subject.dataset.names) if n not in features]
    notes = []
    if hidden:
        apart = ", so the neighbours may not look nearest here" if subject.vote else ""
        notes.append(f"Not drawn, but counted in distances{apart}: {listing(hidden, 4)}.")
    if subject.query is not None and any(panel.star is None for panel in panels):
        notes.append("The query has no star where its value is unknown.")
    return Scene(_title(subject), legend, panels, notes)


def regions(subject: Subject, features: list[int]) -> Scene:
    """The verdict at every point, with the features that are not drawn held still."""
    scene, anchor = scatter(subject, features), subject.anchor()
    panel = scene.panels[0]._replace(verdicts=_verdicts(subject, features, anchor))
    held = [
        f"{f.name} {format_value(f.shown(anchor[n]), 6)}"
        for n, f in enumerate(subject.dataset.features)
        if n not in features
    ]
    source = "typical values" if subject.query is None else "the query's values"
    notes = [f"Other features are held at {source}: {listing(held, 3)}."] if held else []
    name, rules = subject.dataset.opened.caption, subject.model.rules
    title = f"{name}: regions for k={subject.k}, scale {rules.scale}, {format_value(rules.metric)}"
    return scene._replace(title=title, panels=[panel], notes=notes)


def tuning(name: str, scores: list[dict[str, float]], best_k: int) -> Scene:
    """Training and validation error against k."""
    ks = np.array([score["k"] for score in scores], float)
    errors = 100 - 100 * np.array(
        [score[key] for key in ("training_accuracy", "accuracy") for score in scores]
    )
    panel = Panel(
        number_axis("k", ks[0], ks[-1], whole=True),
        number_axis("error (%)", 0, max(errors.max(), 1)),
        np.tile(ks, 2),
        errors,
        np.arange(2).repeat(len(ks)),
        star=(best_k, errors[len(ks) + best_k - int(ks[0])]),
        joined=True,
    )
    notes = ["Ties count as errors."]
    return Scene(
        f"{name}: error against k", ["training", "validation"], [panel], notes, f"best k, {best_k}"
    )


def confusion(title: str, cells: dict[str, dict[str, int]], ties: dict[str, int]) -> Matrix:
    """True classes against predicted ones; the largest twenty if there are more."""
    true = sorted(sorted(cells, key=lambda name: -sum(cells[name].values()))[:20])
    others = sorted(
        {guess for name in true for guess, count in cells[name].items() if count} - set(true)
    )[:5]
    counts = [
        [cells[t].get(p, 0) for p in true + others] + [ties.get(t, 0)] * bool(ties) for t in true
    ]
    title += f" (the {len(true)} largest classes)" if len(true) < len(cells) else ""
    return Matrix(title, true, true + others + ["(tie)"] * bool(ties), np.array(counts))


def _title(subject: Subject) -> str:
    title = subject.dataset.opened.caption
    if subject.vote is None:
        return f"{title}: {len(subject.lines):,} rows by {subject.dataset.label_name}"
    result = "a tie" if subject.vote.tied else f"likely {subject.vote.winner}"
    return f"{title}: the query is {result} for k={subject.k}"


def _legend(subject: Subject) -> tuple[list[str], Ints]:
    """The legend, and each class's place in it. Small classes share one if colours run out."""
    classes = subject.model.classes
    if len(classes) <= len(COLOURS):
        return classes, np.arange(len(classes))
    largest = np.sort(
        np.argsort(-np.bincount(subject.dataset.labels), kind="stable")[: len(COLOURS) - 1]
    )
    group_of = np.full(len(classes), len(largest))
    group_of[largest] = np.arange(len(largest))
    return [classes[c] for c in largest] + [f"{len(classes) - len(largest):,} others"], group_of


def _panel(subject: Subject, pair: list[int], legend: list[str], group_of: Ints) -> Panel:
    """With one feature, each class gets a strip of its own."""
    dataset, model, query = subject.dataset, subject.model, subject.query
    at = np.full(2, np.nan) if query is None else query[pair]
    axes = [
        _axis(dataset.features[n], value, model.rows[:, n])
        for n, value in zip(pair, at, strict=False)
    ]
    groups = group_of[model.labels]
    if len(pair) == 1:
        axes.append(word_axis(dataset.label_name, legend))
        at = np.array([at[0], (len(legend) - 1) // 2 + 0.5 * (len(legend) > 1)])
    ys = model.rows[:, pair[1]] if len(pair) == 2 else groups.astype(float)
    panel = Panel(axes[0], axes[1], model.rows[:, pair[0]], ys, groups, subject.lines)
    if subject.vote is None or query is None:
        return panel
    voted = subject.vote.neighbours[: subject.k if model.rules.equidistant == "first" else None]
    panel = panel._replace(neighbours=voted, star=None if np.isnan(at).any() else (at[0], at[1]))
    if len(query) == len(pair) == 2 and panel.star and not model.text.any():
        return panel._replace(
            outline=_outline(subject, pair, query, subject.vote.distances[-1], axes)
        )
    return panel


def _axis(feature: Feature, query: float, values: Floats) -> Axis:
    title = f"{feature.name} ({feature.card.unit})" if feature.card.unit else feature.name
    if feature.words:
        return word_axis(title, feature.words)
    low, high = np.fmin(feature.low, query), np.fmax(feature.high, query)
    return number_axis(title, float(low), float(high), is_whole(values[:1000]) and is_whole(values))


def _outline(
    subject: Subject, pair: list[int], query: Floats, reach: float, axes: list[Axis]
) -> tuple[Floats, Floats]:
    """The points as far from the query as its k-th neighbour, under any metric and scale."""

    def edge(directions: Floats) -> Floats:
        """Bisect along each direction, up to twice its length."""
        along, step = np.zeros((len(directions), 1)), 1.0
        for _ in range(30):
            inside = (
                subject.model.ruler.distances(query + directions * (along + step), query) <= reach
            )
            along, step = along + step * inside[:, None], step / 2
        return directions * along

    sizes = np.empty(2)
    sizes[pair] = [axis.high - axis.low for axis in axes]
    extent = np.abs(edge(np.vstack([np.diag(sizes), -np.diag(sizes)]))).max(axis=0)
    turn = np.linspace(0, 2 * np.pi, 241)
    points = query + edge(np.column_stack([np.cos(turn), np.sin(turn)]) * extent)
    return points[:, pair[0]], points[:, pair[1]]


def _verdicts(
    subject: Subject, features: list[int], anchor: Floats
) -> Callable[[Floats, Floats], Ints]:
    model, group_of = subject.model, _legend(subject)[1]
    unknown = np.isnan(anchor)
    unknown[features] = False
    if unknown.any():
        model = model.changed(weights=model.weights * ~unknown)

    def verdicts(xs: Floats, ys: Floats) -> Ints:
        drawn = [
            np.rint(values) if model.text[n] else values
            for n, values in zip(features, (xs, ys), strict=False)
        ]
        points, back = np.unique(drawn[0] + 1j * drawn[-1], return_inverse=True)
        winners = np.empty(len(points), int)
        parts = slices(len(points), 4_000_000 // len(anchor))
        for number, part in enumerate(parts):
            queries = np.tile(np.nan_to_num(anchor), (len(points[part]), 1))
            queries[:, features[0]], queries[:, features[-1]] = points[part].real, points[part].imag
            winners[part] = model.predict(
                queries, subject.k, part_of(subject.progress, number, len(parts))
            )
        groups: Ints = np.where(winners == TIE, TIE, group_of[winners])[back]
        return groups

    return verdicts
