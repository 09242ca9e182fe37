"""What the commands that look into the last query have in common."""

from knn_repl.analysis.query import Neighbourhood
from knn_repl.analysis.working import finite
from knn_repl.chat.context import Context
from knn_repl.core.arrays import Floats
from knn_repl.datasets.dataset import Dataset
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies
from knn_repl.wording import digits_to_tell_apart, format_number


def last_answered(chat: Context) -> Neighbourhood:
    """The neighbourhood of the last query, for the commands that look into it."""
    if chat.state.last is None:
        raise Refusal(_("There is no vote to explain yet. Type a query and k first."))
    return chat.state.last


def changed_since(chat: Context) -> Replies:
    """Say so if the last query was answered under other settings."""
    last, now = last_answered(chat), chat.state.model
    if last.model.rules != now.rules or (last.model.weights != now.weights).any():
        note = _("This is about the last vote, before the settings changed. /k {k} votes again.")
        yield Note(note.format(k=last.k))


def for_table(chat: Context, figures: Floats) -> list[float | None]:
    """Distances or votes: whole in JSON; on screen rounded, but not until they look equal."""
    exact = [finite(figure) for figure in figures.tolist()]
    if not chat.abridged:
        return exact
    digits = digits_to_tell_apart(figures.tolist())
    return [figure and float(format_number(figure, digits)) for figure in exact]


def truth_header(dataset: Dataset) -> str:
    """The header of a column of the rows' classes or targets."""
    return dataset.label_name if dataset.is_regression else Term("class")
