"""Make styled lines. All text passes through here, so control characters never get out."""

from collections.abc import Iterator

from knn_repl.replies import Line
from knn_repl.wording import visible, wrapped

Lines = Iterator[Line]
WIDEST = 80  # text keeps to this even in a wider window


def whole(text: str, style: str = "") -> Line:
    """One line, however long: scripts read these."""
    return [(style, visible(text))]


def prose(text: str, width: int, style: str = "", indent: str = "") -> Lines:
    """A paragraph, wrapped to the width."""
    for line in wrapped(text, width, indent):
        yield [(style, line)]


def plain(line: Line) -> str:
    """A line without its styles."""
    return "".join(text for _, text in line).rstrip()
