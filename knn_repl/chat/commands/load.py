"""/load: choose a dataset."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.arguments import Arguments, unquoted
from knn_repl.chat.command import LABEL, READING, Option, command
from knn_repl.chat.context import Context
from knn_repl.chat.state import State, train
from knn_repl.chat.summary import summary
from knn_repl.chat.welcome import dataset_menu
from knn_repl.core import Rules
from knn_repl.datasets.cards import DATA, built_in_cards
from knn_repl.datasets.dataset import build_dataset
from knn_repl.datasets.opening import Opened, open_dataset
from knn_repl.datasets.spelling import find
from knn_repl.datasets.table import Table
from knn_repl.language import Term
from knn_repl.refusal import unknown
from knn_repl.replies import Note, Question, Replies, Tip
from knn_repl.wording import listing


@command(
    "load",
    "[NAME or FILE] [options]",
    Term("choose a dataset"),
    Term(
        "Settings go back to the dataset's own. Alone, it lists the built-in datasets. Each "
        "option overrides one guess about the file."
    ),
    options=LABEL
    | {"features": Option(Term("the columns to measure by: a,b or 2-5"), ("<column>",))}
    | {"like": Option(Term("apply a built-in card to your file"), ("<dataset>",))}
    | READING,
    completes=("<dataset>", "<path>"),
)
def load(chat: Context, arguments: Arguments) -> Replies:
    """Open a dataset. The previous one stays until the new one is complete."""
    if not arguments.words and not arguments.options:
        yield Note("Type /load and one of these, or /load and the path of your own file.")
        yield from map(Note, dataset_menu())
        return
    opened = open_dataset(_what(chat, arguments), arguments.options, chat.report)
    if opened.label is None:
        chat.loading = LabelQuestion(opened)
    else:
        yield from finish_loading(chat, opened, opened.label)


def _what(chat: Context, arguments: Arguments) -> str | Path:
    """A built-in name or a path. With only options, the same file is read again."""
    if not arguments.words:
        waiting = isinstance(chat.loading, LabelQuestion) and chat.loading.opened
        opened = waiting or chat.state.dataset.opened
        return opened.name if opened.built_in else opened.table.path
    typed, names = arguments.path(), list(built_in_cards())
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if (name := by_number.get(typed, typed.lower())) in names:
        chat.files.note_checksum(name, DATA / f"{name}.csv")
        return name
    if os.path.exists(chat.files.find(typed)) or re.search(r"[./\\]", typed):
        return chat.files.source(typed)
    raise unknown(
        "dataset or file", typed, names, f"Choose 1 to {len(names)}, or give a file's path."
    )


class LabelQuestion(NamedTuple):
    """A file that waits for the user to say which column is the label."""

    opened: Opened

    @property
    def question(self) -> Question:
        """The columns, with the likeliest as the default."""
        return _label_question(self.opened.table, self.opened.likely_label)

    def hear(self, chat: Context, line: str) -> Replies:
        """Finish loading with the named column."""
        opened, text = self.opened, line.strip()
        label = find(unquoted(text), opened.table.names) if text else opened.likely_label
        return finish_loading(chat, opened, label)

    def stop(self, chat: Context) -> Replies:
        """The previous dataset stays."""
        yield Note(f"Left {self.opened.name} unloaded.")


def _label_question(table: Table, likely: int) -> Question:
    numbered = [f"{number} {name}" for number, name in enumerate(table.names, 1)]
    if not table.layout.has_header and table.layout.sample:
        first = table.layout.sample[0]
        numbered = [
            f"{name} ({first[p].strip() if p < len(first) else ''})"
            for name, p in zip(table.names, table.places, strict=True)
        ]
    hint = f"Which column holds the class to predict? {listing(numbered, 20)}"
    return Question("label", table.names[likely], (hint,), table.names)


def finish_loading(chat: Context, opened: Opened, label: int) -> Replies:
    """Make the dataset current, with its card's settings."""
    dataset = build_dataset(opened, label)
    model = train(dataset, Rules(scale=opened.card.scale))
    chat.state = State(dataset, model, min(opened.card.k, len(dataset.lines)))
    chat.loading = None
    yield from summary(chat.state)
    if chat.gives_tips and len(dataset.features) > 4:
        yield Tip(
            f"To save typing, row {dataset.lines[0]} takes the values on that line of the file."
        )
