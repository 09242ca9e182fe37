"""Tables that fit the window, in any script."""

from collections.abc import Sequence
from itertools import zip_longest

from tabulate import tabulate

from knn_repl.language import _, ngettext
from knn_repl.replies import Line, Table
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import fitted, format_value, sentences, width_of, wrapped

GAP = 2
MOST_PANELS = 4
NARROWEST_TEXT = 20  # of a column that wraps
MOST_LINES = 4  # of a cell that wraps, roughly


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
    """The longest text wraps. If that is not enough, panels follow, each led by column one."""
    whole = [[headers[place], *(row[place] for row in rows)] for place in range(len(headers))]
    columns = [[fitted(cell, (width - GAP) // 2) for cell in column] for column in whole]
    sizes = [max(map(width_of, column)) for column in columns]
    longest = max(range(len(whole)), key=lambda p: (sizes[p], max(map(len, map(str, whole[p])))))
    room = width - sum(sizes) + sizes[longest] - GAP * (len(sizes) - 1)
    if room >= min(NARROWEST_TEXT, width // 3) and alignment(columns[longest][1:]) == "left":
        columns[longest] = whole[longest]
        yield from _panel(_with_wrapped(columns, longest, room))
        return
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


def _with_wrapped(columns: list[list[str]], place: int, room: int) -> list[list[str]]:
    """The columns, with one of them wrapped. The others get blank cells beside its extra lines."""
    rows: list[tuple[str, ...]] = []
    for row in zip(*columns, strict=True):
        text = fitted(row[place], MOST_LINES * room)
        parts = [text] if width_of(text) <= room else wrapped(text, room)
        lines = [fitted(part, room) for part in parts]  # a word may be longer than the room
        cells = [lines if p == place else [cell] for p, cell in enumerate(row)]
        rows += zip_longest(*cells, fillvalue="")
    return [list(column) for column in zip(*rows, strict=True)]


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
