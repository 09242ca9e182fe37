"""/new, /save and /quit."""

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import FORCE, command
from knn_repl.chat.context import Context
from knn_repl.language import Term
from knn_repl.replies import Note, Replies, SaveRequest


@command("new", "", Term("drop the query in progress"), most_words=0)
def new(chat: Context, arguments: Arguments) -> Replies:
    """Drop the query in progress."""
    yield from chat.drop_query() or [Note("There is no query in progress.")]


@command(
    "save",
    "FILE",
    Term("write the conversation as a transcript"),
    Term("knn-repl --check FILE replays it as a test."),
    options=FORCE,
    completes=("<path>",),
)
def save(chat: Context, arguments: Arguments) -> Replies:
    """Ask the console to write the transcript."""
    if not arguments.words:
        raise arguments.misuse()
    yield SaveRequest(chat.files.destination(arguments.path(), arguments.force), arguments.path())


@command("quit", "", Term("leave"), most_words=0)
def leave(chat: Context, arguments: Arguments) -> Replies:
    """End the conversation."""
    chat.finished = True
    yield from ()
