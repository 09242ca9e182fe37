"""The @command decorator. Dispatch, /help, completion and docs/commands.md are made from it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from knn_repl.chat.arguments import Arguments, parse, whole_number
from knn_repl.chat.context import Context
from knn_repl.datasets.options import CASES, SEPARATORS
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Replies

Handler = Callable[[Context, Arguments], Replies]


class Option(NamedTuple):
    """A name=value argument. Values in angle brackets stand for a kind of thing."""

    meaning: str
    values: tuple[str, ...] = ()


class Command(NamedTuple):
    """One slash command."""

    name: str
    handler: Handler
    usage: str
    summary: str
    details: str
    most_words: int | None
    options: Mapping[str, Option]
    completes: tuple[str, ...]
    by_lessons: bool

    @property
    def synopsis(self) -> str:
        """How the command is written."""
        return f"/{self.name} {self.usage}".strip()

    def run(self, chat: Context, text: str) -> Replies:
        """Check the arguments and call the handler."""
        if chat.backstage and not self.by_lessons:
            message = _("A lesson cannot type the command /{name}. Remove that line.")
            raise Refusal(message.format(name=self.name))
        arguments = parse(text, self.options)._replace(synopsis=self.synopsis)
        if self.most_words is not None and len(arguments.words) > self.most_words:
            raise arguments.misuse(arguments.words[self.most_words])
        return self.handler(chat, arguments)


REGISTERED: dict[str, Command] = {}


def command(
    name: str,
    usage: str,
    summary: str,
    details: str = "",
    *,
    most_words: int | None = None,
    options: Mapping[str, Option] | None = None,
    completes: tuple[str, ...] = (),
    by_lessons: bool = True,
) -> Callable[[Handler], Handler]:
    """Make a function the handler of /name.

    `completes` is what Tab offers after the name, and `by_lessons` whether a lesson may type it.
    """

    def register(handler: Handler) -> Handler:
        REGISTERED[name] = Command(
            name, handler, usage, summary, details, most_words, options or {}, completes, by_lessons
        )
        return handler

    return register


# Options that several commands take.
K = {"k": Option(Term("how many neighbours vote, for this command only"))}
SHOW = {"show": Option(Term("how many rows of a long table to show"), ("all",))}
FORCE = {"force": Option(Term("replace a file that exists"), ("yes",))}
WRITING = {"to": Option(Term("the file to write"), ("<path>",)), **FORCE}
LABEL = {
    "label": Option(Term("the column that holds the classes, by name or number"), ("<column>",))
}
READING = {
    "encoding": Option(
        Term("the file's encoding"),
        ("utf-8", "utf-16", "euc-kr", "gbk", "shift-jis", "cp1252", "cp1251"),
    ),
    "sep": Option(Term("the separator: a name or one character"), tuple(SEPARATORS)),
    "decimal": Option(Term("the decimal mark"), ("point", "comma")),
    "header": Option(Term("whether the first row names the columns"), ("yes", "no")),
    "member": Option(Term("which file of a .zip, by name or number")),
    "skip": Option(Term("how many lines lie above the table")),
    "sheet": Option(Term("a workbook's sheet, by name or number")),
    "text": Option(Term("columns to read as words"), ("<column>",)),
    "number": Option(Term("columns to read as numbers"), ("<column>",)),
    "keep": Option(Term("words such as NA that are values, not missing values")),
    "case": Option(Term("whether a and A are different words"), tuple(CASES)),
}


def rows_to_show(chat: Context, arguments: Arguments, total: int, usual: int = 30) -> int:
    """What show= asks for; else the usual number on screen, and everything in JSON."""
    asked = arguments.options.get("show", "" if chat.abridged else "all")
    if asked.lower() == "all":
        return total
    return min(total, whole_number(asked, "show=", 1, 10**7) if asked else usual)
