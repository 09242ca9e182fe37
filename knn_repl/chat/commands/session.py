"""/help, /new, /save and /quit."""

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.commands import COMMANDS, OPTIONS, Command
from knn_repl.chat.conversation import Conversation, Replies
from knn_repl.refusal import unknown
from knn_repl.replies import Note, SaveRequest, Table

QUERY_HELP = (
    "At the first feature, a whole query fits on one line: 150 27, or hp=150 city_mpg=27. "
    "row 17 takes the row on line 17 of the file. ? leaves a value out. "
    "Enter accepts a [default]. Ctrl-C drops the query and Ctrl-D leaves."
)


def show_help(chat: Conversation, arguments: Arguments) -> Replies:
    """List the commands, or explain one."""
    if not arguments.words:
        rows = [[f"/{command.name}", command.summary] for command in COMMANDS.values()]
        yield Table("help", "", ["command", "/help COMMAND tells you more"], rows)
        yield Note(QUERY_HELP)
        return
    name = arguments.words[0].lower().lstrip("/")
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS, "/help lists them.")
    command = COMMANDS[name]
    yield Note(f"/{name} {command.usage}".strip())
    yield Note(description(command))
    if command.options:
        yield Table("options", "", ["option", "meaning"], option_rows(command))


def description(command: Command) -> str:
    """A command's summary and details as one paragraph."""
    return f"{command.summary[0].upper()}{command.summary[1:]}. {command.details}".strip()


def option_rows(command: Command) -> list[list[str]]:
    """Each option with its meaning, and its values where they are few."""
    rows = []
    for name in command.options:
        values = [value for value in OPTIONS[name].values if not value.startswith("<")]
        rows.append(
            [f"{name}={'/'.join(values) if len(values) <= 2 else ''}", OPTIONS[name].meaning]
        )
    return rows


def new(chat: Conversation, arguments: Arguments) -> Replies:
    """Drop the query in progress."""
    yield from chat.drop_query() or [Note("There is no query in progress.")]


def save(chat: Conversation, arguments: Arguments) -> Replies:
    """Ask the console to write the transcript."""
    if not arguments.words:
        raise COMMANDS["save"].misuse()
    yield SaveRequest(chat.files.destination(arguments.path(), arguments.force), arguments.path())


def leave(chat: Conversation, arguments: Arguments) -> Replies:
    """End the conversation."""
    chat.finished = True
    yield from ()
