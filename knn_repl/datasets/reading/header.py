"""Tell the header from the titles above it and the rows below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from knn_repl.datasets.options import ReadOptions
from knn_repl.datasets.reading.numbers import is_missing, is_number
from knn_repl.datasets.reading.tokens import Row
from knn_repl.datasets.spelling import fold, name_key

LABEL_NAMES = (
    "label", "target", "survived", "outcome", "class", "species", "diagnosis", "purchased",
    "purchase", "quality", "variety", "result", "y", "라벨", "레이블", "클래스", "품종", "결과",
    "标签", "类别", "分类", "结果",
)  # fmt: skip
MOST_HEADER_ROWS = 3  # such as groups, names and units
RULE = re.compile(r"```\w*|sep=.?|(?=.*(---|===|:-|-:))[-=+|: ]+")


def filled(row: Row) -> Row:
    """The cells that are not empty."""
    return list(filter(str.strip, row))


def trimmed(row: Row) -> Row:
    """The row without the empty cells at its end."""
    return row[: next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)]


def is_remark(row: Row, width: int) -> bool:
    """A ruled line, or a comment. A line with the table's number of cells is never a comment."""
    if row[0].startswith(("#", "%", "//")):
        return not len(trimmed(row)) <= width <= len(row)
    return bool(RULE.fullmatch(" ".join(row).strip()))


def find_header(
    rows: dict[int, Row], width: int, options: ReadOptions, sep: str
) -> tuple[Row, list[int], int]:
    """The columns' names, the lines that give them, and the line at which the rows begin."""
    lines = {line: _as_names(row, sep) for line, row in rows.items() if filled(row)}
    full = Counter(len(filled(row)) for row in lines.values() if len(row) > 1 or width == 1)
    usual = max(full, key=lambda cells: (full[cells], cells), default=1)
    table = {line: row for line, row in lines.items() if not is_remark(row, width)}
    found: list[int] = []
    first = max(rows) + 1
    for line, row in table.items():
        if rows[line][0].startswith("#") and len(row) != width:
            continue
        below = [other for at, other in table.items() if at > line and len(other) >= width - 1]
        below = [other for other in below if other != row or _has_number(row)]  # joined files
        if not found and options.skip is None and _is_title(row, below, usual):
            continue
        if not _heads(row, below, options, len(found)):
            first = line
            break
        found.append(line)
    if not found:  # among new rows, even the first may be empty
        fitting = [line for line, row in rows.items() if len(row) == width]
        return [], [], min([first, *fitting]) if options.hints.new_rows else first
    # Of several header rows, the one with most names counts. The others only fill its blanks.
    best = max(found, key=lambda at: (rows[at][0][:1] != "#", len(set(_present(lines[at]))), -at))
    blanks = [place for place, cell in enumerate(lines[best]) if not cell]
    used = [at for at in found if at == best or any(any(lines[at][p : p + 1]) for p in blanks)]
    stacks = zip_longest(*(lines[at] for at in used), fillvalue="")
    end = found[-1] + "".join(rows[found[-1]]).count("\n")  # a name may hold a line break
    return [next(reversed(filled(list(names))), "") for names in stacks], used, end + 1


def _as_names(row: Row, sep: str) -> Row:
    """numpy writes `# x,y,label`. Where spaces separate, `Height (cm)` is still one name."""
    if sep != " " or len(row) == 1:
        return [re.sub(r"^#+ +", "", row[0]), *row[1:]]
    return re.sub(r"\0(?=[(\[]\D)", " ", "\0".join(row).removeprefix("#\0")).split("\0")


def _is_title(row: Row, below: list[Row], usual: int) -> bool:
    """A row that begins with a word, and is much shorter than the table or lies above a header."""
    cells = filled(row)
    if not below or not cells or is_number(cells[0]) or len(cells) >= usual:
        return False
    if any(later[0] == cells[0] for later in below):  # a row whose other cells are missing
        return False
    header_follows = any(
        len(_present(later)) >= usual and not _has_number(later) and _has_number(after)
        for later, after in pairwise(below[:12])
    )
    return len(row) < usual - 1 or header_follows or len(cells) == 1


def _heads(row: Row, below: list[Row], options: ReadOptions, found: int) -> bool:
    """Whether a row belongs to the header, given how many rows already do."""
    hints = options.hints
    if options.header is not None:
        return options.header and not found
    expected = {name_key(name) for name in hints.names if not is_number(name)}
    if (not found or hints.new_rows) and not expected.isdisjoint(map(name_key, row)):
        return not found or (found < MOST_HEADER_ROWS and not _has_number(row))
    if (found and hints.new_rows) or not hints.words.isdisjoint(map(fold, row)):
        return False
    words, new, familiar = _evidence(row, below)
    if found:
        return found < MOST_HEADER_ROWS and words > 0 and not familiar and not _has_number(row)
    if _numbers_are_names(row, below[:5], other_names=words + new > 0):
        return True
    if not familiar:
        return bool(_present(row)) and not _has_number(row)
    return words + new >= familiar if words else new > familiar


def _evidence(row: Row, below: list[Row]) -> tuple[int, int, int]:
    """Words above numbers; new words above repeated ones; and cells that are like those below."""
    words = new = familiar = 0
    for cell, column in zip(row, zip_longest(*below, fillvalue=""), strict=False):
        recent = _present(column[-20:])
        if is_missing(cell):
            continue
        if 2 * sum(map(is_number, recent)) > len(recent):
            familiar += is_number(cell) or (cell in column and len(row) > 1)
            words += not is_number(cell) and not re.match(r"[-#]?[\d.]", cell)  # 12o is a typo
        elif fold(cell) in (seen := set(map(fold, column))):
            familiar += 1
        elif len(cell) > 1 and fold(cell) in LABEL_NAMES:
            words += len(row)
        else:
            new += 2 * len(seen) <= len(column)
    return words, new, familiar


def _present(cells: Sequence[str]) -> Row:
    return [cell for cell in cells if not is_missing(cell)]


def _has_number(row: Row) -> bool:
    return any(map(is_number, row))


def _numbers_are_names(row: Row, below: list[Row], other_names: bool) -> bool:
    """Years, or even steps such as the 0, 1, 2 that pandas writes, unlike the rows below."""
    series, numbers = _series(row), list(filter(is_number, row))
    if not series or series in map(_series, below):
        return False
    if series == "years":
        return (
            numbers == sorted(numbers) and len(set(numbers)) > 1 and len(numbers) + other_names > 2
        )
    if numbers[:2] == ["0", "1"]:
        return other_names or numbers == filled(row)
    return other_names and len(numbers) > 3


def _series(row: Row) -> str:
    """Whether a row's numbers are all years, or rise in even steps."""
    numbers = " ".join(filter(is_number, row))
    if re.fullmatch(r"((19|20)\d\d( |$))+", numbers):
        return "years"
    whole = map(int, numbers.split()) if re.fullmatch(r"\d+( \d+){2,}", numbers) else []
    steps = {after - before for before, after in pairwise(whole)}
    return "steps" if len(steps) == 1 and min(steps) > 0 else ""
