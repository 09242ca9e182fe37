"""A conversation as plain text: prompts with what was typed, replies, and # comments."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from knn_repl.consoles.response import Response
from knn_repl.files import Files, write_atomically
from knn_repl.replies import Line, Reply, as_record, type_of
from knn_repl.version import __version__
from knn_repl.views.lines import plain
from knn_repl.wording import visible_with_tabs

FORMAT = 1
HEADER = "# knn_repl transcript, format "
VERSION = f"# version: {__version__}"
INTERRUPT = "^C"


class Entry(NamedTuple):
    """A line of the record that is not a reply."""

    kind: str  # "typed", "hint", or the name of a fact that a replay needs
    text: str


def save(record: list[Entry | Response], files: Files, path: Path) -> None:
    """Write everything that has been on screen."""
    lines = [f"{HEADER}{FORMAT}", VERSION, *_folder(files, path)]
    for item in record:
        if isinstance(item, Response):
            lines += map(as_written, item.lines)
        else:
            text = visible_with_tabs(item.text).rstrip(" ")
            lines.append(text if item.kind in ("typed", "hint") else f"# {item.kind}: {text}")
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def as_written(line: Line) -> str:
    """A line that holds only on this computer becomes a comment that gives nothing away."""
    return "# (a line about this computer)" if line and line[0][0] == "local" else plain(line)


def score_entries(replies: list[Reply]) -> list[Entry]:
    """Each lesson's score as a fact, such as `3/4 finished nearest`."""
    scores = [as_record(reply) for reply in replies if type_of(reply) == "score"]
    ending = {True: "finished", False: "stopped"}
    texts = (f"{s['right']}/{s['total']} {ending[s['finished']]} {s['lesson']}" for s in scores)
    return [Entry("score", text) for text in texts]


def _folder(files: Files, path: Path) -> Iterator[str]:
    """Where relative paths led, if that is not beside the transcript."""
    used_files = any(kind == "data" and "." in text for kind, text in files.facts)
    try:
        folder = Path(os.path.relpath(files.folders[0], path.parent)).as_posix()
    except ValueError:  # another drive
        return
    if used_files and folder != ".":
        yield f"# folder: {folder}"
