"""Mark hand-ins against the teacher's own copy of the questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from knn_repl.core.arrays import Progress, no_progress
from knn_repl.datasets.spelling import fold
from knn_repl.datasets.writing import as_csv
from knn_repl.language import Term, _, own_text
from knn_repl.refusal import Refusal
from knn_repl.replies import Record
from knn_repl.teaching.homework.hand_ins import HandIn
from knn_repl.teaching.homework.papers import Homework, Paper
from knn_repl.teaching.homework.roster import Roster, roster_of
from knn_repl.teaching.questions import choice
from knn_repl.wording import clipped, format_number

MARKED, MISSING = Term("marked"), Term("missing")
INCOMPLETE, DOUBLED = Term("incomplete"), Term("doubled")
UNREADABLE, OTHER_HOMEWORK = Term("unreadable"), Term("another homework")
STRANGER, SUPERSEDED = Term("not on the roster"), Term("superseded")
SAME_ANSWERS = Term("same answers")
FEWEST_ALIKE = 3  # answers that two hand-ins must share before that is reported
Found = tuple[str, HandIn]


class Marks(NamedTuple):
    """The result of marking."""

    title: str
    students: list[Record]  # `student`, `points`, `out_of`, `status`, `marks`, `file`
    unnamed: int  # missing students whose ids only the roster knows
    problems: list[Record]  # `file`, `problem`, `student`, `other`
    skills: list[Record]  # `skill`, `asked`, `right`, `slip`, `slips`; the most missed first


class Response(NamedTuple):
    """What one student typed for one question, and how it was judged."""

    skill: str
    typed: str
    right: bool
    slip: str


def mark(
    homework: Homework,
    right_options: Mapping[str, str],
    files: Iterable[tuple[str, HandIn | None]],
    roster: Roster | None = None,
    progress: Progress = no_progress,
) -> tuple[Marks, Roster]:
    """Mark each student's latest hand-in. The roster that comes back has a row for each mark."""
    by_code, problems = _sorted_out(homework, files)
    roster = roster or _known_students(homework, by_code)
    unnamed = set(homework.papers) - set(by_code) - set(map(homework.code, roster.ids))
    students, responses = {}, {}
    for student in roster.ids:
        if found := by_code.pop(homework.code(student), []):
            *older, (name, hand_in) = found
            responses[student] = list(_judged(homework.paper(student, right_options), hand_in))
            problems += [_problem(old, SUPERSEDED, student, name) for old, _hand_in in older]
        students[student] = _result(student, found, responses.get(student, []), homework.points)
        progress(len(students) / len(roster.ids))
    for name, hand_in in chain(*by_code.values()):
        problems.append(_problem(name, STRANGER, hand_in.student))
    for student, source in _copies(responses):
        problems.append(_problem(students[student]["file"], SAME_ANSWERS, student, source))
    skills = _skills(chain(*responses.values()))
    return Marks(homework.title, list(students.values()), len(unnamed), problems, skills), roster


def matched(roster: Roster, homework: Homework) -> Roster:
    """The roster, with its ids in the column that the homework was made from."""
    hits = [sum(homework.code(cell) in homework.papers for cell in c) for c in roster.columns]
    if not any(hits):
        raise Refusal(
            _("Nobody on this roster has a paper. Give the roster that /assign was given.")
        )
    best = max(range(len(hits)), key=lambda n: (hits[n], n == roster.id_column))
    return roster._replace(id_column=best)


def gradebook(marks: Marks, roster: Roster, questions: int) -> bytes:
    """A CSV file: the roster's own columns, a mark for each question, the total and the status."""
    rows = [[*map(format_number, [*s["marks"], s["points"]]), s["status"]] for s in marks.students]
    headers = [*(f"q{n + 1}" for n in range(questions)), "total", "status"]
    columns = [_in_english(row[n] for row in rows) for n in range(len(headers))]
    return as_csv(_in_english([*roster.headers, *headers]), [*roster.columns, *columns])


def _in_english(cells: Iterable[str]) -> list[str]:
    return [str(own_text(cell)) for cell in cells]


def _sorted_out(
    homework: Homework, files: Iterable[tuple[str, HandIn | None]]
) -> tuple[dict[str, list[Found]], list[Record]]:
    """Each student's hand-ins, oldest first, and the files that cannot be marked."""
    by_code, problems = defaultdict(list), []
    for name, hand_in in files:
        if hand_in is None:
            problems.append(_problem(name, UNREADABLE))
        elif hand_in.homework != homework.id:
            problems.append(_problem(name, OTHER_HOMEWORK, hand_in.student))
        elif (code := homework.code(hand_in.student)) not in homework.papers:
            problems.append(_problem(name, STRANGER, hand_in.student))
        else:
            by_code[code].append((name, hand_in))
    for found in by_code.values():
        found.sort(key=lambda pair: pair[1].recency)
    return by_code, problems


def _known_students(homework: Homework, by_code: Mapping[str, list[Found]]) -> Roster:
    """With no roster: the students 1 to N if they were numbered, else those who handed in."""
    numbers = [str(n) for n in range(1, len(homework.papers) + 1)]
    if all(homework.code(number) in homework.papers for number in numbers):
        return roster_of(numbers)
    return roster_of(sorted((found[-1][1].student for found in by_code.values()), key=fold))


def _judged(paper: Paper, hand_in: HandIn) -> Iterator[Response]:
    for number, (exercise, answer) in enumerate(paper, 1):
        typed = hand_in.answers.get(str(number), "")
        try:
            yield Response(exercise.skill, typed, *answer.judge(typed))
        except Refusal:  # no answer, or one that is rounded too far
            yield Response(exercise.skill, typed, False, "")


def _result(student: str, found: list[Found], given: list[Response], points: list[float]) -> Record:
    marks, status = [0.0] * len(points), MISSING
    if found:
        marks = [worth * response.right for worth, response in zip(points, given, strict=True)]
        status = DOUBLED if found[1:] else MARKED if all(r.typed for r in given) else INCOMPLETE
    return {
        "student": student,
        "points": round(sum(marks), 9),
        "out_of": round(sum(points), 9),
        "status": status,
        "marks": marks,
        "file": found[-1][0] if found else None,
    }


def _copies(responses: Mapping[str, list[Response]]) -> Iterator[tuple[str, str]]:
    """Each student with the answers of another, on whose paper they score better; and that other.

    Answers such as `cat` agree by chance, so one of them must be one that nobody else gave.
    """
    alike, givers = defaultdict(list), Counter[tuple[int, str]]()
    for student, given in responses.items():
        worked = {n: r for n, r in enumerate(given) if r.typed and r.skill != choice.SKILL}
        answers = tuple((n, response.typed) for n, response in worked.items())
        alike[answers].append((sum(response.right for response in worked.values()), student))
        givers.update(answers)
    for answers, group in alike.items():
        if len(answers) >= FEWEST_ALIKE and any(givers[one] == len(group) for one in answers):
            best, source = max(group)
            yield from ((student, source) for score, student in group if score < best)


def _skills(responses: Iterable[Response]) -> list[Record]:
    by_skill = defaultdict(list)
    for response in responses:
        by_skill[response.skill].append(response)
    skills = []
    for skill, own in by_skill.items():
        slips = Counter(response.slip for response in own if response.slip)
        slip, count = (slips.most_common(1) or [("", 0)])[0]
        counts = {"asked": len(own), "right": sum(response.right for response in own)}
        skills.append({"skill": skill, **counts, "slip": slip, "slips": count})
    return sorted(skills, key=lambda record: record["right"] / record["asked"])


def _problem(file: str, problem: Term, student: str = "", other: str = "") -> Record:
    return {"file": file, "problem": problem, "student": clipped(student), "other": other}
