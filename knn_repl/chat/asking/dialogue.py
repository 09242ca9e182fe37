"""The questions, in order: each feature, then k."""

import numpy as np

from knn_repl.analysis.query import Query, largest_k
from knn_repl.chat.arguments import whole_number
from knn_repl.chat.asking.answering import answer_query
from knn_repl.chat.asking.lines import read_answer
from knn_repl.chat.asking.values import range_notes
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.datasets.dataset import Feature
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Question, Replies
from knn_repl.wording import listing


def next_question(chat: Context) -> Question:
    """The question that the state calls for."""
    state = chat.state
    if state.waiting is None:
        return _feature_question(state.dataset.features[len(state.answers)])
    most = largest_k(state.dataset, state.waiting)
    if state.dataset.is_regression:
        hint = _("How many neighbours should be averaged? 1 to {most}")
    else:
        hint = _("How many neighbours should vote? 1 to {most}")
    hints = () if state.offered_k else (hint.format(most=most),)
    return Question("k", str(_default_k(state, most)), hints)


def take_answer(chat: Context, line: str) -> Replies:
    """Treat a line as the answer to the waiting question."""
    if query := chat.state.waiting:
        most = largest_k(chat.state.dataset, query)
        typed = line.strip().removeprefix("k=") or str(_default_k(chat.state, most))
        way_out = _("/new starts another query.") if " " in typed else ""
        yield from answer_query(chat, query, whole_number(typed, "k", 1, most, way_out))
    else:
        yield from _take_values(chat, line)


def go_back(chat: Context) -> Replies:
    """Ask again for the value before. A row of the file was one answer, so it goes as a whole."""
    state, values = chat.state, chat.state.answers
    if state.waiting:
        values = () if state.waiting.line else tuple(state.waiting.values.tolist())
    elif not values:
        raise Refusal(_("This is the first value of the query, so there is nothing to go back to."))
    chat.state = state._replace(answers=values[:-1], waiting=None, offered_k=None)
    yield from ()


def _take_values(chat: Context, line: str) -> Replies:
    state = chat.state
    answer = read_answer(line, state.dataset, len(state.answers))
    yield from map(Note, answer.notes)
    values = (*state.answers, *answer.values)
    if len(values) < len(state.dataset.features):
        chat.state = state._replace(answers=values)
        return
    if np.isnan(values).all():
        raise Refusal(_("A query needs at least one value that is not ?. Give one, or /new."))
    if answer.line is None:
        yield from map(Note, range_notes(state.dataset.features, values))
    query = Query(np.array(values), answer.line)
    chat.state = state._replace(answers=(), waiting=query, offered_k=None)


def _default_k(state: State, most: int) -> int:
    return min(state.offered_k or state.k, most)


def _feature_question(feature: Feature) -> Question:
    meaning = str(feature.card.prompt or feature.name)
    meaning += f" ({feature.card.unit})" if feature.card.unit else ""
    if feature.words:
        hint = f"{meaning}: {listing(feature.words, last='or')}"
        return Question(feature.name, "", (hint,), feature.words)
    hint = _("{feature}: {span} in the data").format(feature=meaning, span=feature.span)
    return Question(feature.name, "", (hint,))
