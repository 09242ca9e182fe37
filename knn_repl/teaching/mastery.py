"""How well each skill is known, and which to practise next."""

from collections.abc import Mapping
from typing import NamedTuple

from knn_repl.replies import Record
from knn_repl.teaching.questions import SKILLS

IN_A_ROW = 3  # right answers, without hints, that master a skill


class Standing(NamedTuple):
    """The record of one skill."""

    asked: int = 0
    right: int = 0
    streak: int = 0
    mastered: bool = False  # once earned, it stays

    def after(self, right: bool, hinted: bool) -> "Standing":
        """The record after one more answer."""
        streak = self.streak + 1 if right and not hinted else 0
        mastered = bool(self.mastered) or streak >= IN_A_ROW
        return Standing(self.asked + 1, self.right + right, streak, mastered)


class Attempt(NamedTuple):
    """How one question went."""

    skill: str
    right: bool | None  # None if it was skipped
    slip: str  # the mistake, if it is a known one
    answer: str  # the right one
    streak: int


class Mastery(NamedTuple):
    """Every skill at a glance."""

    skills: dict[str, Record]  # the fields of each one's Standing


def standings(*records: Mapping[str, Record]) -> dict[str, Standing]:
    """Every skill's standing. Where records differ, the one with most answers counts."""

    def known(counts: Record) -> Standing:
        return Standing(**{key: counts[key] for key in Standing._fields if key in counts})

    return {
        name: max((known(record.get(name, {})) for record in records), default=Standing())
        for name in SKILLS
    }


def weakest(skills: Mapping[str, Standing], just_missed: str = "") -> str:
    """The unfinished skill with most misses, or else the first in the order of teaching.

    A skill that was just missed rests for one question. When all are done, they take turns.
    """

    def urgency(name: str) -> tuple[bool, bool, int]:
        asked, right, streak, _mastered = skills[name]
        done = streak >= IN_A_ROW
        return name == just_missed, done, asked if done else right - asked

    return min(skills, key=urgency)
