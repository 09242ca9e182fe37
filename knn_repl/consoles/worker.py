"""Check files in another process, so that one that crashes or never ends fails by itself."""

import signal
import sys
import tempfile
from contextlib import suppress
from multiprocessing import Pipe, Process
from pathlib import Path
from typing import Any

from knn_repl.consoles.check import Result, check_file, failure
from knn_repl.language import _, current_language, use_language
from knn_repl.wording import clipped


class Worker:
    """One process serves file after file. It is replaced only if it dies or must be stopped."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.process: Process | None = None

    def check(self, path: Path, update: bool, folder: Path | None) -> Result:
        """Like check_file, within the time limit."""
        if self.process is None:
            self._start()
        try:
            self.pipe.send((path, update, folder))
            if self.pipe.poll(self.seconds):
                result: Result = self.pipe.recv()
                return result
            cause = _("It took over {n:g} seconds. --time-limit gives it more.")
        except (EOFError, OSError):
            cause = _("The replay ended suddenly, perhaps for lack of memory.")
        self.stop()
        return failure(path, cause.format(n=self.seconds))

    def _start(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.pipe, other_end = Pipe()
        arguments = (other_end, self.pipe, self.scratch.name, current_language())
        self.process = Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        other_end.close()

    def stop(self) -> None:
        """End the process, and delete whatever it wrote."""
        if self.process:
            self.process.kill()
            self.process.join()
            self.pipe.close()
            self.scratch.cleanup()
        self.process = None


def _serve(pipe: Any, parents_end: Any, scratch: str, language: str) -> None:
    parents_end.close()  # so that the pipe closes if the parent dies
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    tempfile.tempdir = scratch
    with suppress(EOFError, OSError):
        while True:
            path, update, folder = pipe.recv()
            use_language(language)
            pipe.send(_guarded(path, update, folder))


def _guarded(path: Path, update: bool, folder: Path | None) -> Result:
    try:
        return check_file(path, update, folder)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        cause = _("The replay met a fault in knn_repl ({error}).")
        return failure(path, cause.format(error=clipped(repr(error), 200)))
