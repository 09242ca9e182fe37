"""A lesson in a conversation: type its lines, hand it the student's, and save its progress."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.arguments import tokens
from knn_repl.chat.asking.dialogue import next_question
from knn_repl.chat.backstage import changes_in, settings_of, snapshot_of, type_lines
from knn_repl.chat.context import Context
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.files import checksum
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import (
    PROMPT_LINES,
    Heading,
    Note,
    Question,
    Record,
    Replies,
    Reply,
    Tip,
    type_of,
)
from knn_repl.teaching import progress
from knn_repl.teaching.lessons.player import Move, Player, Score, begin
from knn_repl.teaching.lessons.screen import height_of
from knn_repl.teaching.lessons.script import Lesson
from knn_repl.wording import listing


class RunningLesson(NamedTuple):
    """The activity. The student's data and settings are their own until the lesson moves on."""

    chat: Context
    player: Player
    file: Path | None  # where progress is saved
    checksum: str
    lines_below: int = 0  # that have come since the waiting step was shown

    @property
    def question(self) -> Question:
        """The prompt of the waiting step."""
        player = self.player
        if player.answer:
            return Question(Term("answer"), choices=player.answer.choices)
        if player.awaits == "pause":
            return Question(Term("Press Enter"))
        if self.takes_queries:
            question, state = next_question(self.chat), self.chat.state
            hint = _("Your turn: type a query or a command. Enter shows the task again.")
            return question if state.answers or state.waiting else question._replace(hint=(hint,))
        if player.awaits == "load":
            hint = _("Type the path of your file, or /skip to use a sample.")
            return Question(Term("type"), hint=(hint,))
        line = player.lines[0][1]
        is_k = line.isdecimal() and player.situation.snapshot.state.waiting
        hints = (_("Now give k."),) if is_k else ()
        return Question(Term("type"), hint=(*hints, _("Type: {line}").format(line=line)))

    @property
    def takes_queries(self) -> bool:
        """In a task, the student types as they would outside a lesson."""
        return self.player.awaits == "task"

    def hear(self, chat: Context, line: str) -> Replies:
        """An answer moves the lesson on. Any other command simply runs."""
        text, player = line.strip(), self.player
        found = chat.command_on(text)
        loads = found[0] in ("load", "table") if found else bool(text or chat.loading)
        if player.awaits == "load" and loads:
            return self._load(line if found or chat.loading else f"/load {text}")
        if player.awaits == "run" and (found or not chat.loading) and self._asks_for(text):
            return self.make(player.type_line())
        if self.takes_queries and (text or chat.loading or chat.state.waiting):
            return self._attempt(line)
        if player.answer and found == ("why", "") and not (chat.loaded and chat.loaded.last):
            return self.hint(chat)  # there is no vote to explain, so help with the question
        return chat.carry_out(line) if found or chat.loading else self._answer(chat, text)

    def hint(self, chat: Context) -> Replies:
        """Each call gives the next hint."""
        return self.make(self.player.hint())

    def skip(self, chat: Context) -> Replies:
        """Give the answer, or type the lines for the student, and go on."""
        return self.make(self.player.skip())

    def stop(self, chat: Context) -> Replies:
        """The score so far."""
        yield self.player.score
        yield from self._left_behind()

    def back(self, chat: Context) -> Replies:
        """Show the step before, to be read again."""
        yield from self.player.screen_before
        yield Tip(_("/lesson again shows the step that you are at."))

    def again(self) -> Replies:
        """Show the step again, with the lesson's own data and settings."""
        yield from self.player.screen
        self.take_over()

    def take_over(self) -> None:
        """Put the student where the lesson is."""
        snapshot = self.player.situation.snapshot
        self.chat.loaded, self.chat.loading = snapshot.state, snapshot.loading

    def make(self, move: Move, own_work: bool = False) -> Replies:
        """Show a move, and save it. The student's `own_work` in a task is left in place."""
        chat, (player, replies) = self.chat, move
        before, now = self.player.situation.snapshot, player.situation.snapshot
        moved = self._replace(player=player, lines_below=0)
        if player.number != self.player.number or not (own_work or now is before):
            if settings_of(chat.loaded) not in (settings_of(before.state), settings_of(now.state)):
                yield Note(_("The lesson goes back to its own data and settings."))
            moved.take_over()
        if player.answer and player.number == self.player.number and player.lesson.format > 1:
            lines_below, replies = self._in_sight(replies)
            moved = moved._replace(lines_below=lines_below)
        yield from replies
        if player.moves != self.player.moves and (trouble := moved._save()):
            yield from trouble
            moved = moved._replace(file=None)  # say so once
        if not player.awaits:
            yield from moved._left_behind()
        moved.take_charge()

    def take_charge(self) -> None:
        """Become the conversation's activity or, at the end, leave it free."""
        chat, player = self.chat, self.player
        chat.activity = self if player.awaits else None
        if not player.awaits:
            chat.drop_query()
            chat.suggestion = f"/lesson {player.lesson.next}" if player.lesson.next else "/help"

    def _load(self, line: str) -> Replies:
        """A line towards loading the student's own file."""
        replies, now = list(self.chat.carry_out(line)), snapshot_of(self.chat)
        if now.half_loaded or any(type_of(reply) == "dataset" for reply in replies):
            return self.make(self.player.load(line.strip(" "), now, replies))
        return iter(replies)

    def _attempt(self, line: str) -> Replies:
        """A line of the student's own in a task, unless it ends the lesson."""
        replies = list(self.chat.carry_out(line))
        if self.chat.activity is not self or self.chat.loading:
            return iter(replies)
        return self.make(self.player.attempt(snapshot_of(self.chat), replies), own_work=True)

    def _answer(self, chat: Context, text: str) -> Replies:
        player = self.player
        if player.awaits == "pause":
            if text:
                raise Refusal(_("There is no question now. Press Enter to go on."))
            yield from self.skip(chat)
        elif not text:
            yield from player.screen
        elif player.answer:
            yield from self.make(player.judge(text))
        else:
            message = _("This step waits for {line}. Type that, or /skip.")
            raise Refusal(message.format(line=player.lines[0][1]))

    def _in_sight(self, feedback: list[Reply]) -> tuple[int, list[Reply]]:
        """The new `lines_below` and the feedback, under the step if its top would scroll off."""
        (width, height), screen = self.chat.window, self.player.screen
        below = self.lines_below + 1 + height_of(feedback, width)
        if height_of(screen, width) + below + PROMPT_LINES <= height:
            return below, feedback
        return height_of(feedback, width), [*screen, *feedback]

    def _left_behind(self) -> Replies:
        """Name the lesson's settings that still apply. Format 1 keeps its transcripts exact."""
        still = changes_in(self.chat.loaded)
        left = [own for own in changes_in(self.player.situation.snapshot.state) if own in still]
        if left and self.player.lesson.format > 1:
            message = _("The lesson has set {settings}. To undo that, load the data again.")
            yield Note(message.format(settings=listing(left, last="and")))

    def _asks_for(self, text: str) -> bool:
        return _parts(text) in map(_parts, self.player.lines[0])

    def _save(self) -> Sequence[Reply]:
        player = self.player
        run: Record = {"lesson": player.name, "checksum": self.checksum, "answers": player.moves}
        run |= {"step": player.number, "right": player.right, "total": player.lesson.questions}
        return progress.save(self.file, run | {"finished": not player.awaits})


def start(chat: Context, lesson: Lesson, name: str, restart: bool) -> Replies:
    """Begin the lesson, or go on from where it was left."""
    player, replies = begin(lesson, name, partial(type_lines, chat, lesson.path.parent))
    runs, trouble = progress.recall_lessons(chat, name)
    yield from trouble
    yield Heading(_("Lesson: {title}").format(title=lesson.title))
    yield Tip(
        _("Any command works along the way. /hint helps, /skip moves on, /lesson stop ends it.")
    )
    saved = [run for run in runs if not run["finished"] and not restart]
    if saved and (resumed := _resumed(player, saved[-1])):
        yield Note(_("Going on from where you were. Add restart=yes to begin again."))
        player, replies = resumed, list(resumed.screen)
    elif saved:
        yield Note(_("The lesson or its data has changed since last time, so it begins again."))
    yield from replies
    running = RunningLesson(chat, player, progress.new_file(chat), version_of(lesson))
    running.take_over()
    running.take_charge()


def rehearse(lesson: Lesson, chat: Context) -> Score:
    """Play the whole lesson with the right answers, as proof that each step can be done."""
    player = begin(lesson, lesson.path.name, partial(type_lines, chat, lesson.path.parent))[0]
    while player.awaits:
        player = player.prove()
    return player.score


def version_of(lesson: Lesson) -> str:
    """Saved moves fit only the very lesson and data that they were made in."""
    return f"{checksum(lesson.path)} {lesson.data}"


def _resumed(player: Player, run: Record) -> Player | None:
    if run["checksum"] == version_of(player.lesson):
        with suppress(Refusal):
            for move in run["answers"]:
                player = player.repeat(move) if player.awaits else player
            return player if player.awaits else None
    return None


def _parts(line: str) -> tuple[list[str], list[str]]:
    """Case, spacing, commas between values and the order of options make no difference."""
    words = tokens(line.lower().replace(",", " "))
    words = [str(parse_number(word) or word) if "." in word else word for word in words]
    return [word for word in words if "=" not in word], sorted(w for w in words if "=" in w)
