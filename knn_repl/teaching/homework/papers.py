"""Deal every student a paper, and store the papers in homework.json."""

import json
from collections import defaultdict
from collections.abc import Mapping
from hashlib import sha256
from itertools import islice, zip_longest
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from knn_repl.core.arrays import Progress, no_progress
from knn_repl.datasets.spelling import fold
from knn_repl.files import read_bytes
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Record
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.homework.assignment import MOST_POINTS, MOST_QUESTIONS, Assignment, Task
from knn_repl.teaching.questions import answer_to, fresh, kind_of
from knn_repl.teaching.questions.choice import choice_answer, shuffles
from knn_repl.teaching.questions.exercise import WORDS, Exercise

FORMAT = 1
MOST_BYTES = 100_000_000
SPARES = 30  # extra questions drawn for each task, to have more answers to choose from
CHOICES_FILE = "key.json"
DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
Paper = list[tuple[Exercise, Answer]]


class Key(NamedTuple):
    """One student's right answers, as they would be typed."""

    student: str
    answers: list[str]


class Homework(NamedTuple):
    """What homework.json holds: no answers, no seed and no readable names."""

    id: str  # tells this homework from any other
    title: str
    points: list[float]  # of each question
    papers: dict[str, list[Record]]  # by the student's code

    def code(self, student: str) -> str:
        """What stands for a student's id. Capitals and outer spaces make no difference."""
        return _digest([self.id, fold(student)])

    def paper(self, student: str, right_options: Mapping[str, str] | None = None) -> Paper:
        """A student's questions, solved. `right_options` answers the teacher's own, by number."""
        try:
            stored = zip(self.papers[self.code(student)], self.points, strict=True)
            exercises = [_exercise(record) for record, _points in stored]
            rights = (right_options or {}).get
            return [(e, answer_to(e, rights(str(n)))) for n, e in enumerate(exercises, 1)]
        except DAMAGE:
            message = _("The questions in this homework file are damaged. Get a new copy of it.")
            raise Refusal(message) from None


def deal(assignment: Assignment, students: int, progress: Progress = no_progress) -> list[Paper]:
    """One paper for each student. The same assignment and seed give the same papers."""
    columns = []
    for number, task in enumerate(assignment.tasks):
        columns.append(_questions(task, students, Random(f"{assignment.seed} {number}")))
        progress((number + 1) / len(assignment.tasks))
    return [list(paper) for paper in zip(*columns, strict=True)]


def _questions(task: Task, students: int, random: Random) -> Paper:
    """Deal in rounds with each answer once, so that few students share an answer."""
    if task.options:
        own = islice(shuffles(task.text, task.options, random), students)
        return [(exercise, choice_answer(exercise, task.options[0])) for exercise in own]
    by_answer = defaultdict(list)
    for _n in range(students + SPARES):
        exercise, answer = fresh(task.skill, task.ask, random)
        by_answer[answer.portable(answer.typed)].append((exercise, answer))
    rounds = [list(filter(None, group)) for group in zip_longest(*by_answer.values())]
    return [dealt for group in rounds for dealt in random.sample(group, len(group))][:students]


def key_of(student: str, paper: Paper) -> Key:
    """The right answers to a paper."""
    return Key(student, [answer.portable(answer.typed) for _exercise, answer in paper])


def publish(assignment: Assignment, ids: list[str], papers: list[Paper]) -> Homework:
    """The students' side of the papers."""
    records = [[_record(exercise) for exercise, _answer in paper] for paper in papers]
    points = [task.points for task in assignment.tasks]
    homework = Homework(_digest([assignment.title, ids, records]), assignment.title, points, {})
    coded = dict(zip(map(homework.code, ids), records, strict=True))
    return homework._replace(papers=dict(sorted(coded.items())))


def right_options_of(assignment: Assignment) -> dict[str, str]:
    """The teacher's side: the right option of each own question, by the question's number."""
    return {str(n): task.options[0] for n, task in enumerate(assignment.tasks, 1) if task.options}


def as_json(record: Record) -> bytes:
    """A stored file, with its format number first."""
    return json.dumps({"format": FORMAT, **record}, separators=(",", ":")).encode() + b"\n"


def from_json(content: bytes, shape: Mapping[str, type]) -> Record:
    """The fields of a stored file. ValueError if it has another format or shape."""
    try:
        record = json.loads(content)
        if record["format"] == FORMAT and all(isinstance(record[k], shape[k]) for k in shape):
            return {key: record[key] for key in shape}
    except DAMAGE:
        pass
    raise ValueError


def read_homework(path: Path) -> Homework:
    """Read a homework.json. Each paper is checked when it is asked for."""
    try:
        shape = {"id": str, "title": str, "points": list, "papers": dict}
        homework = Homework(**from_json(read_bytes(path, MOST_BYTES), shape))
        fair = all(0 < points <= MOST_POINTS for points in homework.points)
        if fair and 0 < len(homework.points) <= MOST_QUESTIONS and homework.id.isalnum():
            return homework
    except DAMAGE:
        pass
    message = _("{name} is not a homework.json that this version can read. /assign writes one.")
    raise Refusal(message.format(name=path.name))


def read_right_options(path: Path, homework: Homework) -> dict[str, str]:
    """The answers to the teacher's own questions, from the file beside homework.json."""
    if '"options"' not in json.dumps(next(iter(homework.papers.values()), [])):
        return {}
    try:
        content = read_bytes(path.with_name(CHOICES_FILE), MOST_BYTES)
        stored = from_json(content, {"homework": str, "right": dict})
        if stored["homework"] == homework.id:
            return dict(stored["right"])
    except (ValueError, Refusal):
        pass
    message = _(
        "Marking your own questions needs the {key} that /assign wrote beside {name}. "
        "Put it back there."
    )
    raise Refusal(message.format(key=CHOICES_FILE, name=path.name))


def _digest(data: Any) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:16]


def _record(exercise: Exercise) -> Record:
    """Only the fields that differ from their defaults."""
    usual = Exercise._field_defaults
    return {key: value for key, value in exercise._asdict().items() if value != usual[key]}


def _exercise(record: Record) -> Exercise:
    """The reverse of _record. Our own words become Terms again; a teacher's stay as they are."""
    exercise = Exercise(
        **{key: _restored(value, "options" in record) for key, value in record.items()}
    )
    if not (exercise.text.strip() if exercise.options else kind_of(exercise).can_show(exercise)):
        raise ValueError
    return exercise


def _restored(value: Any, own: bool) -> Any:
    if isinstance(value, list):
        return tuple(_restored(item, own) for item in value[:20])
    return str(value) if own else WORDS.get(value, value)
