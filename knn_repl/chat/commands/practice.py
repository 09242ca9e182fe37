"""/practice: fresh questions, until each skill is mastered."""

import os

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import command
from knn_repl.chat.context import Context
from knn_repl.chat.practice import Practice
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Replies, Table, Tip
from knn_repl.teaching import progress
from knn_repl.teaching.mastery import IN_A_ROW, Mastery, standings, weakest
from knn_repl.teaching.questions import SKILLS, skill_named


@command(
    "practice",
    "[SKILL, list or stop]",
    Term("answer fresh questions until you master each skill"),
    Term(
        "Three right answers in a row, without hints, master a skill. Alone, it takes your "
        "weakest skills first. /practice list shows the skills."
    ),
    completes=(*SKILLS, "list", "stop"),
    by_lessons=False,
)
def practice(chat: Context, arguments: Arguments) -> Replies:
    """Start, list the skills, or stop."""
    typed = arguments.path().lower()
    if typed == "stop":
        if not isinstance(chat.activity, Practice):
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
    if not isinstance(chat.activity, Practice):
        yield from chat.end_activity()
    drawn = chat.files.fact("seed", os.urandom(6).hex() if chat.keeps_progress else None)
    if not chosen and weakest(standings(chat.skills)) != "picture":  # a plot needs the room
        yield Mastery(chat.skills)
    yield Tip(_("/hint helps, /skip shows the solution, and /practice stop ends the practice."))
    file = progress.new_file(chat, "skills")
    yield from Practice(drawn or str(chat.seed), chosen, file).ask(chat)


def _skill_table(chat: Context) -> Table:
    rows = [
        [name, SKILLS[name].title, Term("mastered") if s.mastered else f"{s.streak}/{IN_A_ROW}"]
        for name, s in standings(chat.skills).items()
    ]
    return Table("skills", "", [Term("skill"), Term("task"), Term("progress")], rows)
