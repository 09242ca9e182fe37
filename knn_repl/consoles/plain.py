"""The conversation on plain lines, for pipes, -c and --json."""

import codecs
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from knn_repl.chat.conversation import LONGEST_LINE
from knn_repl.consoles.response import Response
from knn_repl.consoles.session import Session
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.replies import Error
from knn_repl.views.lines import plain
from knn_repl.wording import visible_with_tabs


def run_plain(session: Session, first: list[str], read_input: bool, as_json: bool) -> None:
    """Type the first lines, and then those of standard input."""
    show = _json if as_json else _text
    session.chat.abridged = not as_json
    lines = chain(first, _input_lines() if read_input else [])
    try:
        for line in lines if as_json else _prompted(session, lines, len(first), read_input):
            write_lines(session.attempt(line, show))
            if session.chat.finished:
                return
        write_lines(session.attempt("/quit", show))
    except Refusal as refusal:  # of the input as a whole
        write_lines(show(session.respond([Error(str(refusal))])))


def write_lines(lines: Iterable[str]) -> None:
    """Print at once, since another program may be waiting for these lines."""
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    sys.stdout.flush()


def _text(response: Response) -> list[str]:
    return list(map(plain, response.lines))


def _json(response: Response) -> list[str]:
    from knn_repl.views.jsonl import json_lines

    return json_lines(response.replies)


def _prompted(session: Session, lines: Iterator[str], given: int, more: bool) -> Iterator[str]:
    """Ask for each line, and echo it unless a person has just typed it on this screen."""
    on_screen = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
    while more or given > 0:
        write_lines(map(plain, session.hint()))
        print(session.prompt, end="", flush=True)
        line = None
        try:
            line = next(lines, None)
        finally:
            if line is None or given > 0 or not on_screen:
                print(visible_with_tabs((line or "")[:LONGEST_LINE]))
        if line is None:
            return
        given -= 1
        yield line


def _input_lines() -> Iterator[str]:
    """Standard input. Garbled lines would answer the wrong questions, so they end the run."""
    if isinstance(stdin := sys.stdin, io.TextIOWrapper) and not stdin.isatty():
        start = stdin.buffer.peek(2)[:2] if isinstance(stdin.buffer, io.BufferedReader) else b""
        encoding = "utf-16" if start in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig"
        stdin.reconfigure(encoding=encoding, errors="strict", newline=None)
    with suppress(UnicodeError):
        while "\0" not in (line := stdin.readline(LONGEST_LINE + 2) if stdin else ""):
            if line:
                yield line.removesuffix("\n")
            if not line.endswith("\n"):  # the end, or a line so long that it may never end
                return
    raise Refusal(
        _(
            "The input is not UTF-8 text, so the rest was not read. Save the script as UTF-8. "
            "In cmd on Windows, run chcp 65001 first."
        )
    )
