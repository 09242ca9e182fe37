"""The live view of /plot regions: a query, k and settings that keys can change."""

import numpy as np

from knn_repl.chat.context import Context
from knn_repl.chat.state import Ballot, Query, State, Voters
from knn_repl.chat.voting import largest_k, verdict_of
from knn_repl.core.explain import round_step
from knn_repl.core.rules import CHOICES
from knn_repl.plots import build, characters
from knn_repl.replies import Line, Verdict


def subject_of(state: State, query: Query | None, k: int) -> build.Subject:
    """What to draw: the data, with a fresh vote on the query under the present settings."""
    model, lines = state.voters(query)
    subject = build.Subject(state.dataset, model, lines, min(k, len(lines)))
    if query is None:
        return subject
    return subject._replace(query=query.values, vote=model.classify(query.values, subject.k))


class LiveView:
    """Changes stay here until `typed_lines` takes them back to the conversation."""

    def __init__(self, chat: Context, features: list[int]) -> None:
        self.start = self.state = chat.state
        self.features, self.in_lesson = features, not chat.gives_tips
        self.k = self.start.last.k if self.start.last else self.start.k
        last = self.start.last.query if self.start.last else None
        values = subject_of(self.start, None, 1).anchor() if last is None else last.values.copy()
        for n in features:
            values[n] = self.start.model.rows[0, n] if np.isnan(values[n]) else values[n]
        self.query = Query(values, last.line if last else None)
        self.cells = (70, 16)  # of the picture, so that a key moves about one cell

    def move(self, across: int, up: int) -> None:
        """Step the query to the next round value, within the data's range."""
        values = self.query.values.copy()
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
        self.k = min(max(1, self.k + change), largest_k(self.state, self.query))

    def cycle(self, setting: str) -> None:
        """Take the setting's next value."""
        choices, now = CHOICES[setting], getattr(self.state.model.rules, setting)
        following = choices.index(now) + 1 if now in choices else 0
        model = self.state.model.with_rules(**{setting: choices[following % len(choices)]})
        self.state = self.state._replace(model=model)

    def frame(self, columns: int, lines: int) -> tuple[list[Line], Verdict]:
        """The picture and the vote, as things stand."""
        self.cells = (max(2, columns - 8), max(2, lines - 7))
        subject = subject_of(self.state, self.query, self.k)
        assert subject.vote is not None
        voters = Voters(subject.model, subject.lines)
        ballot = Ballot(self.query, subject.k, subject.vote, voters, subject.dataset)
        picture = characters.draw(build.regions(subject, self.features), columns, lines)
        return picture, verdict_of(ballot)

    def typed_lines(self) -> list[str]:
        """What a user would type to get this vote in the conversation."""
        if self.in_lesson:
            return []
        before, now = self.start.model.rules._asdict(), self.state.model.rules._asdict()
        lines = ["/new"] if self.start.answers or self.start.waiting else []
        lines += [f"/set {name} {value}" for name, value in now.items() if value != before[name]]
        if self.query.line is not None:
            return [*lines, f"row {self.query.line}", str(self.k)]
        features = self.state.dataset.features
        values = [
            feature.text(value) for feature, value in zip(features, self.query.values, strict=True)
        ]
        plain = all(value.replace(".", "").lstrip("-").isalnum() for value in values)
        return [*lines, (" " if plain else "\t").join(values), str(self.k)]
