"""Tell a file's header from the titles above it and the rows below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from knn_repl.datasets.numbers import MISSING_NUMBER, is_number
from knn_repl.datasets.options import ReadOptions
from knn_repl.datasets.separators import DECORATION, Row, filled, is_comment, trimmed
from knn_repl.datasets.spelling import fold, name_key

LABEL_NAMES = (
    "label", "target", "survived", "outcome", "class", "species", "diagnosis", "purchased",
    "purchase", "quality", "variety", "result", "y", "라벨", "레이블", "클래스", "품종", "결과",
    "标签", "类别", "分类", "结果",
)  # fmt: skip
MOST_HEADER_ROWS = 3  # such as groups, names and units


def find_header(rows: dict[int, Row], width: int, options: ReadOptions) -> tuple[list[int], int]:
    """The lines that name the columns, and the line at which the rows begin."""
    usual = Counter(len(filled(row)) for row in rows.values() if len(row) > 1 or width == 1)
    full = max(usual, key=lambda cells: (usual[cells], cells), default=1)
    headers: list[int] = []
    first = max(rows) + 1
    for line, written in rows.items():
        row, comment = _uncommented(written), is_comment(written, width)
        if comment and (headers or len(filled(row)) != full or DECORATION.fullmatch(" ".join(row))):
            continue
        below = [other for at, other in rows.items() if at > line and len(other) >= width - 1]
        if not headers and options.skip is None and _is_title(row, below, full):
            continue
        if _heads(row, _Columns(below), options, len(headers)):
            headers.append(line)
        elif not comment:
            first = line
            break
    return _naming_lines(headers, rows), first


def _naming_lines(headers: list[int], rows: dict[int, Row]) -> list[int]:
    """The best of several header rows, and any that name columns which it leaves blank."""
    best = max(headers, key=lambda line: _rank(rows[line], line), default=0)
    blanks = {place for place, cell in enumerate(rows.get(best, [])) if not cell.strip()}

    def fills_a_blank(row: Row) -> bool:
        return any(cell.strip() for place, cell in enumerate(row) if place in blanks)

    return [line for line in headers if line == best or fills_a_blank(rows[line])]


def header_cells(written: list[Row], sample: list[Row], width: int, quoted: bool) -> Row:
    """The header's names, lined up with the columns. Of stacked names, the lowest counts."""
    stacks = zip_longest(*map(_uncommented, written), fillvalue="")
    row = [next(reversed(filled(list(names))), "") for names in stacks]
    names = trimmed(row)
    if len(names) > width and names[0] == "#" and all(len(other) <= width for other in sample):
        return names[1:]
    if len(names) > width and len(filled(names)) == width:  # doubled separators
        return filled(names)
    if len(names) == width - 1 and _has_row_names(sample, width, quoted):
        return ["", *names]
    return row[: max(width, len(names))]


def with_units_joined(row: Row) -> Row:
    """Where spaces separate, `Height (cm)` is still one name."""
    names: Row = []
    for cell in row:
        unit = names and cell.startswith(("(", "["))
        names.append(f"{names.pop()} {cell}" if unit else cell)
    return names


class _Columns:
    """What the rows below a line hold."""

    def __init__(self, rows: list[Row]) -> None:
        columns = list(zip_longest(*rows, fillvalue=""))
        recent = [_present(column[-40:]) for column in columns]
        self.numeric = [2 * sum(map(is_number, cells)) > len(cells) for cells in recent]
        self.seen = [Counter(map(fold, column)) for column in columns]

    def repeats(self, row: Row) -> list[bool]:
        """For each cell that is not empty, whether it occurs further down its column."""
        pairs = zip(row, self.seen, strict=False)
        return [fold(cell) in seen for cell, seen in pairs if cell.strip()]

    def evidence(self, row: Row) -> tuple[int, int, int]:
        """Words above numbers; new words above repeated ones; and cells that look like data."""
        words = new = familiar = 0
        for cell, numeric, seen in zip(row, self.numeric, self.seen, strict=False):
            if not _present([cell]):
                continue
            if is_number(cell) if numeric else fold(cell) in seen:
                familiar += 1
            elif numeric:
                words += not re.match(r"\s*-?[\d.]", cell)  # 12o is a typo, not a name
            elif len(cell) > 1 and fold(cell) in LABEL_NAMES:
                words += len(row)
            else:
                new += 2 * len(seen) <= seen.total()
        return words, new, familiar


def _heads(row: Row, below: _Columns, options: ReadOptions, found: int) -> bool:
    """Whether a row belongs to the header, given how many rows already do."""
    if options.header is not None:
        return options.header and not found
    if not found:
        expected = {name_key(name) for name in options.hints.names if not is_number(name)}
        if any(name_key(cell) in expected for cell in row):
            return True
        return options.hints.words.isdisjoint(map(fold, row)) and _names_columns(row, below)
    only_new_words = not any(map(is_number, row)) and not any(below.repeats(row))
    return found < MOST_HEADER_ROWS and only_new_words and below.evidence(row)[0] > 0


def _names_columns(row: Row, below: _Columns) -> bool:
    words, new, familiar = below.evidence(row)
    numbered = _counts_up(_present(row)) and not all(below.repeats(row))
    if numbered and (words or new or row[0] == "0"):
        return True
    if not familiar:
        return not any(map(is_number, row))
    return words + new >= familiar if words else new > familiar


def _present(cells: Sequence[str]) -> Row:
    return [cell for cell in cells if cell.strip().lower() not in MISSING_NUMBER]


def _counts_up(cells: Row) -> bool:
    """Column names such as 0, 1, 2 or 2019, 2020, 2021."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\s*[0-9]{1,4}\s*", cell)]
    if len(numbers) < max(3, len(cells) - 2) or 0 < numbers[0] < 1900:
        return False
    return all(after == before + 1 for before, after in pairwise(numbers))


def _rank(row: Row, line: int) -> tuple[bool, int, int]:
    """Of several header rows, the one with most different names; a commented row comes last."""
    return not row[0].startswith("#"), len(set(_present(row))), -line


def _is_title(row: Row, below: list[Row], full: int) -> bool:
    """A row that begins with a word, and is much shorter than the table or lies above a header."""
    cells = filled(row)
    if not below or not cells or is_number(cells[0]):
        return False
    if len(row) < full - 1 or len(cells) == 1 < full:
        return True
    header_follows = any(
        len(_present(later)) >= full
        and not any(map(is_number, later))
        and any(map(is_number, after))
        for later, after in pairwise(below[:12])
    )
    return len(cells) < full and header_follows


def _uncommented(row: Row) -> Row:
    """numpy writes its header as `# x,y,label`."""
    return [re.sub(r"^#+ +", "", row[0]), *row[1:]]


def _has_row_names(sample: list[Row], width: int, quoted: bool) -> bool:
    """R's write.table gives them no heading. They are words, or in quotes, or 1, 2, 3."""
    firsts = [row[0] for row in sample if len(trimmed(row)) == width]
    counting = firsts == [str(number) for number in range(1, len(firsts) + 1)]
    like_names = quoted or counting or not any(map(is_number, firsts))
    return 2 * len(firsts) > len(sample) and len(set(firsts)) == len(firsts) and like_names
