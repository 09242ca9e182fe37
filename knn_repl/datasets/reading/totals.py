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
    """The last rows that say Total or Average, as no other row does. Footers may follow them."""
    is_last = True
    for row in range(rows - 1, 0, -1)[:6]:
        cells = [(cell.replace(" ", ""), own) for own in columns if (cell := _cell(own, row))]
        word, column = next((pair for pair in cells if not is_number(pair[0])), ("", None))
        means = AVERAGE.fullmatch(word)
        if not isinstance(column, Coded) or not (means or TOTAL.fullmatch(word)):
            if len(cells) > 1:
                return
            continue
        # `average` among words, or any word after the numbers, may be a class. The numbers tell.
        among_words = not any(map(is_number, column.spellings[:5]))
        in_doubt = word != cells[0][0] or (means and is_last and among_words)
        repeated = (column.codes == column.codes[row]).sum() > 1
        if repeated or (
            in_doubt and not _adds_up(columns, row, np.mean if means else np.sum, mark)
        ):
            return
        is_last = False
        yield row


def _cell(column: Cells, row: int) -> str:
    if isinstance(column, Coded):
        return column.spellings[int(column.codes[row])]
    return "" if np.isnan(column[row]) else str(column[row])


def _adds_up(columns: list[Cells], row: int, combine: Callable[[Any], Any], mark: str) -> bool:
    """Whether each number is its column's sum or mean, rounded to two digits or more."""
    fits = []
    for own in (own for own in columns if is_number(_cell(own, row))):
        values = cell_values(own.spellings, mark)[own.codes] if isinstance(own, Coded) else own
        # The row just above may be a total too, so also try without it.
        above = [values[:end][np.isfinite(values[:end])] for end in (row, row - 1)]
        decimals = range(0 if abs(values[row]) >= 10 else 1, 13)
        results = [round(combine(part), n) for part in above if len(part) for n in decimals]
        fits.append(np.isclose(results, values[row], rtol=1e-12).any())
    return bool(fits) and all(fits)
