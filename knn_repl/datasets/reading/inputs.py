"""What can be read: a file, typed text or a DataFrame."""

from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets import source
from knn_repl.datasets.source import read_bytes

__all__ = ["Decoded", "Frame", "Input", "Typed", "decode", "is_frame", "read_bytes"]


class Typed(NamedTuple):
    """A table that was typed or pasted."""

    name: str
    text: str


class Frame(NamedTuple):
    """A pandas DataFrame."""

    name: str
    frame: Any


Input = Path | Typed | Frame


class Decoded(NamedTuple):
    """Text, and the encoding that it was in."""

    text: str
    encoding: str
    guessed: bool


def is_frame(thing: object) -> bool:
    """Whether something is a DataFrame, without importing pandas."""
    return any(kind.__name__ == "DataFrame" for kind in type(thing).__mro__)


def decode(name: str, data: bytes, encoding: str | None = None) -> Decoded:
    """The text of some bytes."""
    text, found = source.decode(name, data, encoding)
    return Decoded(text, encoding or source.ENCODINGS[found], not encoding and "utf" not in found)
