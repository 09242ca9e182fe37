"""Type a transcript's lines again, and compare the replies."""

import re
import tempfile
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.conversation import Conversation
from knn_repl.consoles.session import INTERRUPT, Session
from knn_repl.consoles.transcript import FACT, FORMAT, HEADER, PROMPT, as_written
from knn_repl.files import Files
from knn_repl.refusal import Refusal
from knn_repl.replies import Error, Score
from knn_repl.views.lines import plain
from knn_repl.wording import clipped

KINDS = (("{",), ("Verdict", "Tie"))  # how the lines begin that may take each other's place


class Failure(NamedTuple):
    """A line of a transcript that did not come true."""

    line: int
    expected: str
    actual: str


class Mark(NamedTuple):
    """A lesson's score, and how its part of the transcript replayed."""

    score: Score
    replay: str


class Replay:
    """One pass over a transcript. It reads beside that, and writes in a temporary folder."""

    def __init__(self, lines: list[str], folder: Path, first_line: int = 1) -> None:
        self.failures: list[Failure] = []
        self.checked = 0  # lines of replies that were compared
        self.marks: list[Mark] = []
        self.updated: list[str] = []  # the transcript, with what failed put right
        self.changed_files: list[str] = []
        self._checksums: dict[str, int] = {}  # where each file's checksum stands in `updated`
        self._expected_files: set[str] = set()  # those that the next typed line should read
        self._scores: list[Score] = []  # in the reply that is yet to be compared
        self._faults = (0, 0)  # how many failures and changed files earlier lessons account for
        self._fill = not any(self._is_expectation(line) for line in lines)
        with tempfile.TemporaryDirectory() as sandbox:
            self.session = Session(Conversation(Files(folder, sandbox=Path(sandbox))))
            self._run(list(enumerate(lines, first_line)))
        if activity := self.session.chat.activity:
            self._mark([r for r in activity.stop(self.session.chat) if isinstance(r, Score)])

    @staticmethod
    def _is_expectation(line: str) -> bool:
        return (
            bool(line.strip()) and not line.startswith(("#", "$ ")) and not PROMPT.fullmatch(line)
        )

    def _run(self, lines: list[tuple[int, str]]) -> None:
        while lines and (lines[0][1].startswith(("#", "$ ")) or not lines[0][1].strip()):
            self._comment(lines.pop(0)[1])
        actual, error = list(map(plain, self.session.hint())), ""
        section: list[tuple[int, str]] = []
        for number, line in lines:
            typed = self._typed(line, actual)
            if typed is None:
                section.append((number, line))
                continue
            self._compare(section, actual, error)
            self._check_prompt(number, line, typed)
            (actual, error), section = self._type(typed), []
        self._compare(section, actual, error)

    def _typed(self, line: str, actual: list[str]) -> str | None:
        """What was typed, if the line is a prompt's and not part of a reply."""
        prompt = self.session.prompt
        if (line + " ").startswith(prompt):
            return line[len(prompt) :]
        found = None if line.rstrip() in actual else PROMPT.fullmatch(line)
        return None if found is None else found["typed"] or ""

    def _check_prompt(self, number: int, line: str, typed: str) -> None:
        """A default in brackets may be left out, like any line."""
        written, prompt = line.removesuffix(typed).rstrip(), self.session.prompt.rstrip()
        if self.session.chat.finished:
            self.failures.append(Failure(number, line, "(the conversation has ended)"))
        elif written not in (prompt, re.sub(r" \[.*\]>$", ">", prompt)):
            self.failures.append(Failure(number, written, prompt))
            line = f"{prompt} {typed}".rstrip(" ")
        self.updated.append(line)

    def _type(self, typed: str) -> tuple[list[str], str]:
        """The lines that come back, and the refusal if there is one."""
        chat, known = self.session.chat, len(self.session.chat.files.facts)
        response = self.session.interrupt() if typed == INTERRUPT else self.session.send(typed)
        chat.replayed_progress, chat.files.replayed = "[]", []
        self._scores = [reply for reply in response.replies if isinstance(reply, Score)]
        for kind, text in chat.files.facts[known:]:
            if kind == "data":
                self._compare_checksum(text)
        self.changed_files += sorted(self._expected_files)
        self._expected_files.clear()
        hint = [] if chat.finished else self.session.hint()
        errors = [reply.message for reply in response.replies if isinstance(reply, Error)]
        return [*map(as_written, response.lines), *map(plain, hint)], "".join(errors[:1])

    def _compare_checksum(self, fact: str) -> None:
        name, comment = fact.partition(" ")[2], f"# data: {fact}"
        place = self._checksums.get(name)
        self._expected_files.discard(name)
        if place is not None and self.updated[place] != comment:
            self.updated[place] = comment
            self.changed_files.append(name)

    def _compare(self, section: list[tuple[int, str]], actual: list[str], error: str) -> None:
        """The section's lines must all be among the actual ones, in order."""
        comments = [line for _, line in section if line.startswith("#") and line not in actual]
        expected = [
            (n, line.rstrip()) for n, line in section if line.strip() and line not in comments
        ]
        self.checked += len(expected) if any(map(PROMPT.fullmatch, self.updated)) else 0
        place, repaired, failed = 0, [], False
        for number, line in expected:
            if line not in actual[place:]:
                like = _most_like(line, actual[place:] or actual)
                self.failures.append(Failure(number, line, error or like or "(nothing)"))
                line, failed = like, True
            if line in actual[place:]:
                place = actual.index(line, place) + 1
                repaired.append(line)
        if not (failed or self._fill):
            self.updated += [line for _, line in section if line not in comments]
        else:  # a trimmed reply stays trimmed
            whole = self._fill or not repaired or 2 * len(expected) > sum(map(bool, actual))
            self.updated += actual if whole else repaired
        self._mark(self._scores)
        for comment in comments:
            self._comment(comment)

    def _mark(self, scores: list[Score]) -> None:
        """A lesson answers only for what went wrong since the one before it."""
        for score in scores:
            before, self._faults = self._faults, (len(self.failures), len(self.changed_files))
            cause = "other data" if self._faults[1] > before[1] else "differs"
            self.marks.append(Mark(score, cause if self._faults[0] > before[0] else "ok"))

    def _comment(self, line: str) -> None:
        """Most comments mean nothing. Some hold a fact that the replay needs."""
        chat = self.session.chat
        if (header := HEADER.match(line)) and header[1] != str(FORMAT):
            raise Refusal(
                f"It is in transcript format {clipped(header[1])}; "
                f"this version reads {FORMAT}. Update knn_repl."
            )
        kind, text = fact.groups() if (fact := FACT.fullmatch(line)) else ("", "")
        if kind == "window" and (size := re.fullmatch(r"(\d{1,3})x(\d{1,3})", text.strip())):
            chat.window = (max(20, int(size[1])), max(10, int(size[2])))
        elif kind == "folder":
            chat.files.folders = (chat.files.folders[0], chat.files.folders[0] / text)
        elif kind == "exists":
            chat.files.replayed.append((kind, text))
        elif kind == "progress":
            chat.replayed_progress = text
            chat.files.replayed.append((kind, text))
        elif kind == "data":
            name = text.partition(" ")[2]
            self._checksums[name] = len(self.updated)
            self._expected_files.add(name)
            chat.files.handed_in.add(name)
        self.updated.append(line)


def _most_like(line: str, actual: list[str]) -> str:
    """The line that probably took the expected one's place: one that starts alike, if any."""
    kind = next((starts for starts in KINDS if line.startswith(starts)), line[:12])
    alike = [other for other in actual if other.startswith(kind)] or list(filter(None, actual))
    return next(iter(get_close_matches(line[:300], alike[:500], 1, 0)), "")
