"""/predict."""

import csv
from pathlib import Path

from tests.helpers import loaded, say, write


def written(name="out.csv"):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def test_signs_survive_and_formulas_are_disarmed():
    chat = loaded("x,label\n1,+\n2,+\n5,=1+1\n8,-\n9,-\n")
    write("x,note\n1,-2.5\n5,@SUM(A1)\n9,+A1\n", "new.csv")
    say(chat, "/predict new.csv k=1 to=out.csv")
    assert [row[1:3] for row in written()[1:]] == [
        ["-2.5", "+"],
        ["'@SUM(A1)", "'=1+1"],
        ["'+A1", "-"],
    ]
