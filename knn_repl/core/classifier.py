"""Classification: the nearest rows vote for their classes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from knn_repl.core import checks, knn
from knn_repl.core.arrays import Floats, Ints, Progress, no_progress
from knn_repl.core.close_votes import leaders_on_paper, vote_error
from knn_repl.core.fast.copies import Copies
from knn_repl.core.fast.jobs import answers
from knn_repl.core.fast.search import Batch
from knn_repl.core.fast.tally import Count, count_votes
from knn_repl.core.model import Model
from knn_repl.core.ranking import Ranked
from knn_repl.core.rules import DEFAULT_RULES, Rules, by_name


class Vote(NamedTuple):
    """The result for one query."""

    votes: dict[Any, float]  # most votes first, then by name
    winner: Any  # None on a tie
    tied: list[Any]
    neighbours: Ints  # training rows, nearest first; more than k if some are equally far
    distances: Floats
    shares: Floats  # how much of a place each neighbour has
    weights: Floats  # the vote that it cast
    level_with: list[Any]  # classes with as many votes as the winner, which lost by the tie rule


class Votes(NamedTuple):
    """The results for many queries. Class numbers are positions in Classifier.classes."""

    votes: Floats  # (queries, classes)
    winners: Ints  # (queries,): a class number, or TIE
    neighbours: Ints  # (queries, k): nearest first, equally far rows in their given order
    distances: Floats  # (queries, k)


class Tally(NamedTuple):
    """The votes of many queries, in a form that stays small however many classes there are."""

    winners: Ints
    votes: list[dict[Any, float]]
    which: Ints  # query i got votes[which[i]]


class Classifier(Model):
    """Classifies a query by the votes of the nearest rows.

    labels: each row's class, or its position in `classes` if those are given.
    """

    def __init__(
        self,
        rows: ArrayLike,
        labels: ArrayLike,
        rules: Rules = DEFAULT_RULES,
        *,
        weights: ArrayLike | None = None,
        text: ArrayLike | None = None,
        classes: Sequence[Any] | None = None,
    ) -> None:
        super().__init__(rows, rules, weights, text)
        self.classes, self.labels = checks.numbered(labels, classes, len(self.rows))
        self.truth = self.strata = self.labels

    def trained_on(self, rows: Floats, truth: Ints, rules: Rules, weights: Floats) -> Self:
        return type(self)(rows, truth, rules, weights=weights, text=self.text, classes=self.classes)

    def classify(self, query: ArrayLike, k: int) -> Vote:
        """Classify one query: a value for each feature."""
        batch = self._nearest(query, k)
        neighbours, weights = self._weigh(batch, k)
        labels = self.labels[neighbours.rows].tolist()
        votes = knn.vote(labels, weights)
        level = leaders = self._leaders(votes, batch, k)
        if len(level) > 1 and self.rules.ties == "nearest":
            cast = np.where(neighbours.shares > 0, neighbours.distances, np.inf)
            leaders = knn.nearest_of(level, labels, cast.tolist())
        elif len(level) > 1 and self.rules.ties == "name":
            leaders = [min(level, key=self._name_order.__getitem__)]
        names = sorted(self.classes[label] for label in leaders)
        if len(names) > 1:
            return Vote(self._named(votes.items()), None, names, *neighbours, [])
        beaten = sorted(self.classes[label] for label in level if label != leaders[0])
        return Vote(self._named(votes.items()), names[0], [], *neighbours, beaten)

    def _leaders(self, votes: dict[int, knn.Number], batch: Batch, k: int) -> list[int]:
        """The classes with most votes. A close weighted vote is counted again on paper."""
        if self.rules.voting == "uniform":
            return knn.leaders(votes)
        most, error = float(max(votes.values())), vote_error(batch.ranked, np.zeros(1, int))[0]
        if not error or sum(count >= most * (1 - error) for count in votes.values()) == 1:
            return knn.leaders(votes)
        ranked = (batch.one_by_one(k) if self.rules.equidistant == "first" else batch).ranked
        labels = self.labels[ranked.rows].tolist()
        [leaders] = leaders_on_paper(batch.space, batch.queries, ranked, labels, [k], self.rules)
        for label, count in votes.items():  # so that the floats tell the same story
            votes[label] = most if label in leaders else min(count, np.nextafter(most, 0))
        return leaders

    def _named(self, votes: Iterable[tuple[int, knn.Number]]) -> dict[Any, float]:
        """The classes that got votes: most first, then by name. Whole votes are integers."""
        ranked = sorted([(-float(n), self.classes[label]) for label, n in votes])
        return {name: -int(n) if n.is_integer() and -n < 1e15 else -n for n, name in ranked}

    @cached_property
    def _name_order(self) -> Ints:
        """Each class's position in the order of names."""
        position = {name: number for number, name in enumerate(by_name(self.classes))}
        return np.array([position[name] for name in self.classes])

    def winners_by_k(self, query: ArrayLike, ks: range) -> Ints:
        """The winning class number, or TIE, for every k."""
        checks.ks(ks, len(self.rows))
        counts = self.count(self._nearest(query, ks[-1]), ks)
        return np.concatenate([count.winners()[:, 0] for count in counts])

    def predict(self, queries: ArrayLike, k: int, progress: Progress = no_progress) -> Ints:
        """Only the winning class number, or TIE, for each query."""
        table = checks.queries(queries, self.names)
        winners = np.empty(len(table), int)
        for which, found in answers(
            self, table, k, lambda m, b: m._one_k(b, k).winners(), progress
        ):
            winners[which] = found[0]
        return winners

    def tally(self, queries: ArrayLike, k: int, progress: Progress = no_progress) -> Tally:
        """The winner and the votes for each query."""
        table = checks.queries(queries, self.names)
        result = Tally(np.empty(len(table), int), [], np.empty(len(table), int))
        for which, count in answers(self, table, k, lambda m, b: m._one_k(b, k), progress):
            classes, votes = count.classes.T, count.votes[:, 0].T
            alike = Copies(np.c_[classes, votes])
            result.winners[which] = count.winners()[0]
            result.which[which] = alike.group + len(result.votes)
            classes, votes = classes[alike.leaders], votes[alike.leaders]
            cast = votes > 0
            pairs = zip(classes[cast].tolist(), votes[cast].tolist(), strict=True)
            result.votes.extend(self._named(islice(pairs, n)) for n in cast.sum(axis=1).tolist())
        return result

    def classify_many(self, queries: ArrayLike, k: int) -> Votes:
        """Classify a table of queries: (queries, features)."""
        table = checks.queries(queries, self.names)
        votes, winners = np.zeros((len(table), len(self.classes))), np.empty(len(table), int)
        rows, distances = np.empty((len(table), k), int), np.empty((len(table), k))

        def work(model: Self, batch: Batch) -> tuple[Count, Ranked]:
            return model._one_k(batch, k), batch.one_by_one(k).ranked

        for which, (count, ranked) in answers(self, table, k, work, no_progress, measure=True):
            np.add.at(votes, (which, count.classes), count.votes[:, 0])
            winners[which], rows[which] = count.winners()[0], ranked.rows.reshape(-1, k)
            distances[which] = ranked.distances.reshape(-1, k)
        return Votes(votes, winners, rows, distances)

    def count(self, batch: Batch, ks: range, rules: Rules | None = None) -> Iterator[Count]:
        """The votes of a batch of queries, for every k."""
        names = self._name_order if self.rules.ties == "name" else np.arange(len(self.classes))
        return count_votes(batch, self.labels, ks, rules or self.rules, names)

    def _one_k(self, batch: Batch, k: int) -> Count:
        return next(self.count(batch, range(k, k + 1)))
