"""Read and judge typed answers, for lessons, practice and homework alike."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from knn_repl.datasets.spelling import fold, word_codes
from knn_repl.language import Term, _, own_text
from knn_repl.refusal import Refusal
from knn_repl.teaching.arithmetic import LONGEST, calculate
from knn_repl.wording import format_number, format_votes, listing

TIE = Term("tie")
NONE = Term("none")
# Translators: the numbers 0 to 10 as a student may type them, with | between them.
NUMBER_WORDS = Term("zero|one|two|three|four|five|six|seven|eight|nine|ten")
AND = Term("and")
EXACT = 1e-9  # allows for rounding in binary


class Slip(NamedTuple):
    """A usual wrong answer, and what to say about it."""

    answer: Any
    message: str


class Judgement(NamedTuple):
    """Whether an answer is right. If it is a known slip, `message` names the mistake."""

    right: bool
    message: str = ""


@dataclass(frozen=True)
class Answer(ABC):
    """The right answer to a question, with the usual wrong ones."""

    right: Any
    slips: Sequence[Slip] = field(default=(), kw_only=True)

    @abstractmethod
    def read(self, text: str) -> Any:
        """What the text says; Refusal if it is no answer. This tells nothing of right or wrong."""

    def matches(self, given: Any, value: Any) -> bool:
        """Whether what was read is close enough to a value."""
        return bool(given == value)

    def confusable(self, value: Any, other: Any) -> bool:
        """Whether one typed answer might be taken for both values."""
        return self.matches(other, value)

    def written(self, value: Any) -> str:
        """A value as a student would type it."""
        return value if isinstance(value, str) else str(value)

    def portable(self, text: str) -> str:
        """A typed answer with its words in English, so that it is read alike in any language."""
        return str(own_text(self.written(self.read(text))))

    @property
    def typed(self) -> str:
        """The right answer as a student would type it."""
        return self.written(self.right)

    @property
    def how(self) -> Sequence[str]:
        """Lines that say how to answer."""
        return ()

    @property
    def choices(self) -> Sequence[str]:
        """What Tab offers."""
        return ()

    def judge(self, text: str) -> Judgement:
        """Right, or wrong with the first slip that explains it; Refusal if it is no answer."""
        given = self.read(text)
        if self.matches(given, self.right):
            return Judgement(True)
        said = (slip.message for slip in self.slips if self.matches(given, slip.answer))
        return Judgement(False, next(said, ""))


@dataclass(frozen=True)
class Number(Answer):
    """An int must be exact. A float may be off by 1%, or be rounded to two digits."""

    def read(self, text: str) -> float:
        """Beside an answer of at most 1, 40% means 0.4."""
        if (given := _number_in(text)) is None:
            raise Refusal(_("Answer with a number, or type /hint or /skip."))
        return given / 100 if "%" in text and abs(self.right) <= 1 else given

    def matches(self, given: float, value: float) -> bool:
        if isinstance(value, int):
            return abs(given - value) < EXACT
        return math.isclose(given, value, rel_tol=0.01) or given == float(f"{value:.2g}")

    def confusable(self, value: float, other: float) -> bool:
        rounded = [float(f"{number:.2g}") for number in (value, other)]
        near = math.isclose(value, other, rel_tol=0.025) or rounded[0] == rounded[1]
        too_short = self._rounded_too_far(other) or self._rounded_too_far(rounded[1])
        return (
            near or too_short or self.matches(rounded[1], value) or self.matches(rounded[0], other)
        )

    def written(self, value: float) -> str:
        return format_number(value, 4)

    def portable(self, text: str) -> str:
        self.read(text)
        return _in_digits(text)

    def judge(self, text: str) -> Judgement:
        if self._rounded_too_far(self.read(text)):
            raise Refusal(_("That is rounded too far to tell. Give at least two digits."))
        return super().judge(text)

    def _rounded_too_far(self, given: float) -> bool:
        near = isinstance(self.right, float) and given == float(f"{self.right:.1g}")
        return near and not self.matches(given, self.right)


@dataclass(frozen=True)
class Percentage(Answer):
    """A share from 0 to 1, which may be off by half a percentage point."""

    def read(self, text: str) -> float:
        """95, 95%, 0.95 and 19/20 all mean the same."""
        if (given := _number_in(text)) is None:
            raise Refusal(_("Answer with a number, such as 80%, or type /hint or /skip."))
        is_share = given < 1 or (given == 1 and not self.matches(0.01, self.right))
        return given if is_share and "%" not in text else given / 100

    def matches(self, given: float, value: float) -> bool:
        return abs(given - value) <= 0.005 + EXACT

    def confusable(self, value: float, other: float) -> bool:
        return abs(value - other) < 0.011

    def written(self, value: float) -> str:
        return f"{value:.1%}"

    def portable(self, text: str) -> str:
        self.read(text)
        return _in_digits(text)

    def judge(self, text: str) -> Judgement:
        judgement = super().judge(text)
        if judgement == Judgement(False) and self.matches(self.read(text), 1 - self.right):
            return Judgement(False, Term("That is the other side of it: 100% minus the answer."))
        return judgement


@dataclass(frozen=True)
class Word(Answer):
    """One of some words: a class, TIE, or the name of a row."""

    words: Sequence[str]

    def read(self, text: str) -> str:
        """`Likely a hybrid.` is read too, since that is how the app gives a verdict."""
        bare = re.sub(r"(?i)^(likely |an? |row |\()+|[.!。)]$", "", text.strip())
        word = _named(text, self.words) or _named(bare, self.words)
        several = {_named(part, self.words) for part in re.split(" and |, ", bare[:LONGEST])}
        if word is None and TIE in self.words and len(several) > 1 and None not in several:
            return TIE  # naming the tied classes says so too
        if word is None:
            message = _("Answer {words}, or type /hint or /skip.")
            raise Refusal(message.format(words=listing(self.words, 12, "or")))
        return word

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

    def read(self, text: str) -> frozenset[str]:
        """`A, C and D`; names of one letter need no spaces: `acd`."""
        parts = re.split(r"[\s,;&、]+", text[:LONGEST].strip().rstrip("."))
        parts = [part for part in parts if part and not _named(part, [AND])]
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


@dataclass(frozen=True)
class Votes(Answer):
    """The votes of each class, as a dictionary."""

    classes: Sequence[str]

    def read(self, text: str) -> dict[str, float]:
        """`a 3, b 2`, `3 a 2 b`, `a=3 b=2` or the dictionary itself. A share may be `2/3`."""
        spellings = sorted({*self.classes, *map(str, self.classes)}, key=len, reverse=True)
        name = "(?P<name>{})".format("|".join(map(re.escape, spellings)))
        # Where names hold digits, spaces are needed and a comma is no decimal mark.
        gap, marks = ("+", ".") if re.search(r"\d", "".join(spellings)) else ("*", ".,")
        count, text = rf"(?P<n>(?:\d+[{marks}]|\.)?\d+(?:/[1-9]\d*)?)", text[:500]
        for pair in (rf"""(?i)['"]?{name}['"]?[\s:=]{gap}{count}""", rf"(?i){count}\s{gap}{name}"):
            rest = re.sub(rf"[\s,;{{}}、]|and|{re.escape(str(AND))}", "", re.sub(pair, "", text))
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

    def read(self, text: str) -> int:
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


def distance_slips(gaps: Sequence[float], metric: str | float = "euclidean") -> Iterator[Slip]:
    """The usual wrong distances, given each feature's gap as the metric sees it."""
    gaps = [abs(float(gap)) for gap in gaps]
    if metric != "euclidean":
        message = Term("That is the Euclidean distance, but another metric is set.")
        yield Slip(math.hypot(*gaps), message)
        return
    squared = sum(gap * gap for gap in gaps)
    yield Slip(squared, Term("That is the squared distance. Take its square root."))
    yield Slip(sum(gaps), Term("That sums the gaps: the Manhattan distance. Square them first."))


def unscaled_slips(raw_gaps: Sequence[float], scaled: bool = True) -> Iterator[Slip]:
    """The Euclidean distance of a student who forgets the scaling, or else the weights."""
    distance = math.hypot(*raw_gaps)
    if scaled:
        yield Slip(distance, Term("That is the distance before scaling."))
        yield Slip(distance**2, Term("That is the squared distance before scaling."))
    else:
        yield Slip(distance, Term("That is the distance before weighting."))
        yield Slip(distance**2, Term("That is the squared distance before weighting."))


def _number_in(text: str) -> float | None:
    """The last part of `d = sqrt(136) ≈ 11.66`, without any percent sign."""
    last = re.split("[=≈~]", text)[-1].strip()
    return calculate(_in_digits(last).removesuffix("%"))


def _in_digits(text: str) -> str:
    """`seven` as `7`. Any other text stays as it is."""
    for words in (NUMBER_WORDS.split("|"), str(NUMBER_WORDS).split("|"), [NONE]):
        if (number := word_codes([text], words)[0]) is not None:
            return str(number)
    return text


def _named(text: str, words: Sequence[str]) -> str | None:
    """The word that a text spells, in English or in the current language."""
    code = word_codes([text], words)[0]
    return None if code is None else words[code]
