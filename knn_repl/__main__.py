"""Arguments in, one console chosen."""

import argparse
import gc
import io
import os
import sys

from knn_repl import __version__


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    """Bad arguments end the program with status 2."""
    parser = argparse.ArgumentParser(
        prog="knn-repl", description="Learn k-nearest-neighbour classification by talking to it."
    )
    add = parser.add_argument
    add("dataset", nargs="?", metavar="DATASET", help="a built-in name such as cars, or a file")
    add("-c", dest="lines", action="append", default=[], metavar="LINE",
        help="type this line; repeat it for more. Standard input is then not read")  # fmt: skip
    add("--json", action="store_true", help="print one JSON object for each reply")
    add("--lesson", metavar="NAME", help="start a lesson, by number, name or file")
    add(
        "--check",
        nargs="+",
        metavar="FILE",
        help="replay transcripts or lessons, or folders of them",
    )
    add("--update", action="store_true", help="with --check: rewrite transcripts that differ")
    add("--version", action="version", version=f"knn_repl {__version__}")
    arguments = parser.parse_args(argv)
    if arguments.update and not arguments.check:
        parser.error("--update goes with --check")
    if arguments.check and (arguments.dataset or arguments.lines or arguments.lesson):
        parser.error("--check takes no DATASET, -c or --lesson")
    return arguments


def run(arguments: argparse.Namespace) -> int:
    """Run the console that suits the arguments and streams, and return the exit status."""
    if arguments.check:
        from knn_repl.consoles.check import run_checks

        return run_checks(arguments.check, arguments.update, arguments.json)
    from knn_repl.consoles.session import Session

    session = Session()
    first = [arguments.dataset] if arguments.dataset else []
    first += [f"/lesson {arguments.lesson}"] if arguments.lesson else []
    first = [_as_typed(line) for line in first + arguments.lines]
    if _is_terminal() and not arguments.lines and not arguments.json:
        from knn_repl.consoles.terminal import Terminal

        Terminal(session, first).run()
        return 0
    from knn_repl.consoles.plain import run_json, run_text

    (run_json if arguments.json else run_text)(session, first, read_input=not arguments.lines)
    return int(session.refused)


def _is_terminal() -> bool:
    on_screen = bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()
    return on_screen and os.environ.get("TERM") != "dumb"


def _as_typed(argument: str) -> str:
    """In an ASCII locale, Python leaves stand-ins for the bytes of other scripts."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def main(argv: list[str] | None = None) -> int:
    """Speak UTF-8 whatever the locale, and end quietly when nobody is listening."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(200_000)  # start-up makes many objects and no garbage
    try:
        return run(parse_arguments(argv))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        gc.freeze()  # spares a last collection on the way out


if __name__ == "__main__":
    sys.exit(main())
