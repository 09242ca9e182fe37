"""Read a transcript without replaying it: its facts, its prompts and its recorded scores."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knn_repl.consoles.transcript import FORMAT, HEADER
from knn_repl.datasets.spelling import by_number
from knn_repl.language import Term, _, languages
from knn_repl.refusal import Refusal
from knn_repl.version import __version__
from knn_repl.wording import clipped

FACT = re.compile(r"# ([a-z]+): (.*)")
# A name, perhaps a [default], then ">" and what was typed.
PROMPT = re.compile(
    r"(?P<name>[^\s#{|].{0,79}?)(?: \[(?P<default>.*?)\])?(?<![ =-])>(?: (?P<typed>.*))?"
)
AS_RECORDED = Term("as recorded")
FIRST_VERSION = "0.1.0"  # it recorded no version, language, editions or scores
FIRST_LESSONS = ("nearest", "voting", "ties", "units", "testing", "choosing-k", "rare", "columns",
                 "own-file")  # fmt: skip


class Mark(NamedTuple):
    """A lesson's score, and how its part of the transcript replayed."""

    lesson: str
    score: str  # such as 3/4
    finished: bool
    replay: str
    checksum: str = ""  # of a lesson file


def facts(lines: list[str], kind: str) -> list[str]:
    """The text of each comment of this kind."""
    found = map(FACT.fullmatch, lines)
    return [fact[2].strip() for fact in found if fact and fact[1] == kind]


def version_of(lines: list[str]) -> str | None:
    """The version that saved a transcript; None if it was written by hand."""
    formats = [line.removeprefix(HEADER).strip() for line in lines if line.startswith(HEADER)]
    if formats and formats[0] != str(FORMAT):
        message = _(
            "It is in transcript format {given}; this version reads {own}. Update knn_repl."
        )
        raise Refusal(message.format(given=clipped(formats[0]), own=FORMAT))
    return [*facts(lines, "version"), FIRST_VERSION][0] if formats else None


def is_earlier(version: str | None) -> bool:
    """Whether a version came before the one that is running."""
    then, now = ([*map(int, re.findall(r"[0-9]{1,9}", v))] for v in (version or "", __version__))
    return bool(then) and then < now


def language_of(lines: list[str]) -> str:
    """The language that a transcript starts in."""
    language = [*facts(lines, "language"), "en"][0]
    if language not in languages():
        message = _("It is in the language '{code}'. Add that language to knn_repl to check it.")
        raise Refusal(message.format(code=clipped(language)))
    return language


def marks(scores: list[str], replay: str) -> list[Mark]:
    """Score facts, such as `3/4 finished nearest`, as marks."""
    found = (re.fullmatch(r"(\S+) (finished|stopped) (.+)", score) for score in scores)
    return [Mark(part[3], part[1], part[2] == "finished", replay) for part in found if part]


def recorded_scores(lines: list[str]) -> list[str]:
    """The score facts of a transcript of any version."""
    if version_of(lines) == FIRST_VERSION:
        return list(_first_version_scores(lines))
    return facts(lines, "score")


def _first_version_scores(lines: list[str]) -> Iterator[str]:
    """That version's files hold a score only as it was shown, in wording that is now fixed."""
    asked = lesson = ""
    for line in [*lines, "Lesson: "]:
        if typed := re.match(r"(?i)[^>]*> +/lesson +(?!stop\b)(.+?)(?: \w+=.*)?\s*$", line):
            asked = by_number(typed[1], FIRST_LESSONS)
        elif line.startswith("Lesson: "):
            if lesson:  # it was left half way, with no score shown
                yield f"? stopped {lesson}"
            lesson = asked
        elif score := re.match(r"Lesson (finished|stopped)\. Score: (\d+) of (\d+)", line):
            yield f"{score[2]}/{score[3]} {score[1]} {lesson}"
            lesson = ""
