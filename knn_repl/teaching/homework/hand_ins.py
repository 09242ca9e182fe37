"""A student's answers file: its name and content, and how to find many of them."""

import io
import os
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from knn_repl.files import permitted
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.teaching.homework.papers import CHOICES_FILE, as_json, from_json

MOST_BYTES = 200_000  # of one answers file
MOST_ZIP_BYTES = 20_000_000  # of a .zip within a .zip
MOST_FILES, MOST_BYTES_IN_ALL = 20_000, 500_000_000
NO_HAND_INS = {"homework.json", CHOICES_FILE, "sheets.html", "key.html", "Thumbs.db", "desktop.ini"}
UNREADABLE = (OSError, EOFError, BadZipFile, RuntimeError, ValueError, zlib.error)


class HandIn(NamedTuple):
    """What an answers file holds."""

    homework: str  # its id
    student: str
    answers: dict[str, str]  # as typed, by the question's number
    saved: str = ""  # in UTC, by the student's clock
    revision: int = 0  # how often it has been saved

    def with_answer(self, number: int, text: str) -> "HandIn":
        """The next revision."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        answers = {**self.answers, str(number): text}
        return self._replace(answers=answers, saved=now, revision=self.revision + 1)

    def content(self) -> bytes:
        """The file's bytes."""
        return as_json(self._asdict())


def hand_in_from(content: bytes) -> HandIn | None:
    """None if the bytes are not a whole answers file."""
    shape = {"homework": str, "student": str, "answers": dict, "saved": str, "revision": int}
    try:
        hand_in = HandIn(**from_json(content, shape))
    except ValueError:
        return None
    return hand_in if all(isinstance(text, str) for text in hand_in.answers.values()) else None


def file_names(student: str, code: str) -> list[str]:
    """The usual name, and one for when another homework has taken that. No id becomes a path."""
    safe = re.sub(r"[^\w@-]+", "_", student)[:40]
    return [f"answers-{safe}.json", f"answers-{safe}-{code[:6]}.json"]


def find_hand_ins(path: Path) -> Iterator[tuple[str, HandIn | None]]:
    """Every file in a folder or a .zip, whatever its name, with its answers if it holds any."""
    size = 0
    for count, (name, content) in enumerate(_contents(path)):
        size += len(content)
        if count >= MOST_FILES or size > MOST_BYTES_IN_ALL:
            message = _("{name} holds too much to search. Give a folder with only the hand-ins.")
            raise Refusal(message.format(name=path.name or path))
        if not name.endswith("/"):
            yield name, hand_in_from(content)


def _contents(top: Path) -> Iterator[tuple[str, bytes]]:
    for path in _files_under(top) if top.is_dir() else [top]:
        name = path.relative_to(top).as_posix() if path != top else path.name
        try:
            if not permitted(path).is_file():  # opening a pipe would wait for ever
                raise OSError
            with path.open("rb") as file:
                yield from _unpacked(name, file, depth=0)
        except (*UNREADABLE, Refusal):
            yield name, b""


def _files_under(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(filter(_matters, folders))
        yield from (Path(folder, name) for name in sorted(filter(_matters, names)))


def _unpacked(name: str, file: IO[bytes], depth: int) -> Iterator[tuple[str, bytes]]:
    """A file, or the files in a .zip. Students zip their file, and their platform zips them all."""
    if depth == 2 or not name.lower().endswith(".zip"):
        yield name, file.read(MOST_BYTES)
        return
    with ZipFile(file) as archive:
        for member in archive.infolist():
            if member.is_dir() or not all(map(_matters, PurePosixPath(member.filename).parts)):
                continue
            inner = f"{name}/{member.filename}"
            try:
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise BadZipFile  # other methods cannot be stopped at a size limit
                with archive.open(member) as packed:
                    content = packed.read(
                        MOST_ZIP_BYTES if inner.lower().endswith(".zip") else MOST_BYTES
                    )
                yield f"{inner}/", content  # only counts towards the limits
                yield from _unpacked(inner, io.BytesIO(content), depth + 1)
            except UNREADABLE:
                yield inner, b""


def _matters(name: str) -> bool:
    """Hidden files, and those that /assign wrote, are nobody's hand-in."""
    return name not in NO_HAND_INS and not name.startswith((".", "__MACOSX"))
