"""Open a file of any supported kind as delimited text."""

import codecs
import csv
import io
import re
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from charset_normalizer import from_bytes

from knn_repl.datasets.limits import MOST_BYTES, MOST_LINES, check_limit
from knn_repl.datasets.options import ReadOptions
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp949": "EUC-KR",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
}
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source(NamedTuple):
    """Delimited text whose line numbers are those of the file."""

    name: str
    data: bytes  # UTF-8
    form: str  # the encoding or kind of file, as users know it
    options: ReadOptions
    encoding: str = "utf_8"  # of the file, by Python's name
    converted: bool = False  # the separator and decimal mark are ours, not the file's

    def open(self) -> TextIO:
        """The text, with every kind of line end read as a newline."""
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8")


def open_source(path: Path, options: ReadOptions) -> Source:
    """Read a text file, a workbook or an .arff file."""
    data = read_bytes(path)
    if data.startswith(WORKBOOK_STARTS):
        from knn_repl.datasets.workbook import read_sheet

        rows, form = read_sheet(path.name, data, options.sheet)
        return _from_rows(path.name, rows, form, options)
    if options.sheet is not None:
        raise Refusal(f"{path.name} is not a workbook, so it has no sheets. Leave out sheet=.")
    text, encoding = decode(path.name, data, options.encoding)
    form = options.encoding or ENCODINGS[encoding]
    if re.search(r"(?im)(^|\r)\s?@attribute\s", text[:100_000]):
        from knn_repl.datasets.arff import read_arff

        lines, nominal = read_arff(path.name, text)
        options = options._replace(header=True, text=options.text + nominal)
        return _from_rows(path.name, lines, f"Weka ARFF, {form}", options)
    del data  # a big file should not be held three times over
    return Source(path.name, text.encode(), form, options, encoding)


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """The content of an ordinary file of a permitted size."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Refusal(f"{path.name or path} is a folder. Give the path of a file in it.")
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{path.name} is a device or a pipe. Save its data to a file first.")
        check_limit(path.name, status.st_size, most, "bytes")
        return path.read_bytes()
    except FileNotFoundError:
        raise Refusal(
            f"There is no file {clipped(path.name)}. Check its name and folder."
        ) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Cannot read {clipped(path.name)}: {cause}. Check the path.") from None


def decode(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encodings = [_codec(encoding)] if encoding else list(ENCODINGS)
    # With one encoding named, there is nothing to choose, however odd the text looks.
    match = from_bytes(data, cp_isolation=encodings, threshold=1e9 if encoding else 0.2).best()
    if match is None and encoding:
        raise Refusal(f"{name} is not {encoding} text. Save it as that, or give its encoding=.")
    text = str(match or "").lstrip("\ufeff").rstrip("\x1a")
    if match is None or _is_binary(text[:4000]):
        raise Refusal(
            f"{name} is binary or in an unknown encoding. Save it as CSV, or give encoding=."
        )
    if not text or text.isspace():
        raise Refusal(f"{name} is empty. Choose a file that has rows in it.")
    check_limit(name, text.count("\n" if "\n" in text else "\r"), MOST_LINES, "lines")
    return text, match.encoding


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.replace("-sig", "").replace("-", "_")
    except (LookupError, ValueError):
        known = ", ".join(ENCODINGS.values())
        raise Refusal(f"There is no encoding '{clipped(encoding)}'. Try one of {known}.") from None


def _is_binary(text: str) -> bool:
    """Text may hold a few control characters; programs and pictures are full of them."""
    return len(re.findall(r"[\x00-\x06\x0e-\x1a\x1c-\x1f]", text)) > max(2, len(text) / 25)


def _from_rows(name: str, rows: Iterable[Sequence[str]], form: str, options: ReadOptions) -> Source:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return Source(name, text.getvalue().encode(), form, options._replace(sep="\t"), converted=True)
