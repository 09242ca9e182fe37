"""Arguments in, one console chosen."""

import errno
import gc
import io
import os
import sys
import warnings
from argparse import Namespace

from knn_repl.consoles.command_line import is_terminal, parse_arguments
from knn_repl.consoles.interrupts import whole_imports


def run(arguments: Namespace) -> int:
    """Run the console that suits the arguments and streams, and return the exit status."""
    if arguments.check:
        from knn_repl.consoles.report import run_checks

        return run_checks(arguments.check, arguments.update, arguments.json, arguments.seconds)
    from knn_repl.consoles.session import Session

    session = Session(language=arguments.lang)
    first = [arguments.dataset] if arguments.dataset else []
    first += [f"/lesson {arguments.lesson}"] if arguments.lesson else []
    first = [_as_typed(line) for line in first + arguments.lines]
    if is_terminal(arguments) and os.environ.get("TERM") != "dumb":
        from knn_repl.consoles.terminal import Terminal

        Terminal(session, first).run()
        return int(session.faulted)
    from knn_repl.consoles.plain import run_plain

    run_plain(session, first, read_input=not arguments.lines, as_json=arguments.json)
    return int(session.refused)


def _as_typed(argument: str) -> str:
    """In an ASCII locale, Python leaves stand-ins for the bytes of other scripts."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def main(argv: list[str] | None = None) -> int:
    """Speak UTF-8 whatever the locale, and end quietly when nobody is listening."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(200_000)  # start-up makes many objects and no garbage
    # Beautiful Soup only decodes files here, and its CSS library would take a fifth of the launch.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package")
    try:
        with whole_imports():
            return run(parse_arguments(argv))
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe; on Windows, the second
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        gc.freeze()  # spares a last collection on the way out


if __name__ == "__main__":
    sys.exit(main())
