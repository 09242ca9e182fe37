"""The teacher's TOML file, which says what to ask."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets.cards import check_keys, read_toml
from knn_repl.language import _
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Record
from knn_repl.teaching.questions import SKILLS, ask_in_turn, choice
from knn_repl.wording import clipped

FORMAT = 1
MOST_QUESTIONS, MOST_POINTS, MOST_WRONG, LONGEST_TEXT = 50, 1000, 7, 2000
FILE_KEYS = {"format": int, "title": str, "seed": int, "question": list}
SKILL_KEYS = {"skill": str, "ask": str, "count": int, "points": float}
CHOICE_KEYS = {"text": str, "right": str, "wrong": list, "points": float}


class Task(NamedTuple):
    """One question of every paper. Each student gets it with other numbers."""

    points: float
    skill: str
    ask: str = ""
    text: str = ""  # this and the rest are for the teacher's own question
    options: tuple[str, ...] = ()  # the right one first


class Assignment(NamedTuple):
    """What the teacher asked for."""

    title: str
    seed: int | str | None  # None until one is drawn
    tasks: list[Task]


def read_assignment(path: Path) -> Assignment:
    """Read and check the file. A mistake is named by its question and key."""
    given = read_toml(path)
    if not isinstance(given.get("question", []), list):  # [question], with single brackets
        given["question"] = []
    check_keys(given, FILE_KEYS, path.name)
    if given.get("format", FORMAT) != FORMAT:
        raise _fault(path.name, _("format must be {n}.").format(n=FORMAT))
    tasks: list[Task] = []
    turns: Counter[str] = Counter()
    for number, entry in enumerate(given.get("question", []), 1):
        where = _("{name}, question {n}").format(name=path.name, n=number)
        own = isinstance(entry, dict) and "skill" not in entry and {"text", "right"} & set(entry)
        entry = check_keys(entry, CHOICE_KEYS if own else SKILL_KEYS, where)
        tasks += [_own_task(entry, where)] if own else _skill_tasks(entry, where, turns)
    if not 1 <= len(tasks) <= MOST_QUESTIONS:
        message = _("A paper needs 1 to {n} questions. Start each with [[question]].")
        raise _fault(path.name, message.format(n=MOST_QUESTIONS))
    return Assignment(given.get("title", path.stem), given.get("seed"), tasks)


def _skill_tasks(entry: Record, where: str, turns: Counter[str]) -> list[Task]:
    """Unless `ask` picks one kind of question, the skill's kinds take turns through the paper."""
    skill = _one_of(entry, "skill", SKILLS, where)
    ask = _one_of(entry, "ask", SKILLS[skill].kinds, where) if "ask" in entry else ""
    points = _amount(entry, "points", MOST_POINTS, where)
    first, count = turns[skill], _amount(entry, "count", MOST_QUESTIONS, where)
    turns[skill] += count
    return [Task(points, skill, ask or ask_in_turn(skill, first + n)) for n in range(count)]


def _own_task(entry: Record, where: str) -> Task:
    for key in ("text", "right"):
        if not 0 < len(entry.get(key, "").strip()) <= LONGEST_TEXT:
            message = _("{key} needs a text of 1 to {n:,} characters.")
            raise _fault(where, message.format(key=key, n=LONGEST_TEXT))
    given = [entry["right"], *entry.get("wrong", [])]
    texts = (" ".join(text.split()) for text in given if isinstance(text, str))
    options = tuple(dict.fromkeys(text for text in texts if 0 < len(text) <= LONGEST_TEXT))
    if len(options) < len(given) or not 1 <= len(options) - 1 <= MOST_WRONG:
        message = _(
            "wrong needs 1 to {n} texts in quotes that differ from each other and from right."
        )
        raise _fault(where, message.format(n=MOST_WRONG))
    points = _amount(entry, "points", MOST_POINTS, where)
    return Task(points, choice.SKILL, "", entry["text"].strip(), options)


def _one_of(entry: Record, key: str, known: Record, where: str) -> str:
    value: str = entry.get(key, "")
    if value not in known:
        message = _("{key} cannot be '{value}'.") if value else _("{key} is missing.")
        cause = message.format(key=key, value=clipped(value))
        raise _fault(where, str(suggest(cause, value, known)))
    return value


def _amount(entry: Record, key: str, most: int, where: str) -> Any:
    if not 0 < (value := entry.get(key, 1)) <= most:
        message = _("{key} must be more than 0 and at most {n:,}.")
        raise _fault(where, message.format(key=key, n=most))
    return value


def _fault(where: str, cause: str) -> Refusal:
    return Refusal(f"{where}: {cause}")
