"""A conversation together with what has been on screen."""

import sys
from collections.abc import Callable
from copy import copy

from knn_repl.chat.commands.session import SaveRequest
from knn_repl.chat.conversation import Conversation
from knn_repl.consoles import transcript
from knn_repl.consoles.response import Response, Shown
from knn_repl.consoles.transcript import INTERRUPT, Entry
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Error, Line, Note, Question, Reply, type_of
from knn_repl.views.lines import plain
from knn_repl.views.text import hint_lines, prompt_text
from knn_repl.wording import clipped


class Session:
    """Drives a conversation line by line.

    >>> Session().send("cars", "150 27", "5").data["verdict"]["k"]
    5
    """

    def __init__(self, conversation: Conversation | None = None, language: str = "") -> None:
        self.chat = conversation or Conversation()
        self.chat.language = language or self.chat.language
        self.record: list[Entry | Response] = []
        self.refused = False  # some line got an error
        self.faulted = False  # and the error was the program's own
        self._asked: Question | None = None
        self._window = (0, 0)

    @property
    def prompt(self) -> str:
        """The prompt for the next line."""
        return prompt_text(self.chat.question)

    def hint(self) -> list[Line]:
        """The lines above the prompt; none if the same question has just been asked."""
        if not self.record:
            self.record.append(Entry("language", self.chat.language))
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
        said = [pair for line in lines for pair in self._exchange(line).said]
        return Response(said, self.chat.window[0])

    def attempt(self, line: str, show: Callable[[Response], Shown]) -> Shown:
        """Like send, for a console: if the line or showing its reply fails, nothing changes."""
        self.hint()
        recorded = len(self.record)
        try:
            with self.chat.all_or_nothing():
                shown = show(self._exchange(line))
                prompt_text(self.chat.question)  # the conversation must be able to go on
            return shown
        except BaseException as error:
            del self.record[recorded:]
            if not isinstance(error, Exception):
                raise
            self.record.append(Entry("typed", self.prompt + line))
            return show(self.fault(error))

    def fault(self, error: Exception) -> Response:
        """One line about an error that nobody foresaw. python -X dev gives the traceback."""
        if sys.flags.dev_mode:
            raise error
        self.faulted = True
        message = _(
            "That failed because of a fault in knn_repl ({error}). Everything else is as it was."
        )
        return self.respond([Error(message.format(error=clipped(repr(error), 200)))])

    def interrupt(self) -> Response:
        """Ctrl-C at a prompt."""
        self.hint()
        self.record.append(Entry("typed", self.prompt + INTERRUPT))
        return self.respond(self.chat.drop_query())

    def stopped(self) -> Response:
        """Ctrl-C in a job. A replay has nothing to type, so the record gets only a comment."""
        self.record.append(Entry("note", "a job was stopped with Ctrl-C"))
        return self.response([Note(_("Stopped. Everything else is as it was."))])

    def unfinished(self) -> list[Reply]:
        """What a running activity would say if it stopped now, such as the score so far."""
        return list(self.chat.activity.stop(copy(self.chat))) if self.chat.activity else []

    def response(self, replies: list[Reply]) -> Response:
        """Replies in the language and width of the moment."""
        return Response([(reply, self.chat.language) for reply in replies], self.chat.window[0])

    def respond(self, replies: list[Reply]) -> Response:
        """Record replies as shown."""
        self.refused |= any(isinstance(reply, Error) for reply in replies)
        self.record.append(response := self.response(replies))
        return response

    def _exchange(self, line: str) -> Response:
        self.hint()
        typed, known = Entry("typed", self.prompt + line), len(self.chat.files.facts)
        replies = [
            self._save(r) if isinstance(r, SaveRequest) else r for r in self.chat.answer(line)
        ]
        facts = [Entry(*fact) for fact in self.chat.files.facts[known:]]
        self.record += [*facts, *transcript.score_entries(replies), typed]
        new_query = any(type_of(reply) in ("verdict", "estimate", "dataset") for reply in replies)
        if new_query or (self.chat.activity and not any(isinstance(r, Error) for r in replies)):
            self._asked = None  # so the hint is shown again, even if the question is the same
        return self.respond(replies)

    def _save(self, request: SaveRequest) -> Reply:
        record = [*self.record, *transcript.score_entries(self.unfinished())]
        try:
            transcript.save(record, self.chat.files, request.path)
        except Refusal as refusal:
            return Error(str(refusal))
        message = _("Wrote {name}. knn-repl --check replays it as a test.")
        return Note(message.format(name=request.name))
