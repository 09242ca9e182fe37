"""Find the table in a file: its separator, its header and where its rows begin."""

import csv
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from knn_repl.datasets.headers import find_header, header_cells, with_units_joined
from knn_repl.datasets.limits import LONGEST_LINE, MOST_COLUMNS, check_limit
from knn_repl.datasets.separators import (
    DECORATION,
    Row,
    filled,
    guess_separator,
    is_comment,
    split_lines,
    steady_width,
    trimmed,
)
from knn_repl.datasets.source import Source
from knn_repl.datasets.spelling import tidy
from knn_repl.refusal import Refusal
from knn_repl.wording import counted

SAMPLE_LINES, SAMPLE_CHARACTERS = 120, 100_000


class Layout(NamedTuple):
    """How to cut a file into cells."""

    sep: str
    names: list[str]  # one for each column; empty where there is none
    header: Row  # as written; empty if there is none
    first_line: int  # of the rows
    passed_over: list[int]  # lines above the rows that hold something other than the header
    fewest_cells: int  # a row may leave off empty cells at its end, down to this many
    sample: list[Row]  # the first rows

    @property
    def has_header(self) -> bool:
        """Whether the file names its columns."""
        return bool(self.header)


def find_layout(source: Source) -> Layout:
    """Work out a file's layout from its first lines."""
    options, skip = source.options, source.options.skip or 0
    lines = dict(_first_lines(source, skip))
    sep = options.sep or guess_separator([t for t in lines.values() if not DECORATION.fullmatch(t)])
    rows = dict(_numbered_rows(source.name, lines, sep))
    body = [row for row in rows.values() if not row[0].startswith("#")] or list(rows.values())
    if not body:
        raise Refusal(f"{source.name} has no rows. Choose a file that has rows in it.")
    agreeing, width = steady_width(body)
    width = width if agreeing > sum(len(row) == 1 for row in body) or agreeing > 2 else 1
    check_limit(source.name, width, MOST_COLUMNS, "columns")
    headings, first_line = find_header(rows, width, options)
    below = (row for line, row in rows.items() if line >= first_line)
    sample = [row for row in below if not is_comment(row, width)]
    ends = Counter(len(trimmed(row)) for row in sample)
    fewest = min(width, max(ends, key=lambda end: (ends[end], end), default=width))
    written = [with_units_joined(rows[line]) if sep == " " else rows[line] for line in headings]
    header = header_cells(written, sample, width, lines.get(first_line, "").startswith('"'))
    if header and sample and (len(header) < fewest or (sep == " " and len(header) > width)):
        raise _misfit(source.name, headings[-1], len(header), width)
    names = [" ".join(tidy(name).split()) for name in header] + [""] * (width - len(header))
    passed_over = [line for line in rows if line < first_line and line not in headings]
    return Layout(
        sep, names, written[-1] if written else [], first_line, passed_over, fewest, sample
    )


def _misfit(name: str, line: int, names: int, width: int) -> Refusal:
    cause = "a number such as 40,000" if names < width else "a name with spaces"
    return Refusal(
        f"{name}, line {line}: the header has {counted(names, 'name')}, but the rows have {width} "
        f"cells. Put quotes around {cause}, or give skip={line} to do without the header."
    )


def _first_lines(source: Source, skip: int) -> Iterator[tuple[int, str]]:
    """The first lines that are not blank, with their numbers."""
    stream, lines, characters = source.open(), 0, 0
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), ""), 1):
        check_limit(f"Line {number} of {source.name}", len(line), LONGEST_LINE, "characters")
        if number > skip and not line.isspace():
            yield number, line
            lines, characters = lines + (not line.startswith("#")), characters + len(line)
        if lines >= SAMPLE_LINES or (characters > SAMPLE_CHARACTERS and lines > 8):
            return


def _numbered_rows(name: str, lines: dict[int, str], sep: str) -> Iterator[tuple[int, Row]]:
    taken: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in lines.items():
            taken.append(number)
            yield line

    try:
        for row in split_lines(feed(), sep):
            if filled(row):
                yield taken[0], row
            taken.clear()
    except csv.Error:
        raise broken_quote(name, taken[0]) from None


def broken_quote(name: str, line: int) -> Refusal:
    """Refuse a cell that runs on and on."""
    return Refusal(
        f"{name}, line {line}: a quote is never closed, or a cell is huge. Fix that line."
    )
