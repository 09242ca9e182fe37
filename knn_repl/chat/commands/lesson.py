"""/lesson, /hint and /skip."""

import os
from pathlib import Path

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import Option, command
from knn_repl.chat.context import Activity, Context
from knn_repl.chat.lesson import RunningLesson, rehearse, start, version_of
from knn_repl.datasets.options import switch
from knn_repl.datasets.spelling import by_number
from knn_repl.files import checksum
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Note, Record, Replies, Table
from knn_repl.teaching import progress
from knn_repl.teaching.lessons.player import StepFault
from knn_repl.teaching.lessons.script import Lesson, built_in_lessons, read_lesson
from knn_repl.wording import clipped


@command(
    "lesson",
    "[NUMBER, NAME, FILE, again or stop]",
    Term("take a guided lesson"),
    Term(
        "Alone, it lists the lessons. On a terminal, a lesson resumes where you left it. With "
        "again, it shows the step once more, with the lesson's own data and settings."
    ),
    options={"data": Option(Term("another dataset for the lesson"), ("<dataset>", "<path>"))}
    | {"restart": Option(Term("begin at the first step, whatever was saved"), ("yes",))},
    completes=("<lesson>", "again", "stop", "<path>"),
    by_lessons=False,
)
def lesson(chat: Context, arguments: Arguments) -> Replies:
    """List the lessons, start one, or stop."""
    typed = arguments.path()
    if not arguments.words:
        yield from _list(chat)
    elif typed.lower() == "stop":
        _activity(chat)
        yield from chat.end_activity()
    elif typed.lower() == "again":
        if not isinstance(chat.activity, RunningLesson):
            raise _no_lesson()
        yield from chat.activity.again()
    else:
        name, path = _find(chat, typed)
        chosen = read_lesson(path)
        if data := arguments.options.get("data"):
            chosen = _on_other_data(chat, chosen, data)
            name += f" data={data}" if name in built_in_lessons() else ""
        elif name not in built_in_lessons():
            rehearse(chosen, chat)  # better to fail now than half way through
        if chat.activity:
            yield from chat.end_activity()
        yield from start(chat, chosen, name, bool(switch(arguments.options, "restart")))


@command("hint", "", Term("get a hint in a lesson or in practice"), most_words=0)
def hint(chat: Context, arguments: Arguments) -> Replies:
    """The next hint."""
    return _activity(chat).hint(chat)


@command("skip", "", Term("see the answer and its reason, and go on"), most_words=0)
def skip(chat: Context, arguments: Arguments) -> Replies:
    """Show the answer and go on."""
    return _activity(chat).skip(chat)


def _activity(chat: Context) -> Activity:
    if chat.activity is None:
        raise _no_lesson()
    return chat.activity


def _no_lesson() -> Refusal:
    return Refusal(_("No lesson is running. /lesson lists them, and /lesson 1 starts the first."))


def _find(chat: Context, typed: str) -> tuple[str, Path]:
    known = built_in_lessons()
    if (name := by_number(typed.lower(), known)) in known:
        chat.files.facts.append(("edition", f"{checksum(known[name])} {name}"))
        return name, known[name]
    if typed.lower().endswith(".toml") or os.path.exists(chat.files.find(typed)):
        path = chat.files.source(typed)
        # No file may go by a built-in lesson's name, or it would be scored as that lesson.
        return path.name if path.suffix.lower() == ".toml" else f"./{path.name}", path
    cause = _("There is no lesson '{name}'.").format(name=clipped(typed))
    way_out = _("Choose 1 to {n}, or give a .toml file.").format(n=len(known))
    raise suggest(cause, typed, known, way_out)


def _on_other_data(chat: Context, lesson: Lesson, data: str) -> Lesson:
    lesson = lesson._replace(data=data, about=Term("The dataset is {name}.", name=data))
    try:
        rehearse(lesson, chat)
    except StepFault as fault:
        message = _(
            "{data} cannot show what step {n} of this lesson is about. "
            "Try other data, or leave out data=."
        )
        raise Refusal(message.format(data=data, n=fault.number)) from None
    return lesson


def _list(chat: Context) -> Replies:
    runs, trouble = progress.recall_lessons(chat)
    yield from trouble
    rows = []
    for number, (name, path) in enumerate(built_in_lessons().items(), 1):
        own = read_lesson(path)
        status = _status(own, [run for run in runs if run["lesson"] == name])
        rows.append([number, name, own.title, status])
    headers = ["#", Term("name"), Term("lesson"), Term("progress") if runs else ""]
    yield Table("lessons", "", headers, rows)
    done = {run["lesson"] for run in runs if run["finished"]}
    to_do = [number for number, name in enumerate(built_in_lessons(), 1) if name not in done]
    if runs and to_do:
        yield Note(_("To go on, type /lesson {n}.").format(n=to_do[0]))
    else:
        yield Note(_("/lesson 1 starts the first. Each takes five to ten minutes."))


def _status(lesson: Lesson, runs: list[Record]) -> str:
    """The best score, and how far an unfinished run has come."""
    parts = []
    for run in runs:
        if run["finished"]:
            parts.append(Term("done {right}/{total}", right=run["right"], total=run["total"]))
        elif run["checksum"].split()[:1] == version_of(lesson).split()[:1]:
            parts.append(Term("at step {n}", n=run["step"]))
    if len(parts) == 2:
        return Term("{done}, {step}", done=parts[0], step=parts[1])
    return parts[0] if parts else ""
