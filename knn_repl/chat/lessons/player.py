"""Play a lesson step by step. A Player never changes: each move puts a new one in its place."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.arguments import tokens
from knn_repl.chat.context import Context
from knn_repl.chat.lessons.quiz import Quiz, make_quiz
from knn_repl.chat.lessons.script import SCORED, Lesson, Step
from knn_repl.chat.lessons.stage import Stage
from knn_repl.datasets.numbers import parse_number
from knn_repl.refusal import Refusal
from knn_repl.replies import Heading, Note, Question, Record, Replies, Reply, Score, Tip
from knn_repl.teaching import progress

RIGHT = Note("Right.")


class StepFault(Refusal):
    """A step that cannot be played."""

    def __init__(self, file: str, number: int, cause: Refusal) -> None:
        super().__init__(f"{file}, step {number}: {cause}")
        self.number = number


class Player(NamedTuple):
    """A lesson, and how far the student has come."""

    lesson: Lesson
    name: str
    checksum: str
    stage: Stage
    file: Path | None  # where progress is saved
    number: int = 0  # of the step, from 1
    quiz: Quiz | None = None
    to_type: tuple[str, ...] = ()  # what is left of a `run` or `load` step
    misses: int = 0
    hints_given: int = 0
    right: int = 0
    answers: tuple[str, ...] = ()  # every line that has moved the lesson
    recent: tuple[Reply, ...] = ()  # what was shown since the step before

    @property
    def step(self) -> Step:
        """The step that is waiting."""
        return self.lesson.steps[self.number - 1]

    @property
    def question(self) -> Question:
        """The prompt of the waiting step."""
        if self.quiz:
            return Question("answer", choices=self.quiz.choices)
        if self.step.kind == "load":
            return Question("type", hint=("Type the path of your file, or /skip to use a sample.",))
        return Question("type", hint=(f"Type: {self.to_type[0]}",))

    def score(self, finished: bool) -> Score:
        """The score so far."""
        recap = self.stage.filled(self.lesson.recap) if finished else []
        return Score(self.name, self.right, self.lesson.questions, finished, recap)

    def hear(self, chat: Context, line: str) -> Replies:
        """An answer moves the lesson on. Any other command simply runs."""
        text = line.strip()
        found = chat.command_on(text)
        loading = self.step.kind == "load"
        if loading and chat.loading and not found:
            yield from self._load_own_file(chat, text)
        elif loading and (found[0] == "load" if found else text):  # a path alone will do
            yield from self._load_own_file(chat, f"/load {found[1] if found else text}")
        elif self.awaits(text) and (found or not chat.loading):
            yield from self._heard(text)._type_next(chat)
        elif found or chat.loading:
            yield from chat.carry_out(line)
        elif not text:
            yield from self._ask()
        elif self.quiz:
            yield from self._heard(text)._judge(chat, self.quiz, text)
        else:
            raise Refusal(f"This step waits for {self.to_type[0]}. Type that, or /skip.")

    def awaits(self, text: str) -> bool:
        """Whether this is the line that a `run` or `load` step asks for."""
        if self.step.kind == "load":
            return text.lower().startswith("/load ")
        return bool(self.to_type) and _same_line(text, self.to_type[0])

    def come_back(self, chat: Context) -> Replies:
        """Show again what the waiting step builds on, and ask it."""
        yield from (reply for reply in self.recent if reply is not RIGHT)
        yield from self._take_over(chat)

    def hint(self, chat: Context) -> Replies:
        """Each call gives the next hint."""
        hints = self.stage.filled(self.step.hints)
        if self.hints_given >= len(hints):
            yield Note(f"No more hints. /skip {'shows the answer' if self.quiz else 'goes on'}.")
            return
        chat.activity = self._replace(hints_given=self.hints_given + 1)
        yield Note(f"Hint {self.hints_given + 1} of {len(hints)}: {hints[self.hints_given]}")

    def skip(self, chat: Context) -> Replies:
        """Give the answer, or type the lines for the student, and go on."""
        stage, replies = self.stage.perform(self.to_type, chat)
        shown = [Note(f"The answer is {self.quiz.typed}.")] if self.quiz else replies
        return self._heard("/skip")._replace(stage=stage).advance(chat, shown)

    def stop(self, chat: Context) -> Replies:
        """The score so far."""
        yield self.score(finished=False)

    def advance(self, chat: Context, shown: Sequence[Reply] = ()) -> Replies:
        """Close the step, and play on up to the next one that needs the student."""
        replies, player = [*shown, *self._closing()], self._replace(quiz=None, to_type=())
        while player.number < len(self.lesson.steps) and not (player.quiz or player.to_type):
            player, opening = player._next_step(chat)
            replies += opening
        finished = not (player.quiz or player.to_type)
        if finished:
            with player.blaming_the_step():
                replies.append(player.score(finished=True))
        yield from replies
        yield from player._replace(recent=tuple(replies))._take_over(chat, finished)

    @contextmanager
    def blaming_the_step(self) -> Iterator[None]:
        """Name the step in any refusal, since it is the lesson's fault."""
        try:
            yield
        except Refusal as refusal:
            raise StepFault(self.lesson.path.name, self.number, refusal) from None

    def _next_step(self, chat: Context) -> tuple["Player", list[Reply]]:
        """Open the next step, and play it through if it needs nothing from the student."""
        player = self._replace(number=self.number + 1, misses=0, hints_given=0)
        with player.blaming_the_step():
            step, stage = player.step, self.stage.prepare(player.step, chat)
            quiz = make_quiz(step, stage, chat) if step.kind in SCORED else None
            to_type = tuple(stage.filled(step.lines)) if step.kind in ("run", "load") else ()
            player = player._replace(stage=stage, quiz=quiz, to_type=to_type)
            replies = list(player._ask())
            if quiz or to_type:
                return player, replies
            stage, shown = stage.perform(stage.filled(step.lines), chat)
            player = player._replace(stage=stage)
        return player, [*replies, *shown, *player._closing()]

    def _closing(self) -> list[Reply]:
        with self.blaming_the_step():
            return list(_paragraphs(self.stage.filled([self.step.after])[0])) if self.number else []

    def _ask(self) -> Replies:
        if self.step.text:
            yield Heading(f"Step {self.number} of {len(self.lesson.steps)}")
        yield from _paragraphs(self.stage.filled([self.step.text])[0])
        yield from map(Note, self.quiz.how if self.quiz else [])

    def _take_over(self, chat: Context, finished: bool = False) -> Replies:
        """Put the student where the lesson is, whatever they tried meanwhile, and save."""
        chat.activity = None if finished else self
        chat.loaded, chat.loading = self.stage.state, None
        if finished:
            chat.drop_query()
        if self.file and self.answers:
            run: Record = {"lesson": self.name, "checksum": self.checksum, "answers": self.answers}
            run |= {"step": self.number, "right": self.right, "finished": finished}
            trouble = list(progress.save(self.file, run))
            if trouble and not finished:  # say so once
                chat.activity = self._replace(file=None)
            yield from trouble

    def _heard(self, line: str) -> "Player":
        return self._replace(answers=(*self.answers, line))

    def _judge(self, chat: Context, quiz: Quiz, text: str) -> Replies:
        feedback = quiz.feedback(text)
        if feedback is None:
            player = self._replace(right=self.right + (not self.misses))
            yield from player.advance(chat, [RIGHT])
            return
        yield Note(f"Not quite. {feedback}".strip())
        if self.misses or not feedback:
            yield Tip("Try again. /hint helps, and /skip shows the answer.")
        yield from self._replace(misses=self.misses + 1)._take_over(chat)

    def _type_next(self, chat: Context) -> Replies:
        stage, replies = self.stage.perform(self.to_type[:1], chat)
        player = self._replace(stage=stage, to_type=self.to_type[1:])
        if player.to_type:
            yield from [*replies, *player._take_over(chat)]
        else:
            yield from player.advance(chat, replies)

    def _load_own_file(self, chat: Context, text: str) -> Replies:
        """The lesson goes on with whatever the student loads."""
        before, player = chat.loaded, self._heard(text)
        yield from chat.carry_out(text)
        chat.activity = player
        if chat.loaded is not before:
            yield from player._replace(stage=self.stage.with_state(chat.loaded)).advance(chat)


def _same_line(typed: str, wanted: str) -> bool:
    """Case, spacing, commas between values and the order of options make no difference."""

    def parts(line: str) -> tuple[list[str], list[str]]:
        words = [word.rstrip(",") for word in tokens(line.lower())]
        words = [str(parse_number(word) or word) if "." in word else word for word in words]
        options = sorted(word for word in words if "=" in word)
        return [word for word in words if "=" not in word], options

    return parts(typed) == parts(wanted)


def _paragraphs(text: str) -> Replies:
    return (Note(" ".join(part.split())) for part in text.split("\n\n") if part.strip())
