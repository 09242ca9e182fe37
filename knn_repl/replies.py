"""What the conversation can say. Replies are plain, immutable data; views put them into words.

With --json, a reply's fields are the keys, beside its `type`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

Value = str | float | None  # a word, a number, or unknown
Record = dict[str, Any]
Line = list[tuple[str, str]]  # pieces of (style, text)
PROMPT_LINES = 2  # of the window, that the prompt and the toolbar take below the replies
ONLY_FOR_SHOWING = ("live", "scene", "parts")  # fields that JSON leaves out


class Question(NamedTuple):
    """What the conversation is waiting for."""

    name: str
    default: str = ""  # what Enter means
    hint: tuple[str, ...] = ()  # lines shown above the prompt
    choices: Sequence[str] = ()  # for completion
    verbatim: bool = False  # the answer is a line of data, so wide characters stay as they are


class Note(NamedTuple):
    """Something worth knowing."""

    message: str


class Heading(NamedTuple):
    """The start of a lesson or of one of its steps."""

    message: str


class Tip(NamedTuple):
    """What to try next. Left out of JSON."""

    message: str


class Aside(NamedTuple):
    """A note about this computer, which a transcript does not check."""

    message: str


class Error(NamedTuple):
    """A refused line."""

    message: str


class Table(NamedTuple):
    """Rows of values under a caption."""

    name: str
    caption: str
    headers: list[str]
    rows: list[list[Any]]
    hidden: int = 0  # further rows that are not shown
    more: str = "show=all"  # what to add to the command to see them
    digits: int = 15  # significant digits on screen


class Code(NamedTuple):
    """A Python script."""

    text: str


class Drawing(NamedTuple):
    """A picture made of characters."""

    kind: str
    lines: list[Line]
    live: Any = None  # a view that a terminal can keep redrawing
    scene: Any = None  # what it shows, for a console that can draw images


class Reply(Protocol):
    """Any named tuple can be a reply. Most kinds stand beside the code that computes them."""

    def _asdict(self) -> Record: ...


Replies = Iterator[Reply]


def type_of(reply: Reply) -> str:
    """The first word of the reply's class name: a DatasetSummary has the type `dataset`."""
    return re.split("(?<=.)[A-Z]", type(reply).__name__)[0].lower()


def as_record(reply: Reply) -> Record:
    """A reply as JSON-ready data."""
    fields = {name: own for name, own in reply._asdict().items() if name not in ONLY_FOR_SHOWING}
    record = {"type": type_of(reply), **fields}
    if isinstance(reply, Drawing):
        record["lines"] = ["".join(text for _, text in line) for line in reply.lines]
    return record
