"""/mistakes: the rows that the last test got wrong."""

from knn_repl.analysis.cautions import method_sentence
from knn_repl.analysis.evaluate import ClassOutcome, NumberOutcome, Outcome
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import SHOW, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.language import Term, _, ngettext
from knn_repl.plots.thumbnails import thumbnails
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table, Tip
from knn_repl.wording import format_value, sentences

TRUE, PREDICTED, ERROR, TIED = Term("true"), Term("predicted"), Term("error"), Term("(tie)")
USUAL_ROWS, USUAL_ERRORS, USUAL_PICTURES = 30, 10, 8


@command(
    "mistakes",
    "",
    Term("list the rows that the last test got wrong"),
    Term(
        "Tied rows are listed too. In regression, the largest errors come first. Pictures are "
        "drawn. To look into one, type row N and then /why."
    ),
    most_words=0,
    options=SHOW,
)
def mistakes(chat: Context, arguments: Arguments) -> Replies:
    """A table of the mistakes, or on screen their pictures if the rows are pictures."""
    outcome = chat.state.outcome
    if outcome is None:
        raise Refusal(_("There is no test to look at yet. Run /evaluate first."))
    split, failed = outcome.split, outcome.mistakes().tolist()
    if not failed:
        yield Note(_("The last test had no mistakes."))
        return
    if isinstance(outcome, ClassOutcome):
        heading, usual = _("Wrong or tied with k={k}:"), USUAL_ROWS
    else:
        heading, usual = _("The largest errors with k={k}:"), USUAL_ERRORS
    caption = sentences(method_sentence(split.method), heading.format(k=outcome.k))
    drawn = bool(split.dataset.picture_width) and chat.abridged
    shown = failed[: rows_to_show(chat, arguments, len(failed), USUAL_PICTURES if drawn else usual)]
    hidden = len(failed) - len(shown)
    if drawn:
        yield Note(caption)
        yield from _pictures(outcome, shown, hidden, chat.window[0])
    else:
        yield _table(outcome, caption, shown, hidden)
    if chat.gives_tips and split.plan.queries is None:
        tip = _("To look into one, type {row}, then {k} for k, then /why.")
        yield Tip(tip.format(row=split.dataset.reference(split.lines[shown[0]]), k=outcome.k))
    elif chat.gives_tips:
        tip = _("To look into one, type its values, then {k} for k, then /why.")
        yield Tip(tip.format(k=outcome.k))


def _compared(outcome: Outcome, place: int) -> dict[Term, object]:
    """A row's truth and answer, by their headers."""
    answer = outcome.answer(place)
    error = {ERROR: outcome.compare(place)} if isinstance(outcome, NumberOutcome) else {}
    return {TRUE: outcome.truth(place), PREDICTED: TIED if answer is None else answer, **error}


def _table(outcome: Outcome, caption: str, shown: list[int], hidden: int) -> Table:
    split, dataset = outcome.split, outcome.split.dataset
    headers = [*split.row_headers, *_compared(outcome, shown[0]), *dataset.names]
    rows = [
        [*split.row_cells(n), *_compared(outcome, n).values(), *dataset.shown(split.values(n))]
        for n in shown
    ]
    digits = 6 if dataset.is_regression else 15
    return Table("mistakes", caption, headers, rows, hidden, digits=digits)


def _pictures(outcome: Outcome, shown: list[int], hidden: int, columns: int) -> Replies:
    split, pictures = outcome.split, []
    for place in shown:
        true, answer = (format_value(cell, 4) for cell in [*_compared(outcome, place).values()][:2])
        above = _("line {line} is {true}").format(line=split.lines[place], true=true)
        pictures.append(
            ((above, _("predicted {answer}").format(answer=answer)), split.values(place))
        )
    yield thumbnails(split.dataset, pictures, columns)
    if hidden:
        message = ngettext(
            "{n:,} more picture. Add show=all to see more.",
            "{n:,} more pictures. Add show=all to see more.",
            hidden,
        )
        yield Note(message.format(n=hidden))
