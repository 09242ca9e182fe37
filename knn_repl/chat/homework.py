"""A student at their homework: take their id, ask the questions, and save each answer."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.context import Context
from knn_repl.files import write_atomically
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Aside, Heading, Note, Question, Replies, Table, Tip
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.answers.arithmetic import LONGEST
from knn_repl.teaching.homework.hand_ins import HandIn, saved_answers
from knn_repl.teaching.homework.papers import Homework, Paper
from knn_repl.teaching.questions import how_to_answer
from knn_repl.wording import clipped, format_number, sentences

REVIEW = Term("Type a question's number to change its answer, or press Enter to finish.")


class Entrance(NamedTuple):
    """A homework that waits for the student's id."""

    homework: Homework

    @property
    def question(self) -> Question:
        """The prompt."""
        return Question(_("your id"), hint=(_("Type your id, as it is on your teacher's list."),))

    def hear(self, chat: Context, line: str) -> Replies:
        """Take an id."""
        if chat.loading or chat.command_on(line):
            return chat.carry_out(line)
        return self.admit(chat, line.strip())

    def admit(self, chat: Context, student: str) -> Replies:
        """Open the student's paper at the first question that has no answer yet."""
        if self.homework.code(student) not in self.homework.papers:
            message = _(
                "'{id}' is not on the roster. Type the id exactly, with any zeros at its start."
            )
            raise Refusal(message.format(id=clipped(student)))
        paper = self.homework.paper(student)
        name, hand_in = saved_answers(chat.files, self.homework, student)
        sitting = Sitting(self.homework, paper, hand_in, chat.files.destination(name, force=True))
        yield Heading(self.homework.title)
        yield Tip(_("/skip leaves a question for later, and back returns to the one before."))
        yield from sitting.go_on(chat)

    def hint(self, chat: Context) -> Replies:
        """There is only one thing to do."""
        return iter(map(Note, self.question.hint))

    def skip(self, chat: Context) -> Replies:
        """The id cannot be skipped."""
        return self.hint(chat)

    def stop(self, chat: Context) -> Replies:
        """Nothing has been answered."""
        return iter(())


class Sitting(NamedTuple):
    """A student at their paper."""

    homework: Homework
    paper: Paper
    hand_in: HandIn
    path: Path  # of the answers file
    number: int = 0  # of the waiting question; 0 at the list of answers

    @property
    def question(self) -> Question:
        """The prompt. Enter keeps an earlier answer."""
        if not self.number:
            return Question(_("question to change"))
        given, answer = self._given(self.number), self._answer(self.number)
        return Question(_("answer"), given, how_to_answer(answer), answer.choices)

    def hear(self, chat: Context, line: str) -> Replies:
        """Save an answer, with no word on whether it is right."""
        text = line.strip()
        if chat.loading or chat.command_on(line):
            yield from chat.carry_out(line)
        elif not self.number:
            yield from self._review(chat, text)
        elif not text and self._given(self.number):
            yield from self.go_on(chat)
        elif not text:
            yield from self.go_to(chat, self.number)
        else:
            portable = _portable(self._answer(self.number), text)
            saved = self._replace(hand_in=self.hand_in.with_answer(self.number, portable))
            write_atomically(self.path, saved.hand_in.content())
            yield Note(_("Saved in {name}.").format(name=self.path.name))
            yield from saved.go_on(chat)

    def go_to(self, chat: Context, number: int) -> Replies:
        """Ask one question."""
        chat.activity = self._replace(number=number)
        points = format_number(self.homework.points[number - 1])
        message = _("Question {n} of {total}. Points: {points}")
        yield Heading(message.format(n=number, total=len(self.paper), points=points))
        yield self.paper[number - 1][0]

    def back(self, chat: Context) -> Replies:
        """Ask the question before this one."""
        return self.go_to(chat, max(1, self.number - 1) if self.number else len(self.paper))

    def go_on(self, chat: Context) -> Replies:
        """Ask the next question that has no answer. After the last, list the answers."""
        numbers = range(1, len(self.paper) + 1)
        if later := [n for n in numbers[self.number :] if not self._given(n)]:
            yield from self.go_to(chat, later[0])
            return
        chat.activity = self._replace(number=0)
        rows = [[n, self._given(n) or Term("no answer")] for n in numbers]
        yield Table("answers", "", [Term("question"), Term("your answer")], rows)
        yield Note(str(REVIEW))
        yield from self.stop(chat)

    def hint(self, chat: Context) -> Replies:
        """Homework gives none."""
        yield Note(_("Homework has no hints. /skip leaves a question for later."))

    def skip(self, chat: Context) -> Replies:
        """Leave the question as it is."""
        return self.go_on(chat) if self.number else self._review(chat, "")

    def stop(self, chat: Context) -> Replies:
        """The last line names the file to hand in."""
        if not self.hand_in.answers:
            yield Note(_("You have not answered yet, so there is nothing to hand in."))
            return
        folder = self.path.absolute().parent
        yield Aside(_("Your answers are in the folder {folder}.").format(folder=folder))
        done = sum(bool(self._given(n + 1)) for n in range(len(self.paper)))
        message = _("You have answered {n} of {total}. Hand in {name}.")
        yield Note(message.format(n=done, total=len(self.paper), name=self.path.name))

    def leave(self, chat: Context) -> Replies:
        """The same is said at /quit and Ctrl-D."""
        return self.stop(chat)

    def _review(self, chat: Context, text: str) -> Replies:
        if not text:
            return iter(chat.end_activity())
        if text not in map(str, range(1, len(self.paper) + 1)):
            raise Refusal(str(REVIEW))
        return self.go_to(chat, int(text))

    def _answer(self, number: int) -> Answer:
        return self.paper[number - 1][1]

    def _given(self, number: int) -> str:
        """A saved answer, in the current language."""
        text, answer = self.hand_in.answers.get(str(number), ""), self._answer(number)
        with suppress(Refusal):
            return str(answer.written(answer.read(text))) if answer.choices else text
        return ""


def _portable(answer: Answer, text: str) -> str:
    """An answer as it is saved. The usual refusals would offer a hint, and homework has none."""
    if len(text) <= LONGEST:
        with suppress(Refusal):
            return answer.portable(text)
    raise Refusal(sentences(_("That cannot be read as an answer."), *how_to_answer(answer)))
