"""What each word that the program prints means, and how to find one in a question."""

import re
from typing import NamedTuple

from knn_repl.language import Term, in_every_language
from knn_repl.teaching.words import WORDS

# Translators: words that make a line a question, wherever they stand in it.
ASKING = Term("what|whats|mean|means|meaning|explain|define|how|why")


class Entry(NamedTuple):
    """A word and its meaning."""

    names: Term  # the usual name, then others that lead here, with | between them
    meaning: Term

    @property
    def key(self) -> str:
        """The usual name in English."""
        return self.names.partition("|")[0]

    @property
    def name(self) -> str:
        """The usual name in the current language."""
        return str(self.names).partition("|")[0]


ENTRIES = [Entry(*word) for word in WORDS]


def entry_named(text: str) -> Entry | None:
    """The entry that has exactly this name, in any language."""
    name = text.strip().lower()
    return next((entry for entry in ENTRIES if name in in_every_language(entry.names)), None)


def entry_within(text: str) -> Entry | None:
    """The entry with the longest name that the text mentions. Among equals, the first wins."""
    asking = in_every_language(ASKING)  # "what does k mean" is not about the mean
    found = [
        (len(name) * (name not in asking), entry)
        for entry in ENTRIES
        for name in in_every_language(entry.names)
        if mentions(text, name)
    ]
    return max(found, key=lambda pair: pair[0])[1] if found else None


def is_question(line: str) -> bool:
    """Whether the line asks something, or is only a word of the glossary."""
    asks = any(mentions(line, word) for word in in_every_language(ASKING))
    return asks or bool(entry_within(line) if line.rstrip().endswith("?") else entry_named(line))


def mentions(text: str, name: str) -> bool:
    """Whether the name, or its plural, is in the text. Korean and Chinese need no spaces."""
    before = "(?<![a-z0-9_])" if name[0].isascii() else ""
    after = "(?:e?s)?(?![a-z0-9_])" if name[-1].isascii() else ""
    return bool(re.search(before + re.escape(name.lower()) + after, text.lower()))
