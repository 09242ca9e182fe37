"""Short ways to write a file, talk to a session and launch the program."""

import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl

from knn_repl.consoles.session import Session

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, "-m", "knn_repl"]


def write(content, name="data.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def table(rows, header, name="data.csv"):
    return write("".join(",".join(map(str, row)) + "\n" for row in [[header], *rows]), name)


def workbook(rows, change=lambda sheet: None):
    """An .xlsx file with the rows on its second sheet."""
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    sheet = book.create_sheet("Trees")
    for row in rows:
        sheet.append(row)
    change(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def loaded(content, options=""):
    """A session with the text loaded, and Enter pressed at any label question."""
    session = Session()
    response = say(session, f"/load {write(content)} {options}")
    session.loading = say(session, "") if session.chat.loading else response
    return session


def on_a_line(points):
    """`1A 3B` is a row at 1 of class A, and a row at 3 of class B."""
    return loaded("x,label\n" + "".join(f"{point[:-1]},{point[-1]}\n" for point in points.split()))


def say(session, *lines):
    """Send lines that must all be accepted."""
    response = session.send(*lines)
    assert "error" not in response.data, response.text
    return response


def refusal(session, line):
    """Send a line that must get one line of refusal and leave the question as it was."""
    prompt, state = session.prompt, session.chat.loaded
    response = session.send(line)
    assert list(response.data) == ["error"], response.text
    assert len(response.lines) == 1
    assert (session.prompt, session.chat.loaded is state) == (prompt, True)
    return response.text


def verdict(session, *lines):
    return say(session, *lines).data["verdict"]


def tables(response):
    """Each table of a response, as a list of dictionaries."""
    found = [reply for reply in response.replies if type(reply).__name__ == "Table"]
    return {t.name: [dict(zip(t.headers, row, strict=True)) for row in t.rows] for t in found}


def flat(response):
    """The text on one line, so that wrapping does not matter."""
    return " ".join(response.text.split())


def environment(**changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **changes}


def launch(*arguments, typed=b"", **variables):
    typed = typed.encode() if isinstance(typed, str) else typed
    done = subprocess.run(
        [*PROGRAM, *arguments],
        input=typed,
        capture_output=True,
        env=environment(**variables),
        timeout=120,
    )
    assert done.stderr == b"" or done.returncode == 2, done.stderr.decode()
    return done.returncode, done.stdout.decode().replace("\r\n", "\n")
