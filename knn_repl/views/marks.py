"""The result of /mark."""

from statistics import fmean

from knn_repl.language import Term, _
from knn_repl.teaching.homework import marking
from knn_repl.teaching.homework.marking import Marks
from knn_repl.teaching.homework.roster import STUDENT
from knn_repl.views.lines import Lines, prose
from knn_repl.views.table import grid
from knn_repl.wording import format_number, listing, sentences

PROBLEMS = {
    marking.UNREADABLE: Term("{file} is damaged, or is not an answers file."),
    marking.OTHER_HOMEWORK: Term("{file} holds the answers of {student} to another homework."),
    marking.STRANGER: Term("{file} is from {student}, who is not on the roster."),
    marking.SUPERSEDED: Term("{student} handed in twice. Marked the later {other}, not {file}."),
    marking.SAME_ANSWERS: Term(
        "{student} gave the same answers as {other}, who had other numbers."
    ),
}
MOST_PROBLEMS = 50


def show(marks: Marks, width: int) -> Lines:
    """The students first, so that what needs the teacher's attention stays on screen."""
    rows = [[s["student"], format_number(s["points"]), str(s["status"])] for s in marks.students]
    if rows:
        yield from grid([STUDENT, Term("points"), Term("status")], rows, width)
        yield []
    if marks.skills:
        rows = [[s["skill"], f"{s['right'] / s['asked']:.0%}"] for s in marks.skills]
        yield from grid([Term("skill"), Term("right")], rows, width)
        yield []
    for problem in marks.problems[:MOST_PROBLEMS]:
        yield from prose(str(PROBLEMS[problem["problem"]]).format(**problem), width, "tie", "  ")
    if (more := len(marks.problems) - MOST_PROBLEMS) > 0:
        yield from prose(_("Further problems: {n:,}. --json lists them all.").format(n=more), width)
    if missing := [s["student"] for s in marks.students if s["status"] == marking.MISSING]:
        yield from prose(
            _("Missing: {ids}.").format(ids=listing(missing, len(missing))), width, "tie"
        )
    if marks.unnamed:
        message = _("Missing, and not named here: {n:,}. Give the whole roster as students=.")
        yield from prose(message.format(n=marks.unnamed), width, "tie")
    yield from _summary(marks, width)


def _summary(marks: Marks, width: int) -> Lines:
    commonest = max(marks.skills, key=lambda skill: skill["slips"], default=None)
    if commonest and commonest["slips"]:
        message = _("The commonest slip was in {skill} ({slips:,} of {asked:,} answers):")
        yield from prose(sentences(message.format(**commonest), commonest["slip"]), width)
    marked = [s for s in marks.students if s["status"] != marking.MISSING]
    message = _("Marked {n:,} of {total:,} papers.")
    summary = message.format(n=len(marked), total=len(marks.students) + marks.unnamed)
    if marked:
        mean, out_of = fmean(s["points"] for s in marked), marked[0]["out_of"]
        message = _("The mean is {mean} out of {out_of}.")
        summary = sentences(
            summary, message.format(mean=format_number(mean, 3), out_of=format_number(out_of))
        )
    yield from prose(summary, width, "verdict")
