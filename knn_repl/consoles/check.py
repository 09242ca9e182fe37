"""--check: replay transcripts, the conversations in Markdown pages, and lessons."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.conversation import Conversation
from knn_repl.chat.lessons.running import rehearse
from knn_repl.chat.lessons.script import read_lesson
from knn_repl.consoles.replay import Failure, Mark, Replay
from knn_repl.datasets.source import decode, read_bytes
from knn_repl.files import Files, write_atomically
from knn_repl.refusal import Refusal
from knn_repl.replies import Error, Note, Reply, Table
from knn_repl.views.jsonl import json_lines
from knn_repl.views.lines import plain
from knn_repl.views.text import text_lines
from knn_repl.wording import counted, listing

MOST_BYTES = 20_000_000
MOST_FAILURES = 3  # shown for one file; later ones often follow from the first
BLOCK = re.compile(r"(?ms)^```knn\n(.*?)^```$")
TELLTALE = re.compile(rb"(?m)^[\x80-\xff]{0,3}(# knn_repl transcript|dataset>|\[\[step\]\])")


class Result(NamedTuple):
    """How one file fared."""

    summary: str
    problems: list[str]
    marks: list[Mark]


def run_checks(names: list[str], update: bool, as_json: bool) -> int:
    """Report on every file, and return the exit status."""
    failed = False
    for reply in _report(names, update):
        failed |= isinstance(reply, Error)
        for line in json_lines([reply]) if as_json else map(plain, text_lines(reply, 80)):
            print(line, flush=True)
    return int(failed)


def _report(names: list[str], update: bool) -> Iterator[Reply]:
    results = {}
    for name in names:
        paths = _files_in(Path(name)) if Path(name).is_dir() else [Path(name)]
        if not paths:
            yield Error(f"FAILED {name}: there is no transcript or lesson in this folder.")
        for path in paths:
            result = results[path] = check_file(path, update)
            yield from map(Error, result.problems)
            if not result.problems:
                yield Note(f"ok {path}: {result.summary}")
    yield from _score_table(results)
    failed = sum(bool(result.problems) for result in results.values())
    passed = len(results) - failed
    yield Note(f"Checked {counted(len(results), 'file')}: {passed} passed, {failed} failed.")


def _score_table(results: dict[Path, Result]) -> Iterator[Table]:
    rows = []
    for path, result in results.items():
        for score, replay in result.marks:
            marks, finished = f"{score.right}/{score.total}", "yes" if score.finished else "no"
            rows.append([path.name, score.lesson, marks, finished, replay])
    if rows:
        headers = ["file", "lesson", "score", "finished", "replay"]
        yield Table("scores", "Scores, worked out again from the typed answers:", headers, rows)


def _files_in(folder: Path) -> list[Path]:
    """The files that are meant for checking, so that data and cards may lie among them."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")))
    shown = (name for name in names if not any(part.startswith(".") for part in name.parts))
    return [folder / name for name in shown if _is_meant(folder / name)]


def _is_meant(path: Path) -> bool:
    if not path.is_file() or path.suffix == ".py":
        return False
    try:
        with path.open("rb") as file:
            start = file.read(200_000).replace(b"\0", b"")
    except OSError:
        return False
    return bool(re.search(rb"(?m)^```knn" if path.suffix == ".md" else TELLTALE, start))


def check_file(path: Path, update: bool = False) -> Result:
    """Check a lesson, a transcript, or every ```knn block of a Markdown page."""
    try:
        if path.suffix.lower() == ".toml":
            score = rehearse(read_lesson(path), Conversation(Files(path.parent)))
            return Result(f"every step plays, with {counted(score.total, 'question')}", [], [])
        return _check_text(path, update)
    except Refusal as refusal:
        return Result("", [f"FAILED {path}: {refusal}"], [])


def _check_text(path: Path, update: bool) -> Result:
    text = decode(path.name, read_bytes(path, MOST_BYTES), "utf-8")[0].replace("\r\n", "\n")
    spans = (
        [block.span(1) for block in BLOCK.finditer(text)] if path.suffix.lower() == ".md" else []
    )
    spans = spans or [(0, len(text))]
    replays = [
        Replay(text[a:b].removesuffix("\n").split("\n"), path.parent, text.count("\n", 0, a) + 1)
        for a, b in spans
    ]
    stale = (replay.failures or replay.changed_files or not replay.checked for replay in replays)
    if update and any(stale):
        for (start, end), replay in reversed(list(zip(spans, replays, strict=True))):
            text = text[:start] + "".join(f"{line}\n" for line in replay.updated) + text[end:]
        write_atomically(path, text.encode())
        return _check_text(path, update=False)._replace(summary="updated")
    problems = [problem for replay in replays for problem in _problems(path, replay)]
    checked = counted(sum(replay.checked for replay in replays), "line")
    return Result(f"{checked} checked", problems, [m for replay in replays for m in replay.marks])


def _problems(path: Path, replay: Replay) -> Iterator[str]:
    for failure in replay.failures[:MOST_FAILURES]:
        yield from _described(path, failure)
    if len(replay.failures) > MOST_FAILURES:
        yield f"  and {counted(len(replay.failures) - MOST_FAILURES, 'more difference')}"
    if replay.failures and replay.changed_files:
        changed = listing(replay.changed_files)
        yield f"  Likely cause: {changed} has changed or gone since this was saved."
    if not replay.failures and not replay.checked:
        yield f"FAILED {path}: it checks nothing. Keep a line of a reply in it, or run --update."


def _described(path: Path, failure: Failure) -> list[str]:
    return [
        f"FAILED {path}:{failure.line}",
        f"  expected: {failure.expected}",
        f"  actual:   {failure.actual}",
    ]
