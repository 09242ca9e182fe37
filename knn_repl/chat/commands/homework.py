"""/homework: answer one's own questions on screen."""

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.command import Option, command
from knn_repl.chat.context import Context
from knn_repl.chat.homework import Entrance, Sitting
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Replies
from knn_repl.teaching.homework.papers import read_homework


@command(
    "homework",
    "FILE [student=ID]",
    Term("answer your homework"),
    Term(
        "Every answer is saved at once, so you can stop and go on later. "
        "/homework 2 goes back to question 2, and /homework stop ends."
    ),
    options={"student": Option(Term("your id, as on the teacher's list"))},
    completes=("<path>", "stop"),
    by_lessons=False,
)
def homework(chat: Context, arguments: Arguments) -> Replies:
    """Start or resume a homework, go to one of its questions, or stop."""
    typed, running = arguments.path(), chat.activity
    if not typed:
        raise arguments.misuse()
    if isinstance(running, Sitting) and typed.isdecimal():
        yield from running.go_to(chat, whole_number(typed, "/homework", 1, len(running.paper)))
    elif typed.lower() == "stop":
        if not isinstance(running, Sitting | Entrance):
            raise Refusal(_("No homework is open. /homework and a file opens one."))
        yield from chat.end_activity()
    else:
        entrance = Entrance(read_homework(chat.files.source(typed)))
        yield from chat.end_activity()
        chat.activity = entrance
        if "student" in arguments.options:
            yield from entrance.admit(chat, arguments.options["student"].strip())
