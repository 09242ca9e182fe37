"""Tables that fit the window, in any script."""

from collections.abc import Sequence

from tabulate import tabulate

from knn_repl.language import _, ngettext
from knn_repl.replies import Line, Table
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import fitted, format_value, sentences, width_of

GAP = 2
MOST_PANELS = 4


class GridLine(Line):
    """A line of a table, which remembers the whole table: its headers and then its rows."""

    def __init__(self, line: Line, cells: Sequence[Sequence[str]]) -> None:
        super().__init__(line)
        self.cells = cells


def show(table: Table, width: int) -> Lines:
    """The caption, the rows, and how to see those that are hidden."""
    if table.caption:
        yield from prose(table.caption, width)
    cells = [[format_value(value, table.digits) for value in row] for row in table.rows]
    yield from grid(table.headers, cells, width)
    if table.hidden:
        yield from prose(_more_rows(table.hidden, table.more), width, "quiet")
    yield []


def _more_rows(n: int, more: str) -> str:
    count = ngettext("{n:,} more row.", "{n:,} more rows.", n).format(n=n)
    way = _("Type {more} to see more.") if more.startswith("/") else _("Add {more} to see more.")
    return sentences(count, way.format(more=more))


def grid(headers: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> Lines:
    """Cells laid out as lines. Yield these unchanged, so that a notebook shows an HTML table."""
    cells = [headers, *rows]
    return (GridLine(line, cells) for line in _fitted_grid(headers, rows, width))


def _fitted_grid(headers: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> Lines:
    """A table too wide for the window is cut into panels, each led by the first column."""
    widest = width - GAP - 18 if len(headers) <= 2 else (width - GAP) // 2
    columns = [
        [fitted(cell, widest) for cell in column] for column in zip(headers, *rows, strict=True)
    ]
    sizes = [max(map(width_of, column)) for column in columns]
    if len(columns) == 2 and sum(sizes) + GAP > width:
        columns[0] = [fitted(cell, width - GAP - sizes[1]) for cell in columns[0]]
        sizes[0] = width - GAP - sizes[1]
    panels = _panels(sizes, width)
    shown = panels if len(panels) <= MOST_PANELS else [*panels[: MOST_PANELS - 1], panels[-1]]
    for number, panel in enumerate(shown):
        if number:
            yield []
        yield from _panel([columns[place] for place in panel])
    if hidden := len(columns) - 1 - sum(len(panel) - 1 for panel in shown):
        message = ngettext(
            "{n:,} more column did not fit; --json gives them all.",
            "{n:,} more columns did not fit; --json gives them all.",
            hidden,
        )
        yield from prose(message.format(n=hidden), width, "quiet")


def _panels(sizes: list[int], width: int) -> list[list[int]]:
    panels, used = [[0]], sizes[0]
    for place, size in enumerate(sizes[1:], 1):
        if used + GAP + size > width and len(panels[-1]) > 1:
            panels.append([0])
            used = sizes[0]
        panels[-1].append(place)
        used += GAP + size
    return panels


def _panel(columns: list[list[str]]) -> Lines:
    """Headers go in as a row, because tabulate would pad them and widen the table."""
    align = [alignment(column[1:]) for column in columns]
    rows = list(zip(*columns, strict=True))
    lines = tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=align).split("\n")
    yield [("heading", lines[0].rstrip())]
    yield from ([("", line.rstrip())] for line in lines[1:])


def alignment(cells: Sequence[str]) -> str:
    """Numbers stand to the right of their column, and words to the left."""
    return "right" if all(map(_looks_numeric, cells)) else "left"


def _looks_numeric(cell: str) -> bool:
    return cell in ("", "?", "-") or (cell.lstrip("+-")[:1].isdigit() and cell[-1] in "0123456789%")
