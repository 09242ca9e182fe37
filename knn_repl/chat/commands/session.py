"""/new, /save and /quit."""

import re
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import FORCE, command
from knn_repl.chat.context import Context
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies

OTHER_FORMATS = (
    r"(?i)\.(pdf|docx?|hwpx?|odt|rtf|html?|png|jpe?g|svg|xlsx?|csv|json|ipynb|toml|zip)$"
)


class SaveRequest(NamedTuple):
    """Asks the console, which knows what was on screen, to write the transcript."""

    path: Path
    name: str


@command("new", "", Term("drop the query in progress"), most_words=0)
def new(chat: Context, arguments: Arguments) -> Replies:
    """Drop the query in progress."""
    yield from chat.drop_query() or [Note(_("There is no query in progress."))]


@command(
    "save",
    "FILE",
    Term("write the conversation as a transcript"),
    Term("knn-repl --check FILE replays it as a test."),
    options=FORCE,
    completes=("<path>",),
    by_lessons=False,
)
def save(chat: Context, arguments: Arguments) -> Replies:
    """Ask the console to write the transcript."""
    if not arguments.words:
        raise arguments.misuse()
    if ending := re.search(OTHER_FORMATS, name := arguments.path()):
        message = _("/save writes plain text, not a {ending} file. End the name with .txt.")
        raise Refusal(message.format(ending=ending[0]))
    yield SaveRequest(chat.files.destination(name, arguments.force), name)


@command("quit", "", Term("leave"), most_words=0, by_lessons=False)
def leave(chat: Context, arguments: Arguments) -> Replies:
    """End the conversation. Homework has a last word: which file to hand in."""
    if last_word := getattr(chat.activity, "leave", None):
        yield from last_word(chat)
    chat.finished = True
