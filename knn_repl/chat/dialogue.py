"""The questions, in order: each feature, then k."""

import numpy as np

from knn_repl.chat.arguments import whole_number
from knn_repl.chat.context import Context
from knn_repl.chat.queries import read_answer
from knn_repl.chat.ranges import range_notes
from knn_repl.chat.state import Query, State
from knn_repl.chat.voting import hold_vote, largest_k
from knn_repl.datasets.dataset import Feature
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Question, Replies
from knn_repl.wording import listing


def next_question(chat: Context) -> Question:
    """The question that the state calls for."""
    state = chat.state
    if state.waiting is None:
        return _feature_question(state.dataset.features[len(state.answers)])
    most = largest_k(state, state.waiting)
    hint = () if state.offered_k else (f"How many neighbours should vote? 1 to {most}",)
    return Question("k", str(_default_k(state, state.waiting)), hint)


def take_answer(chat: Context, line: str) -> Replies:
    """Treat a line as the answer to the waiting question."""
    text = line.strip()
    if query := chat.state.waiting:
        typed = text.removeprefix("k=") or str(_default_k(chat.state, query))
        yield from hold_vote(chat, query, whole_number(typed, "k", 1, largest_k(chat.state, query)))
    else:
        yield from _take_values(chat, line)


def _take_values(chat: Context, line: str) -> Replies:
    state = chat.state
    answer = read_answer(line, state.dataset, len(state.answers))
    yield from map(Note, answer.notes)
    values = (*state.answers, *answer.values)
    if len(values) < len(state.dataset.features):
        chat.state = state._replace(answers=values)
        return
    if np.isnan(values).all():
        raise Refusal("A query needs at least one value that is not ?. Give one, or /new.")
    if answer.line is None:
        yield from map(Note, range_notes(state.dataset.features, values))
    query = Query(np.array(values), answer.line)
    chat.state = state._replace(answers=(), waiting=query, offered_k=None)


def _default_k(state: State, query: Query) -> int:
    return min(state.offered_k or state.k, largest_k(state, query))


def _feature_question(feature: Feature) -> Question:
    meaning = feature.card.prompt or feature.name
    meaning += f" ({feature.card.unit})" if feature.card.unit else ""
    if feature.words:
        hint = f"{meaning}: {listing(feature.words, last='or')}"
        return Question(feature.name, "", (hint,), feature.words)
    return Question(feature.name, "", (f"{meaning}: {feature.span} in the data",))
