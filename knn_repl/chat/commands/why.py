"""/why: who voted, and how the distance comes about."""

import math
from itertools import groupby

import numpy as np

from knn_repl.analysis.query import Neighbourhood
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core import TIE, explain
from knn_repl.core.arrays import Floats
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Drawing, Explanation, Note, Record, Replies, Table
from knn_repl.wording import counted, format_number

MOST_LISTED = 20  # with more neighbours, those alike in distance and class share a row
MOST_VALUES = 6  # with more features, the neighbours' values are left to /rows


def last_vote(chat: Context) -> Neighbourhood:
    """The vote to explain."""
    if chat.state.last is None:
        raise Refusal("There is no vote to explain yet. Type a query and k first.")
    return chat.state.last


def changed_since(chat: Context) -> Replies:
    """Warn if the last vote was held under other settings."""
    then, now = last_vote(chat).model, chat.state.model
    if then.rules != now.rules or (then.weights != now.weights).any():
        again = f"/k {last_vote(chat).k} votes again."
        yield Note(f"This is about the last vote, before the settings changed. {again}")


@command(
    "why",
    "",
    Term("explain the last vote"),
    Term(
        "Shows the neighbours, the arithmetic for the nearest one, each feature's share of "
        "the distance, the verdict for other k, and where other tools would disagree."
    ),
    most_words=0,
    options=SHOW,
)
def why(chat: Context, arguments: Arguments) -> Replies:
    """Explain the last vote."""
    ballot = last_vote(chat)
    yield from changed_since(chat)
    yield _neighbours(chat, arguments, ballot)
    card = ballot.dataset.opened.card
    if card.picture_width and ballot.dataset.names == list(card.features):
        yield _pictures(ballot, card.picture_width, chat.window[0])
    yield explanation(ballot)


def _neighbours(chat: Context, arguments: Arguments, ballot: Neighbourhood) -> Table:
    vote, (model, lines), dataset = ballot.result, (ballot.model, ballot.lines), ballot.dataset
    groups, digits = _groups(ballot), 4 if chat.abridged else 17
    in_full = not chat.abridged or "show" in arguments.options
    features = len(dataset.features) if in_full or len(dataset.features) <= MOST_VALUES else 0
    rows = []
    for place, size, votes in groups[: rows_to_show(chat, arguments, len(groups))]:
        row = vote.neighbours[place]
        line = f"{lines[row]} and {size - 1:,} more" if size > 1 else int(lines[row])
        distance, votes = (float(format_number(x, digits)) for x in (vote.distances[place], votes))
        values = dataset.shown(model.rows[row])[:features]
        rows.append([line, *values, distance, model.classes[model.labels[row]], votes])
    caption = f"The {counted(ballot.k, 'nearest row')}" if ballot.k > 1 else "The nearest row"
    if extra := len(vote.neighbours) - ballot.k:
        caption += f", and {extra:,} more just as far"
    headers = ["line", *dataset.names[:features], "distance", "class", "vote"]
    return Table("neighbours", f"{caption}:", headers, rows, len(groups) - len(rows))


def _groups(ballot: Neighbourhood) -> list[tuple[int, int, float]]:
    """For each line of the table: its first neighbour's place, how many it holds, their votes."""
    vote, model = ballot.result, ballot.model
    group = np.arange(len(vote.neighbours))
    if len(group) > MOST_LISTED:
        level = vote.distances.searchsorted(vote.distances)
        group = level * len(model.classes) + model.labels[vote.neighbours]
    _, first, member_of = np.unique(group, return_index=True, return_inverse=True)
    sizes = np.bincount(member_of)
    votes = np.bincount(member_of, explain.ballots(model, vote, ballot.k))
    return sorted(zip(first.tolist(), sizes.tolist(), votes.tolist(), strict=True))


def _pictures(ballot: Neighbourhood, width: int, columns: int) -> Drawing:
    from knn_repl.plots.thumbnails import thumbnails

    model, lines = ballot.model, ballot.lines
    pictures = [(("query", ""), ballot.query.values)] + [
        ((f"line {lines[row]}", f"is {model.classes[model.labels[row]]}"), model.rows[row])
        for row in ballot.result.neighbours[:7]
    ]
    darkest = max(feature.high for feature in ballot.dataset.features)
    return Drawing("pictures", thumbnails(pictures, width, darkest, columns))


def explanation(ballot: Neighbourhood) -> Explanation:
    """The arithmetic for the nearest row, and what else bears on the verdict."""
    vote, (model, lines), query = ballot.result, (ballot.model, ballot.lines), ballot.query.values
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


def _drowning(ballot: Neighbourhood) -> str | None:
    """Judged over all rows: among the neighbours, the deciding feature may differ least."""
    model = ballot.model
    some = np.arange(0, len(model.rows), len(model.rows) // 2000 + 1)
    gaps = explain.known_gaps(model, ballot.query.values, some)
    shares = explain.feature_shares(gaps, min(model.rules.power, 2))
    drowned = shares.max() >= 0.9 and gaps.any(axis=0).sum() > 1
    return ballot.dataset.names[shares.argmax()] if drowned else None


def _steps(ballot: Neighbourhood, gaps: Floats, terms: Floats) -> list[Record]:
    model, query = ballot.model, ballot.query.values
    scaling, row = model.ruler.scaling, model.rows[ballot.result.neighbours[0]]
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


def _runs_of_k(ballot: Neighbourhood) -> list[Record]:
    model = ballot.model
    ks = range(max(1, ballot.k - 20), min(len(model.rows), max(15, ballot.k + 10)) + 1)
    winners = explain.winners_by_k(model, ballot.query.values, ks).tolist()
    runs, first = [], ks.start
    for winner, alike in groupby(winners):
        last = first + len(list(alike)) - 1
        name = None if winner == TIE else model.classes[winner]
        runs.append({"first": first, "last": last, "winner": name})
        first = last + 1
    return runs


def _other_tools(ballot: Neighbourhood) -> list[Record]:
    """What the tie rules of the textbook, scikit-learn and R would answer, where it differs."""
    model, query, ours = ballot.model, ballot.query.values, ballot.result
    in_order = model.with_rules(equidistant="first", ties="ask").classify(query, ballot.k)
    met = [model.classes[label] for label in model.labels[in_order.neighbours]]
    met_first = next((name for name in met if name in in_order.tied), None)
    numbers = all(parse_number(name) is not None for name in in_order.tied)
    by_sort = sorted(in_order.tied, key=lambda name: (parse_number(name) if numbers else 0, name))
    answers = {  # each tool's vote, and its pick if that is a tie
        "textbook": (in_order, met_first),
        "scikit-learn": (in_order, next(iter(by_sort), None)),
    }
    if model.rules.voting == "uniform":  # R's knn has no distance voting
        all_vote = model.with_rules(equidistant="all", ties="ask").classify(query, ballot.k)
        answers["R"] = (all_vote, None)
    return [
        {"tool": tool, "winner": vote.winner or pick, "tied": vote.tied, "votes": vote.votes,
         "rules": ["equidistant"] * (vote.votes != ours.votes) + ["ties"] * bool(vote.tied)}
        for tool, (vote, pick) in answers.items()
        if (vote.winner or pick) != ours.winner or ours.tied
    ]  # fmt: skip
