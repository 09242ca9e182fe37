"""What a command may see and change of a conversation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from knn_repl.files import Files
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Question, Record, Replies, Reply

if TYPE_CHECKING:  # it needs numpy, which the first prompt does not wait for
    from knn_repl.chat.state import State


class Dialogue(Protocol):
    """Something that asks its own questions. It never changes: it puts a new one in its place."""

    @property
    def question(self) -> Question:
        """What it is waiting for."""

    def hear(self, chat: "Context", line: str) -> Replies:
        """Take a line, or raise Refusal if it is no answer."""

    def stop(self, chat: "Context") -> Replies:
        """Say what there is to say about ending early. The caller then removes the dialogue."""


class Activity(Dialogue, Protocol):
    """A lesson, practice or homework. It hears commands too, and passes on those of others.

    It may also have `back(chat)`, for the word back, and `leave(chat)`, for the program's end.
    """

    def hint(self, chat: "Context") -> Replies:
        """Help with the waiting question."""

    def skip(self, chat: "Context") -> Replies:
        """Go on without an answer."""


class Context(ABC):
    """The state of one user's conversation. It neither reads the keyboard nor prints."""

    def __init__(self, files: Files | None = None) -> None:
        self.files = files or Files(Path())
        self.loaded: State | None = None
        self.loading: Dialogue | None = None  # a typed table, or a file that waits for its label
        self.refused_load: Any = None  # the table that /load has just refused; options may mend it
        self.activity: Activity | None = None
        self.language = "en"
        self.keeps_progress = False  # only a person's own console reads and saves progress
        self.window = (80, 24)
        self.abridged = True  # cap long tables
        self.report: Callable[[float], None] = lambda done: None  # progress of a long job
        self.backstage = False  # a lesson types its own lines in such a conversation
        self.suggestion = "/help"  # what `next` does when no question is open
        self.seed = 0  # of scripted practice, which needs no dataset
        self.skills: dict[str, Record] = {}  # how practice has gone in this conversation
        self.shows_menu = True  # of datasets; not after an activity, whose last words it would bury
        self.verdicts = 0
        self.finished = False

    @property
    def state(self) -> "State":
        """The dataset and everything that depends on it."""
        if self.loaded is None:
            raise Refusal(_("Choose a dataset first: type cars, for example, or /load and a file."))
        return self.loaded

    @state.setter
    def state(self, state: "State") -> None:
        self.loaded = state

    @property
    def gives_tips(self) -> bool:
        """A lesson says for itself what to try next."""
        return not (self.activity or self.backstage)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If what happens meanwhile is refused, interrupted or fails, nothing has changed."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            vars(self).update(before)
            raise

    def resize(self, columns: int, lines: int) -> None:
        """Take a window's size, within what can be drawn."""
        self.window = (min(max(columns, 20), 400), min(max(lines, 10), 200))

    def another(self, files: Files) -> Self:
        """A new conversation, shown in the same way as this one."""
        other = type(self)(files)
        other.language, other.window = self.language, self.window
        other.abridged, other.report = self.abridged, self.report
        return other

    def drop_query(self) -> list[Reply]:
        """Forget the query or the table in progress, and keep the rest."""
        if loading := self.loading:
            self.loading = None
            return list(loading.stop(self))
        if self.loaded and (self.loaded.answers or self.loaded.waiting):
            self.loaded = self.loaded._replace(answers=(), waiting=None)
            return [Note(_("Dropped the query."))]
        return []

    def end_activity(self) -> list[Reply]:
        """Stop any lesson, practice or homework."""
        activity, self.activity = self.activity, None
        self.shows_menu &= activity is None
        return [*(activity.stop(self) if activity else []), *self.drop_query()]

    @property
    @abstractmethod
    def question(self) -> Question:
        """What the conversation is waiting for."""

    @abstractmethod
    def command_on(self, line: str) -> tuple[str, str] | None:
        """The name of the line's command and the text after it; None if the line is an answer."""

    @abstractmethod
    def carry_out(self, line: str) -> Replies:
        """Run a command or answer the waiting question, as if no activity were going on."""
