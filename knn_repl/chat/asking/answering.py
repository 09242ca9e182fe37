"""Answer a whole query, and say what to do next."""

from knn_repl.analysis.query import Neighbourhood, Query, neighbourhood
from knn_repl.analysis.verdict import Estimate, Verdict, conclude
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.language import Term, _
from knn_repl.replies import Note, Replies, Tip
from knn_repl.wording import format_value, sentences

TIPS = {  # by how many answers there have been
    Verdict: {
        1: Term("Next: /why explains this vote and /plot draws it. Or type a new query."),
        3: Term("How often is it right? /evaluate tests it, and /tune finds a good k."),
    },
    Estimate: {
        1: Term("Next: /why explains this estimate and /plot draws it. Or type a new query."),
        3: Term("How close does it come? /evaluate tests it, and /tune finds a good k."),
    },
}


def answer_query(chat: Context, query: Query, k: int) -> Replies:
    """Give the verdict or the estimate. After a tie that some k settles, wait for that k."""
    near = neighbourhood(chat.state.dataset, chat.state.model, query, k)
    answer = conclude(near)
    state = chat.state._replace(last=near, waiting=None, offered_k=None)
    yield answer
    yield from _difference_from_test(state, near, answer)
    if isinstance(answer, Verdict) and answer.tied:
        offer = _k_to_offer(near, state.k, answer.try_k)
        chat.state = state._replace(waiting=query if offer else None, offered_k=offer)
        return
    chat.state = state._replace(k=k)
    if chat.gives_tips:
        chat.verdicts += 1
        if tip := TIPS[type(answer)].get(chat.verdicts):
            yield Tip(str(tip))


def _k_to_offer(near: Neighbourhood, usual: int, settling: list[int]) -> int | None:
    """The usual k if it settles the tie, or else the nearest that does."""
    if not settling:
        return None
    if usual <= len(near.lines) and not near.classifier.classify(near.query.values, usual).tied:
        return usual
    return min(reversed(settling), key=lambda k: abs(k - near.k))


def _difference_from_test(state: State, near: Neighbourhood, answer: Verdict | Estimate) -> Replies:
    """A row from /mistakes may get another answer here, where all the other rows take part."""
    outcome, line = state.outcome, near.query.line
    if not (outcome and line and outcome.k == near.k and outcome.model is state.model):
        return
    from knn_repl.analysis.evaluate import answers_on

    now = format_value(answer.winner if isinstance(answer, Verdict) else answer.value, 6)
    for then in answers_on(outcome, line):
        if format_value(then, 6) == now:
            continue
        if then is None:
            note = _("In the last test this row got a tie, from that test's training rows.")
        else:
            note = _("In the last test this row got {answer}, from that test's training rows.")
        note = note.format(answer=format_value(then, 6))
        yield Note(sentences(note, _("Here all the other rows can vote.")))
