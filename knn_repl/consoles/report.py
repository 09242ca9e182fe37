"""--check: find the files, check each, and report."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from knn_repl.consoles.check import Result, failure
from knn_repl.consoles.plain import write_lines
from knn_repl.consoles.recorded import AS_RECORDED, Mark
from knn_repl.consoles.worker import Worker
from knn_repl.language import Term, _, ngettext
from knn_repl.replies import Error, Note, Replies, Reply, Table
from knn_repl.views import table
from knn_repl.views.jsonl import json_lines
from knn_repl.views.lines import plain
from knn_repl.views.text import text_lines

# How a line begins in a file that is meant for checking. Pages and programs may quote the others.
SAVED = rb"^[\x80-\xff]{0,3}# knn_repl transcript"
TELLTALES = {".md": SAVED + rb"|(?m:^```knn)", ".py": SAVED, ".pyc": SAVED}
TELLTALE = rb"(?m)^[\x80-\xff]{0,3}(# knn_repl transcript|# language: |dataset>|\[\[step\]\])"


def run_checks(names: list[str], update: bool, as_json: bool, seconds: float) -> int:
    """Report on every file, and return the exit status."""
    failed, worker = False, Worker(seconds)
    try:
        for reply in _report(names, update, worker):
            failed |= isinstance(reply, Error)
            write_lines(json_lines([reply]) if as_json else _as_text(reply))
    finally:
        worker.stop()
    return int(failed)


def _as_text(reply: Reply) -> Iterator[str]:
    """The table is never cut to a width, since paths may differ only at their ends."""
    return map(
        plain, table.show(reply, 10_000) if isinstance(reply, Table) else text_lines(reply, 80)
    )


def _report(names: list[str], update: bool, worker: Worker) -> Replies:
    results: dict[Path, Result] = {}
    for given in (path for name in names for path in _expanded(name)):
        folder = given if os.path.isdir(given) else None
        meant = {path: _is_meant(path) for path in _files_in(given)} if folder else {given: True}
        if not any(meant.values()):
            cause = _("there is no transcript or lesson in this folder.")
            yield from map(Error, failure(given, cause).problems)
        for path, is_meant in meant.items():
            if not is_meant:
                yield _skipped(path)
                continue
            result = results[path] = worker.check(path, update, folder)
            yield from map(Error, result.problems)
            if not result.problems:
                yield Note(_("ok {path}: {summary}").format(path=path, summary=result.summary))
    yield from _score_table(results)
    n, failed = len(results), sum(bool(result.problems) for result in results.values())
    message = ngettext(
        "Checked {n:,} file: {passed} passed, {failed} failed.",
        "Checked {n:,} files: {passed} passed, {failed} failed.",
        n,
    )
    yield Note(message.format(n=n, passed=n - failed, failed=failed))


def _skipped(path: Path) -> Note:
    if path.is_symlink() or os.path.isdir(path):
        return Note(_("skipped {path}: a link, or a hidden or closed folder").format(path=path))
    return Note(_("skipped {path}: not a transcript or a lesson").format(path=path))


def _expanded(name: str) -> list[Path]:
    """The shells of Windows leave *.txt to the program."""
    matches = [] if os.path.exists(name) else sorted(glob.glob(name))
    return [Path(match) for match in matches or [name]]


def _files_in(folder: Path) -> Iterator[Path]:
    """Every file below. A folder that is hidden, linked or unreadable stands for its files."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder
        return
    for path in paths:
        if os.path.isdir(path) and not (path.name.startswith(".") or path.is_symlink()):
            yield from _files_in(path)
        else:
            yield path


def _is_meant(path: Path) -> bool:
    """Data and cards may lie among the transcripts. What cannot be read fails with its cause."""
    try:
        if path.is_symlink() or not path.is_file():  # a link may lead outside the folder
            return False
        with path.open("rb") as file:
            start = file.read(200_000).replace(b"\0", b"")
    except OSError:
        return True
    return bool(re.search(TELLTALES.get(path.suffix.lower(), TELLTALE), start))


def _score_table(results: dict[Path, Result]) -> Iterator[Table]:
    marks = [mark for result in results.values() for mark in result.marks]
    if not marks:
        return
    files = _short_names([path for path, result in results.items() for mark in result.marks])
    rows = [
        [file, lesson, mark.score, Term("yes") if mark.finished else Term("no"), mark.replay]
        for file, lesson, mark in zip(files, _lesson_names(marks), marks, strict=True)
    ]
    headers = [Term("file"), Term("lesson"), Term("score"), Term("finished"), Term("replay")]
    caption = _("Scores, worked out again from the typed answers:")
    if any(mark.replay == AS_RECORDED for mark in marks):
        caption = _("Scores. Those shown as recorded could not be worked out again:")
    yield Table("scores", caption, list(headers), rows)


def _short_names(paths: list[Path]) -> list[str]:
    """Each path, from the folder that all of them share."""
    parts = [Path(os.path.abspath(path)).parts for path in paths]
    levels = zip(*(own[:-1] for own in parts), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [Path(*own[shared:]).as_posix() for own in parts]


def _lesson_names(marks: list[Mark]) -> list[str]:
    """Different lesson files of one name get their checksums, since a student may edit a copy."""
    files = {(mark.lesson, mark.checksum) for mark in marks if mark.checksum}
    copies = Counter(lesson for lesson, checksum in files)
    return [f"{m.lesson} {m.checksum}".strip() if copies[m.lesson] > 1 else m.lesson for m in marks]
