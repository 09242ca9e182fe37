"""Play a lesson step by step. A Player never changes: each move gives a new one, and replies."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from knn_repl.language import _, own_text
from knn_repl.refusal import Refusal
from knn_repl.replies import Heading, Note, Reply, Tip
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.lessons.facts import facts_of, holds
from knn_repl.teaching.lessons.quiz import answer_to
from knn_repl.teaching.lessons.screen import changed, excerpts
from knn_repl.teaching.lessons.script import QUESTIONS, Lesson, Step, place_of
from knn_repl.teaching.lessons.situation import Situation, Snapshot, Typist
from knn_repl.wording import listing, sentences

Move = tuple["Player", list[Reply]]
RIGHT, WRONG, SKIP = "/right", "/wrong", "/skip"  # moves as they are saved, in any language
LOADING = ("/load", "/table")


class Score(NamedTuple):
    """How a lesson went."""

    lesson: str
    right: int  # at the first try
    total: int
    finished: bool
    recap: list[str]


class StepFault(Refusal):
    """A step that cannot be played."""

    def __init__(self, lesson: Lesson, number: int, cause: Refusal) -> None:
        super().__init__(f"{place_of(lesson.path, number)}: {cause}")
        self.number = number


class Player(NamedTuple):
    """A lesson, and how far the student has come."""

    lesson: Lesson
    name: str
    situation: Situation
    number: int = 0  # of the step, from 1
    awaits: str = ""  # answer, run, load, task or pause; nothing when the lesson is over
    answer: Answer | None = None
    lines: Sequence[tuple[str, str]] = ()  # that are left to type: each as typed and as shown
    misses: int = 0
    hints_given: int = 0
    right: int = 0
    moves: tuple[str, ...] = ()  # all so far, from which a lesson is resumed
    screen: Sequence[Reply] = ()  # what the step has shown
    screen_before: Sequence[Reply] = ()  # and the step before it

    @property
    def step(self) -> Step:
        """The step that is waiting."""
        return self.lesson.steps[self.number - 1]

    @property
    def score(self) -> Score:
        """The score so far."""
        recap = [] if self.awaits else self.situation.texts(self.lesson.recap)
        return Score(self.name, self.right, self.lesson.questions, not self.awaits, recap)

    def hint(self) -> Move:
        """Each call gives the next hint."""
        hints, given = self.situation.texts(self.step.hints), self.hints_given
        if given < len(hints) and self.awaits != "pause":
            message = _("Hint {n} of {total}: {hint}")
            hint = Note(message.format(n=given + 1, total=len(hints), hint=hints[given]))
            return self._replace(hints_given=given + 1), [hint]
        if self.awaits in ("answer", "task"):
            return self, [Note(_("No more hints. /skip shows the answer."))]
        return self, [Note(_("No more hints. /skip goes on."))]

    def judge(self, text: str) -> Move:
        """Take an answer to the step's question."""
        assert self.answer
        right, message = self.answer.judge(text)
        if right:
            return self._scored()._close([Note(_("Right."))])
        replies: list[Reply] = [Note(sentences(_("Not quite."), message))]
        if not message and self.lesson.format > 1 and self.hints_given < len(self.step.hints):
            player, hint = self._missed().hint()
            return player, [*replies, *hint]
        if self.misses or not message:
            replies.append(Tip(_("Try again. /hint helps, and /skip shows the answer.")))
        return self._missed(), replies

    def type_line(self) -> Move:
        """The student has typed the next line of a `run` step."""
        line = self.lines[0][0]
        situation, replies = self.situation.after([line], self.step.plot_lines)
        player = self._moved(line)._replace(situation=situation, lines=self.lines[1:])
        replies = excerpts(replies, self.step)
        return (player, replies) if player.lines else player._close(replies)

    def load(self, line: str, snapshot: Snapshot, replies: list[Reply]) -> Move:
        """The student has typed a line to load a file. The lesson goes on with that file."""
        player = self._moved(line)._replace(situation=self.situation.at(snapshot))
        if snapshot.half_loaded:
            return player, replies
        remarks = player._remarks(player.situation.knowing(now=snapshot.summary))
        return (player, [*replies, *remarks]) if remarks else player._close(replies)

    def attempt(self, snapshot: Snapshot, replies: list[Reply]) -> Move:
        """The student has typed a line of their own in a task, with these replies."""
        tried = self.situation.knowing(result=facts_of(replies), now=snapshot.summary)
        if snapshot.summary["name"] != self.situation.snapshot.summary["name"]:
            way_back = _("The task is about the lesson's data. /lesson again brings it back.")
            return self, [*replies, Note(way_back)]
        replies = excerpts(replies, self.step)
        if not _all_hold(self.step.goal, tried):
            return self, [*replies, *self._remarks(tried)]
        solved = self._solution()[0].knowing(result=tried.facts["result"], now=snapshot.summary)
        return self._scored()._replace(situation=solved)._close([*replies, Note(_("Right."))])

    def skip(self) -> Move:
        """Give the answer, or type the lines for the student, and go on."""
        player = self._moved(SKIP)
        if self.awaits == "pause":
            return player._play_on()
        if self.answer:
            answer = _("The answer is {answer}.").format(answer=self.answer.typed)
            return player._close([Note(answer)])
        situation, replies = self._solution()
        if self.awaits == "task":
            way = [_("One way is to type:"), *(f"  {shown}" for _typed, shown in self.lines)]
            replies = [*map(Note, way), *replies]
        return player._replace(situation=situation)._close(replies)

    def repeat(self, move: str) -> "Player":
        """Make a saved move again."""
        if move == SKIP or self.awaits == "pause":
            return self.skip()[0]
        if self.awaits == "run":
            return self.type_line()[0]
        if self.awaits == "load":
            if not self.situation.snapshot.loading and not move.lower().startswith(LOADING):
                raise Refusal(move)  # a saved file may load data, and run nothing else
            return self.load(move, self.situation.after([move])[0].snapshot, [])[0]
        if move == RIGHT or not self.answer:
            return self._scored()._replace(situation=self._solution()[0])._close()[0]
        return self._missed() if move == WRONG else self.judge(move)[0]

    def prove(self) -> "Player":
        """Go on as a student would who knows the answer; refuse a step that cannot be done."""
        with self._blaming_the_step():
            self.situation.texts(self.step.hints)
            if self.answer and not self.answer.judge(self.answer.typed).right:
                message = _("Its own answer, {answer}, is not accepted.")
                raise Refusal(message.format(answer=own_text(self.answer.typed)))
            solved = self._solution()[0]
            for claim in self.step.goal if self.awaits == "task" else []:
                if not holds(claim, solved.facts):
                    raise Refusal(_("Its own lines miss the goal {claim}.").format(claim=claim))
        return self.repeat(RIGHT if self.awaits in ("answer", "task") else SKIP)

    def _moved(self, move: str) -> "Player":
        return self._replace(moves=(*self.moves, move))

    def _scored(self) -> "Player":
        return self._moved(RIGHT)._replace(right=self.right + (not self.misses))

    def _missed(self) -> "Player":
        return self._moved(WRONG)._replace(misses=self.misses + 1)

    def _solution(self) -> tuple[Situation, list[Reply]]:
        """Type the lines that are left. A task's result is what the last of them brings."""
        lines, height = [typed for typed, _shown in self.lines], self.step.plot_lines
        situation, earlier = self.situation.after(lines[:-1], height)
        situation, last = situation.after(lines[-1:], height)
        if self.awaits == "task":
            situation = situation.knowing(result=facts_of(last), now=situation.snapshot.summary)
        return situation, excerpts([*earlier, *last], self.step)

    def _remarks(self, tried: Situation) -> list[Reply]:
        """The first of the step's `wrong` entries that fits what the student tried."""
        fitting = [wrong.say for wrong in self.step.wrong if _all_hold(wrong.when, tried)]
        return list(map(Note, tried.texts(fitting[:1])))

    def _close(self, shown: Sequence[Reply] = ()) -> Move:
        """End the step with these replies and its last words."""
        with self._blaming_the_step():
            replies: list[Reply] = [*shown, *map(Note, self.situation.texts(self.step.after))]
        player = self._replace(answer=None, lines=(), screen=[*self.screen, *replies])
        if self.step.pause:
            return player._replace(awaits="pause"), replies
        player, more = player._play_on(figures=() if self.answer else shown)
        return player, [*replies, *more]

    def _play_on(self, figures: Sequence[Reply] = ()) -> Move:
        """Play up to the next step that needs the student. It may ask about the figures."""
        player, more = self._replace(awaits="", screen_before=self.screen), list[Reply]()
        while not player.awaits and player.number < len(self.lesson.steps):
            player = player._replace(number=player.number + 1, misses=0, hints_given=0)
            with player._blaming_the_step():
                player, opened = player._open()
            more += opened
        if not player.awaits:
            with player._blaming_the_step():
                more += [player.score, *_what_next(self.lesson)]
        return player._replace(screen=[*figures, *more]), more

    def _open(self) -> Move:
        """Prepare the step, say its text, and show what it shows."""
        step, situation = self.step, self.situation.prepare(self.step)
        heading = _("Step {n} of {total}").format(n=self.number, total=len(self.lesson.steps))
        replies: list[Reply] = [Heading(heading)] if step.text else []
        replies += map(Note, situation.texts(step.text))
        to_show = [*step.show, *(step.lines if step.kind in ("say", "show") else [])]
        situation, shown = situation.after(situation.lines(to_show), step.plot_lines)
        replies += [changed(reply, live=None) for reply in excerpts(shown, step)]
        replies += map(Note, situation.texts(step.ask))
        player = self._replace(situation=situation)
        if step.kind in QUESTIONS:
            answer = answer_to(step, situation)
            replies += map(Note, answer.how)
            return player._replace(awaits="answer", answer=answer), replies
        if step.kind in ("say", "show"):
            replies += map(Note, situation.texts(step.after))
            return player._replace(awaits="pause" if step.pause else ""), replies
        lines = zip(situation.lines(step.lines), situation.texts(step.lines), strict=True)
        return player._replace(awaits=step.kind, lines=tuple(lines)), replies

    @contextmanager
    def _blaming_the_step(self) -> Iterator[None]:
        """Name the step in any refusal, since it is the lesson's fault."""
        try:
            yield
        except Refusal as refusal:
            raise StepFault(self.lesson, self.number, refusal) from None


def begin(lesson: Lesson, name: str, typist: Typist) -> Move:
    """Load the lesson's data, and play up to the first step that needs the student."""
    try:
        situation = Situation(typist, {"dataset": lesson.data, "about": lesson.about})
        situation = situation.after([f"/load {lesson.data}"])[0]
        if situation.snapshot.loading:
            message = _("{data} needs a label. Add label= to it, or give it a card.")
            raise Refusal(message.format(data=lesson.data))
    except Refusal as refusal:
        raise Refusal(f"{lesson.path.name}, data: {refusal}") from None
    return Player(lesson, name, situation)._play_on()


def _all_hold(claims: Sequence[str], situation: Situation) -> bool:
    """A claim about a fact that the student's line did not bring is false."""
    with suppress(Refusal):
        return all(holds(claim, situation.facts) for claim in claims)
    return False


def _what_next(lesson: Lesson) -> Iterator[Reply]:
    if lesson.practise:
        commands = listing([f"/practice {skill}" for skill in lesson.practise], last="and")
        yield Note(_("To practise this, type {commands}.").format(commands=commands))
    if lesson.next:
        yield Note(_("For the next lesson, type /lesson {name}.").format(name=lesson.next))
