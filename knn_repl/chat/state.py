"""Everything that the conversation knows about the current dataset.

A State never changes; each step makes a new one. So undoing a step is keeping the old State.
"""

from typing import TYPE_CHECKING, NamedTuple

from knn_repl.analysis.model import AnyModel, unusual_weights
from knn_repl.analysis.query import Neighbourhood, Query
from knn_repl.datasets.dataset import Dataset
from knn_repl.replies import Record

if TYPE_CHECKING:  # a typed query does not wait for these
    from knn_repl.analysis.evaluate import Outcome
    from knn_repl.analysis.tune import Tuning


class State(NamedTuple):
    """A dataset, its settings, and how far the conversation has come."""

    dataset: Dataset
    model: AnyModel  # holds the rules and weights
    k: int
    seed: int = 0
    answers: tuple[float, ...] = ()  # the values typed so far
    waiting: Query | None = None  # a whole query that waits for k
    offered_k: int | None = None  # after a tie, what Enter means
    last: Neighbourhood | None = None  # of the last query that was answered
    outcome: "Outcome | None" = None  # of the last /evaluate
    tuning: "Tuning | None" = None

    @property
    def query(self) -> Query | None:
        """The query that waits for k, or else the last one."""
        return self.waiting or (self.last.query if self.last else None)

    def with_model(self, model: AnyModel, dataset: Dataset | None = None) -> "State":
        """The state after a change of rules, weights or rows, which outdates any tuning."""
        dataset = dataset or self.dataset
        k = min(self.k, len(dataset.lines))
        state = self._replace(dataset=dataset, model=model, k=k, offered_k=None, tuning=None)
        # Other rows would fill and answer a query from `row N` differently, or not at all.
        if self.query and self.query.line and dataset is not self.dataset:
            return state._replace(waiting=None, last=None)
        return state

    def every_weight(self) -> dict[str, float]:
        """Each feature's weight, by its name."""
        return dict(zip(self.dataset.names, self.model.weights.tolist(), strict=True))

    def weights(self) -> dict[str, float]:
        """The weights that are not 1."""
        return unusual_weights(self.dataset, self.model)

    def settings(self) -> Record:
        """The rules and the seed, by name. An estimate cannot tie, so it has no rule for ties."""
        settings = {**self.model.rules._asdict(), "seed": self.seed}
        if self.dataset.is_regression:
            del settings["ties"]
        return settings
