"""What every kind of answer can do: read a typed line, and judge it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from knn_repl.language import own_text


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
