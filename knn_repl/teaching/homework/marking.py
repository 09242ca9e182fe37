"""Mark hand-ins against the teacher's own copy of the questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from knn_repl.core.arrays import Progress, no_progress
from knn_repl.datasets.spelling import fold
from knn_repl.datasets.writing import as_csv
from knn_repl.language import Term, _, own_text
from knn_repl.refusal import Refusal
from knn_repl.replies import Record
from knn_repl.teaching.answers import Answer, Judgement
from knn_repl.teaching.homework.hand_ins import HandIn
from knn_repl.teaching.homework.papers import Homework, Paper
from knn_repl.teaching.homework.roster import Roster, roster_of
from knn_repl.wording import clipped, format_number

MARKED, MISSING = Term("marked"), Term("missing")
INCOMPLETE, DOUBLED = Term("incomplete"), Term("doubled")
UNREADABLE, OTHER_HOMEWORK = Term("unreadable"), Term("another homework")
STRANGER, SUPERSEDED = Term("not on the roster"), Term("superseded")
SAME_ANSWERS = Term("same answers")
FEWEST_ALIKE = 3  # worked answers that two hand-ins must share before that is reported
Found = tuple[str, HandIn]


class Marks(NamedTuple):
    """The result of marking."""

    title: str
    students: list[Record]  # `student`, `points`, `out_of`, `status`, `marks`, `file`
    unnamed: int  # missing students whose ids only the roster knows
    problems: list[Record]  # `file`, `problem`, `student`, `other`
    skills: list[Record]  # `skill`, `asked`, `right`, `slip`, `slips`; the most missed first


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
    students, judged = [], {}
    for student in roster.ids:
        found = by_code.pop(homework.code(student), [])
        marks, status, name = [0.0] * len(homework.points), MISSING, None
        if found:
            *older, (name, hand_in) = found
            paper = homework.paper(student, right_options)
            typed = [hand_in.answers.get(str(n), "") for n in range(1, len(paper) + 1)]
            verdicts = [
                _judge(answer, text) for (_e, answer), text in zip(paper, typed, strict=True)
            ]
            marks = [p * v.right for p, v in zip(homework.points, verdicts, strict=True)]
            status = DOUBLED if older else MARKED if all(typed) else INCOMPLETE
            problems += [_problem(old, SUPERSEDED, student, name) for old, _hand_in in older]
            judged[student] = Judged(name, paper, typed, verdicts)
        total = {"points": round(sum(marks), 9), "out_of": round(sum(homework.points), 9)}
        students.append(
            {"student": student, **total, "status": status, "marks": marks, "file": name}
        )
        progress(len(students) / len(roster.ids))
    for found in by_code.values():
        problems += [_problem(name, STRANGER, hand_in.student) for name, hand_in in found]
    unnamed = len(set(homework.papers) - set(map(homework.code, roster.ids)) - set(by_code))
    problems += _copies(judged)
    return Marks(homework.title, students, unnamed, problems, _skills(judged.values())), roster


class Judged(NamedTuple):
    """One student's paper, with what was typed and how it was judged."""

    file: str
    paper: Paper
    typed: list[str]
    verdicts: list[Judgement]


def matched(roster: Roster, homework: Homework) -> Roster:
    """The roster, with its ids in the column that the homework was made from."""
    hits = [sum(homework.code(cell) in homework.papers for cell in c) for c in roster.columns]
    if not any(hits):
        raise Refusal(
            _("Nobody on this roster has a paper. Give the roster that /assign was given.")
        )
    best = max(range(len(hits)), key=lambda n: (hits[n], n == roster.id_column))
    return roster._replace(id_column=best)


def gradebook(marks: Marks, roster: Roster) -> bytes:
    """A CSV file: the roster's own columns, a mark for each question, the total and the status."""
    numbers = [[*student["marks"], student["points"]] for student in marks.students]
    columns = [list(map(format_number, column)) for column in zip(*numbers, strict=True)]
    statuses = [str(own_text(student["status"])) for student in marks.students]
    headers = [*map(own_text, roster.headers), *(f"q{n}" for n in range(1, len(columns)))]
    return as_csv([*map(str, headers), "total", "status"], [*roster.columns, *columns, statuses])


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


def _judge(answer: Answer, text: str) -> Judgement:
    try:
        return answer.judge(text)
    except Refusal:  # no answer, or one that is rounded too far
        return Judgement(False)


def _copies(judged: Mapping[str, Judged]) -> list[Record]:
    """Hand-ins whose answers are those of another student, on whose paper they score better."""
    alike = defaultdict(list)
    for student, (_file, paper, typed, verdicts) in judged.items():
        worked = [n for n, (exercise, _answer) in enumerate(paper) if not exercise.options]
        if sum(bool(typed[n]) for n in worked) >= FEWEST_ALIKE:
            score = sum(verdicts[n].right for n in worked)
            alike[tuple(typed[n] for n in worked)].append((score, student))
    return [
        _problem(judged[student].file, SAME_ANSWERS, student, max(group)[1])
        for group in alike.values()
        for score, student in group
        if score < max(group)[0]
    ]


def _skills(judged: Iterable[Judged]) -> list[Record]:
    by_skill = defaultdict(list)
    for _file, paper, _typed, verdicts in judged:
        for (exercise, _answer), verdict in zip(paper, verdicts, strict=True):
            by_skill[exercise.skill].append(verdict)
    skills = []
    for skill, verdicts in by_skill.items():
        slips = Counter(verdict.message for verdict in verdicts if verdict.message)
        slip, count = (slips.most_common(1) or [("", 0)])[0]
        right = sum(verdict.right for verdict in verdicts)
        skills.append(
            {"skill": skill, "asked": len(verdicts), "right": right, "slip": slip, "slips": count}
        )
    return sorted(skills, key=lambda record: record["right"] / record["asked"])


def _problem(
    file: str, problem: Term, student: str | None = None, other: str | None = None
) -> Record:
    return {
        "file": file,
        "problem": problem,
        "student": student and clipped(student),
        "other": other,
    }
