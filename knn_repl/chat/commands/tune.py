"""/tune: score every k, and with `all` every scale, metric and voting."""

from knn_repl.analysis import tune as tuning
from knn_repl.analysis.splitting import METHODS, Split
from knn_repl.chat.arguments import Arguments, span
from knn_repl.chat.command import LABEL, READING, SHOW, Option, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.chat.splitting import read_k, read_split
from knn_repl.core import Rules
from knn_repl.core.arrays import part_of
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import format_changes, listing

USUAL_RANKS = 10
RANKING_COST = 20  # ranking the settings takes about so many times as long as scoring the ks


@command(
    "tune",
    "[A-B] [all] [METHOD]",
    Term("score every k"),
    Term(
        "Tries k from A to B (1 to 30 by default), with a METHOD as for /evaluate. The best k "
        "has the highest accuracy, or in regression the lowest RMSE; among equals, the smallest "
        "wins. With all, every scale, metric and voting is ranked too."
    ),
    options={
        "test": Option(Term("rows to keep out of the tuning for one final test: 20% or a count"))
    }
    | SHOW
    | LABEL
    | READING,
    completes=(*METHODS, "<path>", "all"),
)
def tune(chat: Context, arguments: Arguments) -> Replies:
    """Find the best k and make it the default."""
    model, everything = chat.state.model, "all" in map(str.lower, arguments.words)
    ranges = [word for word in arguments.words if span(word)][:1]
    split = read_split(chat, arguments.without("all", *ranges))
    ks = _k_range("".join(ranges), split)
    scored = tuning.tune(
        model, split, ks, part_of(chat.report, 0, RANKING_COST if everything else 1)
    )
    chat.state = chat.state._replace(k=(k := scored.best_k), offered_k=None, tuning=scored)
    yield scored
    yield from map(Note, split.warnings)
    if everything:
        ranking = tuning.rank_settings(model, split, ks, chat.report)
        yield _table(ranking, rows_to_show(chat, arguments, len(ranking), USUAL_RANKS))
        yield from _how_to_use(ranking[0], model.rules)
        model, k = model.with_rules(**ranking[0].settings), ranking[0].score["k"]
    if len(split.reserved):
        yield tuning.final_test(model, split, k, chat.report)
    elif not chat.backstage:  # a lesson lets the student think of this first
        yield Note(
            _(
                "The winner's score is optimistic, because the same rows chose it. For a fair one, "
                "add test=20%, which keeps rows out of the tuning and tests on them once."
            )
        )


def _k_range(typed: str, split: Split) -> range:
    """The values of k that `A-B` stands for, or the usual ones."""
    if not (ends := span(typed)):
        return tuning.usual_ks(split)
    first, last = (read_k(end, split) for end in ends)
    if first > last:
        raise Refusal(_("Write the smaller k first: {low}-{high}.").format(low=last, high=first))
    return range(first, last + 1)


def _table(ranking: list[tuning.Candidate], shown: int) -> Table:
    rows = [
        {Term("scale"): own["scale"], Term("metric"): own["metric"], Term("voting"): own["voting"]}
        | {"k": score["k"]}
        | (
            {"mae": score["mae"], "rmse": score["rmse"]}
            if "rmse" in score
            else {Term("right"): score["right"], Term("accuracy"): f"{score['accuracy']:.1%}"}
        )
        for own, score in ranking[:shown]
    ]
    caption, cells = _("Every setting with its best k:"), [list(row.values()) for row in rows]
    return Table("ranking", caption, list(rows[0]), cells, len(ranking) - shown, digits=5)


def _how_to_use(winner: tuning.Candidate, rules: Rules) -> Replies:
    if lines := [f"/set {change}" for change in format_changes(winner.settings, rules._asdict())]:
        commands = listing([*lines, f"/k {winner.score['k']}"])
        yield Note(_("To use the winner: {commands}").format(commands=commands))
