"""A conversation that uses every command, rightly and wrongly."""

import re
import shutil
from pathlib import Path

from knn_repl.consoles.recorded import PROMPT
from knn_repl.consoles.session import Session
from knn_repl.consoles.terminal import toolbar
from knn_repl.teaching.questions import SKILLS
from knn_repl.views.lines import plain
from tests.helpers import ROOT, write

MORE = """
/table label=Y
Obs X1 X2 Y
1 0 3 Rr
2 2 0 Rr
3 0 1 Gg
4 1 1 Gg
1 2
5 0 0 ?


row 5
3
/distances
/distances 1 2
/distances 1 9
/plot
/plot regions
/set voting squared
/set ties name
/k 4
/why
/set metric cosine
1 1
2
/why
/distances
/set metric hamming
/k 2
/why
/flip
/table

/new
/load penguins target=body_mass_g features=flipper_length_mm,bill_length_mm
260 40
5
/why
/flip
/describe
/plot regions
/plot confusion
/plot tune
/evaluate shuffle 25%
/mistakes
/tune 1-3 test=20%
/set ties name
/load penguins target=island
/load penguins classes=Zz
/load digits
/evaluate holdout 100
/mistakes show=3
/load empty.csv
/load list.json
/load pets.csv label=kind sep=;
/load pets.csv label=kind encoding=zz
/load pets.csv label=kind features=kind
/load cars
150
back
back
/help words
/help hp
/help minmax
/help load
/save x.pdf
/save tour.txt
/save tour.txt
/assign work.toml students=2 to=week
/assign work.toml students=2 to=week
/assign empty.toml students=2 to=other
/homework week/homework.json student=9
/homework week/homework.json student=1
?!
3
/hint
/quit x
/lesson stop
/mark week/homework.json .
/mark pets.csv .
/practice zz
/practice list
"""


def scripts():
    """The typed lines of the kept transcripts, and of what those leave out."""
    for path in sorted((ROOT / "tests/transcripts").glob("*.txt")):
        prompts = map(PROMPT.fullmatch, path.read_text("utf-8").splitlines())
        yield [found["typed"] or "" for found in prompts if found]
    yield MORE.strip().split("\n")
    yield [line for skill in SKILLS for line in (f"/practice {skill}", "/hint", "?!", "/skip")]


def tour(language):
    """Each typed line, with its response and all the text that it puts on the screen."""
    shutil.copytree(ROOT / "tests/transcripts", ".", dirs_exist_ok=True)
    write("", "empty.csv")
    write("", "empty.toml")
    write('[{"a": 1}, {"a": 2}]', "list.json")
    write('format = 1\ntitle = "W3"\nseed = 1\n[[question]]\nskill = "distance"\n', "work.toml")
    for lines in scripts():
        session = Session(language=language)
        for line in lines:
            asked = [*map(plain, session.hint()), session.prompt, toolbar(session.chat)]
            response = session.send(line)
            shown = [own for own in response.lines if not own or own[0][0] != "local"]  # no paths
            text = "" if "code" in response.data else "\n".join(map(plain, shown))
            comments = re.findall("(?m)# .*", response.data.get("code", {}).get("text", ""))
            yield line, response, "\n".join([*asked, text, *comments])
    for page in Path("week").glob("*.html"):
        yield page.name, None, re.sub(r"(?s)<style.*?</style>|<.*?>", "\n", page.read_text("utf-8"))
