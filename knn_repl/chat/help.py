"""/help."""

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import Command, command
from knn_repl.chat.commands import all_commands, command_named
from knn_repl.chat.context import Context
from knn_repl.language import Term, _
from knn_repl.refusal import suggest
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import clipped

QUERY_HELP = Term(
    "At the first feature, a whole query fits on one line: 150 27, or hp=150 city_mpg=27. "
    "row 17 takes the row on line 17 of the file. ? leaves a value out. "
    "Enter accepts a [default]. Ctrl-C drops the query and Ctrl-D leaves."
)


@command(
    "help",
    "[COMMAND]",
    Term("list the commands, or explain one"),
    most_words=1,
    completes=("<command>",),
)
def show_help(chat: Context, arguments: Arguments) -> Replies:
    """List the commands, or explain one."""
    if not arguments.words:
        rows = [[f"/{name}", found.summary] for name, found in all_commands().items()]
        yield Table("help", "", [Term("command"), Term("/help COMMAND tells you more")], rows)
        yield Note(str(QUERY_HELP))
        return
    name = arguments.words[0].lower().lstrip("/")
    if not (found := command_named(name)):
        cause = _("There is no command '{name}'.").format(name=clipped(name))
        raise suggest(cause, name, all_commands(), _("/help lists them."))
    yield Note(found.synopsis)
    yield Note(description(found))
    if found.options:
        yield Table("options", "", [Term("option"), Term("meaning")], option_rows(found))


def description(found: Command) -> str:
    """A command's summary and details as one paragraph."""
    return f"{found.summary[0].upper()}{found.summary[1:]}. {found.details}".strip()


def option_rows(found: Command) -> list[list[str]]:
    """Each option with its meaning, and its values where they are few."""
    rows = []
    for name, option in found.options.items():
        values = [value for value in option.values if not value.startswith("<")]
        rows.append([f"{name}={'/'.join(values) if len(values) <= 2 else ''}", option.meaning])
    return rows
