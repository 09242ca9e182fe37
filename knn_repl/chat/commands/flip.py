"""/flip: the smallest change of one feature that alters the verdict."""

from collections.abc import Iterator

from knn_repl.analysis.flip import Flip, flips
from knn_repl.analysis.query import Neighbourhood
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.asking.looking_back import changed_since, last_answered
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core import Vote
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import format_number, listing, sentences

HEADERS = [Term("feature"), Term("from"), Term("to"), Term("change"), Term("verdict"), Term("step")]


@command(
    "flip",
    "",
    Term("find the smallest change that alters the verdict"),
    Term(
        "Moves one feature at a time, as far as the ends of the data's range, and finds where "
        "the verdict first changes. The step says how finely it looked."
    ),
    most_words=0,
    options=SHOW,
)
def flip(chat: Context, arguments: Arguments) -> Replies:
    """Report the features that can alter the verdict, then those that cannot."""
    if chat.state.dataset.is_regression:
        raise Refusal(_("An estimate has no verdict to flip. /plot shows how it changes."))
    near = last_answered(chat)
    assert isinstance(near.result, Vote)
    yield from changed_since(chat)
    tried, winner = flips(near, chat.report), near.result.winner
    if found := [own for own in tried if own.to is not None]:
        if winner is None:
            caption = _(
                "The smallest change of one feature that alters the verdict (a tie, k={k}):"
            )
        else:
            caption = _(
                "The smallest change of one feature that alters the verdict ({winner}, k={k}):"
            )
        rows = [_cells(own) for own in found[: rows_to_show(chat, arguments, len(found))]]
        caption = caption.format(winner=winner, k=near.k)
        yield Table("flips", caption, [*HEADERS], rows, len(found) - len(rows))
    if steady := [_with_step(own) for own in tried if own.to is None and own.complete]:
        if winner is None:
            note = _("The verdict stays a tie over the data's whole range of {features}.")
        else:
            note = _("The verdict stays {winner} over the data's whole range of {features}.")
        yield Note(note.format(winner=winner, features=listing(steady, 6, "and")))
    if not_tried := sentences(*_not_tried(near, tried)):
        yield Note(not_tried)


def _cells(own: Flip) -> list[object]:
    change = "" if own.change is None else f"{own.change:+.15g}"
    step = (own.step or "") if own.complete else "?"
    return [own.feature, own.start, own.to, change, own.winner or Term("(tie)"), step]


def _with_step(own: Flip) -> str:
    if own.step is None:
        return own.feature
    return _("{feature} (steps of {step})").format(
        feature=own.feature, step=format_number(own.step)
    )


def _not_tried(near: Neighbourhood, tried: list[Flip]) -> Iterator[str]:
    """The limits of the search, where they could hide a smaller change."""
    if partly := [own.feature for own in tried if not own.complete]:
        note = _("Not every value of {features} was tried, so a change may have been missed.")
        yield note.format(features=listing(partly, 6, "and"))
    features = {feature.name: feature for feature in near.dataset.features}
    numbers = [(own, features[own.feature]) for own in tried if isinstance(own.start, float)]
    if numbers and near.model.metric.name == "hamming":
        yield _("Under hamming, only the values that occur in the data were tried.")
    elif any(
        not feature.low <= own.start - own.change <= feature.high
        for own, feature in numbers
        if isinstance(own.start, float) and own.change
    ):
        yield _("No feature was moved past the ends of its range in the data.")
