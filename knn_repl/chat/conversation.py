"""Hand each typed line to a command, a lesson, or the question that is waiting."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from knn_repl.chat.commands import find_command
from knn_repl.chat.files import Files
from knn_repl.chat.welcome import dataset_question
from knn_repl.refusal import Refusal
from knn_repl.replies import Error, Note, Question, Reply

if TYPE_CHECKING:  # these need numpy, which the first prompt does not wait for
    from knn_repl.chat.lessons.player import Player
    from knn_repl.chat.state import State
    from knn_repl.datasets.opening import Opened

Replies = Iterator[Reply]
LONGEST_LINE = 200_000


class Conversation:
    """One user's conversation. It neither reads the keyboard nor prints."""

    def __init__(self, files: Files | None = None) -> None:
        self.files = files or Files(Path())
        self.loaded: State | None = None
        self.unlabelled: Opened | None = None  # a file that waits for the label question
        self.lesson: Player | None = None
        self.keeps_progress = False  # only a terminal reads and saves lesson progress
        self.replayed_progress = "[]"  # what a transcript says was saved at the time
        self.window = (80, 24)
        self.abridged = True  # cap long tables
        self.report: Callable[[float], None] = lambda done: None  # progress of a long job
        self.backstage = False  # a lesson runs its own lines in such a conversation
        self.verdicts = 0
        self.finished = False

    @property
    def state(self) -> "State":
        """The dataset and everything that depends on it."""
        if self.loaded is None:
            raise Refusal("Choose a dataset first: type cars, for example, or /load and a file.")
        return self.loaded

    @state.setter
    def state(self, state: "State") -> None:
        self.loaded = state

    @property
    def gives_tips(self) -> bool:
        """A lesson says for itself what to try next."""
        return not (self.lesson or self.backstage)

    @property
    def question(self) -> Question:
        """What the conversation is waiting for."""
        if self.lesson and not self.unlabelled:
            return self.lesson.question
        if not self.loaded and not self.unlabelled:
            return dataset_question()
        from knn_repl.chat.dialogue import next_question

        return next_question(self)

    def answer(self, line: str) -> list[Reply]:
        """Take one line. A refused or interrupted line changes nothing."""
        before = self.loaded, self.unlabelled, self.lesson, self.verdicts
        try:
            if len(line) > LONGEST_LINE:
                raise Refusal(f"That line is over {LONGEST_LINE:,} characters. Type a shorter one.")
            return list(self.lesson.hear(self, line) if self.lesson else self.carry_out(line))
        except BaseException as error:
            self.loaded, self.unlabelled, self.lesson, self.verdicts = before
            if isinstance(error, MemoryError):
                return [Error("This computer has too little memory for that. Use fewer rows.")]
            if isinstance(error, Refusal):
                return [Error(str(error))]
            raise

    def carry_out(self, line: str) -> Replies:
        """Run a command, or answer the waiting question."""
        if found := find_command(line, self):
            command, rest = found
            return command.run(self, rest)
        from knn_repl.chat.dialogue import take_answer

        return take_answer(self, line)

    def drop_query(self) -> list[Reply]:
        """Forget the query or file in progress, and keep the rest."""
        if self.unlabelled:
            name, self.unlabelled = self.unlabelled.name, None
            return [Note(f"Left {name} unloaded.")]
        if self.loaded and (self.loaded.answers or self.loaded.waiting):
            self.loaded = self.loaded._replace(answers=(), waiting=None)
            return [Note("Dropped the query.")]
        return []
