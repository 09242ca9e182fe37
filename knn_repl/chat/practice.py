"""Practice in a conversation: ask, judge, explain, and keep count."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from knn_repl.chat.context import Context
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Heading, Note, Question, Replies, Tip
from knn_repl.teaching import progress
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.mastery import IN_A_ROW, Attempt, Mastery, standings, weakest
from knn_repl.teaching.questions import SKILLS, ask_in_turn, fresh, how_to_answer, kind_of
from knn_repl.teaching.questions.exercise import Exercise

GO_ON = Term("Press Enter for a new question, or type /practice stop.")


class Practice(NamedTuple):
    """The activity. It pauses after a solution, which the next question would push out of sight."""

    seed: str
    chosen: str  # the only skill to ask, if any
    file: Path | None  # where mastery is saved
    touched: frozenset[str] = frozenset()  # the skills that have been asked
    exercise: Exercise = Exercise()
    answer: Answer | None = None  # None in a pause
    hints: int = 0
    last: Exercise | None = None  # the latest question that was answered
    missed: str = ""  # its skill, if the answer was wrong

    @property
    def question(self) -> Question:
        """The prompt."""
        if not self.answer:
            return Question(_("Press Enter"))
        return Question(_("answer"), "", how_to_answer(self.answer), self.answer.choices)

    def ask(self, chat: Context) -> Replies:
        """Put a new question. A kind of question comes back until it is answered right."""
        skills = standings(chat.skills)
        skill = self.chosen or weakest(skills, self.missed)
        random = Random(f"{self.seed} {skill} {skills[skill].asked}")
        exercise, answer = fresh(skill, ask_in_turn(skill, skills[skill].right), random)
        touched = self.touched | {skill}
        chat.activity = self._replace(touched=touched, exercise=exercise, answer=answer, hints=0)
        yield from _shown(exercise)

    def hear(self, chat: Context, line: str) -> Replies:
        """Judge an answer. Commands run as usual, but /why is about the last question."""
        text, found = line.strip(), chat.command_on(line)
        if found == ("why", ""):
            if not self.last:
                raise Refusal(_("Nothing has been answered yet. /hint helps with this question."))
            return kind_of(self.last).working(self.last)
        if found or chat.loading:
            return chat.carry_out(line)
        if not text:
            return _shown(self.exercise) if self.answer else self.ask(chat)
        if not self.answer:
            raise Refusal(str(GO_ON))
        return self._conclude(chat, self.answer.typed, *self.answer.judge(text))

    def hint(self, chat: Context) -> Replies:
        """First the method, then the first step of the solution."""
        kind = kind_of(self.exercise)
        chat.activity = self._replace(hints=self.hints + 1)
        if not self.answer:
            yield Note(str(GO_ON))
        elif self.hints == 0:
            yield Note(str(kind.method))
        elif self.hints == 1:
            yield next(kind.working(self.exercise))
        else:
            yield Note(_("No more hints. /skip shows the answer."))

    def skip(self, chat: Context) -> Replies:
        """Show the solution, which counts as a miss; or end a pause."""
        return self._conclude(chat, self.answer.typed, None, "") if self.answer else self.ask(chat)

    def stop(self, chat: Context) -> Replies:
        """Show how far the student has come."""
        yield Mastery(chat.skills)

    def _conclude(self, chat: Context, answer: str, right: bool | None, slip: str) -> Replies:
        skill = self.exercise.skill
        now = standings(chat.skills)[skill].after(bool(right), hinted=self.hints > 0)
        chat.skills = {**chat.skills, skill: now._asdict()}
        touched = {name: chat.skills[name] for name in self.touched}
        yield from progress.save(self.file, {"skills": touched})
        yield Attempt(skill, right, slip, answer, now.streak)
        paused = self._replace(answer=None, last=self.exercise, missed="" if right else skill)
        chat.activity = paused
        if not right:
            yield from kind_of(self.exercise).working(self.exercise)
            yield Note(_("The answer is {answer}.").format(answer=answer))
        elif now.streak == IN_A_ROW:
            yield Note(_("You have mastered {skill}.").format(skill=skill))
            yield Mastery(chat.skills)
            if self.chosen:
                more = _("Press Enter for more of this skill, or type /practice for your weakest.")
                yield Tip(more)
        else:
            yield from paused.ask(chat)


def _shown(e: Exercise) -> Replies:
    yield Heading(_("Practice {skill}: {task}").format(skill=e.skill, task=SKILLS[e.skill].title))
    yield e
