"""The tokeniser: find every cell of some lines at once, as positions in their bytes."""

import re
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from knn_repl.core.arrays import Flags, Ints

ALIGNED = "  "  # columns lined up with two or more spaces, where a cell may hold single ones
NEWLINE, SPACE, PADDING = ord("\n"), ord(" "), bytes(32)
# UTF-8 never uses these bytes. They stand for a separator that is not one byte long, and for the
# quotes, separators and line breaks inside a quoted cell.
LONG_SEP, INNER_QUOTE, INNER_SEP, INNER_BREAK = b"\xfc", b"\xfd", b"\xfe", b"\xff"
Row = list[str]


class Dialect(NamedTuple):
    """What separates cells, and what encloses one."""

    sep: str
    quote: str = '"'

    @property
    def byte(self) -> bytes:
        """The separator in prepared text."""
        return self.sep.encode() if len(self.sep.encode()) == 1 else LONG_SEP


class Cells(NamedTuple):
    """Cells in an array of any shape. Each is chars[start:end]."""

    chars: NDArray[np.uint8]
    starts: Ints
    ends: Ints
    dialect: Dialect

    def pick(self, which: Any) -> Self:
        """Some of the cells, by any numpy index."""
        return self._replace(starts=self.starts[which], ends=self.ends[which])

    def texts(self) -> list[str]:
        """The cells as strings."""
        sizes = (self.ends - self.starts).ravel() + 1
        joined = self.chars[_runs(self.starts.ravel(), sizes)]
        joined[sizes.cumsum() - 1] = NEWLINE
        data, (sep, quote) = joined.tobytes(), map(str.encode, self.dialect)
        data = data.replace(LONG_SEP, sep).replace(INNER_SEP, sep).replace(INNER_QUOTE, quote)
        texts = data.decode(errors="surrogateescape").split("\n")[:-1]
        return [text.replace("\udcff", "\n") for text in texts] if INNER_BREAK in data else texts


class Records(NamedTuple):
    """The lines of a text, where a quoted cell may join several lines into one record."""

    cells: Cells
    firsts: Ints  # each record's first cell
    counts: Ints  # how many cells it has
    breaks: Ints  # where in the bytes it ends
    lines: Ints  # the line on which it begins, from 0; and last, the number of lines
    unclosed: Ints  # the records in which a quote is never closed

    def written(self) -> Ints:
        """The records that are not blank lines."""
        starts = self.cells.starts[self.firsts]
        return np.flatnonzero((self.counts > 1) | (starts < self.breaks))

    def bare(self) -> Flags:
        """Which records begin and end with a separator or a stroke, as empty and ruled ones do."""
        strokes, chars = np.zeros(256, bool), self.cells.chars
        strokes[list(b"-=+|: \n" + self.cells.dialect.byte)] = True
        starts = self.cells.starts[self.firsts]
        bare: Flags = strokes[chars[np.array([starts, starts + 1, self.breaks - 1])]].all(axis=0)
        return bare

    def rows(self, which: Ints) -> list[Row]:
        """Some of the records as strings."""
        if not len(which):
            return []
        texts = self.cells.pick(_runs(self.firsts[which], self.counts[which])).texts()
        return [texts[a:b] for a, b in pairwise([0, *self.counts[which].cumsum().tolist()])]


def prepare(data: bytes, dialect: Dialect) -> bytes:
    """The text in a form in which one byte, and only that, separates cells."""
    if dialect.sep == " ":
        data = re.sub(rb"  +", b" ", data.replace(b"\t", b" ")).lstrip(b" ")
        data = data.replace(b"\n ", b"\n").replace(b" \n", b"\n")
    elif dialect.sep == ALIGNED:
        data = re.sub(rb"[ \t]{2,}|\t", LONG_SEP, b"\n".join(map(bytes.strip, data.split(b"\n"))))
    elif dialect.byte == LONG_SEP:
        data = data.replace(dialect.sep.encode(), LONG_SEP)
    data = _hide_quoted(data, dialect.byte, dialect.quote.encode())
    if dialect.sep == "," and b"\xef" in data and (wide := "，".encode()) in data:
        lines = data.split(b"\n")  # a Chinese or Japanese keyboard types a wide comma
        data = b"\n".join(line if b"," in line else line.replace(wide, b",") for line in lines)
    return data


def _hide_quoted(data: bytes, sep: bytes, quote: bytes) -> bytes:
    """A quote opens at a cell's start and closes at its end, so a stray one swallows nothing."""

    def hide(found: re.Match[bytes]) -> bytes:
        inner = found[1].replace(quote * 2, INNER_QUOTE).replace(sep, INNER_SEP)
        return quote + inner.replace(b"\n", INNER_BREAK) + quote

    if quote not in data:
        return data
    outline = data.translate(None, bytes(set(range(256)) - set(quote + sep + b"\n")))
    if outline.count(quote) == 2 * outline.count(quote * 2) and quote * 2 not in data:
        return data  # a quick look shows that no quoted cell holds anything to hide
    opening = rb"(?:Q(?<![^S\n]Q)| (?<![^S\n] ) *+Q)"
    pattern = opening + rb"([^QS\n]*+(?:[S\n]|QQ)(?:[^Q]++|QQ)*+)Q(?= *[S\n])"
    pattern = pattern.replace(b"Q", quote).replace(b"S", b"\\x%02x" % sep[0])
    return re.sub(pattern, hide, data)


def tokenise(data: bytes, dialect: Dialect) -> Records:
    """Split prepared text, which ends with a line break. Cells lose outer spaces and quotes."""
    chars = np.frombuffer(data + PADDING, np.uint8)
    is_break = chars[: len(data)] == NEWLINE
    ends = np.flatnonzero(is_break | (chars[: len(data)] == dialect.byte[0]))
    starts, breaks = np.zeros_like(ends), np.flatnonzero(is_break)
    np.add(ends[:-1], 1, out=starts[1:])
    lasts = ends.searchsorted(breaks)
    counts, lines = np.diff(lasts, prepend=-1), np.arange(len(breaks) + 1)
    if INNER_BREAK in data:
        lines[1:] += np.flatnonzero(chars == INNER_BREAK[0]).searchsorted(breaks)
    cells = Cells(chars, starts, ends, dialect)
    if b" " in data and dialect.sep != " ":
        _strip_spaces(cells)
    unclosed = lasts.searchsorted(_strip_quotes(cells) if dialect.quote.encode() in data else [])
    return Records(cells, lasts - counts + 1, counts, breaks, lines, unclosed)


def _strip_spaces(cells: Cells) -> None:
    chars, starts, ends = cells[:3]
    solid = np.flatnonzero(chars != SPACE)
    padded = np.flatnonzero(chars[starts] == SPACE)
    starts[padded] = solid[solid.searchsorted(starts[padded])]
    padded = np.flatnonzero((chars[ends - 1] == SPACE) & (starts < ends))
    ends[padded] = solid[solid.searchsorted(ends[padded]) - 1] + 1


def _strip_quotes(cells: Cells) -> list[int]:
    """Returns the cells that open a double quote and never close it."""
    chars, starts, ends, (_sep, quote) = cells
    opens = chars[starts] == ord(quote)
    closed = opens & (chars[ends - 1] == ord(quote)) & (ends - starts > 1)
    starts += closed
    ends -= closed
    others = np.flatnonzero(opens & ~closed)
    texts = cells.pick(others).texts()
    return [int(cell) for cell, text in zip(others, texts, strict=True) if text.count('"') % 2]


def _runs(starts: Ints, sizes: Ints) -> Ints:
    """range(start, start + size) for each start and size, joined together."""
    runs: Ints = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    return runs
