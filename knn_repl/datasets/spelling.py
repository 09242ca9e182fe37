"""Decide which spellings mean the same word, and look names up."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from knn_repl.language import _
from knn_repl.refusal import suggest
from knn_repl.wording import clipped

INVISIBLE = "\0\u200b\ufeff"
SHIELDED = re.compile(r"'\s*[-=+@＝＋－＠].*(?<!')", re.DOTALL)


def tidy(text: str) -> str:
    """Without outer spaces, or the apostrophe that keeps a spreadsheet from seeing a formula."""
    text = unicodedata.normalize("NFC", text.strip().strip(INVISIBLE).strip())
    return text[1:] if text[:1] == "'" and SHIELDED.fullmatch(text) else text


def fold(text: str, keep_case: bool = False) -> str:
    """A form that is the same for spellings that differ by outer spaces, Unicode form or case."""
    text = unicodedata.normalize("NFKC", tidy(text))
    return text if keep_case else text.casefold()


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """A form of a column name in which `City MPG` and `city_mpg` are the same."""
    return re.sub(r"[\s_.-]+", " ", fold(name)).strip() or fold(name)


def class_key(word: str) -> str:
    """A form in which `low.` is `low`, and `0.0` is `0`. 2.1 and 2.10 stay different."""
    found = "." in word and re.fullmatch(r"([-+]?\d+)\.0+|(.*[^.])\.", word)
    return found[1] or found[2] if found else word


def position(name: str, names: Sequence[str]) -> int | None:
    """Where a name stands in a list: spelt exactly, or else loosely."""
    return names.index(name) if name in names else _look_up([name], names, name_key)[0]


def find(name: str, names: Sequence[str], cause: str | None = None) -> int:
    """The position of something that a user gave by name or by number from 1.

    `cause` is the sentence for a name that is not there, with the field {name}.
    """
    found = position(name, names)
    number = re.fullmatch(r"(?:col)?([0-9]{1,6})", fold(name))
    if found is None and number and 1 <= int(number[1]) <= len(names):
        return int(number[1]) - 1
    if found is None:
        cause = cause or _("There is no column '{name}'.")
        raise suggest(cause.format(name=clipped(name)), name, names)
    return found


def by_number(typed: str, names: Iterable[str]) -> str:
    """The name that stands at a typed number in a menu. Anything else stays as it was typed."""
    return {str(number): name for number, name in enumerate(names, 1)}.get(typed, typed)


def word_codes(words: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Each word's position among the known ones, however it is spelt."""
    exact = partial(fold, keep_case=True)
    case_matters = len({*map(fold, known)}) < len({*map(exact, known)})
    return _look_up(words, known, exact if case_matters else fold)


def _look_up(
    words: Sequence[str], known: Sequence[str], key: Callable[[str], str]
) -> list[int | None]:
    """A Term has two spellings: its own, and its translation, which str() gives."""
    numbered = list(enumerate(known))[::-1]
    codes = {key(str(word)): n for n, word in numbered} | {key(word): n for n, word in numbered}
    return [codes.get(key(word), codes.get(key(str(word)))) for word in words]


def unique_names(given: list[str]) -> list[str]:
    """Nameless columns become col1, col2, ...; a repeated name gets its column's number."""
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        name = name or f"col{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)
