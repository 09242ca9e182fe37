"""/practice: fresh questions, until each skill is mastered."""

import os
from pathlib import Path
from random import Random
from typing import NamedTuple

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import command
from knn_repl.chat.context import Context
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Heading, Note, Question, Replies, Table, Tip
from knn_repl.teaching import progress
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.mastery import IN_A_ROW, Attempt, Mastery, standings, weakest
from knn_repl.teaching.questions import (
    SKILLS,
    ask_in_turn,
    fresh,
    how_to_answer,
    kind_of,
    skill_named,
)
from knn_repl.teaching.questions.exercise import Exercise


@command(
    "practice",
    "[SKILL, list or stop]",
    Term("answer fresh questions until you master each skill"),
    Term(
        "Three right answers in a row, without hints, master a skill. Alone, it takes your "
        "weakest skills first. /practice list shows the skills."
    ),
    completes=(*SKILLS, "list", "stop"),
)
def practice(chat: Context, arguments: Arguments) -> Replies:
    """Start, list the skills, or stop."""
    typed = arguments.path().lower()
    if chat.backstage:
        raise Refusal(_("A lesson cannot type this command. Remove that line."))
    if typed == "stop":
        if not isinstance(chat.activity, Practice | Pause):
            raise Refusal(_("No practice is running. /practice starts it."))
        yield from chat.end_activity()
        return
    chosen = skill_named(typed) if typed not in ("", "list") else ""
    saved, trouble = progress.recall_skills(chat)
    yield from trouble
    chat.skills = {name: s._asdict() for name, s in standings(chat.skills, saved).items()}
    if typed == "list":
        yield _skill_table(chat)
        return
    if not isinstance(chat.activity, Practice | Pause):
        yield from chat.end_activity()
    drawn = chat.files.fact("seed", os.urandom(6).hex() if chat.keeps_progress else None)
    if not chosen and weakest(standings(chat.skills)) != "picture":  # a plot needs the room
        yield Mastery(chat.skills)
    yield Tip(_("/hint helps, /skip shows the solution, and /practice stop ends the practice."))
    yield from Run(drawn or str(chat.seed), chosen, progress.new_file(chat, "skills")).ask(chat)


def _skill_table(chat: Context) -> Table:
    rows = [
        [name, SKILLS[name].title, Term("mastered") if s.mastered else f"{s.streak}/{IN_A_ROW}"]
        for name, s in standings(chat.skills).items()
    ]
    return Table("skills", "", [Term("skill"), Term("task"), Term("progress")], rows)


class Run(NamedTuple):
    """What stays the same from /practice until it stops."""

    seed: str
    chosen: str  # the only skill to ask, if any
    file: Path | None  # where mastery is saved
    touched: frozenset[str] = frozenset()  # the skills that this run has asked
    last: Exercise | None = None  # the latest question that was answered

    def ask(self, chat: Context, just_missed: str = "") -> Replies:
        """Put a new question. A kind of question comes back until it is answered right."""
        skills = standings(chat.skills)
        skill = self.chosen or weakest(skills, just_missed)
        random = Random(f"{self.seed} {skill} {skills[skill].asked}")
        exercise, answer = fresh(skill, ask_in_turn(skill, skills[skill].right), random)
        run = self._replace(touched=self.touched | {skill})
        chat.activity = waiting = Practice(run, exercise, answer)
        yield from waiting.show()

    def pass_on(self, chat: Context, line: str) -> Replies:
        """Run a command. Here /why is about the last question, not about a dataset."""
        if chat.command_on(line) != ("why", ""):
            return chat.carry_out(line)
        if not self.last:
            raise Refusal(_("Nothing has been answered yet. /hint helps with this question."))
        return kind_of(self.last).working(self.last)


class Practice(NamedTuple):
    """A question that waits for its answer."""

    run: Run
    exercise: Exercise
    answer: Answer
    hints: int = 0

    @property
    def question(self) -> Question:
        """The prompt."""
        return Question(_("answer"), "", how_to_answer(self.answer), self.answer.choices)

    def show(self) -> Replies:
        """The question, under the name of its skill."""
        skill = self.exercise.skill
        yield Heading(_("Practice {skill}: {task}").format(skill=skill, task=SKILLS[skill].title))
        yield self.exercise

    def hear(self, chat: Context, line: str) -> Replies:
        """Judge an answer. Commands run as usual, and Enter shows the question again."""
        if chat.loading or chat.command_on(line):
            return self.run.pass_on(chat, line)
        if not line.strip():
            return self.show()
        return self._conclude(chat, *self.answer.judge(line.strip()))

    def hint(self, chat: Context) -> Replies:
        """First the method, then the first step of the solution."""
        kind = kind_of(self.exercise)
        chat.activity = self._replace(hints=self.hints + 1)
        if self.hints == 0:
            yield Note(str(kind.method))
        elif self.hints == 1:
            yield next(kind.working(self.exercise))
        else:
            yield Note(_("No more hints. /skip shows the answer."))

    def skip(self, chat: Context) -> Replies:
        """Show the solution. It counts as a miss."""
        return self._conclude(chat, None, "")

    def stop(self, chat: Context) -> Replies:
        """Show how far the student has come."""
        yield Mastery(chat.skills)

    def _conclude(self, chat: Context, right: bool | None, slip: str) -> Replies:
        skill, run = self.exercise.skill, self.run._replace(last=self.exercise)
        now = standings(chat.skills)[skill].after(bool(right), hinted=self.hints > 0)
        chat.skills = {**chat.skills, skill: now._asdict()}
        touched = {name: chat.skills[name] for name in self.run.touched}
        yield from progress.save(self.run.file, {"skills": touched})
        yield Attempt(skill, right, slip, self.answer.typed, now.streak)
        if not right:
            yield from kind_of(self.exercise).working(self.exercise)
            yield Note(_("The answer is {answer}.").format(answer=self.answer.typed))
            chat.activity = Pause(run, skill)
        elif now.streak == IN_A_ROW:
            yield Note(_("You have mastered {skill}.").format(skill=skill))
            yield Mastery(chat.skills)
            if self.run.chosen:
                yield Tip(
                    _("Press Enter for more of this skill, or type /practice for your weakest.")
                )
            chat.activity = Pause(run)
        else:
            yield from run.ask(chat)


class Pause(NamedTuple):
    """A wait, so that the next question does not push a solution off the screen."""

    run: Run
    missed: str = ""

    @property
    def question(self) -> Question:
        """The prompt."""
        return Question(_("Press Enter"))

    def hear(self, chat: Context, line: str) -> Replies:
        """Enter goes on."""
        if chat.loading or chat.command_on(line):
            return self.run.pass_on(chat, line)
        if line.strip():
            raise Refusal(_("Press Enter for a new question, or type /practice stop."))
        return self.skip(chat)

    def hint(self, chat: Context) -> Replies:
        """There is only one thing to do."""
        yield Note(_("Press Enter for a new question, or type /practice stop."))

    def skip(self, chat: Context) -> Replies:
        """Go on."""
        return self.run.ask(chat, self.missed)

    def stop(self, chat: Context) -> Replies:
        """Show how far the student has come."""
        yield Mastery(chat.skills)
