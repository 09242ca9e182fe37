"""k-nearest-neighbour classification: scale the features, find the nearest rows, let them vote."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knn_repl.core import checks
from knn_repl.core.arrays import Flags, Floats, Ints, Progress, laid_out, no_progress, pick
from knn_repl.core.distance import Ruler
from knn_repl.core.neighbours import Neighbours
from knn_repl.core.rules import Rules
from knn_repl.core.search import Search
from knn_repl.core.search.missing import fill, typical_values
from knn_repl.core.search.scaling import fit_scaling
from knn_repl.core.vote import count_votes, find_leaders, find_winners

DEFAULT_RULES = Rules()


class Vote(NamedTuple):
    """The result for one query."""

    votes: dict[Any, float]  # most votes first, then by name
    winner: Any  # None on a tie
    tied: list[Any]
    neighbours: Ints  # training rows, nearest first; more than k if some are equally far
    distances: Floats


class Votes(NamedTuple):
    """The results for many queries. Class numbers are positions in Classifier.classes."""

    votes: Floats  # (queries, classes)
    winners: Ints  # (queries,): a class number, or TIE
    neighbours: Ints  # (queries, k): nearest first, equally far rows in their given order
    distances: Floats  # (queries, k)


class Poll(NamedTuple):
    """The votes of a batch of queries, for each of several values of k."""

    which: Ints  # the queries in this batch
    near: Neighbours
    votes: Floats  # (classes, ks, queries)
    leaders: Flags  # the same shape


class Classifier:
    """Remembers training rows, and classifies a query by the votes of the nearest ones.

    rows: (rows, features). labels: each row's class, or its position in `classes` if given.
    weights: one per feature. text: True for each feature whose numbers are codes for words.
    A NaN in a query leaves that feature out of its distances.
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
        rules.check()
        self.rules = rules
        self.given = self.rows = laid_out(checks.table(rows))
        self.classes, self.labels = checks.numbered(labels, classes, len(self.rows))
        self.weights, self.text = checks.features(weights, text, self.rows.shape[1])
        if rules.missing == "fill":
            self.typical = typical_values(self.given, self.text)
            self.rows = laid_out(fill(self.given, self.typical))
        scaling = fit_scaling(self.rows, rules.scale)
        self.ruler = Ruler(scaling, self.weights, self.text.nonzero()[0], rules.power)
        self.search = Search(self.rows, self.labels, self.ruler)

    def classify(self, query: ArrayLike, k: int) -> Vote:
        """Classify one query: a value for each feature."""
        poll = self.poll_one(query, range(k, k + 1))
        votes = ranked_votes(self.classes, poll.votes.ravel().tolist())
        leaders = sorted(self.classes[number] for number in poll.leaders.ravel().nonzero()[0])
        rows, distances = poll.near.rows[0], poll.near.distances[0]
        order = np.lexsort((rows, distances))[: poll.near.last_place[0, k - 1]]
        winner, tied = (leaders[0], []) if len(leaders) == 1 else (None, leaders)
        return Vote(votes, winner, tied, rows[order], distances[order])

    def classify_many(self, queries: ArrayLike, k: int) -> Votes:
        """Classify a table of queries: (queries, features)."""
        queries = np.asarray(queries, dtype=float)
        polls, count = self.polls(queries, range(k, k + 1), in_file_order=True), len(queries)
        votes, winners = np.empty((count, len(self.classes))), np.empty(count, int)
        rows, distances = np.empty((count, k), int), np.empty((count, k))
        for poll in polls:
            votes[poll.which], winners[poll.which] = poll.votes[:, 0].T, find_winners(poll.leaders)
            rows[poll.which], distances[poll.which] = poll.near.rows, poll.near.distances
        return Votes(votes, winners, rows, distances)

    def predict(self, queries: ArrayLike, k: int, progress: Progress = no_progress) -> Ints:
        """Only the winning class number, or TIE, for each query."""
        queries = np.asarray(queries, dtype=float)
        winners, done = np.empty(len(queries), int), 0
        for poll in self.polls(queries, range(k, k + 1)):
            winners[poll.which] = find_winners(poll.leaders)[0]
            done += len(poll.which)
            progress(done / len(queries))
        return winners

    def poll_one(self, query: ArrayLike, ks: range) -> Poll:
        """The votes of one query for every k in ks."""
        return next(self.polls(np.asarray(query, dtype=float)[None], ks))

    def polls(
        self,
        queries: Floats,
        ks: range,
        *,
        leave_out: Ints | None = None,
        in_file_order: bool = False,
    ) -> Iterator[Poll]:
        """Search and vote, batch by batch. `leave_out` names a row that each query must not see."""
        checks.ks(ks, len(self.rows) - (leave_out is not None))
        if checks.has_unknowns(queries, self.rows.shape[1]):
            yield from self._polls_by_known_features(queries, ks, in_file_order)
            return
        tally_size = len(self.classes) * len(ks)
        for which, near in self.search.nearest(queries, ks[-1], tally_size, leave_out):
            voters = listed = near
            if in_file_order or self.rules.equidistant == "first":
                own = None if leave_out is None else leave_out[which]
                listed = self.search.first_rows(near, ks[-1], own)
                voters = listed if self.rules.equidistant == "first" else near
            labels = self.labels[voters.rows]
            votes = count_votes(voters, labels, len(self.classes), ks, self.rules)
            yield Poll(which, listed, votes, find_leaders(votes, voters, labels, self.rules))

    def _polls_by_known_features(self, queries: Floats, ks: range, ordered: bool) -> Iterator[Poll]:
        """Give weight 0 to what a query leaves unknown."""
        unknown = np.isnan(queries)
        for pattern in np.unique(unknown, axis=0):
            alike = np.flatnonzero((unknown == pattern).all(axis=1))
            blind = self.changed(weights=self.weights * ~pattern)
            for poll in blind.polls(np.nan_to_num(queries[alike]), ks, in_file_order=ordered):
                yield poll._replace(which=alike[poll.which])

    def changed(
        self, rules: Rules | None = None, *, keep: Ints | None = None, weights: Floats | None = None
    ) -> "Classifier":
        """A classifier like this one, trained on the rows in `keep` or with other settings."""
        return Classifier(
            self.given if keep is None else pick(self.given, keep),
            self.labels if keep is None else self.labels[keep],
            rules or self.rules,
            weights=self.weights if weights is None else weights,
            text=self.text,
            classes=self.classes,
        )

    def with_rules(self, **settings: str | float) -> "Classifier":
        """A classifier like this one, with other values for some settings."""
        return self.changed(self.rules.changed(**settings))


def ranked_votes(classes: Sequence[Any], counts: Sequence[float]) -> dict[Any, float]:
    """The classes that got votes: most first, then by name. Whole votes are integers."""
    ranked = sorted((-n, name) for name, n in zip(classes, counts, strict=True) if n)
    return {name: -int(n) if n.is_integer() else -n for n, name in ranked}


class Old:
    """The earlier interface, until its callers have moved."""

    @property
    def _old(self: Any) -> Classifier:
        if "_earlier" not in vars(self):
            extras = {"weights": self.weights, "text": self.text, "classes": self.classes}
            self._earlier = Classifier(self.given, self.labels, self.rules, **extras)
        earlier: Classifier = self._earlier
        return earlier

    @property
    def ruler(self) -> Ruler:
        """The earlier ruler."""
        return self._old.ruler

    def polls(self, queries: Floats, ks: range) -> Iterator[Poll]:
        """The earlier polls."""
        return self._old.polls(queries, ks)

    def poll_one(self, query: ArrayLike, ks: range) -> Poll:
        """The earlier poll."""
        return self._old.poll_one(query, ks)
