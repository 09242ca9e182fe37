"""Tables that fit the window, in any script."""

from collections.abc import Sequence

from tabulate import tabulate

from knn_repl.replies import Table
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import counted, fitted, format_value, width_of

GAP = 2
MOST_PANELS = 4


def show(table: Table, width: int) -> Lines:
    """The caption, the rows, and how to see those that are hidden."""
    if table.caption:
        yield from prose(table.caption, width)
    cells = [[format_value(value, table.digits) for value in row] for row in table.rows]
    yield from grid(table.headers, cells, width)
    if table.hidden:
        verb = "Type" if table.more.startswith("/") else "Add"
        yield from prose(
            f"{counted(table.hidden, 'more row')}. {verb} {table.more} to see more.", width, "quiet"
        )
    yield []


def grid(headers: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> Lines:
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
        yield from prose(
            f"{counted(hidden, 'more column')} did not fit; --json gives them all.", width, "quiet"
        )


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
    align = ["right" if all(map(_looks_numeric, column[1:])) else "left" for column in columns]
    rows = list(zip(*columns, strict=True))
    lines = tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=align).split("\n")
    yield [("heading", lines[0].rstrip())]
    yield from ([("", line.rstrip())] for line in lines[1:])


def _looks_numeric(cell: str) -> bool:
    return cell in ("", "?", "-") or (cell.lstrip("+-")[:1].isdigit() and cell[-1] in "0123456789%")
