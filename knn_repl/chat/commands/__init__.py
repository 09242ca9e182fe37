"""The command table. Dispatch, /help, completion and docs/commands.md are all made from it.

A handler is a generator of replies: handler(conversation, arguments). It is named here rather
than imported, so that a command's code is loaded only when someone uses it.
"""

import os
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from knn_repl.chat.arguments import parse
from knn_repl.datasets.options import CASES, READ_OPTIONS, SEPARATORS
from knn_repl.refusal import Refusal, unknown
from knn_repl.replies import Reply
from knn_repl.wording import clipped

if TYPE_CHECKING:
    from knn_repl.chat.conversation import Conversation


class Option(NamedTuple):
    """A name=value argument. Values in angle brackets stand for a kind of thing."""

    meaning: str
    values: tuple[str, ...] = ()


OPTIONS = {
    "label": Option("the column that holds the classes, by name or number", ("<column>",)),
    "features": Option("the columns to measure by: a,b or 2-5", ("<column>",)),
    "like": Option("apply a built-in card to your file", ("<dataset>",)),
    "encoding": Option(
        "the file's encoding", ("utf-8", "utf-16", "euc-kr", "gbk", "shift-jis", "cp1252", "cp1251")
    ),
    "sep": Option("the separator: a name or one character", tuple(SEPARATORS)),
    "decimal": Option("the decimal mark", ("point", "comma")),
    "header": Option("whether the first row names the columns", ("yes", "no")),
    "skip": Option("how many lines lie above the table"),
    "sheet": Option("a workbook's sheet, by name or number"),
    "text": Option("columns to read as words", ("<column>",)),
    "number": Option("columns to read as numbers", ("<column>",)),
    "case": Option("whether a and A are different words", tuple(CASES)),
    "k": Option("how many neighbours vote, for this command only"),
    "test": Option("rows to keep out of the tuning for one final test: 20% or a count"),
    "show": Option("how many rows of a long table to show", ("all",)),
    "to": Option("the file to write", ("<path>",)),
    "force": Option("replace a file that exists", ("yes",)),
    "data": Option("another dataset for the lesson", ("<dataset>", "<path>")),
    "restart": Option("begin at the first step, whatever was saved", ("yes",)),
}
METHODS = ("cv", "holdout", "first", "last", "loo", "train", "file", "<path>")


class Command(NamedTuple):
    """One slash command."""

    name: str
    handler: str  # module.function, in this package
    usage: str
    summary: str
    details: str = ""
    most_words: int | None = None
    options: tuple[str, ...] = ()
    completes: tuple[str, ...] = ()

    def run(self, chat: "Conversation", text: str) -> Iterator[Reply]:
        """Check the arguments and call the handler."""
        arguments = parse(text, self.options)
        if self.most_words is not None and len(arguments.words) > self.most_words:
            raise self.misuse(arguments.words[self.most_words])
        module, function = self.handler.split(".")
        handler = getattr(import_module(f"{__name__}.{module}"), function)
        replies: Iterator[Reply] = handler(chat, arguments)
        return replies

    def misuse(self, word: str = "") -> Refusal:
        """A refusal that shows how the command is written."""
        cause = f"cannot use '{clipped(word)}'" if word else "needs more"
        return Refusal(f"/{self.name} {cause}. Write: /{self.name} {self.usage}".strip())


# fmt: off
COMMANDS: Mapping[str, Command] = {command.name: command for command in [
    Command("load", "load.load", "[NAME or FILE] [options]", "choose a dataset",
            "Settings go back to the dataset's own. Alone, it lists the built-in datasets. "
            "Each option overrides one guess about the file.",
            None, ("label", "features", "like", *READ_OPTIONS), ("<dataset>", "<path>")),
    Command("features", "settings.features", "[A B ...]", "show or choose the features",
            "Give columns by name or number, or a range such as 2-5. "
            "Put quotes around a name with spaces.",
            completes=("<column>",)),
    Command("k", "settings.set_k", "N", "set k, and vote again on the last query", most_words=1),
    Command("set", "settings.set_rule", "[NAME VALUE]", "show or change a setting",
            "Alone, it shows every setting and its choices; with only a NAME, its meaning.",
            2, completes=("<setting>",)),
    Command("weight", "settings.set_weight", "[FEATURE W]", "make a feature count more or less",
            "The feature's differences are multiplied by W after scaling. 0 switches it off.",
            completes=("<feature>",)),
    Command("new", "session.new", "", "drop the query in progress", most_words=0),
    Command("why", "why.why", "", "explain the last vote",
            "Shows the neighbours, the arithmetic for the nearest one, each feature's share of "
            "the distance, the verdict for other k, and where other tools would disagree.",
            0, ("show",)),
    Command("flip", "flip.flip", "", "find the smallest change that alters the verdict",
            "Moves one feature at a time, in round steps within the data's range, "
            "and holds a real vote at each step.",
            0, ("show",)),
    Command("describe", "look.describe", "", "summarise the columns and classes",
            "The deviation is that of the population, as zscore uses it.", 0, ("show",)),
    Command("rows", "look.rows", "[N or A-B] [scaled]", "show rows of the data",
            "N shows the first N rows; A-B shows those on lines A to B of the file. "
            "With scaled, values are scaled and weighted, as distances use them.",
            2, completes=("scaled",)),
    Command("evaluate", "evaluate.evaluate", "[METHOD] [k=N] [rows]", "test the classifier",
            "METHOD is cv N (N folds; the default is cv 10), holdout P (a random part), first P, "
            "last P, loo (leave one out), train (the training rows themselves) or file PATH. "
            "P is 10% or a count of rows. Random splits keep the classes' shares and follow "
            "/set seed. With rows, each prediction is listed beside the truth.",
            None, ("k", "show", "label", *READ_OPTIONS), (*METHODS, "rows")),
    Command("mistakes", "evaluate.mistakes", "", "list the rows that the last test got wrong",
            "Tied rows are listed too. To look into one, type row N and then /why.", 0, ("show",)),
    Command("tune", "tune.tune", "[A-B] [all] [METHOD]", "score every k",
            "Tries k from A to B (1 to 30 by default), with a METHOD as for /evaluate. The best k "
            "has the most right answers; among equals, the smallest wins. With all, every scale, "
            "metric and voting is ranked too.",
            None, ("test", "label", *READ_OPTIONS), (*METHODS, "all")),
    Command("predict", "predict.predict", "FILE [to=OUT.csv]", "classify every row of a file",
            "Columns are matched by name if the file has a header, otherwise by position. "
            "Every row comes back in order, with its prediction, votes and status.",
            None, ("to", "force", "k", "show", *READ_OPTIONS), ("<path>",)),
    Command("plot", "plot.plot", "[X Y, pairs, regions [X Y], tune, confusion]",
            "draw the data or a result",
            "Draws in the terminal, or with to= as .png, .svg, .pdf or .html. On a terminal, "
            "regions is live: arrow keys move the query, + and - change k, s and m cycle the scale "
            "and metric, Enter takes the query back to the conversation, and Escape leaves.",
            None, ("to", "force"), ("pairs", "regions", "tune", "confusion", "<feature>")),
    Command("code", "code.code", "[to=OUT.py]", "write the same work as a scikit-learn script",
            "The script needs pandas and scikit-learn.", 0, ("to", "force")),
    Command("lesson", "lesson.lesson", "[NUMBER, NAME, FILE or stop]", "take a guided lesson",
            "Alone, it lists the lessons. On a terminal, a lesson resumes where you left it.",
            None, ("data", "restart"), ("<lesson>", "stop", "<path>")),
    Command("hint", "lesson.hint", "", "get a hint in a lesson", most_words=0),
    Command("skip", "lesson.skip", "", "see the answer to a lesson's step and go on", most_words=0),
    Command("save", "session.save", "FILE", "write the conversation as a transcript",
            "knn-repl --check FILE replays it as a test.", None, ("force",), ("<path>",)),
    Command("help", "session.show_help", "[COMMAND]", "list the commands, or explain one",
            most_words=1, completes=("<command>",)),
    Command("quit", "session.leave", "", "leave", most_words=0),
]}
# fmt: on
BARE_WORDS = {"help": "help", "quit": "quit", "exit": "quit"}


def find_command(line: str, chat: "Conversation") -> tuple[Command, str] | None:
    """The command on a line and the text after it; None if the line is an answer."""
    text = line.strip()
    if text.lower() in BARE_WORDS and text not in chat.question.choices:
        return COMMANDS[BARE_WORDS[text.lower()]], ""
    found = re.fullmatch(r"[/／](\S*)\s*(.*)", text, re.DOTALL)
    if not found:
        return None
    name = found[1].lower()
    if (name := {**BARE_WORDS, "?": "help", "": "help"}.get(name, name)) in COMMANDS:
        return COMMANDS[name], found[2]
    if text in chat.question.choices:
        return None
    if re.search(r"[/.\\]", name) or os.path.exists("/" + found[1]):
        return (COMMANDS["load"], text) if chat.loaded else None
    raise unknown("command", "/" + name, (f"/{known}" for known in COMMANDS), "/help lists them.")
