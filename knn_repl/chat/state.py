"""Everything that the conversation knows about the current dataset.

A State never changes; each step makes a new one. So undoing a step is keeping the old State.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from knn_repl.analysis.model import Model, train  # noqa: F401
from knn_repl.analysis.query import Neighbourhood, Query, own_row, training_rows
from knn_repl.datasets.dataset import Dataset
from knn_repl.replies import Record, Tuning

if TYPE_CHECKING:
    from knn_repl.chat.commands.evaluate import Outcome


class Voters(NamedTuple):
    """The rows that may vote on a query."""

    model: Model
    lines: Any


def Ballot(query: Query, k: int, vote: Any, voters: Any, dataset: Dataset) -> Neighbourhood:  # noqa: N802
    """A vote that was held."""
    return Neighbourhood(query, k, dataset, voters[0], voters[1], vote)


class State(NamedTuple):
    """A dataset, its settings, and how far the conversation has come."""

    dataset: Dataset
    model: Model  # holds the rules and weights
    k: int
    seed: int = 0
    answers: tuple[float, ...] = ()  # the values typed so far
    waiting: Query | None = None  # a whole query that waits for k
    offered_k: int | None = None  # after a tie, what Enter means
    last: Neighbourhood | None = None  # of the last query that was answered
    outcome: "Outcome | None" = None  # of the last /evaluate
    tuning: Tuning | None = None

    def own_row(self, query: Query | None) -> int | None:
        """The row that the query was taken from."""
        return own_row(self.dataset, query)

    def voters(self, query: Query | None) -> Voters:
        """Every row, except the query's own."""
        return Voters(*training_rows(self.dataset, self.model, query))

    def with_model(self, model: Model, dataset: Dataset | None = None) -> "State":
        """The state after a change of rules, weights or rows, which outdates any tuning."""
        dataset = dataset or self.dataset
        k = min(self.k, len(dataset.lines))
        return self._replace(dataset=dataset, model=model, k=k, offered_k=None, tuning=None)

    def weights(self) -> dict[str, float]:
        """The weights that are not 1."""
        named = zip(self.dataset.names, self.model.weights.tolist(), strict=True)
        return {name: weight for name, weight in named if weight != 1}

    def settings(self) -> Record:
        """The rules and the seed, by name."""
        return {**self.model.rules._asdict(), "seed": self.seed}
