"""The questions on the way to a dataset, and what is said once it is loaded."""

from typing import NamedTuple

from knn_repl.chat.arguments import unquoted
from knn_repl.chat.context import Context
from knn_repl.chat.state import State, train
from knn_repl.chat.summary import summary
from knn_repl.core import Rules
from knn_repl.datasets.dataset import build_dataset
from knn_repl.datasets.guesses import guess_label
from knn_repl.datasets.opening import Origin
from knn_repl.datasets.spelling import find
from knn_repl.language import _
from knn_repl.replies import Note, Question, Replies, Tip
from knn_repl.wording import listing

__all__ = ["LabelQuestion", "start_on", "summary"]


def start_on(chat: Context, origin: Origin) -> Replies:
    """Ask for the label, unless an option or a card has named it."""
    if origin.label is None:
        likely = guess_label(origin.table)
        chat.loading = LabelQuestion(origin, likely, _label_question(origin, likely))
    else:
        yield from _finish(chat, origin, origin.label)


class LabelQuestion(NamedTuple):
    """A table that waits for the user to say which column is the label."""

    origin: Origin
    likely: int
    question: Question

    def hear(self, chat: Context, line: str) -> Replies:
        """Finish loading with the named column."""
        text = unquoted(line.strip())
        return _finish(chat, self.origin, find(text, self.origin.columns) if text else self.likely)

    def stop(self, chat: Context) -> Replies:
        """The previous dataset stays."""
        yield Note(_("Left {name} unloaded.").format(name=self.origin.name))


def _label_question(origin: Origin, likely: int) -> Question:
    table = origin.table
    numbered = [f"{number} {name}" for number, name in enumerate(origin.columns, 1)]
    if not table.layout.has_header and table.layout.sample:
        first = table.layout.sample[0]
        numbered = [
            f"{name} ({first[p].strip() if p < len(first) else ''})"
            for name, p in zip(origin.columns, table.places, strict=True)
        ]
    hint = f"Which column holds the class to predict? {listing(numbered, 20)}"
    return Question("label", origin.columns[likely], (hint,), origin.columns)


def _finish(chat: Context, origin: Origin, label: int) -> Replies:
    """Make the dataset current, with its card's settings."""
    dataset = build_dataset(origin, label, origin.card.missing)
    model = train(dataset, Rules(scale=origin.card.scale, missing=dataset.missing))
    chat.state, chat.loading = State(dataset, model, dataset.default_k), None
    yield from summary(chat.state)
    if chat.gives_tips and len(dataset.features) > 4:
        message = _("To save typing, row {line} takes the values on that line of the file.")
        yield Tip(message.format(line=dataset.lines[0]))
