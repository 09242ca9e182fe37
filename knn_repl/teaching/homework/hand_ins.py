"""A student's answers file: its name and content, and how to find many of them."""

import io
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile

from knn_repl.datasets.reading.archives import DAMAGED, open_member
from knn_repl.files import Files, permitted, read_bytes
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.teaching.homework.papers import Homework, as_json, from_json

MOST_BYTES = 200_000  # of one answers file
MOST_ZIP_BYTES = 20_000_000  # of a .zip within a .zip
MOST_FILES, MOST_BYTES_IN_ALL = 20_000, 500_000_000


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

    @property
    def recency(self) -> tuple[str, int]:
        """Of two files from one student, the later has the greater."""
        return self.saved, self.revision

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


def saved_answers(files: Files, homework: Homework, student: str) -> tuple[str, HandIn]:
    """The student's latest file and what it holds, or a new one. Any other file is left alone."""
    code, folder, own = homework.code(student), files.target("."), {}
    for path in sorted(folder.glob("answers-*.json"), key=lambda path: len(path.name)):
        with suppress(Refusal):
            saved = hand_in_from(read_bytes(path, MOST_BYTES))
            if saved and saved.homework == homework.id and homework.code(saved.student) == code:
                own[path.name] = saved
    new = HandIn(homework.id, student, {})
    name = max(own, key=lambda name: own[name].recency) if own else _free_name(folder, student)
    # A transcript notes the file, so that its replay starts from the same answers.
    noted = files.fact("answers", f"{name}/{own.get(name, new).content().decode().strip()}")
    name, _slash, content = (noted or "").partition("/")
    return name, hand_in_from(content.encode()) or new


def _free_name(folder: Path, student: str) -> str:
    """answers-ID.json, with a number added if that is taken. No id becomes a path."""
    stem = "answers-" + re.sub(r"[^\w.@-]+", "_", student)[:40]
    names = (f"{stem}.json" if n == 1 else f"{stem}({n}).json" for n in count(1))
    return next(name for name in names if not os.path.lexists(folder / name))


def find_hand_ins(top: Path, own: Collection[Path] = ()) -> Iterator[tuple[str, HandIn | None]]:
    """Every file in a folder or a .zip, whatever its name, with its answers if it holds any.

    `own` are the teacher's files, which are nobody's hand-in.
    """
    search, skipped = _Search(top.name or str(top)), set(map(os.path.abspath, own))
    for path in _files_under(top) if top.is_dir() else [top]:
        if os.path.abspath(path) not in skipped:
            name = path.relative_to(top).as_posix() if path != top else path.name
            yield from search.look_into(name, partial(_open, path), depth=0)


class _Search:
    """Reads files and archives, and stops before that can take too long."""

    def __init__(self, place: str) -> None:
        self.place, self.files, self.size = place, 0, 0

    def look_into(
        self, name: str, opener: Callable[[], IO[bytes]], depth: int
    ) -> Iterator[tuple[str, HandIn | None]]:
        """A file, or those in a .zip. Students zip their file, and their platform zips them all."""
        is_zip = depth < 2 and name.lower().endswith(".zip")
        most = MOST_ZIP_BYTES if is_zip else MOST_BYTES
        self._count(most)
        try:
            with opener() as file:
                content = b"" if is_zip and not depth else file.read(most)
                self.size -= most - len(content)  # only a read that fails counts in full
                if not is_zip:
                    yield name, hand_in_from(content)
                    return
                archive = ZipFile(io.BytesIO(content) if depth else file)
                for member in archive.infolist():
                    if not member.is_dir() and all(map(_matters, member.filename.split("/"))):
                        unpack = partial(open_member, archive, member)
                        yield from self.look_into(f"{name}/{member.filename}", unpack, depth + 1)
        except DAMAGED:
            yield name, None

    def _count(self, size: int) -> None:
        self.files, self.size = self.files + 1, self.size + size
        if self.files > MOST_FILES or self.size > MOST_BYTES_IN_ALL:
            message = _("{name} holds too much to search. Give a folder with only the hand-ins.")
            raise Refusal(message.format(name=self.place))


def _open(path: Path) -> IO[bytes]:
    if not permitted(path).is_file():  # opening a pipe would wait for ever
        raise OSError
    return path.open("rb")


def _files_under(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(filter(_matters, folders))
        yield from (Path(folder, name) for name in sorted(filter(_matters, names)))


def _matters(name: str) -> bool:
    """Systems leave hidden files behind."""
    return not re.fullmatch(r"\.[^.].*|__MACOSX|Thumbs\.db|desktop\.ini", name)
