"""How large a file may be. Past these, it is refused before any real work."""

import numpy as np

from knn_repl.files import MOST_BYTES
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.wording import sentences

MOST_CLASSES = 5_000
UNPACKED = MOST_BYTES, Term("{name}, unpacked, is over the limit of {limit:,} bytes.")
LINES = 6_000_000, Term("{name} is over the limit of {limit:,} lines.")
LINE_LENGTH = 2_000_000, Term("A line of {name} is over the limit of {limit:,} bytes.")
COLUMNS = 6_000, Term("{name} is over the limit of {limit:,} columns.")
# Cells that take no room in the file: those of a sheet, of sparse rows, and that short rows lack.
CELLS = 30_000_000, Term("{name} is over the limit of {limit:,} cells.")


def check_limit(name: str, amount: int, limit: int, cause: Term) -> None:
    """Refuse an amount that is past its limit."""
    if amount > limit:
        over = str(cause).format(name=name, limit=limit)
        raise Refusal(sentences(over, _("Load a smaller part of it.")))


def check_lines(name: str, data: bytes) -> None:
    """Refuse too many lines, or too long a line."""
    end, start, lines = b"\n" if b"\n" in data else b"\r", 0, 0
    while piece := data[start : start + LINE_LENGTH[0] + 1]:
        whole = piece.rfind(end) + 1 or len(piece)
        start, lines = start + whole, lines + count_lines(piece, end)
        check_limit(name, 0 if end in piece else whole, *LINE_LENGTH)
        check_limit(name, lines, *LINES)


def count_lines(data: bytes, end: bytes = b"\n") -> int:
    """As data.count(end), several times faster."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(end)))
