"""Type a transcript's lines again, and compare the replies."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.conversation import Conversation
from knn_repl.consoles import recorded
from knn_repl.consoles.pairing import counterparts
from knn_repl.consoles.recorded import FACT, FIRST_VERSION, PROMPT, Mark
from knn_repl.consoles.response import speaking
from knn_repl.consoles.session import Session
from knn_repl.consoles.transcript import HEADER, INTERRUPT, VERSION, as_written, score_entries
from knn_repl.files import Files, file_name
from knn_repl.language import Term
from knn_repl.replies import Error, Reply
from knn_repl.views.lines import plain


class Failure(NamedTuple):
    """A line of a transcript that did not come true."""

    line: int
    expected: str
    actual: str


class OtherEdition(Exception):
    """The transcript's answers belong to questions that the built-in lesson no longer asks."""


class Replay:
    """One pass over a transcript. It reads beside that, and writes in a temporary folder."""

    def __init__(self, lines: list[str], folders: list[Path], first_line: int) -> None:
        self.failures: list[Failure] = []
        self.checked = 0  # lines of replies that were compared
        self.marks: list[Mark] = []
        self.updated: list[str] = []  # the transcript, with what failed put right
        self.changed_files: list[str] = []
        self.version = recorded.version_of(lines)
        self.is_older = recorded.is_earlier(self.version)
        self._checksums: dict[str, int] = {}  # where each file's checksum stands in `updated`
        self._replies: list[Reply] = []  # that are yet to be compared
        self._headlines: list[str] = []  # those of their lines that give a verdict or a tie
        self._faults = (0, 0)  # how many failures and changed files earlier lessons account for
        self._fill = not any(self._is_expectation(line) for line in lines)
        language = recorded.language_of(lines)
        with tempfile.TemporaryDirectory() as sandbox, speaking(language):
            self.session = Session(Conversation(Files(*folders, sandbox=Path(sandbox))), language)
            self._run(list(enumerate(lines, first_line)))
            self._mark(self.session.unfinished())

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
            self._check_prompt(number, line, typed, error)
            (actual, error), section = self._type(typed), []
        self._compare(section, actual, error)

    def _typed(self, line: str, actual: list[str]) -> str | None:
        """What was typed, if the line is a prompt's and not part of a reply."""
        prompt = self.session.prompt
        if (line + " ").startswith(prompt):
            return line[len(prompt) :]
        found = None if line.rstrip() in actual else PROMPT.fullmatch(line)
        return None if found is None else found["typed"] or ""

    def _check_prompt(self, number: int, line: str, typed: str, error: str) -> None:
        """A default in brackets may be left out, like any line. `error` is the last refusal."""
        written, prompt = line.removesuffix(typed).rstrip(), self.session.prompt.rstrip()
        if self.session.chat.finished:
            self.failures.append(Failure(number, line, Term("(the conversation has ended)")))
        elif written not in (prompt, re.sub(r" \[.*\]>$", ">", prompt)):
            self.failures.append(
                Failure(number, written, f"{prompt} ({error})" if error else prompt)
            )
            line = f"{prompt} {typed}".rstrip(" ")
        self.updated.append(line)

    def _type(self, typed: str) -> tuple[list[str], str]:
        """The lines that come back, and the refusal if there is one."""
        chat, known = self.session.chat, len(self.session.chat.files.facts)
        response = self.session.interrupt() if typed == INTERRUPT else self.session.send(typed)
        self._compare_facts(chat.files.facts[known:], chat.files.replayed)
        chat.files.replayed = []
        self._replies = response.replies
        headlines = (line for line in response.lines if line and line[0][0] in ("verdict", "tie"))
        self._headlines = list(map(plain, headlines))
        hint = [] if chat.finished else self.session.hint()
        errors = [reply.message for reply in response.replies if isinstance(reply, Error)]
        return [*map(as_written, response.lines), *map(plain, hint)], "".join(errors[:1])

    def _compare_facts(self, now: list[tuple[str, str]], then: list[tuple[str, str]]) -> None:
        """Notice the lessons and files that are not what they were."""
        edition, saved = dict(now).get("edition"), dict(then).get("edition")
        if edition != saved and (saved or self.version == FIRST_VERSION):
            raise OtherEdition
        read = {text.partition(" ")[2]: text for kind, text in now if kind == "data"}
        for name, text in (pair for pair in read.items() if pair[0] in self._checksums):
            if self.updated[self._checksums[name]] != f"# data: {text}":
                self.updated[self._checksums[name]] = f"# data: {text}"
                self.changed_files.append(name)
        expected = (text.partition(" ")[2] for kind, text in then if kind == "data")
        self.changed_files += [name for name in expected if name not in read]

    def _compare(self, section: list[tuple[int, str]], actual: list[str], error: str) -> None:
        """The section's lines must all be among the actual ones, in order."""
        comments = [line for _, line in section if line.startswith("#") and line not in actual]
        expected = [
            (n, line.rstrip()) for n, line in section if line.strip() and line not in comments
        ]
        self.checked += len(expected) if any(map(PROMPT.fullmatch, self.updated)) else 0
        found = counterparts([line for _, line in expected], actual, self._headlines)
        failed = [
            Failure(number, line, error or like or Term("(nothing)"))
            for (number, line), like in zip(expected, found, strict=True)
            if like != line
        ]
        self.failures += failed
        repaired = list(filter(None, found))
        if not (failed or self._fill):
            self.updated += [line for _, line in section if line not in comments]
        else:  # a trimmed reply stays trimmed
            whole = self._fill or not repaired or 2 * len(expected) > sum(map(bool, actual))
            self.updated += actual if whole else repaired
        self._mark(self._replies)
        for comment in comments:
            self._comment(comment)

    def _mark(self, replies: list[Reply]) -> None:
        """A lesson answers only for what went wrong since the one before it."""
        for entry in score_entries(replies):
            before, self._faults = self._faults, (len(self.failures), len(self.changed_files))
            if self._faults[0] == before[0]:
                replay = Term("ok")
            elif self._faults[1] > before[1]:
                replay = Term("other data")
            else:
                replay = Term("earlier version") if self.is_older else Term("differs")
            for mark in recorded.marks([entry.text], replay):
                self.marks.append(mark._replace(checksum=self._checksum_of(mark.lesson)))

    def _checksum_of(self, lesson: str) -> str:
        """Of the lesson file that was read last under this name; empty for a built-in lesson."""
        read = (
            text.split(" ", 1) for kind, text in self.session.chat.files.facts if kind == "data"
        )
        return {file_name(name): checksum for checksum, name in read}.get(lesson, "")

    def _comment(self, line: str) -> None:
        """Most comments mean nothing. Some hold a fact, mostly about the next typed line."""
        chat = self.session.chat
        kind, text = fact.groups() if (fact := FACT.fullmatch(line)) else ("", "")
        chat.files.replayed.append((kind, text))
        if kind == "window" and (size := re.fullmatch(r"(\d{1,3})x(\d{1,3})", text.strip())):
            chat.resize(int(size[1]), int(size[2]))
        elif kind == "folder":
            own, *others = chat.files.folders
            chat.files.folders = (own, own / text, *others)
        elif kind == "data":
            name = text.partition(" ")[2]
            self._checksums[name] = len(self.updated)
            chat.files.handed_in.add(name)
        if line.startswith(HEADER):
            self.updated += [line, VERSION]
        elif kind != "version" or not self.version:
            self.updated.append(line)
