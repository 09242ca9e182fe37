"""A conversation as plain text: prompts with what was typed, replies, and # comments."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from knn_repl.consoles.session import Response, Session
from knn_repl.files import write_atomically
from knn_repl.replies import Line
from knn_repl.views.lines import plain
from knn_repl.wording import visible_with_tabs

FORMAT = 1
HEADER = re.compile(r"# knn_repl transcript, format (\d+)")
FACT = re.compile(r"# (window|folder|data|exists|progress): (.*)")
# A name, perhaps a [default], then ">" and what was typed.
PROMPT = re.compile(
    r"(?P<name>[^\s#{|].{0,79}?)(?: \[(?P<default>.*?)\])?(?<![ =-])>(?: (?P<typed>.*))?"
)


def save(session: Session, path: Path) -> None:
    """Write everything that has been on screen."""
    lines = [f"# knn_repl transcript, format {FORMAT}", *_folder(session, path)]
    for item in session.record:
        if isinstance(item, Response):
            lines += map(as_written, item.lines)
        else:
            text = visible_with_tabs(item.text).rstrip(" ")
            lines.append(text if item.kind in ("typed", "hint") else f"# {item.kind}: {text}")
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def as_written(line: Line) -> str:
    """A line that holds only on this computer becomes a comment that gives nothing away."""
    return "# (a line about this computer)" if line and line[0][0] == "local" else plain(line)


def _folder(session: Session, path: Path) -> Iterator[str]:
    """Where relative paths led, if that is not beside the transcript."""
    used_files = any(kind == "data" and "." in text for kind, text in session.chat.files.facts)
    try:
        folder = Path(os.path.relpath(session.chat.files.folders[0], path.parent)).as_posix()
    except ValueError:  # another drive
        return
    if used_files and folder != ".":
        yield f"# folder: {folder}"
