"""A reply as lines of text."""

from importlib import import_module

from knn_repl.replies import (
    Aside,
    Code,
    Drawing,
    Error,
    Heading,
    Line,
    Note,
    Question,
    Reply,
    Tip,
    type_of,
)
from knn_repl.views.lines import WIDEST, Lines, prose, whole
from knn_repl.wording import fitted


def text_lines(reply: Reply, columns: int) -> list[Line]:
    """Short replies are shown here. Each other kind has a module of its name, loaded on demand."""
    width = _width(columns)
    match reply:
        case Error():
            return [whole(reply.message, "error")]
        case Note():
            return list(prose(reply.message, width))
        case Tip():
            return list(prose(reply.message, width, "quiet"))
        case Aside():
            return list(prose(reply.message, width, "local"))
        case Heading():
            return [[], *prose(reply.message, width, "heading")]
        case Code():
            return [
                whole(line, "local" * line.startswith("path ="))
                for line in reply.text.split("\n")[:-1]
            ]
        case Drawing():
            return reply.lines
    return list(import_module(f"knn_repl.views.{type_of(reply)}").show(reply, width))


def hint_lines(question: Question, columns: int) -> Lines:
    """What is shown above a prompt."""
    for line in question.hint:
        yield from prose(line, _width(columns), "hint", "  ")


def prompt_text(question: Question) -> str:
    """Such as `hp> ` or `k [5]> `."""
    default = f" [{fitted(question.default, 30)}]" if question.default else ""
    return f"{fitted(question.name, 40)}{default}> "


def _width(columns: int) -> int:
    return max(30, min(columns, WIDEST))
