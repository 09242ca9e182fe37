"""The smallest change of one feature that alters a verdict.

Each word of a text feature gets a real vote. A number has too many values for that, so:

1. Take the two stretches from the query to the ends of the feature's range.
2. Drop a stretch if the verdict is proved to hold all along it (see moving.py), or if a smaller
   change than any in it has been found.
3. Cut each stretch that is left at a round value, try that value, and go back to step 2.

The stretches of many features go through these steps together, as arrays.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.moving import CELLS, UNSURE, Mover, possible_voters, sure_winners
from knn_repl.analysis.query import Neighbourhood
from knn_repl.core import TIE
from knn_repl.core.arrays import Flags, Floats, Ints, Progress, no_progress, slices
from knn_repl.core.exact import subtract
from knn_repl.replies import Value

MANY_ROWS = 50_000  # above this, it pays to set aside first the rows that cannot vote
MOST_STRETCHES = 64  # of one feature at a time; the nearest are kept


class Flip(NamedTuple):
    """What changing one feature can do. `to` is None if no value tried alters the verdict."""

    feature: str
    start: Value
    to: Value
    change: float | None  # None for words
    winner: str | None  # after the change; None for a tie
    step: float | None  # of the values that were ruled out; None if that is every value
    complete: bool  # False if the search had to pass over some of those values


class Stretches(NamedTuple):
    """Parts of features' ranges. At each start, which is nearer the query, the verdict holds."""

    features: Ints
    starts: Floats
    ends: Floats
    flipped: Flags  # whether the verdict is altered at the end
    rows: Ints  # (stretches, some): every row that may vote there, and perhaps others

    def only(self, which: Flags | Ints) -> "Stretches":
        """Some of the stretches."""
        return Stretches._make(part[which] for part in self)


@np.errstate(all="ignore")  # what overflows proves nothing, and is put to a real vote
def flips(near: Neighbourhood, progress: Progress = no_progress) -> list[Flip]:
    """Try each feature that the query has. Numbers go as far as the ends of the data's range."""
    model, query, search = near.classifier, near.query.values, _Search(near)
    counts = ~np.isnan(query) & (model.scaling.used_weights > 0)
    words, numbers = (np.flatnonzero(counts & (model.scaling.text == own)) for own in (True, False))
    for done, feature in enumerate(words.tolist(), 1):
        search.try_words(feature, max(1, search.allowance // len(words)))
        progress(done / counts.sum())
    for some in slices(len(numbers), CELLS // (8 * len(model.rows))):
        search.try_numbers(numbers[some])
        progress((len(words) + min(some.stop, len(numbers))) / counts.sum())
    return [search.result(feature) for feature in np.flatnonzero(~np.isnan(query)).tolist()]


class _Search:
    """The best change of each feature so far."""

    def __init__(self, near: Neighbourhood) -> None:
        self.near, self.model, self.query = near, near.classifier, near.query.values
        self.now = self.model.winners_by_k(self.query, range(near.k, near.k + 1))[0]
        self.allowance = self.votes_left = 6 * len(self.model.rows) + 5000  # of real votes
        count = len(self.query)
        self.to = np.full(count, np.nan)  # the value with the smallest change so far
        self.winners = np.full(count, self.now)  # at that value
        self.finest = np.zeros(count)  # the smallest step
        self.stepped = np.zeros(count, bool)  # some values between two steps are unproved
        self.best = np.full(count, np.inf)  # the size of the change
        self.passed_over = np.full(count, np.inf)  # from this size of change on

    @cached_property
    def mover(self) -> Mover:
        """Measures distances as a number moves. A table of words does not need it."""
        return Mover(self.model, self.query)

    def result(self, n: int) -> Flip:
        """What was found for one feature."""
        feature, winner = self.near.dataset.features[n], self.winners[n]
        found = self.best[n] < np.inf
        change = None if feature.words or not found else float(self._change(n, self.to[n]))
        step = _step(self.best[n], self.finest[n]) if found else self.finest[n]
        return Flip(
            feature=feature.name,
            start=feature.shown(self.query[n]),
            to=feature.shown(self.to[n]),
            change=change,
            winner=None if winner == TIE else self.model.classes[winner],
            step=float(f"{step:.1g}") if self.stepped[n] else None,
            complete=bool(self.passed_over[n] >= self.best[n]),
        )

    def try_words(self, feature: int, most: int) -> None:
        """Hold a vote for each other word. Under hamming, the data's numbers are tried likewise."""
        values = np.setdiff1d(self.model.rows[:, feature], [self.query[feature]])
        if self.model.text[feature]:
            values = values[values >= 0]
        else:
            values = values[np.abs(self._change(feature, values)).argsort(kind="stable")]
        for some in np.split(values[:most], [32, 512]):
            if len(some) and self.best[feature] == np.inf:
                features = np.full(len(some), feature)
                self._note(features, some, self._vote(features, some))
        if len(values) > most and self.best[feature] == np.inf:
            self.passed_over[feature] = 0

    def try_numbers(self, features: Ints) -> None:
        """Search from the query towards both ends of each feature's range."""
        starts, own = self.query[features], [self.near.dataset.features[n] for n in features]
        self.finest[features] = _finest_steps(self.model.rows[:, features], starts)
        lows = np.minimum([feature.low for feature in own], starts)
        highs = np.maximum([feature.high for feature in own], starts)
        rows: Ints = np.arange(len(self.model.rows))
        if len(rows) > MANY_ROWS:
            rows = self.mover.within_reach(features, lows, highs, self.near.k)
        side, place = np.nonzero([lows < starts, highs > starts])
        ends = np.array([lows, highs])[side, place]
        rows = np.broadcast_to(rows, (len(ends), len(rows)))
        left = Stretches(features[place], starts[place], ends, np.zeros(len(ends), bool), rows)
        left = self._unproved(left)
        left = left._replace(flipped=self._try(left, left.ends))
        while len(left.features):
            left = self._unproved(self._halved(self._affordable(left)))

    def _unproved(self, left: Stretches) -> Stretches:
        """The stretches that may hold a better change, each with fewer rows to look at."""
        features = left.features
        left = left.only(np.abs(self._change(features, left.starts)) < self.best[features])
        far = self.mover.distances(left.features, left.starts, left.ends, left.rows)
        sure, possible = possible_voters(far, self.near.k)
        winners = sure_winners(self.model, self.near.k, left.rows, far, sure, possible)
        unproved = (winners != self.now) & (winners != TIE)
        left, possible = left.only(unproved), possible[unproved]
        width = possible.sum(axis=1).max(initial=0)
        kept = (~possible).argsort(axis=1, kind="stable")[:, :width]
        return left._replace(rows=np.take_along_axis(left.rows, kept, axis=1))

    def _affordable(self, left: Stretches) -> Stretches:
        """Of each feature, the nearest stretches, and those that are known to hold a change."""
        away = np.abs(self._change(left.features, left.starts))
        order = np.lexsort((away, left.features))
        left, away = left.only(order), away[order]
        place = np.arange(len(order)) - left.features.searchsorted(left.features)
        room = CELLS // (left.rows.shape[1] * (place == 0).sum())
        most = min(max(room, 8), MOST_STRETCHES) if self.votes_left > 0 else 0
        kept = (place < most) | (left.flipped & (self.votes_left > -self.allowance))
        np.minimum.at(self.passed_over, left.features[~kept], away[~kept])
        return left.only(kept)

    def _halved(self, left: Stretches) -> Stretches:
        """Cut each stretch at a round value near its middle, if it has one, and try that value."""
        away, finest = np.abs(self._change(left.features, left.starts)), self.finest[left.features]
        least = np.where(left.flipped, _step(away, finest), finest)
        unit = np.maximum(_power_of_ten(np.abs(left.ends - left.starts) / 2), least)
        middles = _rounded((left.starts + left.ends) / 2, unit)
        inside = _between(left.starts, middles, left.ends)
        self.stepped[left.features[~inside]] = True
        left, middles = left.only(inside), middles[inside]
        nearer = left._replace(ends=middles, flipped=self._try(left, middles))
        halves = zip(nearer, left._replace(starts=middles), strict=True)
        return Stretches._make(map(np.concatenate, halves))

    def _try(self, left: Stretches, values: Floats) -> Flags:
        """Whether each value alters the verdict. Where rounding could matter, the model decides."""
        far = self.mover.distances(left.features, values, values, left.rows)
        k = self.near.k
        winners = sure_winners(self.model, k, left.rows, far, *possible_voters(far, k))
        unsure = (winners == UNSURE) | ((winners == TIE) & (self.model.rules.ties != "ask"))
        if unsure.any():
            winners[unsure] = self._vote(left.features[unsure], values[unsure])
            self.votes_left -= unsure.sum()
        return self._note(left.features, values, winners)

    def _vote(self, features: Ints, values: Floats) -> Ints:
        winners = np.empty(len(values), int)
        for some in slices(len(values), CELLS // len(self.query)):
            queries = np.tile(self.query, (len(values[some]), 1))
            queries[np.arange(len(queries)), features[some]] = values[some]
            winners[some] = self.model.predict(queries, self.near.k)
        return winners

    def _note(self, features: Ints, values: Floats, winners: Ints) -> Flags:
        """Which values alter the verdict. Each feature keeps its nearest; of two, the lower."""
        flipped: Flags = winners != self.now
        sizes = np.abs(self._change(features, values))
        for place in np.flatnonzero(flipped):
            n, size, value = features[place], sizes[place], values[place]
            if (size, value) < (self.best[n], self.to[n]):
                self.best[n], self.to[n], self.winners[n] = size, value, winners[place]
        return flipped

    def _change(self, features: Ints | int, values: Floats) -> Floats:
        start = self.query[features]
        return subtract(np.atleast_1d(values), start, np.abs(values)).reshape(np.shape(values))


def _finest_steps(columns: Floats, query: Floats) -> Floats:
    """1 for whole numbers; else about a hundredth of the smallest gap between two values."""
    gaps = np.diff(np.sort(columns, axis=0), axis=0)
    smallest = np.where(gaps > 0, gaps, np.inf).min(axis=0, initial=np.inf)
    smallest = np.where(smallest < np.inf, smallest, 1)
    whole = (columns == columns.round()).all(axis=0) & (query == query.round())
    return np.where(whole, 1, _power_of_ten(smallest / 99))


def _rounded(values: Floats, units: Floats) -> Floats:
    """The nearest multiples of the units, as they would be typed."""
    multiples = np.round(values / units) * units
    return np.reshape([float(f"{value:.15g}") + 0 for value in multiples.flat], values.shape)


def _between(starts: Floats, values: Floats, ends: Floats) -> Flags:
    return np.sign(values - starts) * np.sign(ends - values) > 0


def _step(change: Floats, finest: Floats) -> Floats:
    """The step that gives a change to three digits."""
    return np.maximum(_power_of_ten(change) / 100, finest)


def _power_of_ten(sizes: Floats) -> Floats:
    """The largest power of ten that is at most each size."""
    return 10.0 ** np.floor(np.log10(np.maximum(sizes, 1e-300)))
