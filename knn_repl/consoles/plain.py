"""The conversation on plain lines, for pipes, -c and --json."""

import sys
from collections.abc import Iterable, Iterator

from knn_repl.chat.conversation import LONGEST_LINE
from knn_repl.consoles.session import Session
from knn_repl.views.lines import plain
from knn_repl.wording import visible_with_tabs


def run_text(session: Session, first: list[str], read_input: bool) -> None:
    """Echo prompts and answers as they would be on screen."""
    for line in first:
        if not session.chat.finished:
            _ask(session)
            _answer(session, line, echo=True)
    echo = not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
    typed = _input_lines()
    while read_input and not session.chat.finished:
        _ask(session)
        if (text := next(typed, None)) is None:
            print()
            return
        _answer(session, text, echo)


def run_json(session: Session, first: list[str], read_input: bool) -> None:
    """One JSON object for each reply, and nothing else."""
    from knn_repl.views.jsonl import json_lines

    session.chat.abridged = False
    sources: list[Iterable[str]] = [first, _input_lines() if read_input else []]
    for line in (line for source in sources for line in source):
        _write(json_lines(session.send(line).replies))
        if session.chat.finished:
            return


def _ask(session: Session) -> None:
    _write(map(plain, session.hint()))
    print(session.prompt, end="", flush=True)


def _answer(session: Session, line: str, echo: bool) -> None:
    if echo:
        print(visible_with_tabs(line[:LONGEST_LINE]))
    _write(map(plain, session.send(line).lines))


def _write(lines: Iterable[str]) -> None:
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    sys.stdout.flush()


def _input_lines() -> Iterator[str]:
    """Standard input, never holding more than one over-long line's worth of it."""
    while sys.stdin and (line := sys.stdin.readline(LONGEST_LINE + 2)):
        yield line.removesuffix("\n")
        if len(line) > LONGEST_LINE + 1 and not line.endswith("\n"):
            return  # this is not a script, and it may never end
