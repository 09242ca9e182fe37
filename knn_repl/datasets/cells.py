"""Read the cells below the header into arrays, a block of lines at a time."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain, count
from typing import NamedTuple, TextIO

import numpy as np

from knn_repl.core.arrays import Floats, Ints, Progress
from knn_repl.datasets.decimals import to_numbers
from knn_repl.datasets.layout import Layout, broken_quote
from knn_repl.datasets.limits import LONGEST_LINE, check_limit
from knn_repl.datasets.numbers import cell_value
from knn_repl.datasets.separators import ALIGNED, Row, filled, is_comment, split_lines, trimmed
from knn_repl.datasets.source import Source
from knn_repl.wording import counted

BLOCK = 1 << 18  # characters
NUMBER_WIDTH = 28  # a longer number sends its block down the careful path


class Cells(NamedTuple):
    """The wanted columns, by position."""

    lines: Ints  # each row's line in the file
    numbers: dict[int, Floats]  # NaN where missing, infinity where unreadable
    codes: dict[int, Ints]  # each row's position in `spellings`
    spellings: dict[int, list[str]]
    broken: dict[int, str]  # the lines whose cells do not fit the columns, and why
    regular: bool  # whether every line that is not blank is one full row


class Plan(NamedTuple):
    """Which columns to read, and how."""

    numbers: dict[int, str]  # with each one's decimal mark
    texts: list[int]
    verbatim: bool = False  # keep the cells of broken rows, which are otherwise left empty
    keep_empty_rows: bool = False


class _Block(NamedTuple):
    lines: Ints
    numbers: Floats  # (columns, rows)
    codes: Ints


def read_cells(source: Source, layout: Layout, plan: Plan, progress: Progress) -> Cells:
    """Read the planned columns."""
    reader = _Reader(source, layout, plan)
    blocks = []
    for block in reader.blocks():
        blocks.append(block)
        progress(min(1, len(blocks) * BLOCK / len(source.data)))
    lines, numbers, codes = (np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True))
    return Cells(
        lines,
        dict(zip(plan.numbers, numbers, strict=True)),
        dict(zip(plan.texts, codes, strict=True)),
        {column: list(seen) for column, seen in reader.seen.items()},
        reader.broken,
        reader.regular,
    )


def _record_type(plan: Plan, width: int) -> np.dtype[np.void]:
    """One field for each column. In memory the numbers lie side by side, then the codes."""
    formats = dict.fromkeys(plan.numbers, f"S{NUMBER_WIDTH}") | dict.fromkeys(plan.texts, "i4")
    formats |= {column: "U1" for column in range(width) if column not in formats}
    sizes = (np.dtype(form).itemsize for form in formats.values())
    offsets = dict(zip(formats, accumulate(sizes, initial=0), strict=False))
    return np.dtype(
        {
            "names": [f"c{column}" for column in range(width)],
            "formats": [formats[column] for column in range(width)],
            "offsets": [offsets[column] for column in range(width)],
        }
    )


class _Reader:
    """numpy splits tidy blocks; the csv module splits any other."""

    def __init__(self, source: Source, layout: Layout, plan: Plan) -> None:
        self.source, self.layout, self.plan = source, layout, plan
        self.width, self.line = len(layout.names), layout.first_line
        self.broken: dict[int, str] = {}
        self.regular = True
        # Looking a new spelling up gives it the next free code.
        self.seen: dict[int, dict[str, int]] = {
            c: defaultdict(count().__next__) for c in plan.texts
        }
        self.by_mark = {
            mark: [place for place, own in enumerate(plan.numbers.values()) if own == mark]
            for mark in set(plan.numbers.values())
        }
        self.record = _record_type(plan, self.width)

    def blocks(self) -> Iterator[_Block]:
        yield self._convert([], [])
        stream = self.source.open()
        for _ in range(self.line - 1):
            stream.readline()
        while text := stream.read(BLOCK):
            rest = stream.readline(LONGEST_LINE + 1)
            check_limit(f"A line of {self.source.name}", len(rest), LONGEST_LINE, "characters")
            text += rest
            lines = text.removesuffix("\n").split("\n")
            yield self._quickly(text, lines) or self._carefully(lines, stream)

    def _quickly(self, text: str, lines: list[str]) -> _Block | None:
        """None unless every line is one full row."""
        sep = self.layout.sep
        if sep == ALIGNED or self._needs_care(text, lines):
            return None
        try:
            records = np.loadtxt(
                lines,
                self.record,
                comments=None,
                delimiter=None if sep == " " else sep,
                quotechar='"',
                converters={column: seen.__getitem__ for column, seen in self.seen.items()},
                ndmin=1,
            )
        except ValueError:
            return None
        raw = records.view(np.uint8).reshape(len(records), -1)
        split = NUMBER_WIDTH * len(self.plan.numbers)  # where the numbers end and the codes begin
        if len(records) != len(lines) or raw[:, NUMBER_WIDTH - 1 : split : NUMBER_WIDTH].any():
            return None
        numbers = np.empty((len(self.plan.numbers), len(lines)))
        for mark, places in self.by_mark.items():
            numbers[places] = to_numbers(raw[:, :split].view(f"S{NUMBER_WIDTH}")[:, places].T, mark)
        if not np.isfinite(numbers).any(axis=0).all() and self._has_filler(text, lines):
            return None
        codes = raw[:, split : split + 4 * len(self.seen)].copy().view(np.int32).T
        self.line += len(lines)
        return _Block(np.arange(self.line - len(lines), self.line, dtype=np.int32), numbers, codes)

    def _needs_care(self, text: str, lines: list[str]) -> bool:
        """Comments, a space before a quote, or a quote left open."""
        sep = self.layout.sep
        if lines[-1].count('"') % 2 or not lines[0].strip() or self.width == 1:
            return True
        if '"' in text and sep != " " and " " in text and ' "' in text:
            return True
        return any(mark in text and "\n" + mark in "\n" + text for mark in "#%/")

    def _has_filler(self, text: str, lines: list[str]) -> bool:
        """Ruled lines or empty rows."""
        return "---" in text or "===" in text or self.layout.sep * (self.width - 1) in lines

    def _carefully(self, lines: list[str], stream: TextIO) -> _Block:
        """A quoted cell may run past the block's end, so the rest of the file stands by."""
        taken: list[str] = []

        def feed() -> Iterator[str]:
            for line in chain((line + "\n" for line in lines), stream):
                taken.append(line)
                yield line

        rows, numbers, end = [], [], self.line + len(lines)
        try:
            for row in split_lines(feed(), self.layout.sep):
                if len(taken) > 1:
                    self._check_quotes(taken)
                # A line that lacks the separator was split at wide commas.
                whole = len(row) == self.width and self.layout.sep in taken[0]
                self.regular &= not row or (whole and self._is_row(row))
                if self._is_row(row):
                    rows.append(self._fitted(row))
                    numbers.append(self.line)
                self.line += len(taken)
                taken.clear()
                if self.line >= end:
                    break
        except csv.Error:
            raise broken_quote(self.source.name, self.line) from None
        return self._convert(rows, numbers)

    def _check_quotes(self, lines: list[str]) -> None:
        """A stray quote must not swallow the rows after it."""
        snug = (re.sub(r'" +(?=[,;|\t\n])', '"', line) for line in lines)
        list(split_lines(snug, self.layout.sep, strict=True))

    def _is_row(self, row: Row) -> bool:
        if not any(map(str.strip, row)):
            return self.plan.keep_empty_rows and len(row) > 1
        return not is_comment(row, self.width)

    def _fitted(self, row: Row) -> Row:
        """The row with exactly one cell for each column."""
        if len(row) == self.width:
            return row
        if len(row) > self.width:
            if len(filled(row)) == self.width:  # doubled separators
                return filled(row)
            if len(trimmed(row)) <= self.width:  # trailing ones
                return row[: self.width]
        if not self.layout.fewest_cells <= len(row) <= self.width:
            self.broken[self.line] = f"{counted(len(row), 'cell')} instead of {self.width}"
            last = self.width - 1
            row = [*row[:last], self.layout.sep.join(row[last:])] if self.plan.verbatim else []
        return row + [""] * (self.width - len(row))

    def _convert(self, rows: list[Row], lines: list[int]) -> _Block:
        numbers = [
            [cell_value(row[c], mark) for row in rows] for c, mark in self.plan.numbers.items()
        ]
        codes = [[seen[row[c]] for row in rows] for c, seen in self.seen.items()]
        return _Block(
            np.array(lines, np.int32),
            np.array(numbers, float).reshape(len(numbers), len(rows)),
            np.array(codes, np.int32).reshape(len(codes), len(rows)),
        )
