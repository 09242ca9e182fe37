"""Find the rows of totals or averages at the end of a table."""

import re

import numpy as np

from knn_repl.datasets.reading.decimals import Numbers
from knn_repl.datasets.reading.header import filled
from knn_repl.datasets.reading.numbers import is_number, parse_number
from knn_repl.datasets.reading.rows import Coded, Rows
from knn_repl.datasets.reading.tokens import Row

TOTAL = re.compile(r"(?i)((grand|sub)?totals?|sum|합계|총계|合计|总计):?")
AVERAGE = re.compile(r"(?i)(average|mean|평균|平均[值分]?):?")


def total_lines(rows: Rows, numbers: dict[int, Numbers], texts: dict[int, Coded]) -> list[int]:
    """The last rows that begin with Total or Average, as no other row does."""
    lines: list[int] = []
    for row, cells in zip(range(len(rows.lines) - 1, 0, -1), rows.last_rows[::-1], strict=False):
        if rows.lines[row] in rows.broken or not filled(cells):
            continue
        word, text = filled(cells)[0].replace(" ", ""), texts.get(cells.index(filled(cells)[0]))
        if not (TOTAL.fullmatch(word) or AVERAGE.fullmatch(word)):
            break
        if text and (text.codes == text.codes[row]).sum() > 1:
            break
        # Among other words, `average` may be a class or a name. Its numbers tell.
        in_doubt = text and AVERAGE.fullmatch(word) and all(cells) and not lines
        if in_doubt and not _are_means(cells, numbers, row):
            break
        lines.append(int(rows.lines[row]))
    return lines


def _are_means(cells: Row, numbers: dict[int, Numbers], row: int) -> bool:
    """Whether each number is its column's mean, as rounded. A row of totals may lie between."""
    fits = []
    for column, values in numbers.items():
        if is_number(cell := "".join(cells[column : column + 1]).replace(",", ".")):
            places = len(cell.partition(".")[2])
            above = [values[:end][np.isfinite(values[:end])] for end in (row, row - 1)]
            gaps = [abs(own.mean() - (parse_number(cell) or 0)) for own in above if len(own)]
            fits.append(min(gaps, default=1) <= (0.5 * 10**-places if places else 0) + 1e-9)
    return bool(fits) and all(fits)
