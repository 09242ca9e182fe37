"""From an opened table to the current dataset: ask for the label, then sum up what was read."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.model import train
from knn_repl.analysis.remarks import remarks
from knn_repl.analysis.summary import class_list, summarise
from knn_repl.chat.arguments import unquoted
from knn_repl.chat.context import Context, Dialogue
from knn_repl.chat.state import State
from knn_repl.datasets.dataset import build_dataset
from knn_repl.datasets.guesses import is_measurement, label_candidates
from knn_repl.datasets.opening import Origin, Source
from knn_repl.datasets.reading.inputs import Typed
from knn_repl.datasets.spelling import find
from knn_repl.language import Term, _
from knn_repl.replies import Note, Question, Replies, Tip
from knn_repl.wording import clipped, format_number, listing


class RefusedLoad(NamedTuple):
    """A table that /load refused. Until something else happens, options alone are meant for it."""

    source: Source
    options: Mapping[str, str]
    state: State | None  # of the conversation at that time
    loading: Dialogue | None


def start_on(chat: Context, origin: Origin) -> Replies:
    """Ask for the label, unless an option or a card has named it."""
    if origin.label is None:
        candidates = label_candidates(origin.file)
        chat.loading = LabelQuestion(origin, candidates[0], _label_question(origin, candidates))
    else:
        yield from _finish(chat, origin, origin.label)


def summary(state: State, with_reading: bool = True) -> Replies:
    """What is in use and what was left out; with_reading adds how the file was read."""
    found = summarise(state.dataset, state.weights(), state.model.rules.scale, state.k)
    yield found if with_reading else found._replace(reading=None)
    yield from map(Note, state.dataset.file.notes() if with_reading else [])
    yield from map(Note, remarks(state.dataset))


def _finish(chat: Context, origin: Origin, label: int) -> Replies:
    """Make the dataset current, with its card's settings."""
    dataset = build_dataset(origin, label, origin.card.missing)
    seed = 0 if chat.loaded else chat.seed  # one that was set before the first dataset
    chat.state, chat.loading = State(dataset, train(dataset), dataset.default_k, seed), None
    yield from summary(chat.state)
    if not chat.gives_tips:
        return
    if isinstance(origin.source, Typed):
        yield Tip(_("After a query, /distances shows every row's distance, with its working."))
    elif len(dataset.features) > 4 and not len(dataset.questions):
        message = _("To save typing, row {line} takes the values on that line of the file.")
        yield Tip(message.format(line=dataset.lines[0]))


class LabelQuestion(NamedTuple):
    """A table that waits for the user to say which column is the label."""

    origin: Origin
    likely: int  # the column that Enter chooses
    question: Question

    def hear(self, chat: Context, line: str) -> Replies:
        """Finish loading with the named column."""
        text = unquoted(line.strip())
        return _finish(chat, self.origin, find(text, self.origin.columns) if text else self.likely)

    def stop(self, chat: Context) -> Replies:
        """The previous dataset stays."""
        yield Note(_("Left {name} unloaded.").format(name=self.origin.name))


def _label_question(origin: Origin, candidates: list[int]) -> Question:
    """All the columns, then what the likeliest hold, so that a wrong guess is seen before Enter."""
    columns = [
        f"{n + 1} {name}"
        if origin.file.has_header or n >= 20
        else f"{name} ({''.join(origin.file.first_cells(n)[:1]).strip()})"
        for n, name in enumerate(origin.columns)
    ]
    ask = _("Which column holds the class to predict? {columns}")
    hint = [ask.format(columns=listing(columns, 20))]
    hint += [f"  {clipped(origin.columns[c], 30)}: {_contents(origin, c)}" for c in candidates]
    return Question(Term("label"), origin.columns[candidates[0]], tuple(hint), origin.columns)


def _contents(origin: Origin, number: int) -> str:
    """The classes that a column would give, or the range that would be estimated."""
    column = origin.file.columns[number]
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if not column.words and is_measurement(column):
        low, high = format_number(values[0], 6), format_number(values[-1], 6)
        return _("a number to estimate, from {low} to {high}").format(low=low, high=high)
    order = np.argsort(-counts, kind="stable")
    names = [column.words[int(v)] if column.words else format_number(v) for v in values[order]]
    return class_list(dict(zip(names, counts[order].tolist(), strict=True)), 4)
