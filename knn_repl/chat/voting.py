"""Hold a vote on a query and report it."""

import numpy as np

from knn_repl.chat.context import Context
from knn_repl.chat.state import Ballot, Query, State
from knn_repl.core import TIE
from knn_repl.core.explain import settling_ks, winners_by_k
from knn_repl.replies import Note, Record, Replies, Tip, Verdict

TIPS = {  # by how many verdicts there have been
    1: "Next: /why explains this vote and /plot draws it. Or type a new query.",
    3: "How often is it right? /evaluate tests it, and /tune finds a good k.",
}


def largest_k(state: State, query: Query | None) -> int:
    """How many rows can vote on the query."""
    return len(state.dataset.lines) - (state.own_row(query) is not None)


def hold_vote(chat: Context, query: Query, k: int) -> Replies:
    """After a verdict the query is done; after a tie that some k settles, it waits for that k."""
    state = chat.state
    voters = state.voters(query)
    ballot = Ballot(query, k, voters.model.classify(query.values, k), voters, state.dataset)
    try_k = settling_ks(voters.model, query.values, k) if ballot.vote.tied else []
    state = state._replace(last=ballot, waiting=None, offered_k=None)
    if try_k:
        state = state._replace(waiting=query, offered_k=_offer(ballot, state.k, try_k))
    chat.state = state if ballot.vote.tied else state._replace(k=k)
    yield verdict_of(ballot)._replace(try_k=try_k)
    yield from _difference_from_test(state, ballot)
    if not ballot.vote.tied and chat.gives_tips:
        chat.verdicts += 1
        if chat.verdicts in TIPS:
            yield Tip(TIPS[chat.verdicts])


def _offer(ballot: Ballot, usual: int, try_k: list[int]) -> int:
    """The usual k if it settles the tie, or else the nearest that does."""
    model, ks = ballot.voters.model, range(usual, usual + 1)
    if usual <= len(model.rows) and winners_by_k(model, ballot.query.values, ks) != TIE:
        return usual
    return min(reversed(try_k), key=lambda k: abs(k - ballot.k))


def verdict_of(ballot: Ballot) -> Verdict:
    """A vote as a reply, as yet with no other k to try."""
    query, k, vote, voters, dataset = ballot
    row = None if query.line is None else dataset.row_on(query.line)
    level_with = []
    if voters.model.rules.ties == "nearest" and not vote.tied:
        tied = voters.model.with_rules(ties="ask").classify(query.values, k).tied
        level_with = [name for name in tied if name != vote.winner]
    return Verdict(
        query=dict(zip(dataset.names, dataset.shown(query.values), strict=True)),
        k=k,
        votes=vote.votes,
        winner=vote.winner,
        tied=vote.tied,
        try_k=[],
        wording=dataset.opened.card.classes.get(vote.winner, ""),
        weighted=voters.model.rules.voting == "distance",
        shared=_sharing(ballot),
        level_with=level_with,
        line=query.line,
        truth=None if row is None else dataset.classes[dataset.labels[row]],
    )


def _sharing(ballot: Ballot) -> Record | None:
    """The rows that compete for the last places, if the rule for them shaped the count."""
    vote, model = ballot.vote, ballot.voters.model
    if model.rules.equidistant == "first":
        vote = model.with_rules(equidistant="share").classify(ballot.query.values, ballot.k)
    level = vote.neighbours[vote.distances == vote.distances[-1]]
    one_class = model.rules.equidistant != "all" and np.ptp(model.labels[level]) == 0
    no_say = model.rules.voting == "distance" and vote.distances[0] == 0 < vote.distances[-1]
    if len(vote.neighbours) == ballot.k or one_class or no_say:
        return None
    places = ballot.k - (len(vote.neighbours) - len(level))
    return {"rows": len(level), "places": places, "rule": model.rules.equidistant}


def _difference_from_test(state: State, ballot: Ballot) -> Replies:
    """A row from /mistakes may vote otherwise here, where all the other rows take part."""
    outcome, line = state.outcome, ballot.query.line
    if outcome is None or line is None or outcome.method.trial.kind == "outside":
        return
    if outcome.k != ballot.k or outcome.model is not state.model:
        return
    for place in np.flatnonzero(outcome.method.lines == line):
        if (then := outcome.name(outcome.predicted[place])) != ballot.vote.winner:
            yield Note(
                f"In the last test this row got {then or 'a tie'}, from that test's training rows. "
                "Here all the other rows can vote."
            )
