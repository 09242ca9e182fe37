"""Check one file: a transcript, the conversations in a Markdown page, or a lesson."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from knn_repl.chat.conversation import Conversation
from knn_repl.chat.lesson import rehearse
from knn_repl.consoles import recorded
from knn_repl.consoles.recorded import AS_RECORDED, Mark
from knn_repl.consoles.replay import OtherEdition, Replay
from knn_repl.consoles.response import speaking
from knn_repl.consoles.transcript import HEADER
from knn_repl.datasets.cards import DATA
from knn_repl.datasets.reading.inputs import decode
from knn_repl.files import Files, read_bytes, reading_only, write_atomically
from knn_repl.language import _, current_language, ngettext
from knn_repl.refusal import Refusal
from knn_repl.teaching.lessons.script import read_lesson
from knn_repl.wording import clipped, listing

MOST_BYTES = 20_000_000
MOST_FAILURES = 3  # shown for one file; later ones often follow from the first
BLOCK = re.compile(r"(?ms)^```knn\n(.*?)^```$")


class Result(NamedTuple):
    """How one file fared."""

    summary: str = ""
    problems: Sequence[str] = ()
    marks: Sequence[Mark] = ()


def failure(path: Path, cause: str) -> Result:
    """The result of a file that could not be checked."""
    return Result(problems=[_("FAILED {path}: {cause}").format(path=path, cause=cause)])


def check_file(path: Path, update: bool = False, folder: Path | None = None) -> Result:
    """A file that was found in a folder may read nothing outside it but the built-in data."""
    try:
        with reading_only(folder, DATA) if folder else nullcontext():
            data = read_bytes(path, MOST_BYTES)
            has_steps = not path.suffix and re.search(rb"(?m)^\[\[step\]\]", data)
            if (path.suffix.lower() == ".toml" or has_steps) and not data.startswith(
                HEADER.encode()
            ):
                return _check_lesson(path)
            text = decode(path.name, data)[0].replace("\r\n", "\n")
            return _check_text(path, text, update, [path.parent, *filter(None, [folder])])
    except Refusal as refusal:
        return failure(path, str(refusal))


def _check_lesson(path: Path) -> Result:
    chat = Conversation(Files(path.parent))
    chat.language = current_language()
    with speaking(chat.language):
        n = rehearse(read_lesson(path), chat).total
    message = ngettext(
        "every step plays, with {n:,} question", "every step plays, with {n:,} questions", n
    )
    return Result(message.format(n=n))


def _check_text(path: Path, text: str, update: bool, folders: list[Path]) -> Result:
    is_page = path.suffix.lower() == ".md" and not text.startswith(HEADER)
    spans = [block.span(1) for block in BLOCK.finditer(text) if is_page] or [(0, len(text))]
    try:
        replays = [_replay(folders, text, start, end) for start, end in spans]
    except OtherEdition:
        scores = recorded.recorded_scores(text.split("\n"))
        summary = _(
            "it is from an earlier or later edition of a lesson, so it was not replayed, and "
            "its scores are as recorded"
        )
        return Result(summary, marks=recorded.marks(scores, AS_RECORDED))
    stale = (replay.failures or replay.changed_files or not replay.checked for replay in replays)
    if update and any(stale):
        for (start, end), replay in reversed(list(zip(spans, replays, strict=True))):
            text = text[:start] + "".join(f"{line}\n" for line in replay.updated) + text[end:]
        write_atomically(path, text.encode())
        return _check_text(path, text, False, folders)._replace(summary=_("updated"))
    n = sum(replay.checked for replay in replays)
    return Result(
        ngettext("{n:,} line checked", "{n:,} lines checked", n).format(n=n),
        [problem for replay in replays for problem in _problems(path, replay)],
        [mark for replay in replays for mark in replay.marks],
    )


def _replay(folders: list[Path], text: str, start: int, end: int) -> Replay:
    lines = text[start:end].removesuffix("\n").split("\n")
    return Replay(lines, folders, first_line=text.count("\n", 0, start) + 1)


def _problems(path: Path, replay: Replay) -> Iterator[str]:
    for line, expected, actual in replay.failures[:MOST_FAILURES]:
        yield _("FAILED {path}:{line}").format(path=path, line=line)
        yield "  " + _("expected: {text}").format(text=expected)
        yield "  " + _("actual:   {text}").format(text=actual)
    if (n := len(replay.failures) - MOST_FAILURES) > 0:
        more = ngettext("and {n:,} more difference", "and {n:,} more differences", n)
        yield "  " + more.format(n=n)
    if replay.failures and replay.changed_files:
        cause = _("Likely cause: {names} has changed or gone since this was saved.")
        yield "  " + cause.format(names=listing(list(dict.fromkeys(replay.changed_files))))
    elif replay.failures and replay.is_older:
        cause = _("Likely cause: an earlier version ({version}) saved this. Run --update.")
        yield "  " + cause.format(version=clipped(str(replay.version), 20))
    if not replay.failures and not replay.checked:
        cause = _("it checks nothing. Keep a line of a reply in it, or run --update.")
        yield from failure(path, cause).problems
