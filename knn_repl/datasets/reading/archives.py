"""Take the table out of a .gz or .zip file, without unpacking more than the limit."""

import gzip
import io
import re
import zipfile
import zlib
from typing import IO

from knn_repl.datasets.reading.limits import UNPACKED, check_limit
from knn_repl.datasets.spelling import find
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import listing

DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
CLUTTER = re.compile(r"(?i)(^|/)(__MACOSX/|\.|readme|licen[cs]e|$)")
TABLE = re.compile(r"(?i)\.(csv|tsv|tab|txt|dat|data|test|arff|xlsx?|ods)(\.gz)?$")


def unpack(name: str, data: bytes, member: str | None) -> bytes:
    """The packed file."""
    try:
        return _unzip(name, data, member) if data.startswith(b"PK") else _gunzip(name, data)
    except DAMAGED:
        message = _("{name} is damaged or locked by a password. Unpack it, or save it again.")
        raise Refusal(message.format(name=name)) from None


def _gunzip(name: str, data: bytes) -> bytes:
    """A .gz file does not state its size reliably, so it is measured before it is kept."""
    with gzip.open(io.BytesIO(data)) as stream:
        while stream.read(1 << 20):
            check_limit(name, stream.tell(), *UNPACKED)
        size = stream.tell()
        stream.seek(0)
        return stream.read(size)


def _unzip(name: str, data: bytes, member: str | None) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    files = [path for path in archive.namelist() if not CLUTTER.search(path)]
    tables = list(filter(TABLE.search, files)) or files
    if not tables:
        return b""
    short = [path.rpartition("/")[2] for path in tables]
    names = short if len(set(short)) == len(short) and member not in tables else tables
    if member is None and len(tables) > 1:
        message = _("{name} holds several files. Choose one with member=: {names}.")
        raise Refusal(message.format(name=name, names=listing(names)))
    part = archive.getinfo(tables[find(member or "1", names, _("There is no member '{name}'."))])
    check_limit(name, part.file_size, *UNPACKED)
    return open_member(archive, part).read(part.file_size)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """Only the usual methods of packing can be stopped at a limit, so any other is refused."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    return archive.open(member)
