"""What filling and scaling would learn without one row, for every row, without starting again."""

from collections.abc import Iterator

import numpy as np

from knn_repl.core.arrays import Flags, Floats, Ints
from knn_repl.core.exact import subtract
from knn_repl.core.missing import fill, typical_without_each_row
from knn_repl.core.scaling import BY_DEVIATION, Summary, summarise

ROWS_FOR_ROUNDS, MOST_JUMPY = 1000, 5


class LeavingOut:
    """Knows the training rows well enough to take any one of them out."""

    def __init__(self, given: Floats, text: Flags, kind: str) -> None:
        self.given, self.text, self.kind = given, text, kind
        self.missing = np.isnan(given).sum(axis=0)
        self.fills = {
            feature: typical_without_each_row(given[:, feature], text[feature])
            for feature in self.missing.nonzero()[0]
        }
        # Only a feature's lowest or highest value can change its range or hold most of its
        # variance, so those two cases are learnt afresh: (case, part of a Summary, feature).
        self.cases = np.stack([self._cases(column) for column in given.T], axis=-1)

    def _cases(self, column: Floats) -> Floats:
        """The summaries of the known values: all, all but the lowest, all but the highest."""
        known = column[~np.isnan(column)]
        if not len(known):
            return np.zeros((3, len(Summary._fields)))
        known = np.resize(known, 2) if len(known) == 1 else known  # constant with it or without
        parts = known, np.delete(known, known.argmin()), np.delete(known, known.argmax())
        return np.array([summarise(part[:, None], self.kind) for part in parts])[..., 0]

    def typical(self, rows: Ints) -> Floats:
        """For each of the rows, the values that the other rows give to the missing ones."""
        typical = np.zeros((len(rows), len(self.missing)))
        for feature, values in self.fills.items():
            typical[:, feature] = values[rows]
        return typical

    def rounds(self) -> Iterator[tuple[Floats, Ints]]:
        """The table with its jumpy features filled, and the rows whose absence fills them so.

        A feature is jumpy if it is so evenly split that its typical value depends greatly on which
        row is left out. A search is only quick if those are filled before it starts.
        """
        spans = self.cases[0, 1] - self.cases[0, 0]
        jumpy = [
            feature
            for feature, values in self.fills.items()
            if np.ptp(np.quantile(values, [0.1, 0.9]))
            > (0 if self.text[feature] else spans[feature] / 50)
        ][:MOST_JUMPY]
        if not jumpy or len(self.given) < ROWS_FOR_ROUNDS:
            return
        fills = np.column_stack([self.fills[feature] for feature in jumpy])
        different, round_of = np.unique(fills, axis=0, return_inverse=True)
        for number, values in enumerate(different):
            table = self.given.copy()
            table[:, jumpy] = fill(table[:, jumpy], values)
            yield table, np.flatnonzero(round_of.ravel() == number)

    def summary(self, rows: Ints, typical: Floats) -> Summary:
        """For each of the rows, the summary of the other rows once they are filled."""
        own, whole = self.given[rows], Summary(*self.cases[0])
        lowest, highest = own == whole.low, own == whole.high
        usual = self._without(own, whole) if self.kind in BY_DEVIATION else whole
        low, high, mean, deviation = (
            np.where(lowest, no_low, np.where(highest, no_high, other))
            for other, no_low, no_high in zip(usual, self.cases[1], self.cases[2], strict=True)
        )
        if self.fills and self.kind in BY_DEVIATION:
            filled = (self.missing - np.isnan(own)) / (len(self.given) - 1)
            shift = (typical - mean) * (high > low)
            mean = mean + shift * filled
            deviation = np.sqrt(1 - filled) * np.hypot(deviation, shift * np.sqrt(filled))
        return Summary(low, high, mean, deviation)

    def _without(self, own: Floats, whole: Summary) -> Summary:
        """The mean and deviation of the known values, with each row's own value taken out."""
        others = np.maximum(len(self.given) - self.missing - 1, 1)
        offsets = subtract(own, whole.mean, np.maximum(whole.high, -whole.low))
        z = offsets / np.where(whole.deviation > 0, whole.deviation, np.inf)
        left = np.sqrt(np.maximum((others + 1) / others * (1 - z**2 / others), 0))
        return whole._replace(
            mean=np.where(np.isnan(own), whole.mean, whole.mean - offsets / others),
            deviation=np.where(np.isnan(own), 1, left) * whole.deviation,
        )
