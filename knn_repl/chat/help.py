"""/help: the commands, and the meaning of a word."""

import re
from collections.abc import Mapping

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import READING, Option, command
from knn_repl.chat.commands import all_commands, command_named
from knn_repl.chat.context import Context
from knn_repl.language import Term, _
from knn_repl.refusal import suggest
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import clipped, listing

QUERY_HELP = Term(
    "At the first feature, a whole query fits on one line: 150 27, or hp=150 city_mpg=27. "
    "row 17 takes the row on line 17 of the file. ? leaves a value out. "
    "Enter accepts a [default]. Ctrl-C drops the query and Ctrl-D leaves."
)
WORDS_HELP = Term(
    "Plain words work too: why, back, next, I don't know, or a question such as: what is k? "
    "/help words lists the words that can be explained."
)


@command(
    "help",
    "[COMMAND or WORD]",
    Term("list the commands, or explain a command or a word"),
    completes=("<command>", "words"),
)
def show_help(chat: Context, arguments: Arguments) -> Replies:
    """List the commands, or explain what is named."""
    from knn_repl.teaching import glossary

    text = " ".join(arguments.words)[:200]
    if not text:
        rows = [[f"/{name}", found.summary] for name, found in all_commands().items()]
        yield Table("help", "", [Term("command"), Term("/help COMMAND tells you more")], rows)
        yield from (Note(str(QUERY_HELP)), Note(str(WORDS_HELP)))
    elif text.lower() == "words":
        names = sorted((entry.name for entry in glossary.ENTRIES), key=str.lower)
        message = _("/help WORD explains each of these: {words}.")
        yield Note(message.format(words=listing(names, len(names))))
    elif replies := [*_about_word(chat, text), *_about_command(text)]:
        yield from replies
    else:
        cause = _("There is no help about '{text}'.").format(text=clipped(text))
        known = [*all_commands(), *(entry.name for entry in glossary.ENTRIES)]
        way_out = _("/help lists the commands, and /help words lists the words.")
        raise suggest(cause, text.lstrip("/"), known, way_out)


def _about_word(chat: Context, text: str) -> Replies:
    """A feature, a class or a word of the glossary, alone or inside a question."""
    from knn_repl.teaching import glossary

    entry = None if "/" in text else glossary.entry_within(text)
    if not chat.loaded:
        yield from [Note(str(entry.meaning))] if entry else []
        return
    from knn_repl.teaching import examples

    dataset = chat.loaded.dataset
    if not glossary.entry_named(text) and (own := examples.about_name(text, dataset)):
        yield Note(own)
    elif entry:
        yield Note(str(entry.meaning))
        if not chat.activity:  # where a figure from the data could give an answer away
            yield from map(Note, examples.example(entry.key, dataset))


def _about_command(text: str) -> Replies:
    words = text.lower().split()
    named = [word for word in words if word.startswith("/")] or re.findall("[a-z]+", text.lower())
    if not (named and (found := command_named(named[-1].lstrip("/")))):
        return
    yield Note(f"{found.synopsis}: {found.summary}")
    if found.details:
        yield Note(str(found.details))
    # The options for reading a file are many, so only /load explains them.
    elsewhere = [name for name in found.options if name in READING and found.name != "load"]
    if own := {name: option for name, option in found.options.items() if name not in elsewhere}:
        yield Table("options", "", [Term("option"), Term("meaning")], option_rows(own))
    if elsewhere:
        yield Note(
            _("The options that say how to read a file work here too. /help load lists them.")
        )


def option_rows(options: Mapping[str, Option]) -> list[list[str]]:
    """Each option with its meaning, and its values where they are few."""
    rows = []
    for name, option in options.items():
        values = [value for value in option.values if not value.startswith("<")]
        rows.append([f"{name}={'/'.join(values) if len(values) <= 2 else ''}", option.meaning])
    return rows
