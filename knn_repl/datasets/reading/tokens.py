"""Cut text into rows of cells, with the csv module."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from knn_repl.datasets.reading.limits import LINE_LENGTH

ALIGNED = "  "  # columns lined up with two or more spaces, where a cell may hold single ones
Row = list[str]
csv.field_size_limit(max(csv.field_size_limit(), 2 * LINE_LENGTH[0]))


class Dialect(NamedTuple):
    """What separates cells, and whether apostrophes enclose them."""

    sep: str
    single_quotes: bool = False

    @property
    def delimiter(self) -> str:
        """The one character between the cells of prepared text."""
        return "\t" if self.sep == ALIGNED else self.sep

    @property
    def strokes(self) -> bytes:
        """A line of nothing but these is empty, or is a ruled line."""
        return f'-=+|:`" \n{self.delimiter}'.encode()


class Unclosed(Row):
    """The cells of a line on which a quote is opened and never closed."""


def prepare(data: bytes, dialect: Dialect) -> bytes:
    """The text as standard CSV: one delimiter between cells, and double quotes that end them."""
    one = dialect.delimiter.encode()
    if dialect.sep in (" ", ALIGNED):
        data = re.sub(rb"  +", one, data.replace(b"\t", b"  ")).lstrip(one)
        data = data.replace(b"\n" + one, b"\n").replace(one + b"\n", b"\n")
    if dialect.single_quotes:
        cell = rb"(?<![^%b\n]) *+'(.{0,1000}?)' *(?=[%b\n])" % ((re.escape(one),) * 2)
        data = re.sub(
            cell, lambda m: b'"%b"' % m[1].replace(b"''", b"'").replace(b'"', b'""'), data
        )
    if one != b" " and b'"' in data and b'" ' in data:
        data = re.sub(rb'"(?<!"") ++(?=[%b\n])' % re.escape(one), b'"', data)
    return data


def tokenise(
    data: bytes, dialect: Dialect, start: int, line: int
) -> Iterator[tuple[int, Row, bytes]]:
    """From a position and its line on: each row's line, its cells and its text.

    A quoted cell may hold line breaks, but only if it is closed as the CSV standard says.
    Otherwise each of its lines is read alone. A blank line has no cells.
    """
    (stream := io.BytesIO(data)).seek(start)
    read = partial(csv.reader, delimiter=dialect.delimiter, skipinitialspace=True)
    reader, alone_until = read(map(bytes.decode, stream), strict=True), 0
    while start < len(data):
        try:
            row = next(reader) if start >= alone_until else None
        except csv.Error:
            row, alone_until = None, data.rfind(b"\n", 0, stream.tell() - 1)
        if row is None:
            stream.seek(start)
            row = next(read([stream.readline().decode()]))
        text = data[start : stream.tell()]
        if len(row) == 1 and dialect.sep == "," and "，" in row[0]:  # a Chinese keyboard's comma
            row = [cell.strip(' "') for cell in row[0].split("，")]
        if b" " in text:
            row = [cell.strip(" ") for cell in row] if text.strip(b" \n") else []
        if (lines := text.count(b"\n")) == 1 and row and row[-1].endswith("\n"):
            row = Unclosed(cell.strip(' "\n') for cell in text.decode().split(dialect.delimiter))
        yield line, row, text
        start, line = start + len(text), line + lines
