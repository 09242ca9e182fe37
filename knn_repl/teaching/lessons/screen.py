"""Fit a step on the screen: shorten its replies, and tell how much room they take."""

from collections.abc import Iterator, Sequence
from typing import Any

from knn_repl.replies import Drawing, Heading, Note, Reply, Table, Tip, type_of
from knn_repl.teaching.lessons.script import Step
from knn_repl.wording import wrapped


def height_of(replies: Sequence[Reply], width: int) -> int:
    """About how many lines the replies take. Only their views know exactly."""

    def lines(reply: Reply) -> int:
        if isinstance(reply, Note | Tip | Heading):
            return len(wrapped(str(reply.message), width - 2)) + isinstance(reply, Heading)
        if isinstance(reply, Table):
            return len(reply.rows) + 3
        if isinstance(reply, Drawing):
            return len(reply.lines)
        return 7 if "confusion" in getattr(reply, "parts", ()) else 3

    return sum(map(lines, replies))


def excerpts(replies: Sequence[Reply], step: Step) -> list[Reply]:
    """What the step's `only` and `hide` leave of the replies; all of them if it names none."""
    return list(_named(replies, step)) or list(replies)


def _named(replies: Sequence[Reply], step: Step) -> Iterator[Reply]:
    wanted = [entry.partition(".") for entry in step.only]
    for reply in replies:
        name = reply.name if isinstance(reply, Table) else type_of(reply)
        parts = tuple(part for whole, _dot, part in wanted if whole == name)
        if wanted and not parts:
            continue
        if isinstance(reply, Table):
            kept = [n for n, header in enumerate(reply.headers) if header not in step.hide]
            headers, *rows = ([row[n] for n in kept] for row in [reply.headers, *reply.rows])
            yield reply._replace(headers=headers, rows=rows)
        else:
            yield changed(reply, parts=parts) if any(parts) else reply


def changed(reply: Any, **fields: object) -> Reply:
    """The reply with other values for those of the fields that it has."""
    own: Reply = reply._replace(**{key: fields[key] for key in fields if key in reply._fields})
    return own
