"""Ctrl-C stops a job at any point, except in the middle of an import."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


@contextmanager
def whole_imports() -> Iterator[None]:
    """Meanwhile, Ctrl-C waits for an import to end: half a module would break later commands."""
    before = signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _interrupt(number: int, frame: FrameType | None) -> None:
    outermost_import = None
    while frame:
        if frame.f_code.co_filename == "<frozen importlib._bootstrap>":
            outermost_import = frame
        frame = frame.f_back
    if outermost_import is None:
        raise KeyboardInterrupt
    # Python calls a frame's f_trace when the frame returns, provided that tracing is on.
    outermost_import.f_trace = _interrupt_on_return
    sys.settrace(lambda frame, event, value: None)


def _interrupt_on_return(frame: FrameType, event: str, value: object) -> Any:
    if event == "return":
        raise KeyboardInterrupt  # which also turns tracing off
    return _interrupt_on_return
