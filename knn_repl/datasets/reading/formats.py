"""Bring every kind of input to one form: delimited text with the input's own line numbers."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from knn_repl.datasets.options import ReadOptions
from knn_repl.datasets.reading.inputs import Frame, Input, Typed, decode
from knn_repl.datasets.reading.limits import check_lines
from knn_repl.datasets.reading.numbers import MISSING
from knn_repl.files import read_bytes
from knn_repl.language import _
from knn_repl.refusal import Refusal

# How files begin that are not tables of text.
FOREIGN = {
    "JSON": rb'\s*(\[\s*[\[{]|\{\s*"[^"]*"\s*:)', "Git LFS": rb"version https://git-lfs",
    "HTML": rb"(?i)\s*<(!doctype html|html|table|meta|!--)", "XML": rb"\s*<\?xml", "PDF": rb"%PDF",
    "RTF": rb"\{\\rtf", "Word": rb"PK\x03.*word/[_d]", "NumPy": rb"\x93NUMPY|PK\x03.{27}\w+\.npy",
    "Parquet": rb"PAR1\x15", "Arrow": rb"ARROW1\0", "HDF5": rb"\x89HDF", "MATLAB": rb"MATLAB \d",
    "SQLite": rb"SQLite format", "SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>",
    "RData": rb"RD[XA]\d\n|X\n\0", "pickle": rb"\x80[\x02-\x05]", "tar": rb".{257}ustar[ \0]",
    "bzip2": rb"BZh\d1AY", "xz": rb"\xfd7zXZ", "7z": rb"7z\xbc\xaf", "RAR": rb"Rar!\x1a",
    "PNG": rb"\x89PNG", "JPEG": rb"\xff\xd8\xff", "Matrix Market": rb"%%MatrixMarket",
    "LIBSVM": rb"(#[^\n]*\n)*[-+\d.,]+( +(qid|\d+):[-+\d.eE]+){2}",
}  # fmt: skip
WORKBOOK_PART = re.compile(rb"PK\x01\x02.{42}(xl/workbook\.|content\.xml)", re.DOTALL)
NAME_BEFORE_NUMBERS = re.compile(r"(?m)^([^\W\d]\S*(?: [^\W\d]\S*)*)(?= [-−]?\d)")
# Excel saves a line that it did not split as one quoted cell, and doubles the quotes inside.
QUOTED_LINE = re.compile(rb'(?=.*""[,;]"")"(?:[^"\n]|"")*+"\n')
ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|")
ORANGE_ROLE = re.compile(r"[cmiw]|class|meta|ignore|weight|[^=]+=.*")


class Form(NamedTuple):
    """How a file was written."""

    kind: str  # text, arff, orange, workbook, typed or frame
    encoding: str = ""
    sheet: str = ""
    packed: bool = False  # in an archive, or with each line in quotes


class Source(NamedTuple):
    """Delimited text, and what its format declares. Columns go by their place in a row."""

    name: str
    data: bytes  # UTF-8; every line ends with \n
    form: Form
    options: ReadOptions
    words: Sequence[int] = ()  # columns that hold words, whatever they look like
    roles: Mapping[int, str] = {}  # "class" for the label; any other role is not a feature
    notes: Sequence[str] = ()


def open_source(what: Input, options: ReadOptions) -> Source:
    """Read any input."""
    if isinstance(what, Frame):
        return _from_frame(what, options)
    source = _from_typed(what, options) if isinstance(what, Typed) else _from_file(what, options)
    if skip := source.options.skip:
        below = source.data.split(b"\n", skip)
        return source._replace(data=b"\n" * (len(below) - 1) + below[-1])
    return source


def _from_typed(what: Typed, options: ReadOptions) -> Source:
    """A PDF separates cells with single spaces, so the words before the numbers may be one name."""
    check_lines(what.name, what.text.encode(errors="replace"))
    text = what.text.replace("，", ",").replace("\u3000", " ").replace("**", "")
    names = NAME_BEFORE_NUMBERS.findall(text)
    if not re.search(r'[;|\t"]|\D,|,\D', text) and len({name.count(" ") for name in names}) > 1:
        text = NAME_BEFORE_NUMBERS.sub(r'"\1"', text)
    return _from_text(what.name, text.encode(errors="replace"), Form("typed"), options)


def _from_file(path: Path, options: ReadOptions) -> Source:
    name, data, packed = path.name, read_bytes(path), False
    for _layer in range(2):  # a .zip may hold a .gz
        _refuse_foreign(name, data)
        if data.startswith((b"\x1f\x8b", b"PK\3\4", b"PK\5\6")) and not _is_workbook(data):
            from knn_repl.datasets.reading.archives import unpack

            data, packed = unpack(name, data, options.member), True
    if _is_workbook(data):
        from knn_repl.datasets.reading.workbook import read_sheet

        rows, sheet, notes = read_sheet(name, data, options.sheet)
        return _from_rows(name, rows, Form("workbook", sheet=sheet), options)._replace(notes=notes)
    if options.sheet is not None:
        message = _("{name} is not a workbook, so it has no sheets. Leave out sheet=.")
        raise Refusal(message.format(name=name))
    check_lines(name, data)
    text, encoding = decode(name, data, options.encoding, options.hints.encoding)
    data = data if encoding == "UTF-8" else text.encode(errors="replace")
    del text  # a big file should not be held twice
    source = _from_text(name, data, Form("text", encoding, packed=packed), options)
    if options.encoding or encoding.startswith("UTF"):
        return source
    guess = _("{name} was read as {encoding}. If its words look wrong, give encoding=.")
    return source._replace(notes=[*source.notes, guess.format(name=name, encoding=encoding)])


def _is_workbook(data: bytes) -> bool:
    zipped = data.startswith(b"PK\3\4") and WORKBOOK_PART.search(data[-1_000_000:])
    return bool(zipped) or data.startswith(b"\xd0\xcf\x11\xe0")


def _refuse_foreign(name: str, data: bytes) -> None:
    for kind, pattern in FOREIGN.items():
        if re.match(pattern, data[:3000], re.DOTALL) and not _is_workbook(data):
            message = _("{name} is in the {kind} format, which cannot be read. Save it as CSV.")
            raise Refusal(message.format(name=name, kind=kind))


def _from_text(name: str, data: bytes, form: Form, options: ReadOptions) -> Source:
    data = data.removeprefix(BOM_UTF8).rstrip(b"\x1a\0")
    _refuse_foreign(name, start := data[:4000])
    if len(re.findall(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]", start)) > max(2, len(start) / 25):
        message = _(
            "{name} is binary or in an unknown encoding. Save it as CSV, or give encoding=."
        )
        raise Refusal(message.format(name=name))
    if not data or data.isspace():
        raise Refusal(_("{name} is empty. Choose a file that has rows in it.").format(name=name))
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    if re.search(rb"(?i)\n[ \t]*@attribute\s", b"\n" + data[:500_000]):
        return _from_arff(name, data.decode(), form._replace(kind="arff"), options)
    if QUOTED_LINE.match(data):
        data = re.sub(rb'(?m)^"(.*)"$', rb"\1", data).replace(b'""', b'"')
        form = form._replace(packed=True)
    data = data if data.endswith(b"\n") else data + b"\n"
    return _with_orange_header(Source(name, data, form, options))


def _from_rows(
    name: str, rows: Iterable[Sequence[str]], form: Form, options: ReadOptions
) -> Source:
    """A line break in a cell becomes a space, so that each row stays on its own line."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\0\n").writerows(rows)
    lines = re.sub(r"(?<!\0)\n|\r", " ", text.getvalue()).replace("\0\n", "\n")
    return Source(name, lines.encode(errors="replace"), form, options._replace(sep="\t"))


def _from_arff(name: str, text: str, form: Form, options: ReadOptions) -> Source:
    from knn_repl.datasets.reading.arff import Arff

    arff = Arff(name, text)
    keep = (*options.keep, *MISSING & set().union(*arff.values.values()))
    options = options._replace(header=True, skip=None, decimal=".", keep=keep)
    options = options._replace(keep_case=options.keep_case is not False)
    source = _from_rows(name, arff.rows(), form, options)
    unused = _("{name} gives its rows weights, which are not used.").format(name=name)
    return source._replace(words=list(arff.values), notes=[unused] if arff.weighted else [])


def _from_frame(what: Frame, options: ReadOptions) -> Source:
    """An index becomes a column, unless it only numbers the rows."""
    frame, index = what.frame, what.frame.index
    if any(index.names) or index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    text = frame.to_csv(index=False, header=names, lineterminator="\n").replace("\r", " ")
    words = [place for place, kind in enumerate(frame.dtypes) if kind.name == "category"]
    options = options._replace(sep=",", header=True, skip=None)
    return Source(what.name, text.encode(errors="replace"), Form("frame"), options, words)


def _with_orange_header(source: Source) -> Source:
    """Orange's .tab files give each column's type on line 2, and its role on line 3."""
    top = re.match(rb"([^\t\n]*\t.*\n)(.*)\n(.*)\n", source.data)
    if not top or source.options.header is False or source.options.skip:
        return source
    types, roles = ([cell.strip() for cell in top[n].decode().split("\t")] for n in (2, 3))
    listed = [" " in kind for kind in types]  # a type may also be a list of the values
    known = [bool(ORANGE_TYPE.fullmatch(kind)) for kind in types]
    typed = len(types) > 1 and any(types) and all(map(max, listed, known))
    flagged = all(map(ORANGE_ROLE.fullmatch, " ".join(roles).split()))
    letters = len(roles) == len(types) and {*map(len, types + roles)} == {1}  # as rows may hold
    if letters or not (typed and flagged and (any(known) or "class" in roles)):
        return source
    given = {c: role.split()[0] for c, role in enumerate(roles) if role and "=" not in role}
    return source._replace(
        data=top[1] + b"\n\n" + source.data[top.end() :],
        form=source.form._replace(kind="orange"),
        options=source.options._replace(sep="\t", header=True),
        words=[c for c, kind in enumerate(types) if listed[c] or kind.startswith(("d", "s"))],
        roles={c: "class" if role == "c" else role for c, role in given.items()},
    )
