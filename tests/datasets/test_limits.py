"""A file past a limit is refused before it can use much memory."""

import gzip
import io
import os
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from knn_repl.datasets.reading import limits
from tests.helpers import environment, refusal, workbook, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap and devices")
CAPPED = """
import resource, sys
from pathlib import Path
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.refusal import Refusal
resource.setrlimit(resource.RLIMIT_DATA, (450 << 20,) * 2)
for name in sys.argv[1:]:
    try:
        DataFile(Path(name))
    except Refusal as refusal:
        print(refusal)
"""


def understated(name, content, part):
    """A zip with a part that says it has 100 bytes, and unpacks past the limit."""
    old = zipfile.ZipFile(io.BytesIO(content)) if content else None
    packer = zlib.compressobj(wbits=-15)
    megabyte = packer.compress(b" " * 1_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(name, "w") as archive:
        for other in set(old.namelist()) - {part} if old else ():
            archive.writestr(other, old.read(other))
        archive.writestr(part, megabyte * 601 + packer.flush())
        archive.getinfo(part).compress_type = zipfile.ZIP_DEFLATED
        archive.getinfo(part).file_size = 100
    return name


def refusals_under_a_cap(names):
    variables = environment(OPENBLAS_NUM_THREADS="1")
    command = [sys.executable, "-c", CAPPED, *names]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def test_a_zip_that_is_larger_than_it_says_is_not_unpacked():
    book = understated("bomb.xlsx", workbook([["x", "y"], [1, "a"]]), "xl/sharedStrings.xml")
    lines = refusals_under_a_cap([understated("bomb.zip", b"", "table.csv"), book])
    assert ["is damaged" in line for line in lines] == [True, True]


def test_files_past_each_limit_are_refused_under_a_memory_cap():
    os.truncate(write("", "huge.csv"), limits.MOST_BYTES + 1)
    with zipfile.ZipFile("bomb.zip", "w") as archive:
        archive.writestr("table.csv", "1,A\n")
        archive.getinfo("table.csv").file_size = limits.UNPACKED[0] + 1
    sparse = "".join(f"@attribute a{n} real\n" for n in range(5000)) + "@data\n" + "{}\n" * 7000
    expected = {
        "huge.csv": "600,000,000 bytes",
        "bomb.zip": "600,000,000 bytes",
        write(gzip.compress(b"1,A\n" * 250_000) * 601, "bomb.gz"): "600,000,000 bytes",
        write("\n" * limits.LINES[0] + "1,A\n", "lines.csv"): "6,000,000 lines",
        write("1,A\n" + "2" * 2_000_001, "line.csv"): "2,000,000 bytes",
        write("1," * limits.COLUMNS[0] + "A\n", "wide.csv"): "6,000 columns",
        write(("1," * 5000 + "A\n") * 12 + "1\n" * 7000, "short.csv"): "30,000,000 cells",
        write(sparse, "sparse.arff"): "30,000,000 cells",
        write(workbook([[1]], lambda s: s.cell(10**6, 9999, 1)), "far.xlsx"): "30,000,000 cells",
    }
    for (name, limit), line in zip(expected.items(), refusals_under_a_cap(expected), strict=True):
        assert name in line
        assert f"over the limit of {limit}" in line
    Path("huge.csv").unlink()


def test_devices_are_refused_unread(chat):
    os.mkfifo("pipe.csv")
    assert "device or a pipe" in refusal(chat, "pipe.csv")
