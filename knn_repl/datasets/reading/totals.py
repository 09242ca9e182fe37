"""Find the rows of totals or averages at the end of a table."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from knn_repl.datasets.reading.columns import Coded, cell_values
from knn_repl.datasets.reading.grid import Cells
from knn_repl.datasets.reading.numbers import is_number

TOTAL = re.compile(
    r"(?i)((grand|sub)?totals?|totalgénéral|sum|s[uo]mme|gesamt(summe|ergebnis)?"
    r"|총?합계|[총소]?계|[合总小]计):?"
)
AVERAGE = re.compile(r"(?i)(average|mean|moyenne|mittelwert|durchschnitt|평균|平均[值分]?):?")


def total_rows(columns: list[Cells], rows: int, mark: str) -> Iterator[int]:
    """The last rows that say Total or Average, as no other row does."""
    lowest = True
    for row in range(rows - 1, 0, -1)[:6]:
        if not (cells := [(cell, own) for own in columns if (cell := _cell(own, row))]):
            continue
        word, text = next((pair for pair in cells if not is_number(pair[0])), ("", None))
        means = AVERAGE.fullmatch(word.replace(" ", ""))
        if not isinstance(text, Coded) or not (means or TOTAL.fullmatch(word.replace(" ", ""))):
            return
        # `average`, or any word after the numbers, may be a class. Then the numbers tell.
        is_class = means and lowest and len(cells) == len(columns) and not is_number(_cell(text, 0))
        in_doubt = is_class or word != cells[0][0]
        if (text.codes == text.codes[row]).sum() > 1 or (
            in_doubt and not _adds_up(columns, row, np.mean if means else np.sum, mark)
        ):
            return
        lowest = False
        yield row


def _cell(column: Cells, row: int) -> str:
    if isinstance(column, Coded):
        return column.spellings[int(column.codes[row])]
    return "" if np.isnan(column[row]) else str(column[row])


def _adds_up(columns: list[Cells], row: int, combine: Callable[[Any], Any], mark: str) -> bool:
    """Whether each number is its column's sum or mean, as rounded. Another may lie between."""
    fits = []
    for own in (own for own in columns if is_number(_cell(own, row))):
        values = cell_values(own.spellings, mark)[own.codes] if isinstance(own, Coded) else own
        above = [values[:end][np.isfinite(values[:end])] for end in (row, row - 1)]
        results = [round(combine(part), n) for part in above if len(part) for n in range(1, 13)]
        fits.append(np.isclose(results, values[row], rtol=1e-12).any())
    return bool(fits) and all(fits)
