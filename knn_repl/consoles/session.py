"""A conversation together with what has been on screen."""

from itertools import pairwise
from typing import NamedTuple

from knn_repl.chat.conversation import Conversation
from knn_repl.refusal import Refusal
from knn_repl.replies import (
    Error,
    Line,
    Note,
    Question,
    Record,
    Reply,
    SaveRequest,
    as_record,
    type_of,
)
from knn_repl.views.lines import plain
from knn_repl.views.text import hint_lines, prompt_text, text_lines

INTERRUPT = "^C"


class Entry(NamedTuple):
    """A line of the record that is not a reply."""

    kind: str  # "typed", "hint", or the name of a fact that a replay needs
    text: str


class Response(NamedTuple):
    """What came back for a line."""

    replies: list[Reply]
    columns: int

    @property
    def lines(self) -> list[Line]:
        """The replies as styled lines, with no blank one doubled or at the end."""
        lines = [line for reply in self.replies for line in text_lines(reply, self.columns)]
        lines = [line for before, line in pairwise([[("", "")], *lines]) if line or before]
        return lines[:-1] if lines and not lines[-1] else lines

    @property
    def text(self) -> str:
        """The replies as they appear on screen."""
        return "\n".join(map(plain, self.lines))

    @property
    def data(self) -> dict[str, Record]:
        """The replies as --json gives them, by type; of several of one type, the last."""
        return {record["type"]: record for record in map(as_record, self.replies)}


class Session:
    """Drives a conversation line by line.

    >>> Session().send("cars", "150 27", "5").data["verdict"]["k"]
    5
    """

    def __init__(self, conversation: Conversation | None = None) -> None:
        self.chat = conversation or Conversation()
        self.record: list[Entry | Response] = []
        self.refused = False
        self._asked: Question | None = None
        self._window = (0, 0)

    @property
    def prompt(self) -> str:
        """The prompt for the next line."""
        return prompt_text(self.chat.question)

    def hint(self) -> list[Line]:
        """The lines above the prompt; none if the same question has just been asked."""
        if self.chat.window != self._window:
            self._window = self.chat.window
            self.record.append(Entry("window", "{}x{}".format(*self._window)))
        question = self.chat.question
        if question == self._asked:
            return []
        self._asked = question
        lines = list(hint_lines(question, self.chat.window[0]))
        self.record += [Entry("hint", plain(line)) for line in lines]
        return lines

    def send(self, *lines: str) -> Response:
        """Type one or more lines, and get everything that they bring."""
        replies = [reply for line in lines for reply in self._exchange(line).replies]
        return Response(replies, self.chat.window[0])

    def interrupt(self) -> Response:
        """Ctrl-C at a prompt."""
        self.record.append(Entry("typed", self.prompt + INTERRUPT))
        return self._respond(self.chat.drop_query())

    def _exchange(self, line: str) -> Response:
        self.hint()
        typed, facts = Entry("typed", self.prompt + line), len(self.chat.files.facts)
        replies = [
            self._save(r) if isinstance(r, SaveRequest) else r for r in self.chat.answer(line)
        ]
        self.record += [*(Entry(*fact) for fact in self.chat.files.facts[facts:]), typed]
        new_query = any(type_of(reply) in ("verdict", "estimate", "dataset") for reply in replies)
        if new_query or (self.chat.activity and not any(isinstance(r, Error) for r in replies)):
            self._asked = None  # so the hint is shown again, even if the question is the same
        return self._respond(replies)

    def _respond(self, replies: list[Reply]) -> Response:
        self.refused |= any(isinstance(reply, Error) for reply in replies)
        response = Response(replies, self.chat.window[0])
        self.record.append(response)
        return response

    def _save(self, request: SaveRequest) -> Reply:
        from knn_repl.consoles.transcript import save

        try:
            save(self, request.path)
        except Refusal as refusal:
            return Error(str(refusal))
        return Note(f"Wrote {request.name}. knn-repl --check replays it as a test.")
