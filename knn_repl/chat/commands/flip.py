"""/flip: the smallest change of one feature that alters the verdict."""

from typing import Any

import numpy as np

from knn_repl.analysis.query import Neighbourhood
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.commands.why import changed_since, last_vote
from knn_repl.chat.context import Context
from knn_repl.core import TIE
from knn_repl.core.arrays import Floats, Progress
from knn_repl.core.exact import subtract
from knn_repl.core.explain import first_flip, round_step
from knn_repl.datasets.guesses import is_whole
from knn_repl.language import Term
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import counted, format_number, listing

VOTES_IN_ALL = 4000  # shared among the features; each gets from 50 to 1000 steps


@command(
    "flip",
    "",
    Term("find the smallest change that alters the verdict"),
    Term(
        "Moves one feature at a time, in round steps within the data's range, and holds a "
        "real vote at each step."
    ),
    most_words=0,
    options=SHOW,
)
def flip(chat: Context, arguments: Arguments) -> Replies:
    """Report the features that can alter the verdict, then those that cannot."""
    ballot = last_vote(chat)
    yield from changed_since(chat)
    rows, steady = _try_features(ballot, chat.report)
    now = ballot.result.winner or "a tie"
    if rows:
        caption = f"The smallest change of one feature that alters the verdict ({now}, "
        headers = ["feature", "from", "to", "change", "verdict", "step"]
        shown = rows[: rows_to_show(chat, arguments, len(rows))]
        yield Table("flips", f"{caption}k={ballot.k}):", headers, shown, len(rows) - len(shown))
    if steady:
        yield Note(
            f"The verdict stays {now} over the data's whole range of "
            f"{counted(len(steady), 'feature')}: {listing(steady, 6)}."
        )


def _try_features(ballot: Neighbourhood, progress: Progress) -> tuple[list[list[Any]], list[str]]:
    """Move each feature in turn, outwards from the query."""
    model, query = ballot.model, ballot.query.values
    winner = TIE if ballot.result.tied else model.classes.index(ballot.result.winner)
    if np.isnan(query).any():  # the same vote, but from one classifier for all the steps
        model = model.changed(weights=model.weights * ~np.isnan(query))
    rows: list[list[Any]] = []
    steady = []
    for n in np.flatnonzero(~np.isnan(query)).tolist():
        feature, (values, step) = ballot.dataset.features[n], _values_to_try(ballot, n)
        found = first_flip(model, np.nan_to_num(query), ballot.k, winner, n, values)
        progress((n + 1) / len(query))
        if found is None:
            steady.append(feature.name + (f" (steps of {format_number(step)})" if step else ""))
            continue
        old, new = feature.shown(query[n]), feature.shown(found.value)
        change = f"{found.value - query[n]:+.10g}" if step else ""
        verdict = "(tie)" if found.winner == TIE else model.classes[found.winner]
        rows.append([feature.name, old, new, change, verdict, step or ""])
    return rows, steady


def _values_to_try(ballot: Neighbourhood, n: int) -> tuple[Floats, float]:
    """The other words; or the range in round steps from the query, nearest first; and the step."""
    feature, value = ballot.dataset.features[n], ballot.query.values[n]
    column = ballot.model.rows[:, n]
    if feature.words or feature.low == feature.high:
        return np.setdiff1d(column, [value])[:1000], 0
    steps = min(1000, max(50, VOTES_IN_ALL // len(ballot.query.values)))
    step = round_step(feature.high - feature.low, steps)
    if is_whole(column):
        step = max(step, 1.0)
    start = min(max(value, feature.low), feature.high)
    down, up = (start - feature.low) / step, (feature.high - start) / step
    offsets = np.arange(-int(down + 1e-9), int(up + 1e-9) + 1) * step
    values = np.unique([feature.low, feature.high, *(float(f"{v:.14g}") for v in start + offsets)])
    values = values[(values != value) & (values >= feature.low) & (values <= feature.high)]
    changes = subtract(values, np.array([value]), np.abs(values).max(keepdims=True))
    return values[np.abs(changes).argsort(kind="stable")], step
