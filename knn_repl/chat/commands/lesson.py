"""/lesson, /hint and /skip."""

import os
from pathlib import Path

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import Option, command
from knn_repl.chat.context import Activity, Context
from knn_repl.chat.lessons.player import StepFault
from knn_repl.chat.lessons.running import rehearse, start
from knn_repl.chat.lessons.script import Lesson, built_in_lessons, read_lesson
from knn_repl.datasets.options import switch
from knn_repl.language import Term
from knn_repl.refusal import Refusal, unknown
from knn_repl.replies import Note, Record, Replies, Table
from knn_repl.teaching import progress


@command(
    "lesson",
    "[NUMBER, NAME, FILE or stop]",
    Term("take a guided lesson"),
    Term("Alone, it lists the lessons. On a terminal, a lesson resumes where you left it."),
    options={"data": Option(Term("another dataset for the lesson"), ("<dataset>", "<path>"))}
    | {"restart": Option(Term("begin at the first step, whatever was saved"), ("yes",))},
    completes=("<lesson>", "stop", "<path>"),
)
def lesson(chat: Context, arguments: Arguments) -> Replies:
    """List the lessons, start one, or stop."""
    if chat.backstage:
        raise Refusal("A lesson cannot start another. Remove that line.")
    if not arguments.words:
        yield from _list(chat)
    elif arguments.path().lower() == "stop":
        yield from _activity(chat).stop(chat)
        chat.activity = None
        chat.drop_query()
    else:
        name, path = _find(chat, arguments.path())
        chosen = read_lesson(path)
        if data := arguments.options.get("data"):
            chosen = _on_other_data(chat, chosen, data)
        elif name not in built_in_lessons():
            rehearse(chosen, chat)  # better to fail now than half way through
        yield from start(chat, chosen, name, bool(switch(arguments.options, "restart")))


def _on_other_data(chat: Context, lesson: Lesson, data: str) -> Lesson:
    lesson = lesson._replace(data=data)
    try:
        rehearse(lesson, chat)
    except StepFault as fault:
        raise Refusal(
            f"{data} cannot show what step {fault.number} of this lesson is about. "
            "Try other data, or leave out data=."
        ) from None
    return lesson


@command("hint", "", Term("get a hint in a lesson"), most_words=0)
def hint(chat: Context, arguments: Arguments) -> Replies:
    """The next hint."""
    return _activity(chat).hint(chat)


@command("skip", "", Term("see the answer to a lesson's step and go on"), most_words=0)
def skip(chat: Context, arguments: Arguments) -> Replies:
    """Show the answer and go on."""
    return _activity(chat).skip(chat)


def _activity(chat: Context) -> Activity:
    if chat.activity is None:
        raise Refusal("No lesson is running. /lesson lists them, and /lesson 1 starts the first.")
    return chat.activity


def _find(chat: Context, typed: str) -> tuple[str, Path]:
    known = built_in_lessons()
    name = {str(number): name for number, name in enumerate(known, 1)}.get(typed, typed.lower())
    if name in known:
        return name, known[name]
    if typed.lower().endswith(".toml") or os.path.exists(chat.files.find(typed)):
        path = chat.files.source(typed)
        # No file may go by a built-in lesson's name, or it would be scored as that lesson.
        return path.name if path.suffix.lower() == ".toml" else f"./{path.name}", path
    raise unknown("lesson", typed, known, f"Choose 1 to {len(known)}, or give a .toml file.")


def _list(chat: Context) -> Replies:
    runs, trouble = progress.recall_lessons(chat)
    yield from trouble
    rows = []
    for number, (name, path) in enumerate(built_in_lessons().items(), 1):
        own = read_lesson(path)
        status = ", ".join(_status(own, run) for run in runs if run["lesson"] == name)
        rows.append([number, name, own.title, status])
    yield Table("lessons", "", ["#", "name", "lesson", "progress" if runs else ""], rows)
    yield Note("/lesson 1 starts the first. Each takes five to ten minutes.")


def _status(own: Lesson, run: Record) -> str:
    return f"done {run['right']}/{own.questions}" if run["finished"] else f"at step {run['step']}"
