"""Answers that are numbers, and how far they may be off."""

import math
import re

from knn_repl.datasets.spelling import word_codes
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.teaching.answers.answer import Answer, Judgement
from knn_repl.teaching.answers.arithmetic import calculate
from knn_repl.wording import format_number

NONE = Term("none")
# Translators: the numbers 0 to 10 as a student may type them, with | between them.
NUMBER_WORDS = Term("zero|one|two|three|four|five|six|seven|eight|nine|ten")
EXACT = 1e-9  # allows for rounding in binary


class Calculated(Answer):
    """A number, which may be typed as a calculation."""

    def portable(self, text: str) -> str:
        """The calculation is kept as it was typed."""
        self.read(text)
        return _in_digits(self.without_fillers(text))


class Number(Calculated):
    """An int must be exact. A float may be off by 1%, or be rounded to two digits."""

    def parse(self, text: str) -> float:
        """Beside an answer of at most 1, 40% means 0.4."""
        if (given := _number_in(text)) is None:
            raise Refusal(_("Answer with a number, or type /hint or /skip."))
        return given / 100 if "%" in text and abs(self.right) <= 1 else given

    def matches(self, given: float, value: float) -> bool:
        if isinstance(value, int):
            return abs(given - value) < EXACT
        return math.isclose(given, value, rel_tol=0.01) or given == _rounded(value, 2)

    def confusable(self, value: float, other: float) -> bool:
        short_value, short_other = _rounded(value, 2), _rounded(other, 2)
        near = math.isclose(value, other, rel_tol=0.025) or short_value == short_other
        near_if_rounded = self.matches(short_other, value) or self.matches(short_value, other)
        return near or near_if_rounded or any(map(self._rounded_too_far, (other, short_other)))

    def written(self, value: float) -> str:
        return format_number(value, 4)

    def judge(self, text: str) -> Judgement:
        if self._rounded_too_far(self.read(text)):
            raise Refusal(_("That is rounded too far to tell. Give at least two digits."))
        return super().judge(text)

    def _rounded_too_far(self, given: float) -> bool:
        near = isinstance(self.right, float) and given == _rounded(self.right, 1)
        return near and not self.matches(given, self.right)


class Percentage(Calculated):
    """A share from 0 to 1, which may be off by half a percentage point."""

    def parse(self, text: str) -> float:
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

    def judge(self, text: str) -> Judgement:
        judgement = super().judge(text)
        if judgement == Judgement(False) and self.matches(self.read(text), 1 - self.right):
            return Judgement(False, Term("That is the other side of it: 100% minus the answer."))
        return judgement


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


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
