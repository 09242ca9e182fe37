"""Read one sheet of an .xlsx, .xls or .ods workbook as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from knn_repl.datasets.reading.limits import CELLS, UNPACKED, check_limit
from knn_repl.datasets.spelling import find
from knn_repl.language import _
from knn_repl.refusal import Refusal, missing_extra
from knn_repl.wording import listing

XLSX_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d+)["'][^>/]*>(?!</)""")  # one with a value
ODS_PART = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*)?>")


def read_sheet(name: str, data: bytes, sheet: str | None) -> tuple[list[list[str]], str, list[str]]:
    """The rows of the named sheet, or of the first with a table in it; its title; and any note."""
    try:
        from python_calamine import CalamineWorkbook
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "python_calamine":
            raise missing_extra(name, "excel") from None
        message = _("python-calamine is installed but does not start: {cause}. Save {name} as CSV.")
        raise Refusal(message.format(name=name, cause=str(error).rstrip("."))) from None
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(name, data)
        can_merge = b"content.xml" not in data[-100_000:]  # calamine sees no merges in .ods
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen = _choose(book, sheet, can_merge)
        cells = chosen.to_python(skip_empty_area=False)
        _fill_merged(cells, chosen.merged_cell_ranges if can_merge else [])
    except (Refusal, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # damage surfaces as many kinds of error, a Rust panic among them
        message = _("{name} is damaged, locked by a password or not a workbook. Save it again.")
        raise Refusal(message.format(name=name)) from None
    others = [other for other in book.sheet_names if other != chosen.name]
    note = _("{name} also has these sheets, which sheet= chooses: {sheets}.")
    notes = [note.format(name=name, sheets=listing(others))] if others and sheet is None else []
    return [[_as_text(cell) for cell in row] for row in cells], chosen.name, notes


def _choose(book: Any, wanted: str | None, can_merge: bool) -> Any:
    titles: list[str] = book.sheet_names
    read = partial(book.get_sheet_by_name, load_merged_cells=can_merge)
    if wanted is None:
        shown = [own.name for own in book.sheets_metadata if own.visible == own.visible.Visible]
        tables = (sheet for sheet in map(read, shown) if sheet.height > 1 and sheet.width > 1)
        return next(tables, None) or read(titles[0])
    return read(titles[find(wanted, titles, _("There is no sheet '{name}'."))])


def _fill_merged(cells: list[list[Any]], ranges: list[Any]) -> None:
    """A cell that is merged down several rows holds its value in each of them."""
    for (top, left), (bottom, _right) in ranges:
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]


def _as_text(cell: object) -> str:
    """A cell as Excel shows it."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _check_unpacked_size(name: str, data: bytes) -> None:
    """A small workbook can unpack hugely, or name one far cell that makes a huge grid."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        check_limit(name, unpacked, *UNPACKED)
        if archive.testzip():  # a part is larger than it says, for example
            raise zipfile.BadZipFile
        for part in archive.namelist():
            if part == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]*\.xml", part):
                with archive.open(part) as xml:
                    for cells in (_ods_extents if part == "content.xml" else _xlsx_extents)(xml):
                        check_limit(name, cells, *CELLS)


def _pieces(xml: IO[bytes]) -> Iterator[bytes]:
    """The XML in pieces that do not cut a tag."""
    rest = b""
    while piece := xml.read(1 << 20):
        whole, _mark, rest = (rest[-10_000:] + piece).rpartition(b">")
        yield whole + b">"


def _xlsx_extents(xml: IO[bytes]) -> Iterator[int]:
    """The size of the grid so far, from cell names such as AB12."""
    rows = columns = 0
    for piece in _pieces(xml):
        if cells := XLSX_CELL.findall(piece):
            letters, digits = zip(*cells, strict=True)
            last = max(set(letters), key=lambda column: (len(column), column))
            columns = max(columns, sum((c - 64) * 26**i for i, c in enumerate(reversed(last))))
            rows = max(rows, *map(int, set(digits)))
        yield rows * columns


def _ods_extents(xml: IO[bytes]) -> Iterator[int]:
    """The size of the grid so far, from rows and cells that may each be repeated."""
    row = column = widest = 0
    for piece in _pieces(xml):
        for kind, attributes in ODS_PART.findall(piece):
            repeats = re.search(rb"""-repeated=["'](\d+)""", attributes)
            count = int(repeats[1]) if repeats else 1
            if kind == b"-cell":
                column += count
                if b"value-type" in attributes:
                    widest = max(widest, column)
                    yield row * widest
            else:
                row, column, widest = (row + count, 0, widest) if kind else (0, 0, 0)
