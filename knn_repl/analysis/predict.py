"""Answer every row of another file."""

from typing import NamedTuple

import numpy as np

from knn_repl.analysis.cautions import count_filled
from knn_repl.analysis.model import AnyModel
from knn_repl.core import TIE, Regressor, splits
from knn_repl.core.arrays import Ints, Progress, no_progress
from knn_repl.datasets.new_rows import NewRows
from knn_repl.language import Term

OK, TIED = Term("ok"), Term("tie")


class PredictionCounts(NamedTuple):
    """How many of a file's rows got an answer."""

    k: int
    total: int
    ok: int
    tied: int | None  # None in regression, which has no ties
    failed: int
    filled: int  # rows that were answered although they have missing values
    file: str | None = None  # where the answers were written


class Predictions(NamedTuple):
    """One entry for each row of the file, in its order."""

    answers: list[str | float | None]  # a class or an estimate; None after a tie or a problem
    statuses: list[str]  # `ok`, `tie`, or why the row has no answer
    tallies: list[dict[str, float]]  # the different counts of votes; none in regression
    tally_of: Ints  # each row's place in `tallies`, or -1
    counts: PredictionCounts

    def votes(self, row: int) -> dict[str, float]:
        """The votes that a row got."""
        return self.tallies[int(self.tally_of[row])] if self.tally_of[row] >= 0 else {}


def predict(model: AnyModel, new: NewRows, k: int, progress: Progress = no_progress) -> Predictions:
    """Classify the rows, or estimate their values."""
    total, failed, tied = len(new.queries), len(new.problems), None
    usable = splits.others(np.array(list(new.problems), int), total)
    given = new.queries[usable] if failed else new.queries
    queries = model.fill(given)
    answers, tally_of = np.full(total, None, object), np.full(total, -1)
    tallies: list[dict[str, float]] = []
    unanswered = new.problems
    if isinstance(model, Regressor):
        answers[usable] = model.predict(queries, k, progress)
    else:
        winners, tallies, tally_of[usable] = model.tally(queries, k, progress)
        answers[usable] = np.array([*model.classes, None], object)[winners]  # TIE picks the last
        unanswered = unanswered | dict.fromkeys(usable[winners == TIE].tolist(), TIED)
        tied = len(unanswered) - failed
    statuses: list[str] = [unanswered.get(row, OK) for row in range(total)]
    counts = PredictionCounts(k, total, total - len(unanswered), tied, failed, count_filled(given))
    return Predictions(answers.tolist(), statuses, tallies, tally_of, counts)
