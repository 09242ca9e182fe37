"""Understand a line of ordinary words, such as `why`, `back` or `what is k?`.

This is tried only on a line that was refused as an answer, so a valid answer always comes first.
"""

import re

from knn_repl.chat.commands import command_named
from knn_repl.chat.context import Context
from knn_repl.language import Term, in_every_language
from knn_repl.teaching.glossary import is_question

LONGEST = 200
# Translators: each of these is a list of things that a student may type, with | between them.
COMMAND_WORDS = {
    "/why": Term("why|how come|explain"),
    "/help": Term("help|help me|what now|what can i do"),
    "/hint": Term("hint|give me a hint"),
    "/skip": Term("skip|show the answer"),
    "/lesson": Term("lesson|lessons"),
    "line": Term("line number|row number"),
    "/practice": Term("practice|practise"),
    "/quit": Term("quit|exit"),
}
BACK = Term("back|go back|undo")
NEXT = Term("next|go on|continue")
STOP = Term("stop")
UNSURE = Term("i don't know|i do not know|don't know|dont know|i dont know|idk|no idea|not sure")


def says(line: str, phrases: Term) -> bool:
    """Whether the line is one of the phrases, in any language."""
    return _tidied(line) in in_every_language(phrases)


def as_typed(chat: Context, line: str) -> str | None:
    """The command or the answer that the words stand for, if they stand for one."""
    text = _tidied(line)
    if len(text) > LONGEST:
        return None
    if says(text, NEXT) or says(text, UNSURE):
        return _way_forward(chat, unsure=says(text, UNSURE))
    if says(text, STOP):
        return "/lesson stop" if chat.activity else "/new"
    said, number = re.sub(r"\s*\d+\s*", "", text), "".join(re.findall(r"\d+", text)[:1])  # lesson 1
    for command, phrases in COMMAND_WORDS.items():
        if says(said, phrases):
            return f"{command} {number}"
    name, *words = text.split() or [""]
    found = command_named(name) if name.isalpha() else None
    fits = found and (found.most_words is None or len(words) <= found.most_words)
    if fits and not line.rstrip().endswith("?"):
        return f"/{line.strip()}"
    return f"/help {text}" if is_question(line) else None


def _way_forward(chat: Context, unsure: bool) -> str:
    """`next` moves on. "I don't know" asks for a hint, or leaves the value out."""
    if chat.activity and not chat.loading:
        return "/hint" if unsure else "/skip"
    if chat.question.default:
        return ""
    if chat.loaded and (unsure or chat.loaded.answers):
        return "?"
    return "/help" if unsure else chat.suggestion


def _tidied(line: str) -> str:
    return " ".join(line.lower().replace("’", "'").split()).rstrip("?!. ")
