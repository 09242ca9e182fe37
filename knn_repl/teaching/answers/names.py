"""Answers that name things: a class, some rows, each class's votes, or an option."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from knn_repl.datasets.spelling import fold, word_codes
from knn_repl.language import Term, _, in_every_language, own_text
from knn_repl.refusal import Refusal
from knn_repl.teaching.answers.answer import Answer
from knn_repl.teaching.answers.arithmetic import LONGEST, calculate
from knn_repl.wording import format_number, format_votes, listing

TIE = Term("tie")
# Translators: other words that a student may type for a tie, with | between them.
TIE_WORDS = Term("tied|draw")


@dataclass(frozen=True)
class Word(Answer):
    """One of some words: a class, TIE, or the name of a row. Naming the `tied` classes is TIE."""

    words: Sequence[str]
    tied: Collection[str] = ()

    def parse(self, text: str) -> str | frozenset[str]:
        """One word, or the set of several classes."""
        if word := _named(text, self.words) or _named(text.strip("( )"), self.words):
            return word
        if TIE in self.words and text.strip().lower() in in_every_language(TIE_WORDS):
            return TIE
        parts = text[:LONGEST].split(",")
        several = frozenset(_named(part, self.words) or TIE for part in parts if part.strip())
        if TIE in self.words and len(several) > 1 and TIE not in several:
            return several
        message = _("Answer {words}, or type /hint or /skip.")
        raise Refusal(message.format(words=listing(self.words, 12, "or")))

    def matches(self, given: Any, value: Any) -> bool:
        if isinstance(given, frozenset):
            return value == TIE and (not self.tied or given == set(self.tied))
        return super().matches(given, value)

    def written(self, value: Any) -> str:
        return listing(sorted(value)) if isinstance(value, frozenset) else super().written(value)

    def portable(self, text: str) -> str:
        given = self.read(text)
        return ", ".join(sorted(given)) if isinstance(given, frozenset) else super().portable(text)

    @property
    def how(self) -> Sequence[str]:
        return [_("Answer {words}.").format(words=listing(self.words, 12, "or"))]

    @property
    def choices(self) -> Sequence[str]:
        return [str(word) for word in self.words]


@dataclass(frozen=True)
class Rows(Answer):
    """The names of several rows, in any order."""

    names: Sequence[str]

    def parse(self, text: str) -> frozenset[str]:
        """`A, C and D`; names of one letter need no spaces: `acd`."""
        parts = re.findall(r"[^\s,;&]+", text[:LONGEST])
        if len(parts) == 1 and not _named(parts[0], self.names):
            parts = list(parts[0])
        given = [name for part in parts if (name := _named(part, self.names))]
        if not given or len(set(given)) < len(parts):
            message = _("Answer with the names of rows, each once. The rows are {names}.")
            raise Refusal(message.format(names=listing(self.names, 12)))
        return frozenset(given)

    def matches(self, given: Collection[str], value: Collection[str]) -> bool:
        return set(given) == set(value)

    def written(self, value: Collection[str]) -> str:
        return ", ".join(sorted(value))

    @property
    def how(self) -> Sequence[str]:
        if len(self.right) == 1:
            return Word(None, self.names).how
        return [_("Give the name of each row that you choose, in any order.")]

    @property
    def vocabulary(self) -> Sequence[str]:
        return self.names


@dataclass(frozen=True)
class Votes(Answer):
    """The votes of each class, as a dictionary."""

    classes: Sequence[str]

    def parse(self, text: str) -> dict[str, float]:
        """`a 3, b 2`, `3 a 2 b`, `a=3 b=2` or the dictionary itself. A share may be `2/3`."""
        spellings = sorted({*self.classes, *map(str, self.classes)}, key=len, reverse=True)
        name = "(?P<name>{})".format("|".join(map(re.escape, spellings)))
        # Where names hold digits, spaces are needed and a comma is no decimal mark.
        gap, marks = ("+", ".") if re.search(r"\d", "".join(spellings)) else ("*", ".,")
        count, text = rf"(?P<n>(?:\d+[{marks}]|\.)?\d+(?:/[1-9]\d*)?)", text[:500]
        for pair in (rf"""(?i)['"]?{name}['"]?[\s:=,]{gap}{count}""", rf"(?i){count}\s{gap}{name}"):
            rest = re.sub(r"[\s,;{}]", "", re.sub(pair, "", text))
            if (found := list(re.finditer(pair, text))) and not rest:
                return {
                    _named(match["name"], self.classes) or match["name"]: calculate(match["n"]) or 0
                    for match in found
                }
        message = _("Give each class with its votes, in the form: {example}")
        raise Refusal(message.format(example=self._example))

    def matches(self, given: Mapping[str, float], value: Any) -> bool:
        return isinstance(value, Mapping) and all(
            abs(given.get(name, 0) - value.get(name, 0)) < 0.04 for name in {*given, *value}
        )

    def written(self, value: Mapping[str, float]) -> str:
        return format_votes(value)

    def portable(self, text: str) -> str:
        votes = self.read(text).items()
        return ", ".join(f"{own_text(name)} {format_number(round(n, 4))}" for name, n in votes)

    @property
    def how(self) -> Sequence[str]:
        return [_("Write it in the form: {example}").format(example=self._example)]

    @property
    def choices(self) -> Sequence[str]:
        return [str(name) for name in self.classes]

    @property
    def _example(self) -> str:
        return ", ".join(f"{name} {n}" for n, name in enumerate(self.classes[:2], 7))


@dataclass(frozen=True)
class Option(Answer):
    """One of a numbered list of texts. `right` and the slips' answers count from 1."""

    texts: Sequence[str]

    def parse(self, text: str) -> int:
        """The option's number, its text, or its first word where that is such as `Yes, ...`."""
        texts = [fold(str(option)) for option in self.texts]
        starts = [re.split(r"[:,] |[:,](?=[^\x00-\x7f])", option)[0] for option in texts]
        known = {start: n for n, start in enumerate(starts, 1) if starts.count(start) == 1}
        known |= {option: n for n, option in enumerate(texts, 1)}
        known |= {str(n): n for n in range(1, len(texts) + 1)}
        if (chosen := known.get(fold(text).strip("(.)"), known.get(fold(text)))) is None:
            message = _("Answer with a number from 1 to {n}, or type /hint or /skip.")
            raise Refusal(message.format(n=len(texts)))
        return chosen

    @property
    def how(self) -> Sequence[str]:
        return [f"  {n}  {text}" for n, text in enumerate(self.texts, 1)]


def _named(text: str, words: Sequence[str]) -> str | None:
    """The word that a text spells, in English or in the current language."""
    code = word_codes([text], words)[0]
    return None if code is None else words[code]
