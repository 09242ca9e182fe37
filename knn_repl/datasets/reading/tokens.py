"""Cut text into rows of cells, with the csv module."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from knn_repl.datasets.reading.limits import LINE_LENGTH

ALIGNED = "  "  # columns lined up with two or more spaces, where a cell may hold single ones
Row = list[str]
csv.field_size_limit(max(csv.field_size_limit(), LINE_LENGTH[0]))


class Dialect(NamedTuple):
    """What separates cells, and what encloses one."""

    sep: str
    quote: str = '"'

    @property
    def delimiter(self) -> str:
        """The one character between the cells of prepared text."""
        return "\t" if self.sep == ALIGNED else self.sep

    @property
    def strokes(self) -> bytes:
        """A line of nothing but these is empty, or is a ruled line."""
        return f"-=+|:` \n{self.delimiter}{self.quote}".encode()


class Unclosed(Row):
    """The cells of a line on which a quote is opened and never closed."""


def prepare(data: bytes, dialect: Dialect) -> bytes:
    """Where spaces line the columns up, make each run of them one delimiter."""
    if dialect.sep not in (" ", ALIGNED):
        return data
    one = dialect.delimiter.encode()
    data = re.sub(rb"  +", one, data.replace(b"\t", b"  ")).lstrip(one)
    return data.replace(b"\n" + one, b"\n").replace(one + b"\n", b"\n")


def tokenise(
    data: bytes, dialect: Dialect, start: int, line: int
) -> Iterator[tuple[int, Row, bytes]]:
    """From a position and its line on: each row's line, its cells and its text.

    A blank line has no cells. A stray quote does not swallow the lines below it.
    """
    (stream := io.BytesIO(data)).seek(start)
    reader = _reader(map(bytes.decode, stream), dialect)
    while start < len(data):
        try:
            row = next(reader)
        except csv.Error:  # a quoted cell has outgrown the longest line
            row = ["\n"]
        text, lines = data[start : stream.tell()], 1
        if "\n" in "".join(row):
            if not _is_well_quoted(text, dialect):
                stream.seek(start)
                cells = (text := stream.readline()).decode().split(dialect.delimiter)
                row = Unclosed(cell.strip(" \n" + dialect.quote) for cell in cells)
            lines = text.count(b"\n")
        elif len(row) == 1:
            row = row[0].split("，") if dialect.sep == "," else row  # as Chinese keyboards type it
            row = row if text.strip(b" \n") else []
        if b" " in text:
            row[:] = [cell.strip(" ") for cell in row]
        yield line, row, text
        start, line = start + len(text), line + lines


def _is_well_quoted(text: bytes, dialect: Dialect) -> bool:
    """Whether every quoted cell is closed, and ends there."""
    try:
        return bool(next(_reader(io.StringIO(text.decode()), dialect, strict=True)))
    except csv.Error:
        return False


def _reader(lines: Iterator[str], dialect: Dialect, strict: bool = False) -> Iterator[Row]:
    marks: dict[str, Any] = {"delimiter": dialect.delimiter, "quotechar": dialect.quote}
    return csv.reader(lines, skipinitialspace=True, strict=strict, **marks)
