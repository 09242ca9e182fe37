"""Split what follows a command into words and options."""

import re
from collections.abc import Collection
from typing import NamedTuple

from knn_repl.datasets.options import names, switch
from knn_repl.refusal import Refusal, unknown
from knn_repl.wording import clipped

# A quote counts only at the start of a word or value, so that Helen's needs no escaping.
QUOTED = r"""(?:(?<=[\s=,])|^)(?:"[^"]*"|'[^']*'|“[^”]*”)(?=[\s=,]|$)"""
TOKEN = re.compile(rf"(?:{QUOTED}|\\ |\S)+")


class Arguments(NamedTuple):
    """What was typed after a command's name."""

    words: list[str]
    options: dict[str, str]
    typed: list[str]  # the words as typed, each with the spaces before it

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
    return re.sub(QUOTED, lambda found: found[0][1:-1], text)


def tokens(text: str) -> list[str]:
    """The words of a line, with quotes removed."""
    return [unquoted(token) for token in TOKEN.findall(text)]


def parse(text: str, known_options: Collection[str]) -> Arguments:
    """`name=value` is an option, unless it is quoted whole or looks like a file's name."""
    arguments, end = Arguments([], {}, []), 0
    for token in TOKEN.finditer(text):
        option = re.fullmatch(r"([A-Za-z_]+)=(.*)", token[0], re.DOTALL)
        if option and option[1].lower() in known_options:
            if not unquoted(option[2]):
                raise Refusal(f"{option[1]}= needs a value right after the = sign.")
            arguments.options[option[1].lower()] = unquoted(option[2])
        elif (
            option and known_options and (arguments.words or not re.search(r"\.[a-z]+$", token[0]))
        ):
            raise unknown("option", option[1], known_options)
        else:
            arguments.words.append(unquoted(token[0]))
            arguments.typed.append(text[end : token.end()])
        end = token.end()
    return arguments


def listed_names(words: list[str], known: Collection[str]) -> list[str]:
    """Names may be separated by commas too, unless a known name has the comma in it."""
    return [name for word in words for name in ([word] if word in known else names(word))]


def whole_number(text: str, name: str, low: int, high: int, why: str = "") -> int:
    """A whole number in a range, or a refusal that gives the range."""
    digits = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text.lstrip("+")
    if not (digits.isdecimal() and len(digits) < 20 and low <= int(digits) <= high):
        raise Refusal(
            f"{name} must be a whole number from {low} to {high}{why}, not '{clipped(text, 20)}'."
        )
    return int(digits)


def span(text: str) -> tuple[str, str] | None:
    """The two ends of `A-B`."""
    found = re.fullmatch(r"(\d+)(?:-|\.\.|:)(\d+)", text)
    return (found[1], found[2]) if found else None
