"""Split what follows a command into words and options."""

import re
from collections.abc import Collection
from typing import NamedTuple

from knn_repl.datasets.options import names, switch
from knn_repl.language import _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, sentences

# A quote counts only at the start of a word or value, so that Helen's needs no escaping.
QUOTED = r"""(?:(?<=[\s=,])|^)(?:"[^"]*"|'(?:[^']|'')*'|“[^”]*”)(?=[\s=,]|$)"""
TOKEN = re.compile(rf"(?:{QUOTED}|\\ |\S)+")
# An option's path may have spaces without quotes, as in to=C:\My Files\out.csv.
SPACED_PATH = re.compile(
    r"""(?<!\S) (to|data|students)= (
        (?: (?![^\s=]*\.\w{1,4}\s) [^\s="'“][^\s="]* \ + ){1,20}  # words with no file ending yet
        (?![a-z]:) [^\s="]* (?: \.(?:csv|xlsx|txt|png|svg|pdf|html|py) | \\[^\s=".]* )  # the last
    ) (?!\S)""",
    re.IGNORECASE | re.VERBOSE,
)


class Arguments(NamedTuple):
    """What was typed after a command's name."""

    words: list[str]
    options: dict[str, str]
    typed: list[str]  # the words as typed, each with the spaces before it
    synopsis: str = ""  # how the command is written

    def misuse(self, word: str = "") -> Refusal:
        """A refusal of a word, or of too few words, that shows how the command is written."""
        if word:
            message = _("{command} cannot use '{word}'. Write: {synopsis}")
        else:
            message = _("{command} needs more. Write: {synopsis}")
        name = self.synopsis.partition(" ")[0]
        return Refusal(message.format(command=name, word=clipped(word), synopsis=self.synopsis))

    def path(self, start: int = 0, end: int | None = None) -> str:
        """Some of the words as one path, so that a name with spaces needs no quotes."""
        return unquoted("".join(self.typed[start:end]).strip().removeprefix("& "))

    def without(self, *words: str) -> "Arguments":
        """The arguments less some words."""
        kept = [place for place, word in enumerate(self.words) if word.lower() not in words]
        return self._replace(
            words=[self.words[p] for p in kept], typed=[self.typed[p] for p in kept]
        )

    @property
    def force(self) -> bool:
        """Whether a file may be replaced."""
        return bool(switch(self.options, "force"))


def unquoted(text: str) -> str:
    """The text without the quotes around its parts."""
    if re.fullmatch(r"'.*'\\''.*'", text):  # a shell's way of quoting an apostrophe
        return text[1:-1].replace("'\\''", "'")
    # PowerShell doubles an apostrophe between single quotes.
    return re.sub(QUOTED, lambda found: found[0][1:-1].replace(found[0][0] * 2, found[0][0]), text)


def tokens(text: str) -> list[str]:
    """The words of a line, with quotes removed."""
    return [unquoted(token) for token in TOKEN.findall(text)]


def parse(text: str, known_options: Collection[str]) -> Arguments:
    """`name=value` is an option, unless it is quoted whole or looks like a file's name."""
    text = SPACED_PATH.sub(r'\1="\2"', text)
    arguments, end = Arguments([], {}, []), 0
    for token in TOKEN.finditer(text):
        option = re.fullmatch(r"([A-Za-z_]+)=(.*)", token[0], re.DOTALL)
        if option and option[1].lower() in known_options:
            if not unquoted(option[2]):
                message = _("{option}= needs a value right after the = sign.")
                raise Refusal(message.format(option=option[1]))
            arguments.options[option[1].lower()] = unquoted(option[2])
        elif (
            option and known_options and (arguments.words or not re.search(r"\.[a-z]+$", token[0]))
        ):
            cause = _("There is no option '{name}'.").format(name=clipped(option[1]))
            raise suggest(cause, option[1], known_options)
        else:
            arguments.words.append(unquoted(token[0]))
            arguments.typed.append(text[end : token.end()])
        end = token.end()
    return arguments


def listed_names(words: list[str], known: Collection[str]) -> list[str]:
    """Names may be separated by commas too, unless a known name has the comma in it."""
    return [name for word in words for name in ([word] if word in known else names(word))]


def whole_number(text: str, name: str, low: int, high: int, why: str = "") -> int:
    """A whole number in a range, or a refusal that gives the range.

    `name` is what users type for the number, such as k. `why` is a sentence about the range.
    """
    digits = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text.lstrip("+")
    if not (digits.isdecimal() and len(digits) < 20 and low <= int(digits) <= high):
        message = _("{name} must be a whole number from {low} to {high}, not '{text}'.")
        cause = message.format(name=name, low=low, high=high, text=clipped(text, 20))
        raise Refusal(sentences(cause, why))
    return int(digits)


def span(text: str) -> tuple[str, str] | None:
    """The two ends of `A-B`."""
    found = re.fullmatch(r"(\d+)(?:-|\.\.|:)(\d+)", text)
    return (found[1], found[2]) if found else None
