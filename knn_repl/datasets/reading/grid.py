"""Collect rows in one array. A cell of text is stored as its place in a list of spellings."""

import re
from collections import defaultdict
from functools import cache, partial
from itertools import count, islice, pairwise, repeat
from typing import Any

import numpy as np

from knn_repl.core.arrays import Ints
from knn_repl.datasets.reading.bulk import load, load_counts
from knn_repl.datasets.reading.columns import Coded, Numbers
from knn_repl.datasets.reading.numbers import MISSING
from knn_repl.datasets.reading.tokens import Dialect, Row

NAN = b"+nAn"  # numpy reads this as missing; its odd spelling lets us put the original text back
Cells = Numbers | Coded  # of one column


class Grid:
    """numpy reads the plain numbers. A column becomes text at its first cell that is not one."""

    def __init__(self, dialect: Dialect, width: int, as_text: list[int], mark: str) -> None:
        self.dialect, self.width = dialect, width
        self.swap = bytes.maketrans(b",.", b".,") if mark == "," else None  # numpy needs points
        self.missing: bytes | None = None  # how the latest missing number was written
        self.blocks: list[Numbers] = []  # each by (column, row)
        self.codes = {place: _new_codes() for place in as_text}
        self.complete = True  # or else earlier blocks hold numbers where there should be text

    def add_lines(self, text: bytes, sizes: Ints) -> bool:
        """Add lines of these sizes at once, if each is plainly one row."""
        block = self._counts(text, sizes)
        if block is None and (block := self._any_rows(text, len(sizes))) is None:
            return False
        self.blocks.append(block)
        return True

    def add_rows(self, rows: list[Row]) -> None:
        """Add rows that are already cut into cells."""
        block, columns = np.zeros((self.width, len(rows))), list(zip(*rows, strict=True))
        self._put_numbers(block, columns, [p for p in range(len(columns)) if p not in self.codes])
        for place, codes in self.codes.items() if rows else ():
            block[place] = list(map(codes.__getitem__, columns[place]))
        small = ((np.abs(block) < 2**15) & (block == np.rint(block))).all()
        self.blocks.append(block.astype(np.int16) if small else block)

    def columns(self) -> list[Cells]:
        """Each column's numbers or text."""
        table = enumerate(np.hstack(self.blocks))
        return [_coded(own, list(self.codes[p])) if p in self.codes else own for p, own in table]

    def _counts(self, text: bytes, sizes: Ints) -> Numbers | None:
        """The quickest way, for lines of small whole numbers."""
        codes_fit = sum(map(len, self.codes.values())) < 20_000  # into a block of 16 bits
        sep = self.dialect.delimiter.encode()
        if not codes_fit or (block := load_counts(text, sep, sizes, self.width)) is None:
            return None
        for place, codes in self.codes.items():
            lookup = np.bincount(block[place])
            lookup[lookup > 0] = [codes[str(value)] for value in np.flatnonzero(lookup)]
            block[place] = lookup[block[place]]
        return block

    def _any_rows(self, text: bytes, lines: int) -> Numbers | None:
        """Lines of numbers, missing values and text, with or without quotes."""
        sep = self.dialect.delimiter.encode()
        spaced = sep != b" " and b'"' in text and b" " in text and b' "' in text
        if spaced and re.search(rb'[%b\n] +"' % re.escape(sep), b"\n" + text):
            return None  # numpy takes a quote after a space for an ordinary character
        converters: dict[int, Any] = {p: codes.__getitem__ for p, codes in self.codes.items()}
        plain = self._with_points(_filled(text, self.missing, sep))
        if plain is not text:
            converters = {place: cache(partial(self._code, place)) for place in self.codes}
        # Repeat a line. If the last one leaves a quote open, the copy vanishes, and that shows.
        plain, shape = plain + plain[: plain.index(b"\n") + 1], (lines + 1, self.width)
        options = {"quotechar": '"', "converters": converters}
        # Small whole numbers are read twice as fast, but numpy may then take 空 for a digit.
        for kind in (np.int16, np.float64) if plain.isascii() else (np.float64,):
            block = load(plain, self._with_points(sep), shape, dtype=kind, **options)
            if block is not None and not self._has_bare_line(text, block[:-1].T):
                return block[:-1].T.copy()
        return None

    def _put_numbers(self, block: Numbers, columns: list[Any], places: list[int]) -> None:
        """Read some columns together. If that fails, halve them to find those that hold text."""
        cells = [cell for place in places for cell in columns[place]]
        self.missing = min(map(str.encode, MISSING.intersection(cells)), default=self.missing)
        line = ";".join(["nan" if cell in MISSING else cell for cell in cells]).encode()
        values = None if b"\n" in line else load(self._with_points(line), b";", (1, len(cells)))
        if values is not None:
            block[places] = values.reshape(len(places), -1)
        elif len(places) > 1:
            self._put_numbers(block, columns, places[::2])
            self._put_numbers(block, columns, places[1::2])
        elif places:
            self.codes[places[0]] = _new_codes()
            self.complete &= not self.blocks

    def _has_bare_line(self, text: bytes, block: Numbers) -> bool:
        """Whether a line holds nothing but separators and strokes.

        Such a line has no numbers, so a look at a few columns rules most blocks out.
        """
        numeric = islice((place for place in range(self.width) if place not in self.codes), 9)
        lines = text.splitlines() if np.isnan(block[list(numeric)]).all(axis=0).any() else []
        return not all(map(bytes.strip, lines, repeat(self.dialect.strokes)))

    def _with_points(self, text: bytes) -> bytes:
        return text.translate(self.swap) if self.swap else text

    def _code(self, place: int, cell: str) -> int:
        """The code of a cell as it stands in the file."""
        written = self._with_points(cell.encode()).replace(NAN, self.missing or b"")
        return self.codes[place][written.decode()]


def is_empty(cells: Cells) -> bool:
    """Whether a column holds nothing at all."""
    return not any(cells.spellings) if isinstance(cells, Coded) else bool(np.isnan(cells).all())


def _filled(text: bytes, missing: bytes | None, sep: bytes) -> bytes:
    """With NAN for every missing value. An empty one lies between two separators or line ends."""
    if missing != b"":
        return text.replace(missing, NAN) if missing else text
    chars = np.frombuffer(b"\n" + text, np.uint8)
    edges = (chars == sep[0]) | (chars == ord("\n"))
    cuts = np.flatnonzero(edges[:-1] & edges[1:]).tolist()
    return NAN.join([text[start:end] for start, end in pairwise([0, *cuts, len(text)])])


def _new_codes() -> dict[str, int]:
    """Looking a new spelling up gives it the next free code."""
    return defaultdict(count().__next__)


def _coded(values: Numbers, spellings: list[str]) -> Coded:
    """Without outer spaces, and without the spellings of lines that were no rows after all."""
    codes = values.astype(np.int32)
    used, kept = np.flatnonzero(np.bincount(codes)), _new_codes()
    if len(used) == len(spellings) and " " not in "".join(spellings):
        return Coded(codes, spellings)
    renumbered = np.zeros(len(spellings), np.int32)
    renumbered[used] = [kept[spellings[code].strip(" ")] for code in used.tolist()]
    return Coded(renumbered[codes], list(kept))
