"""Find the table in a file: its separator, its header and where its rows begin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from knn_repl.datasets.limits import LONGEST_LINE, MOST_COLUMNS, check_limit
from knn_repl.datasets.numbers import MISSING_NUMBER, is_number
from knn_repl.datasets.separators import (
    Row,
    filled,
    guess_separator,
    split_lines,
    steady_width,
    trimmed,
)
from knn_repl.datasets.source import Source
from knn_repl.datasets.spelling import fold, name_key, tidy
from knn_repl.refusal import Refusal

SAMPLE_LINES, SAMPLE_CHARACTERS = 120, 100_000
LABEL_NAMES = (
    "label", "target", "survived", "outcome", "class", "species", "diagnosis", "purchased",
    "purchase", "quality", "variety", "result", "y", "라벨", "레이블", "클래스", "품종", "결과",
    "标签", "类别", "分类", "结果",
)  # fmt: skip
DECORATION = re.compile(r"\s*(```\w*|[-=+|: ]*[-=]{3}[-=+|: ]*|sep=.)\s*")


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
    header_line, first_line = _find_header(rows, width, source)
    sample = [row for line, row in rows.items() if line >= first_line and not is_comment(row, width)]
    header = _header_cells(rows[header_line], sample, width) if header_line else []
    names = [" ".join(tidy(name).split()) for name in header] + [""] * (width - len(header))
    ends = Counter(len(trimmed(row)) for row in sample)
    fewest = min(width, max(ends, key=lambda end: (ends[end], end), default=width))
    passed_over = [line for line in rows if line < first_line and line != header_line]
    return Layout(sep, names, rows.get(header_line, []), first_line, passed_over, fewest, sample)


def is_comment(row: Row, width: int) -> bool:
    """Whether a row is a remark or a ruled line. `#N/A` and `#12` may begin a real row."""
    if row[0].startswith(("#", "%", "//")):
        return len(row) < width or bool(re.match(r"(#+|%|//) |#-?\d+\.\d", row[0]))
    return not row[0][:1].isalnum() and bool(DECORATION.fullmatch(" ".join(row)))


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
    return Refusal(f"{name}, line {line}: a quote is never closed, or a cell is huge. Fix that line.")


class _Judge:
    """Tells headers from data by comparing a row with the rows below it."""

    def __init__(self, body: list[Row], expected: tuple[str, ...]) -> None:
        columns = [_present(column) for column in zip_longest(*body[-40:], fillvalue="")]
        self.numeric = [2 * sum(map(is_number, cells)) > len(cells) for cells in columns]
        self.seen = [Counter(map(fold, cells)) for cells in zip_longest(*body, fillvalue="")]
        self.expected = {name_key(name) for name in expected if not is_number(name)}

    def is_header(self, row: Row) -> bool:
        """Words above numbers, and new words above repeated ones, speak for a header."""
        cells = _present(row)
        if any(name_key(cell) in self.expected for cell in cells):
            return True
        words = new = familiar = 0
        for cell, numeric, seen in zip(row, self.numeric, self.seen, strict=False):
            if not _present([cell]):
                continue
            if numeric:
                familiar += is_number(cell)
                words += not is_number(cell) and not re.match(r"\s*-?[\d.]", cell)
            elif fold(cell) in seen:
                familiar += 1
            elif fold(cell) in LABEL_NAMES and len(cell) > 1:
                return True
            else:
                new += 2 * len(seen) <= seen.total()
        if _counts_up(cells) and (new or words or cells[0] == "0") and not self._like_body(row):
            return True
        if not familiar:
            return not any(map(is_number, cells))
        return words + new >= familiar if words else new > familiar

    def _like_body(self, row: Row) -> bool:
        """Whether nearly every cell also occurs further down its column."""
        known = [fold(cell) in seen for cell, seen in zip(row, self.seen, strict=False)]
        return all(known) or len(self.seen[0]) < 2


def _present(cells: Row | tuple[str, ...]) -> Row:
    return [cell for cell in cells if cell.strip().lower() not in MISSING_NUMBER]


def _counts_up(cells: Row) -> bool:
    """Column names such as 0, 1, 2 or 2019, 2020, 2021."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\s*[0-9]{1,4}\s*", cell)]
    if len(numbers) < max(3, len(cells) - 2) or 0 < numbers[0] < 1900:
        return False
    return all(after == before + 1 for before, after in pairwise(numbers))


def _find_header(rows: dict[int, Row], width: int, source: Source) -> tuple[int, int]:
    """The line of the header (0 for none), and the line at which the rows begin."""
    options, lines = source.options, list(rows)
    usual = Counter(len(filled(row)) for row in rows.values() if len(row) > 1 or width == 1)
    full = max(usual, key=lambda cells: (usual[cells], cells), default=1)
    headers: list[int] = []
    first = lines[-1] + 1
    for place, line in enumerate(lines):
        row, cells = _uncommented(rows[line]), len(filled(_uncommented(rows[line])))
        below = [rows[later] for later in lines[place + 1 :] if len(rows[later]) >= width - 1]
        if options.skip is not None and not headers:
            pass  # the user has said where the table begins
        elif is_comment(rows[line], width) and (headers or cells != full or DECORATION.fullmatch(" ".join(row))):
            continue
        elif not headers and _is_title(row, below, full):
            continue
        judge = _Judge(below, options.expected)
        if not headers:
            is_header = judge.is_header(row) if options.header is None else options.header
        else:  # a row of units, or the real names under a row of groups
            is_header = _another_header(row, judge, options.header, len(headers))
        if is_header:
            headers.append(line)
        elif not is_comment(rows[line], width):
            first = line
            break
    return max(headers, key=lambda line: _header_rank(rows[line], line), default=0), first


def _another_header(row: Row, judge: _Judge, forced: bool | None, found: int) -> bool:
    if forced or found > 2 or not any(judge.numeric) or any(map(is_number, row)):
        return False
    return judge.is_header(row) and not any(
        fold(cell) in seen for cell, seen in zip(row, judge.seen, strict=False) if cell.strip()
    )


def _header_rank(row: Row, line: int) -> tuple[bool, int, int]:
    """The header is the row with most different names; a commented row comes last."""
    return not row[0].startswith("#"), len(set(_present(row))), -line


def _is_title(row: Row, below: list[Row], full: int) -> bool:
    """A row that begins with a word and is much shorter than the table, or sits above a header."""
    cells = filled(row)
    if not below or not cells or is_number(cells[0]):
        return False
    if len(row) < full - 1 or len(cells) == 1 < full:
        return True
    if len(cells) == full == len(trimmed(row)) and not any(map(is_number, cells)):
        return False
    return any(
        len(filled(later)) >= full and not any(map(is_number, later)) and _above_numbers(below[n + 1 :])
        for n, later in enumerate(below[:10])
        if len(cells) != full or len(cells) <= 2
    ) and (len(cells) != full or any(map(is_number, cells)))


def _above_numbers(rows: list[Row]) -> bool:
    return bool(rows) and any(map(is_number, rows[0]))


def _uncommented(row: Row) -> Row:
    """numpy writes its header as `# x,y,label`."""
    first = re.sub(r"^#+ +", "", row[0])
    return [first, *row[1:]]


def _header_cells(row: Row, sample: list[Row], width: int) -> Row:
    row = trimmed(_uncommented(row))
    if len(row) > width and row[0] == "#" and all(len(other) <= width for other in sample):
        return row[1:]
    if len(row) > width and len(filled(row)) == width:  # doubled separators
        return filled(row)
    if len(row) == width - 1 and _has_row_names(sample, width):  # as R's write.table saves them
        return ["", *row]
    return row


def _has_row_names(sample: list[Row], width: int) -> bool:
    firsts = [row[0] for row in sample if len(trimmed(row)) == width]
    whole_or_word = all(cell.isdecimal() or not is_number(cell) for cell in firsts)
    return 2 * len(firsts) > len(sample) and len(set(firsts)) == len(firsts) and whole_or_word
