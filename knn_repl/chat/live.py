"""The live view of /plot regions: a query, k and settings that keys can change."""

import numpy as np

from knn_repl.analysis.query import Query, largest_k, neighbourhood
from knn_repl.analysis.verdict import Estimate, Verdict, conclude
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.core.arrays import Floats
from knn_repl.core.rules import CHOICES
from knn_repl.plots import characters
from knn_repl.plots.data_scenes import Subject, regions
from knn_repl.plots.scene import round_step
from knn_repl.replies import Line
from knn_repl.wording import format_changes


def subject_of(state: State) -> Subject:
    """The data, and the last query answered again."""
    dataset, last = state.dataset, state.last
    if last:
        k = min(last.k, largest_k(dataset, last.query))
        return Subject.around(neighbourhood(dataset, state.model, last.query, k))
    return Subject(dataset, state.model, dataset.lines, state.k)


class LiveView:
    """Changes stay here until `typed_lines` takes them back to the conversation."""

    def __init__(self, chat: Context, features: list[int]) -> None:
        self.start = self.state = chat.state
        self.features = features
        # A lesson, practice or homework would hear the query as an answer, unless it asks for one.
        self.hands_back = chat.gives_tips or getattr(chat.activity, "takes_queries", False)
        subject = subject_of(self.start)
        self.query = subject.near.query if subject.near else Query(subject.anchor())
        self.k = subject.k
        self.cells = (70, 16)  # of the picture, so that a key moves about one cell
        if self.query.line is None:
            self.query = Query(self._typeable())

    def _typeable(self) -> Floats:
        """The query's values as a user could type them, and with none unknown that is drawn."""
        values = self.query.values
        values = np.where(self.state.model.text & (values < 0), np.nan, values)
        for n in self.features:
            values[n] = self.state.dataset.features[n].low if np.isnan(values[n]) else values[n]
        return values

    def move(self, across: int, up: int) -> None:
        """Step the query to the next round value, within the data's range."""
        values = self._typeable()
        for n, steps, cells in zip(self.features, (across, up), self.cells, strict=False):
            feature = self.state.dataset.features[n]
            if steps and feature.high > feature.low:
                step = 1.0 if feature.words else round_step(feature.high - feature.low, 2 * cells)
                moved = float(f"{(round(values[n] / step) + steps) * step:.15g}")
                values[n] = min(max(moved, feature.low), feature.high)
        if not np.array_equal(values, self.query.values, equal_nan=True):
            self.query = Query(values)

    def change_k(self, change: int) -> None:
        """Raise or lower k."""
        self.k = min(max(1, self.k + change), largest_k(self.state.dataset, self.query))

    def cycle(self, setting: str) -> None:
        """Take the setting's next value."""
        choices, now = CHOICES[setting], getattr(self.state.model.rules, setting)
        following = choices.index(now) + 1 if now in choices else 0
        model = self.state.model.with_rules(**{setting: choices[following % len(choices)]})
        self.state = self.state._replace(model=model)

    def frame(self, columns: int, lines: int) -> tuple[list[Line], Verdict | Estimate]:
        """The picture and the answer, as things stand."""
        self.cells = (max(2, columns - 8), max(2, lines - 7))
        near = neighbourhood(self.state.dataset, self.state.model, self.query, self.k)
        scene = regions(Subject.around(near)._replace(steady=True), self.features)
        return characters.draw(scene, columns, lines), conclude(near)

    def typed_lines(self) -> list[str]:
        """What a user would type to get this answer in the conversation."""
        if not self.hands_back:
            return []
        before, now = self.start.model.rules._asdict(), self.state.model.rules._asdict()
        lines = ["/new"] if self.start.answers or self.start.waiting else []
        lines += [f"/set {change}" for change in format_changes(now, before)]
        if self.query.line is not None:
            return [*lines, self.state.dataset.reference(self.query.line), str(self.k)]
        features = self.state.dataset.features
        values = [
            feature.text(value) for feature, value in zip(features, self.query.values, strict=True)
        ]
        plain = all(value.replace(".", "").lstrip("-").isalnum() for value in values)
        return [*lines, (" " if plain else "\t").join(values), str(self.k)]
