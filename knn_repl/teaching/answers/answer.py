"""What every kind of answer can do: read a typed line, and judge it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from knn_repl.language import Term, own_text
from knn_repl.refusal import Refusal

# Translators: words that may stand around an answer and add nothing to it, with | between them.
# Give counting words, endings and every word for "and". The English ones always work too.
FILLERS = Term("likely|a|an|row|rows|vote|votes|and")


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
    def parse(self, text: str) -> Any:
        """What the text says; Refusal if it is no answer. This tells nothing of right or wrong."""

    def read(self, text: str) -> Any:
        """Like parse, but `Likely a hybrid.` and `3 votes` are answers too."""
        try:
            return self.parse(text)
        except Refusal:
            return self.parse(self.without_fillers(text))

    def without_fillers(self, text: str) -> str:
        """The text with a comma for each filler. The answer's own words, such as row A, stay."""
        typed, own = text.lower(), {word.lower() for word in self.vocabulary}
        words = sorted(own | {*FILLERS.split("|"), *str(FILLERS).split("|")}, key=len, reverse=True)
        # Korean and Chinese words need no spaces around them.
        patterns = (
            rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else re.escape(word)
            for word in words
            if word and word in typed
        )
        if pattern := "|".join(patterns):
            text = re.sub(f"(?i){pattern}", lambda m: m[0] if m[0].lower() in own else " , ", text)
        return text.lstrip(" ,").rstrip(" ,.!。")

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

    @property
    def vocabulary(self) -> Sequence[str]:
        """The words that an answer is made of."""
        return self.choices

    def judge(self, text: str) -> Judgement:
        """Right, or wrong with the first slip that explains it; Refusal if it is no answer."""
        given = self.read(text)
        if self.matches(given, self.right):
            return Judgement(True)
        said = (slip.message for slip in self.slips if self.matches(given, slip.answer))
        return Judgement(False, next(said, ""))
