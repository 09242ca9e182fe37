"""Everything that the conversation knows about the current dataset.

A State never changes; each step makes a new one. So undoing a step is keeping the old State.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from knn_repl.core import Classifier, Rules, Vote
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset
from knn_repl.replies import Record, Tuning

if TYPE_CHECKING:
    from knn_repl.chat.commands.evaluate import Outcome


class Query(NamedTuple):
    """A value for every feature; NaN where it is unknown."""

    values: Floats
    line: int | None = None  # the row that it was taken from, which does not vote


class Voters(NamedTuple):
    """The rows that may vote on a query."""

    model: Classifier
    lines: Ints


class Ballot(NamedTuple):
    """A vote that was held, with all that went into it."""

    query: Query
    k: int
    vote: Vote
    voters: Voters
    dataset: Dataset


class State(NamedTuple):
    """A dataset, its settings, and how far the conversation has come."""

    dataset: Dataset
    model: Classifier  # holds the rules and weights
    k: int
    seed: int = 0
    answers: tuple[float, ...] = ()  # the values typed so far
    waiting: Query | None = None  # a whole query that waits for k
    offered_k: int | None = None  # after a tie, what Enter means
    last: Ballot | None = None
    outcome: "Outcome | None" = None  # of the last /evaluate
    tuning: Tuning | None = None

    def own_row(self, query: Query | None) -> int | None:
        """The row that the query was taken from."""
        return self.dataset.row_on(query.line) if query and query.line else None

    def voters(self, query: Query | None) -> Voters:
        """Every row, except the query's own."""
        own = self.own_row(query)
        if own is None:
            return Voters(self.model, self.dataset.lines)
        others = np.delete(np.arange(len(self.dataset.lines)), own)
        return Voters(self.model.changed(keep=others), self.dataset.lines[others])

    def weights(self) -> dict[str, float]:
        """The weights that are not 1."""
        named = zip(self.dataset.names, self.model.weights.tolist(), strict=True)
        return {name: weight for name, weight in named if weight != 1}

    def retrained(self, dataset: Dataset, rules: Rules) -> Classifier:
        """A classifier for other rows, features or rules, with the weights as they were set."""
        weights = dict(zip(self.dataset.names, self.model.weights.tolist(), strict=True))
        return train(dataset, rules, weights)

    def settings(self) -> Record:
        """Every setting that /set shows."""
        return {**self.model.rules._asdict(), "seed": self.seed}


def train(dataset: Dataset, rules: Rules, weights: dict[str, float] | None = None) -> Classifier:
    """A classifier for a dataset. A feature with no weight given takes its card's."""
    return Classifier(
        dataset.rows,
        dataset.labels,
        rules,
        weights=[(weights or {}).get(f.name, f.card.weight) for f in dataset.features],
        text=[feature.words is not None for feature in dataset.features],
        classes=dataset.classes,
    )
