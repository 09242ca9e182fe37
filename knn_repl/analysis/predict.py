"""Answer every row of another file."""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.model import Model
from knn_repl.core import TIE, Regressor, splits
from knn_repl.core.arrays import Ints, Progress, no_progress
from knn_repl.datasets.new_rows import NewRows
from knn_repl.language import Term

OK, TIED = Term("ok"), Term("tie")


class Predictions(NamedTuple):
    """One entry for each row of the file, in its order."""

    answers: list[str | float | None]  # a class or an estimate; None after a tie or a problem
    statuses: list[str]  # `ok`, `tie`, or why the row has no answer
    tallies: list[dict[str, float]]  # the different counts of votes; none in regression
    tally_of: Ints  # each row's place in `tallies`, or -1

    def votes(self, row: int) -> dict[str, float]:
        """The votes that a row got."""
        return self.tallies[int(self.tally_of[row])] if self.tally_of[row] >= 0 else {}

    def head(self, rows: int) -> "Predictions":
        """Those of the first rows."""
        answers, statuses = self.answers[:rows], self.statuses[:rows]
        return Predictions(answers, statuses, self.tallies, self.tally_of[:rows])


def predict(model: Model, new: NewRows, k: int, progress: Progress = no_progress) -> Predictions:
    """Classify the rows, or estimate their values."""
    count = len(new.queries)
    usable = splits.others(np.array(list(new.problems), int), count)
    answers, tally_of = np.full(count, None, object), np.full(count, -1)
    tallies: list[dict[str, float]] = []
    queries = model.fill(new.queries[usable] if new.problems else new.queries)
    statuses: list[str] = [OK] * count
    if isinstance(model, Regressor):
        answers[usable] = model.predict(queries, k, progress)
    else:
        winners, tallies, tally_of[usable] = model.tally(queries, k, progress)
        answers[usable] = np.array([*model.classes, None], object)[winners]  # TIE picks the last
        for row in usable[winners == TIE].tolist():
            statuses[row] = TIED
    for row, problem in new.problems.items():
        statuses[row] = problem
    return Predictions(answers.tolist(), statuses, tallies, tally_of)
