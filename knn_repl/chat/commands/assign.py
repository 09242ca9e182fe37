"""/assign and /mark: the teacher's side of homework."""

import os

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.command import FORCE, READING, WRITING, Option, command
from knn_repl.chat.context import Context
from knn_repl.files import write_atomically
from knn_repl.language import Term, _, ngettext
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Tip
from knn_repl.teaching.homework import marking, papers, printing
from knn_repl.teaching.homework.assignment import read_assignment
from knn_repl.teaching.homework.hand_ins import find_hand_ins
from knn_repl.teaching.homework.roster import MOST_STUDENTS, Roster, read_roster, roster_of
from knn_repl.wording import clipped, listing, sentences

WRITTEN = ["homework.json", "sheets.html", "key.html", papers.CHOICES_FILE]
ROSTER = {
    "students": Option(Term("the roster, or the number of students"), ("<path>",)),
    "id": Option(Term("the roster's column of ids, by name or number")),
}


@command(
    "assign",
    "FILE.toml students=ROSTER or N to=FOLDER",
    Term("give every student their own questions"),
    Term(
        "It writes homework.json for the students, sheets.html to print, and key.html with "
        "the worked solutions."
    ),
    options={**ROSTER, "to": Option(Term("the folder to write"), ("<path>",)), **FORCE, **READING},
    completes=("<path>",),
)
def assign(chat: Context, arguments: Arguments) -> Replies:
    """Deal the papers, and write them for the screen and for print."""
    if not arguments.words or not {"students", "to"} <= set(arguments.options):
        raise arguments.misuse()
    assignment = read_assignment(chat.files.source(arguments.path()))
    if assignment.seed is None:
        drawn = chat.files.fact("seed", str(int.from_bytes(os.urandom(6))))
        assignment = assignment._replace(seed=drawn)
    roster, folder = _roster(chat, arguments), arguments.options["to"]
    right_options = papers.right_options_of(assignment)
    names = WRITTEN if right_options else WRITTEN[:-1]
    _make_folder(chat, folder)
    paths = [chat.files.destination(f"{folder}/{name}", arguments.force) for name in names]
    dealt = papers.deal(assignment, len(roster.ids), chat.report)
    homework = papers.publish(assignment, roster.ids, dealt)
    contents = [
        papers.as_json(homework._asdict()),
        printing.sheets_page(homework, roster, dealt),
        printing.key_page(homework, roster, dealt, str(assignment.seed)),
        papers.as_json({"homework": homework.id, "right": right_options}),
    ]
    for path, content in zip(paths, contents, strict=False):
        write_atomically(path, content)
    yield from map(Note, roster.notes)
    if len(roster.headers) > 1 and "id" not in arguments.options:
        message = _("The ids are in the column {name}. To use another column, add id=.")
        yield Note(message.format(name=roster.headers[roster.id_column]))
    yield from map(papers.key_of, roster.ids, dealt)
    yield Note(
        sentences(_students_are(roster), _("The papers are in {folder}.").format(folder=folder))
    )
    shared = _("Give the students homework.json, or print sheets.html. Keep {names} private.")
    yield Note(shared.format(names=listing(names[2:], last="and")))
    start = _("A student types: /homework homework.json student={id}")
    yield Tip(start.format(id=f'"{roster.ids[0]}"' if " " in roster.ids[0] else roster.ids[0]))


@command(
    "mark",
    "HOMEWORK FOLDER [students=ROSTER] [to=marks.csv]",
    Term("mark the answers that students handed in"),
    Term(
        "HOMEWORK is your own homework.json. FOLDER is a folder or a .zip with the answers "
        "files anywhere in it, under any names. to= writes a gradebook."
    ),
    most_words=2,
    options={**ROSTER, **WRITING, **READING},
    completes=("<path>",),
)
def mark(chat: Context, arguments: Arguments) -> Replies:
    """Mark every hand-in, and write the gradebook."""
    if len(arguments.words) < 2:
        raise arguments.misuse()
    path = chat.files.source(arguments.words[0])
    path = path / WRITTEN[0] if path.is_dir() else path
    homework = papers.read_homework(path)
    right_options = papers.read_right_options(path, homework)
    if not os.path.exists(folder := chat.files.find(arguments.words[1])):
        message = _("There is no folder or .zip named {name}. Check the path.")
        raise Refusal(message.format(name=clipped(arguments.words[1])))
    name = arguments.options.get("to", "")
    if name and not name.lower().endswith(".csv"):
        raise Refusal(_("The gradebook is a CSV file. Write, for example, to=marks.csv."))
    gradebook = chat.files.destination(name, arguments.force) if name else None
    roster = _roster(chat, arguments) if "students" in arguments.options else None
    if roster:
        roster = marking.matched(roster, homework)
        yield from map(Note, roster.notes)
    own = [chat.files.find(typed) for typed in (name, arguments.options.get("students")) if typed]
    found = find_hand_ins(folder, [path, *own, *map(path.with_name, WRITTEN)])
    marks, roster = marking.mark(homework, right_options, found, roster, chat.report)
    yield marks
    if gradebook:
        write_atomically(gradebook, marking.gradebook(marks, roster, len(homework.points)))
        yield Note(_("Wrote {name}.").format(name=name))
    else:
        yield Tip(_("Add to=marks.csv for a gradebook with every student's marks."))


def _roster(chat: Context, arguments: Arguments) -> Roster:
    typed = arguments.options["students"]
    if typed.lstrip("-").isdecimal():
        count = whole_number(typed, "students=", 1, MOST_STUDENTS)
        return roster_of([str(n) for n in range(1, count + 1)])
    return read_roster(chat.files.source(typed), arguments.options)


def _make_folder(chat: Context, typed: str) -> None:
    try:
        chat.files.target(typed).mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError):
        message = _("Cannot make the folder {name}. Choose another name.")
        raise Refusal(message.format(name=clipped(typed))) from None


def _students_are(roster: Roster) -> str:
    count = len(roster.ids)
    message = ngettext("There is {n:,} student: {ids}.", "There are {n:,} students: {ids}.", count)
    return message.format(n=count, ids=listing(roster.ids, 3))
