"""/why: who voted, and how the distance comes about."""

import math
from itertools import groupby
from typing import Any

import numpy as np

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.conversation import Conversation, Replies
from knn_repl.chat.state import Ballot
from knn_repl.chat.tables import rows_to_show
from knn_repl.core import TIE, explain
from knn_repl.core.arrays import Floats
from knn_repl.datasets.numbers import parse_number
from knn_repl.refusal import Refusal
from knn_repl.replies import Drawing, Explanation, Note, Record, Table
from knn_repl.wording import counted, format_number

MOST_LISTED = 20  # with more neighbours, those alike in distance and class share a row
MOST_VALUES = 6  # with more features, the neighbours' values are left to /rows


def last_vote(chat: Conversation) -> Ballot:
    """The vote to explain."""
    if chat.state.last is None:
        raise Refusal("There is no vote to explain yet. Type a query and k first.")
    return chat.state.last


def changed_since(chat: Conversation) -> Replies:
    """Warn if the last vote was held under other settings."""
    then, now = last_vote(chat).voters.model, chat.state.model
    if then.rules != now.rules or (then.weights != now.weights).any():
        yield Note(
            f"This is about the last vote, before the settings changed. /k {last_vote(chat).k} votes again."
        )


def why(chat: Conversation, arguments: Arguments) -> Replies:
    """Explain the last vote."""
    ballot = last_vote(chat)
    yield from changed_since(chat)
    yield _neighbours(chat, arguments, ballot)
    card = ballot.dataset.opened.card
    if card.picture_width and ballot.dataset.names == list(card.features):
        yield _pictures(ballot, card.picture_width, chat.window[0])
    yield explanation(ballot)


def _neighbours(chat: Conversation, arguments: Arguments, ballot: Ballot) -> Table:
    vote, (model, lines), dataset = ballot.vote, ballot.voters, ballot.dataset
    given, labels = explain.ballots(model, vote, ballot.k), model.labels[vote.neighbours]
    group = np.arange(len(labels))
    if len(labels) > MOST_LISTED:
        group = vote.distances.searchsorted(vote.distances) * len(model.classes) + labels
    _, first, member_of, sizes = np.unique(
        group, return_index=True, return_inverse=True, return_counts=True
    )
    totals, order = np.bincount(member_of, given), first.argsort()
    with_values = (
        len(dataset.features) <= MOST_VALUES or not chat.abridged or "show" in arguments.options
    )
    rows: list[list[Any]] = []
    for number in order[: rows_to_show(chat, arguments, len(order))]:
        place, others = first[number], int(sizes[number]) - 1
        row = vote.neighbours[place]
        line = f"{lines[row]} and {others:,} more" if others else int(lines[row])
        measures = [
            float(vote.distances[place]),
            model.classes[labels[place]],
            float(totals[number]),
        ]
        if chat.abridged:
            measures[::2] = [
                float(format_number(value, 4)) for value in (vote.distances[place], totals[number])
            ]
        rows.append([line, *(dataset.shown(model.rows[row]) if with_values else []), *measures])
    caption = f"The {counted(ballot.k, 'nearest row')}" if ballot.k > 1 else "The nearest row"
    caption += (
        f", and {len(labels) - ballot.k:,} more just as far:" if len(labels) > ballot.k else ":"
    )
    headers = ["line", *(dataset.names if with_values else []), "distance", "class", "vote"]
    return Table("neighbours", caption, headers, rows, len(order) - len(rows))


def _pictures(ballot: Ballot, width: int, columns: int) -> Drawing:
    from knn_repl.plots.thumbnails import thumbnails

    model, lines = ballot.voters
    pictures = [(("query", ""), ballot.query.values)] + [
        ((f"line {lines[row]}", f"is {model.classes[model.labels[row]]}"), model.rows[row])
        for row in ballot.vote.neighbours[:7]
    ]
    darkest = max(feature.high for feature in ballot.dataset.features)
    return Drawing("pictures", thumbnails(pictures, width, darkest, columns))


def explanation(ballot: Ballot) -> Explanation:
    """The arithmetic for the nearest row, and what else bears on the verdict."""
    vote, (model, lines), query = ballot.vote, ballot.voters, ballot.query.values
    power, nearest = model.rules.power, vote.neighbours[0]
    gaps = explain.known_gaps(model, query, vote.neighbours[:5000])
    with np.errstate(over="ignore"):
        terms = np.minimum(gaps[0] if power == math.inf else gaps[0] ** power, 1e300)
    shares = explain.feature_shares(gaps, power).tolist()
    return Explanation(
        line=int(lines[nearest]),
        label=model.classes[model.labels[nearest]],
        scale=model.rules.scale,
        metric=model.rules.metric,
        steps=_steps(ballot, gaps[0], terms),
        total=float(terms.max() if power == math.inf else terms.sum()),
        distance=float(vote.distances[0]),
        shares=dict(
            sorted(zip(ballot.dataset.names, shares, strict=True), key=lambda item: -item[1])
        ),
        drowning=_drowning(ballot),
        by_k=_runs_of_k(ballot),
        elsewhere=_other_tools(ballot),
    )


def _drowning(ballot: Ballot) -> str | None:
    """Judged over all rows: among the neighbours, the deciding feature may differ least."""
    model = ballot.voters.model
    some = np.arange(0, len(model.rows), len(model.rows) // 2000 + 1)
    gaps = explain.known_gaps(model, ballot.query.values, some)
    shares = explain.feature_shares(gaps, min(model.rules.power, 2))
    drowned = shares.max() >= 0.9 and gaps.any(axis=0).sum() > 1
    return ballot.dataset.names[shares.argmax()] if drowned else None


def _steps(ballot: Ballot, gaps: Floats, terms: Floats) -> list[Record]:
    model, query = ballot.voters.model, ballot.query.values
    scaling, row = model.ruler.scaling, model.rows[ballot.vote.neighbours[0]]
    scaled_query, scaled_row, steps = scaling.apply(query), scaling.apply(row), []
    for n, feature in enumerate(ballot.dataset.features):
        step = {
            "feature": feature.name,
            "query": feature.shown(query[n]),
            "row": feature.shown(row[n]),
        }
        step |= {"weight": float(model.weights[n]), "gap": float(gaps[n]), "term": float(terms[n])}
        if not feature.words and scaling.stretch[n] and step["query"] is not None:
            step |= {"centre": float(scaling.centre[n]), "spread": float(1 / scaling.stretch[n])}
            step |= {"scaled_query": float(scaled_query[n]), "scaled_row": float(scaled_row[n])}
        steps.append(step)
    return steps


def _runs_of_k(ballot: Ballot) -> list[Record]:
    model = ballot.voters.model
    ks = range(max(1, ballot.k - 20), min(len(model.rows), max(15, ballot.k + 10)) + 1)
    winners = explain.winners_by_k(model, ballot.query.values, ks).tolist()
    runs = [
        (winner, [k for k, _ in run])
        for winner, run in groupby(zip(ks, winners, strict=True), lambda p: p[1])
    ]
    return [
        {"first": run[0], "last": run[-1], "winner": None if w == TIE else model.classes[w]}
        for w, run in runs
    ]


def _other_tools(ballot: Ballot) -> list[Record]:
    """What the tie rules of the textbook, scikit-learn and R would answer, where it differs."""
    model, query, ours = ballot.voters.model, ballot.query.values, ballot.vote
    in_order = model.changed(equidistant="first", ties="ask").classify(query, ballot.k)
    met = [model.classes[label] for label in model.labels[in_order.neighbours]]
    numbers = all(parse_number(name) is not None for name in in_order.tied)
    answers = {
        "textbook": (in_order, next((name for name in met if name in in_order.tied), None)),
        "scikit-learn": (
            in_order,
            min(in_order.tied, key=lambda n: (parse_number(n) if numbers else 0, n), default=None),
        ),
    }
    if model.rules.voting == "uniform":  # R's knn has no distance voting
        answers["R"] = (
            model.changed(equidistant="all", ties="ask").classify(query, ballot.k),
            None,
        )
    return [
        {"tool": tool, "winner": vote.winner or pick, "tied": vote.tied, "votes": vote.votes,
         "rules": ["equidistant"] * (vote.votes != ours.votes) + ["ties"] * bool(vote.tied)}
        for tool, (vote, pick) in answers.items()
        if (vote.winner or pick) != ours.winner or ours.tied
    ]  # fmt: skip
