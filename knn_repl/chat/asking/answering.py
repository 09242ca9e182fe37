"""Answer a whole query, and say what to do next."""

import numpy as np

from knn_repl.analysis.query import Neighbourhood, Query, neighbourhood
from knn_repl.analysis.verdict import conclude
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.replies import Note, Replies, Tip

TIPS = {  # by how many verdicts there have been
    1: "Next: /why explains this vote and /plot draws it. Or type a new query.",
    3: "How often is it right? /evaluate tests it, and /tune finds a good k.",
}


def answer_query(chat: Context, query: Query, k: int) -> Replies:
    """After a verdict the query is done; after a tie that some k settles, it waits for that k."""
    state = chat.state
    near = neighbourhood(state.dataset, state.model, query, k)
    verdict = conclude(near)
    state = state._replace(last=near, waiting=None, offered_k=None)
    if verdict.try_k:
        state = state._replace(waiting=query, offered_k=_offer(near, state.k, verdict.try_k))
    chat.state = state if verdict.tied else state._replace(k=k)
    yield verdict
    yield from _difference_from_test(state, near)
    if not verdict.tied and chat.gives_tips:
        chat.verdicts += 1
        if chat.verdicts in TIPS:
            yield Tip(TIPS[chat.verdicts])


def _offer(near: Neighbourhood, usual: int, try_k: list[int]) -> int:
    """The usual k if it settles the tie, or else the nearest that does."""
    if usual <= len(near.lines) and not near.model.classify(near.query.values, usual).tied:
        return usual
    return min(reversed(try_k), key=lambda k: abs(k - near.k))


def _difference_from_test(state: State, near: Neighbourhood) -> Replies:
    """A row from /mistakes may vote otherwise here, where all the other rows take part."""
    outcome, line = state.outcome, near.query.line
    if outcome is None or line is None or outcome.method.trial.kind == "outside":
        return
    if outcome.k != near.k or outcome.model is not state.model:
        return
    for place in np.flatnonzero(outcome.method.lines == line):
        if (then := outcome.name(outcome.predicted[place])) != near.result.winner:
            yield Note(
                f"In the last test this row got {then or 'a tie'}, from that test's training rows. "
                "Here all the other rows can vote."
            )
