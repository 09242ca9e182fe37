"""/load: choose a dataset."""

import os
import re
from pathlib import Path

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.conversation import Conversation, Replies
from knn_repl.chat.state import State, train
from knn_repl.chat.summary import summary
from knn_repl.chat.welcome import dataset_menu
from knn_repl.core import Rules
from knn_repl.datasets.cards import DATA, built_in_cards
from knn_repl.datasets.dataset import build_dataset
from knn_repl.datasets.opening import Opened, open_dataset
from knn_repl.refusal import unknown
from knn_repl.replies import Note, Tip


def load(chat: Conversation, arguments: Arguments) -> Replies:
    """Open a dataset. The previous one stays until the new one is complete."""
    if not arguments.words and not arguments.options:
        yield Note("Type /load and one of these, or /load and the path of your own file.")
        yield from map(Note, dataset_menu())
        return
    opened = open_dataset(_what(chat, arguments), arguments.options, chat.report)
    if opened.label is None:
        chat.unlabelled = opened
    else:
        yield from finish_loading(chat, opened, opened.label)


def _what(chat: Conversation, arguments: Arguments) -> str | Path:
    """A built-in name or a path. With only options, the same file is read again."""
    if not arguments.words:
        opened = chat.unlabelled or chat.state.dataset.opened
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


def finish_loading(chat: Conversation, opened: Opened, label: int) -> Replies:
    """Make the dataset current, with its card's settings."""
    dataset = build_dataset(opened, label)
    model = train(dataset, Rules(scale=opened.card.scale))
    chat.state = State(dataset, model, min(opened.card.k, len(dataset.lines)))
    chat.unlabelled = None
    yield from summary(chat.state)
    if chat.gives_tips and len(dataset.features) > 4:
        yield Tip(
            f"To save typing, row {dataset.lines[0]} takes the values on that line of the file."
        )
