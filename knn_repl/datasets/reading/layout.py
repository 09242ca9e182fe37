"""Find the table in a text: its separator, its width, its header and where its rows begin."""

import io
import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from knn_repl.datasets.options import SEPARATORS
from knn_repl.datasets.reading.formats import Source
from knn_repl.datasets.reading.header import LABEL_NAMES, filled, find_header, is_remark, trimmed
from knn_repl.datasets.reading.limits import COLUMNS, check_limit
from knn_repl.datasets.reading.numbers import is_number
from knn_repl.datasets.reading.tokens import ALIGNED, Dialect, Row, Unclosed, prepare, tokenise
from knn_repl.datasets.spelling import fold
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import sentences

SAMPLE_LINES, SAMPLE_BYTES = 120, 50_000


class Layout(NamedTuple):
    """How to cut a text into rows."""

    dialect: Dialect
    width: int
    header: Row  # a name for each column as far as it goes; empty if there is no header
    repeated: bytes  # the header, which joined files repeat; empty if a row could look like it
    first_line: int  # of the rows
    passed_over: list[int]  # the lines above the rows that are not the header
    fewest_cells: int  # a row may leave off empty cells at its end, down to this many
    tabs_align: bool  # doubled tabs only line the columns up, and never hold an empty cell
    sample: list[list[str]]  # each column's first cells


def find_layout(source: Source) -> Layout:
    """Work out a text's layout from its first lines."""
    options, head = source.options, _head(source.data)
    is_text = source.form.kind in ("text", "typed")
    quotes = is_text and options.sep != "'" and _single_quoted(head)
    dialect = Dialect(options.sep or _guess_separator(head, quotes, options.hints.sep), quotes)
    rows = _rows(head, dialect)
    if not any(map(filled, rows.values())):
        message = _("{name} has no rows. Choose a file that has rows in it.")
        raise Refusal(message.format(name=source.name))
    width = _steady_width(rows, dialect.sep)[1]
    if source.form.kind in ("arff", "frame", "orange"):
        width = len(next(iter(rows.values())))
    check_limit(source.name, width, *COLUMNS)  # before the search for a header
    header, headings, first_line = find_header(rows, width, options, dialect.sep)
    if source.form.kind == "typed" and not header:  # a first line that is short is a slip
        first_line = min(rows)
    below = [row for line, row in rows.items() if line >= first_line and filled(row)]
    sample = [row for row in below if not is_remark(row, width)]
    fewest = min(width, _commonest([len(trimmed(row)) for row in sample] or [width])[1])
    if header and sample:
        quoted = b'\n"' in head and not is_number(header[0])
        header = _lined_up(header, sample, width, quoted)
        _check_header(source.name, headings[-1], header, sample, fewest, dialect.sep)
    above = [*range(1, (options.skip or 0) + 1), *(line for line in rows if line < first_line)]
    passed_over = [line for line in above if line not in headings]
    width = max(width, len(header))
    check_limit(source.name, width, *COLUMNS)
    sample = [row for row in sample if len(trimmed(row)) <= width]
    columns = [[row[place] for row in sample if place < len(row)] for place in range(width)]
    telling = width > 1 and _is_unlike_rows(header, sample)
    text = prepare(head, dialect).split(b"\n")[headings[-1] - 1] + b"\n" if telling else b""
    complete = all(all(row) for row in sample if len(row) == width)
    align = dialect.sep == "\t" and complete and options.hints.doubled_tabs
    return Layout(dialect, width, header, text, first_line, passed_over, fewest, align, columns)


def _is_unlike_rows(header: Row, rows: list[Row]) -> bool:
    """Whether the header has a name that no row has in its place."""
    pairs = zip(header, zip(*(row for row in rows if row != header), strict=False), strict=False)
    return any(name not in cells and not is_number(name) for name, cells in pairs)


def _head(data: bytes) -> bytes:
    """The first lines. Comments and blank lines do not count."""
    size, rows = 0, 0
    for line in io.BytesIO(data):
        size, rows = size + len(line), rows + (line.strip()[:1] not in b"#%")
        if rows >= SAMPLE_LINES or (size > SAMPLE_BYTES and rows > 8) or size > 80 * SAMPLE_BYTES:
            break
    return data[:size]


def _rows(head: bytes, dialect: Dialect, trial: bool = False) -> dict[int, Row]:
    """By line, less the blank ones. A trial also drops lines on which a quote stays open."""
    found = tokenise(prepare(head, dialect), dialect, 0, 1)
    return {at: row for at, row, _text in found if row and not (trial and type(row) is Unclosed)}


def _single_quoted(head: bytes) -> bool:
    return b'"' not in head and bool(re.search(rb"(?m)(^|[,;\t]) *'[^',;\t\n]+' *([,;\t]|$)", head))


def _commonest(counts: list[int]) -> tuple[int, int]:
    """How often the commonest number occurs, and that number."""
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 1))


def _steady_width(rows: dict[int, Row], sep: str) -> tuple[int, int]:
    """How many rows agree on a number of cells, and that number.

    Separators at the end, and doubled tabs, do not count where more rows agree without them.
    """
    lines = [row for row in rows.values() if any(row)]
    body = list(dropwhile(lambda row: is_remark(row, 0), lines)) or lines
    ways = (list, trimmed, filled) if sep == "\t" else (list, trimmed)
    found = (_commonest([n for row in body if (n := len(cells(row))) > 1]) for cells in ways)
    agreeing, width = max(found, key=lambda pair: pair[0])
    return agreeing, width if agreeing > min(2, sum(len(row) == 1 for row in body)) else 1


def _guess_separator(head: bytes, single_quotes: bool, usual: str) -> str:
    """The separator that gives most lines the same number of cells."""
    text = head.decode().replace("，", ",")
    present = [sep for sep in (*SEPARATORS.values(), ALIGNED, usual) if sep and sep in text]
    tables = {sep: _rows(head, Dialect(sep, single_quotes), trial=True) for sep in present}
    for sep in {" ", ALIGNED}.intersection(tables):  # a comment's words are not cells
        tables[sep] = {line: row for line, row in tables[sep].items() if not is_remark(row, 0)}
    agreeing = {sep: _steady_width(rows, sep)[0] for sep, rows in tables.items()}
    best = max(agreeing, key=agreeing.__getitem__, default=",")
    last_words = text.split()[-20:]
    if best == "\t" and agreeing.get(" ") == agreeing[best] and re.search(r"\d\.?  +\d", text):
        return " "  # numbers are lined up with spaces, and only some columns with tabs
    if best.isspace() and best != "\t":
        if any(word[-1] in ",;" and is_number(word[:-1]) for word in last_words):  # as in 1, 2, A
            return max(agreeing, key=lambda sep: agreeing[sep] * (sep in ",;"))
        return best if 3 * agreeing[best] > len(tables[best]) else ","
    commas = [word for word in last_words if "," in word]  # inside numbers, as in 5,1 3,5 A
    spaced = best == "," and agreeing.get(" ", -1) == agreeing.get(",")
    return " " if spaced and all(word[-1] != "," and is_number(word) for word in commas) else best


def _lined_up(header: Row, sample: list[Row], width: int, quoted: bool) -> Row:
    """The names in the places of their columns."""
    names = trimmed(header)
    too_many = len(names) > width >= max(map(len, sample))
    if too_many and (names[0] == "#" or len(filled(names)) == width):
        return filled(names[names[0] == "#" :])
    if len(header) == width - 1 and _first_lacks_name(sample, width, quoted):
        return ["", *header]
    return header[: max(width, len(names))]


def _first_lacks_name(sample: list[Row], width: int, quoted: bool) -> bool:
    """The column without a name holds row names, as in R, or a label. It is not a measurement."""
    rows = [row for row in sample if len(trimmed(row)) == width]
    firsts = [row[0] for row in rows]
    distinct = len(set(firsts)) == len(firsts) > len(sample) / 2
    if not any(map(is_number, firsts)):
        return distinct or any(re.fullmatch(r"-?\d*\.\d*[1-9]0*", row[width - 1]) for row in rows)
    ids = [int(cell) for cell in firsts if re.fullmatch(r"[0-9]{1,9}", cell)]
    rising = len(ids) == len(firsts) and ids == sorted(ids)
    return distinct and (quoted or (rising and (len(ids) >= 10 or ids[-1] <= len(ids))))


def _check_header(name: str, line: int, header: Row, rows: list[Row], width: int, sep: str) -> None:
    """Only the last column may lack a name, and only if no cell seems to be cut in two."""
    if len(header) < width:
        cut = re.compile(r"(?:^|,)\d{1,3},(?:\d00|0\d\d)\b")
        numbers_cut = sep == "," and all(cut.search(",".join(row)) for row in rows)
        if len(header) == width - 1 and not numbers_cut and fold(header[-1]) not in LABEL_NAMES:
            return
        way_out = _("Put quotes around a number such as 40,000, or give skip={line}.")
    elif len(header) > width and sep == " ":
        way_out = _("Put quotes around a name with spaces, or give skip={line}.")
    else:
        return
    cause = _("{name}, line {line}: the header has {names} names, but the rows have {cells} cells.")
    message = sentences(cause, way_out)
    raise Refusal(message.format(name=name, line=line, names=len(header), cells=width))
