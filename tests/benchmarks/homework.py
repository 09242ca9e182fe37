"""/assign and /mark for 300 students and 10 questions, from launch to exit."""

import json

from knn_repl.teaching.homework.hand_ins import HandIn
from tests.benchmarks.measure import PRODUCT, report_alone, time_launch

STUDENTS = 300
SKILLS = "distance metrics nearest vote weighted average zscore leave-one-out confusion picture"


def run(folder):
    week, out, handed_in = folder / "week.toml", folder / "week", folder / "handed-in"
    tasks = "".join(f'[[question]]\nskill = "{skill}"\n' for skill in SKILLS.split())
    week.write_text(f"seed = 1\n{tasks}")
    line = f'/assign "{week}" students={STUDENTS} to="{out}" force=yes\n'
    assigned = time_launch([*PRODUCT, "--json"], line)
    report_alone(f"/assign, {STUDENTS} students, 10 questions", assigned)

    homework = json.loads((out / "homework.json").read_bytes())["id"]
    handed_in.mkdir(exist_ok=True)
    for reply in map(json.loads, assigned.answer.splitlines()):
        if reply["type"] == "key":
            answers = {str(n): text for n, text in enumerate(reply["answers"], 1)}
            content = HandIn(homework, reply["student"], answers).content()
            (handed_in / f"{reply['student']}.json").write_bytes(content)
    line = f'/mark "{out}/homework.json" "{handed_in}" to="{folder}/marks.csv" force=yes\n'
    marked = time_launch(PRODUCT, line)
    assert f"Marked {STUDENTS} of {STUDENTS} papers. The mean is 10 out of 10." in marked.answer
    report_alone(f"/mark, {STUDENTS} students, 10 questions", marked)
