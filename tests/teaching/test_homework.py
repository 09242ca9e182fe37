import csv
import gettext
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from knn_repl import language
from knn_repl.consoles.session import Session
from knn_repl.replies import as_record
from knn_repl.teaching.questions import SKILLS
from tests.helpers import ROOT, flat, launch, refusal, say, workbook, write
from tests.teaching.solver import solve

WEEK = (ROOT / "docs/examples/week3.toml").read_text(encoding="utf-8")
EVERY_KIND = "seed=1\n" + "".join(
    f'[[question]]\nskill="{name}"\ncount={len(skill.kinds)}\n' for name, skill in SKILLS.items()
)
FROZEN = Path(__file__).parent / "homework-format-1"
NAMES = ["홍길동", "张三", "=1+1", "<script>x</script>", *(f"Person{n}" for n in range(26))]
IDS = [f"{n:03}" for n in range(1, 31)]


def assign(students="3", content=WEEK, to="out"):
    response = say(Session(), f"/assign {write(content, 'week.toml')} students={students} to={to}")
    keys = [r for r in map(as_record, response.replies) if r["type"] == "key"]
    return {key["student"]: key["answers"] for key in keys}


def sit(student, answers, folder="out"):
    session = Session()
    return say(session, f'/homework {folder}/homework.json student="{student}"', *answers)


def hand_in(student, to):
    Path(to).parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(f"answers-{student}.json", to)


def marks(line):
    return say(Session(), f"/mark {line}").data["marks"]


def stored(name):
    return Path(name).read_text(encoding="utf-8")


def test_from_a_roster_of_30_to_the_gradebook():
    rows = "".join(f"{name},{id_}\n" for name, id_ in zip(NAMES, IDS, strict=True))
    keys = assign(write("name,Student ID\n" + rows, "roster.csv"))
    for student in IDS[7:]:  # right
        sit(student, keys[student])
        hand_in(student, f"in/{student} x_assignsubmission_file_/mine.txt")
    first = sit("001", []).data["exercise"]
    squared = next(iter(solve(first)[1]))
    sit("001", [squared, *keys["001"][1:]])  # one wrong
    hand_in("001", "in/a.json")
    sit("002", keys["010"])  # copied
    hand_in("002", "in/b.json")
    sit("003", ["1", *keys["003"][1:]])  # revised late, and handed in again
    hand_in("003", "in/z-early.json")
    sit("003", ["1", keys["003"][0]])
    hand_in("003", "in/c-late.json")
    sit("004", keys["004"][:1])  # unfinished
    hand_in("004", "in/d.json")
    sit("005", keys["005"])  # damaged
    write(Path("answers-005.json").read_bytes()[:-9], "in/e.json")
    assign(content=WEEK.replace("seed = 7", "seed = 8"), to="other")  # another homework
    sit("1", ["1"], "other")
    hand_in("1", "in/f.json")
    shutil.make_archive("export", "zip", "in")

    for folder in ("in", "export.zip"):
        line = f"/mark out/homework.json {folder} students=roster.csv to=marks.csv force=yes"
        response = say(Session(), line)
        result = response.data["marks"]
        found = {s["student"]: (s["points"], s["status"]) for s in result["students"]}
        assert found.pop("002")[0] < 7
        assert found == dict.fromkeys(IDS[7:], (10, "marked")) | {
            "001": (8, "marked"),
            "003": (10, "doubled"),
            "004": (2, "incomplete"),
            **dict.fromkeys(IDS[4:7], (0, "missing")),
        }
        assert {Path(p["file"]).name: p["problem"] for p in result["problems"]} == {
            "b.json": "same answers",
            "e.json": "unreadable",
            "f.json": "another homework",
            "z-early.json": "superseded",
        }
        slips = {skill["skill"]: skill["slip"] for skill in result["skills"]}
        assert "square root" in slips["distance"]
        assert "Missing: 005, 006, 007." in flat(response)
    book = list(csv.reader(io.StringIO(Path("marks.csv").read_text(encoding="utf-8-sig"))))
    assert book[0] == ["name", "Student ID", "q1", "q2", "q3", "q4", "q5", "total", "status"]
    assert book[1] == ["홍길동", "001", "0", "3", "3", "1", "1", "8", "marked"]
    assert book[3][0] == "'=1+1"
    assert marks("out in")["unnamed"] == 3

    for page in ("out/sheets.html", "out/key.html"):
        assert "张三" in stored(page)
        assert not re.search("<script|http|src=", stored(page))
    assert stored("out/sheets.html").count("<section>") == 30
    assert not re.search('Person|seed|right|"001"', stored("out/homework.json"))
    assert len({key[0] for key in keys.values()}) >= 28
    assert [key[1] for key in keys.values()].count("cat") == 10


def test_every_skill_survives_the_file_and_matches_the_solver():
    keys = assign("1", EVERY_KIND)
    session = Session()
    response = say(session, "/homework out/homework.json", "1")
    for _ in keys["1"]:
        response = say(session, solve(response.data["exercise"])[0])
        assert not re.search(r"(?i)\bright\.|wrong\.", response.text)
    assert response.text.endswith("Hand in answers-1.json.")
    (student,) = marks("out/homework.json .")["students"]
    assert student["points"] == student["out_of"] == len(keys["1"])


def test_the_same_file_and_seed_give_the_same_papers():
    assign(to="a"), assign(to="b")
    assert all(stored(f"a/{p.name}") == stored(p) for p in Path("b").iterdir())
    unseeded = WEEK.replace("seed = 7", "")
    assert assign(content=unseeded, to="c") != assign(content=unseeded, to="d")
    assert "already exists" in refusal(Session(), "/assign week.toml students=3 to=a")


def test_the_students_copy_does_not_tell_the_right_option():
    own = 'seed=1\n[[question]]\ntext="Which?"\nright="{}"\nwrong=["{}", "5"]\n'
    keys = assign("30", own.format("3", "1"), "a"), assign("30", own.format("1", "3"), "b")
    assert keys[0] != keys[1]
    assert list(keys[0].values()).count(["a"]) == 10
    assert stored("a/homework.json") == stored("b/homework.json")
    Path("a/key.json").unlink()
    assert "key.json" in refusal(Session(), "/mark a/homework.json .")


def test_a_student_can_stop_resume_and_revise(chat):
    keys = assign()
    assert "not on the roster" in refusal(chat, "/homework out/homework.json student=4")
    say(chat, "/homework out/homework.json student=2", "5")
    chat.interrupt()
    assert "cat, dog or fox" in refusal(chat, "7")
    resumed = Session()
    assert "Question 2 of 5" in say(resumed, "/homework out/homework.json student=2").text
    assert "no hints" in say(resumed, "/hint").text
    say(resumed, "back")
    assert resumed.prompt == "answer [5]> "
    assert "no answer" in say(resumed, keys["2"][0], "/skip", *keys["2"][2:]).text
    say(resumed, "2", keys["2"][1], "")
    assert resumed.prompt == "dataset> "
    assert [s["points"] for s in marks("out/homework.json .")["students"]] == [0, 10, 0]


def test_the_last_line_names_the_file_even_when_input_ends_early():
    assign()
    _status, output = launch(typed="/homework out/homework.json student=1\n5\n")
    assert output.strip().endswith("You have answered 1 of 5. Hand in answers-1.json.")


def test_answers_to_another_homework_are_not_written_over():
    assign(), assign(content=WEEK.replace("seed = 7", "seed = 8"), to="other")
    sit("1", ["5"])
    before = stored("answers-1.json")
    assert "Saved in answers-1(2).json" in sit("1", ["6"], "other").text
    assert "Question 2" in sit("1", [], "other").text
    assert stored("answers-1.json") == before


@pytest.mark.parametrize(
    ("roster", "ids"),
    [
        ("Ann Lee\nBo\n../../x\n", ["Ann Lee", "Bo", "../../x"]),
        ("Ann Lee\nBo Kim\nCy Wu\n", ["Ann Lee", "Bo Kim", "Cy Wu"]),
        ("Kaname Ito\nBo\nMary Jo Li\nCy Wu\n", ["Kaname Ito", "Bo", "Mary Jo Li", "Cy Wu"]),
        ("Student name\nAnn Lee\nBo Kim\n", ["Ann Lee", "Bo Kim"]),
        ("ann,Ann Lee\nbo,Bo Kim\n", ["ann", "bo"]),
        ("007 Ann\n008 Bo\n", ["007", "008"]),
        ("Matrikel;Nom\n12;Ann\n13;Bo\n", ["12", "13"]),
        ('Student,ID,HW\n,,Manual\n  Points Possible,,9\n"Li, Bo",12,\n', ["12"]),
        ("name\nAnn\nBo\n", ["Ann", "Bo"]),
        ("id-1\nid-2\n", ["id-1", "id-2"]),
        ("No.,Name,Student No\n1,Ann,s7\n2,Bo,s8\n", ["s7", "s8"]),
        ("007\n7\n", ["007", "7"]),
        ("번호,학번,이름\n1,0021,김하나\n2,0022,김하나\n".encode("cp949"), ["0021", "0022"]),
        ("First name,Last name,ID number,Email\nA,B,,a@x\nA,B,,b@x\n", ["a@x", "b@x"]),
        (workbook([["学号", "姓名"], ["007", "张三"], ["008", "李四"]]), ["007", "008"]),
    ],
)
def test_rosters_as_people_keep_them(roster, ids):
    keys = assign(write(roster, "roster.xlsx" if roster[:2] == b"PK" else "roster.csv"))
    assert list(keys) == ids
    sit(ids[-1], keys[ids[-1]])
    assert len(list(Path().glob("answers-*.json"))) == 1


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ('skill="vot"', "question 2: skill cannot be 'vot'. Did you mean vote?"),
        ("points=2", "question 2: skill is missing"),
        ('skill="vote"\ncont=2', "cont"),
        ('skill="vote"\ncount=0', "question 2: count must"),
        ('skill="vote"\npoints=nan', "question 2: points must"),
        ('skill="vote"\npoints="3"', "question 2: points must"),
        ('skill="vote"\nask="x"', "question 2: ask cannot"),
        ('text="?"\nwrong=["a"]', "question 2: right needs"),
        ('text="?"\nright="a"\nwrong=["a"]', "question 2: wrong needs"),
        ('skill="vote"\ncount=50', "1 to 50"),
    ],
)
def test_a_mistake_is_named_by_question_and_key(chat, question, named):
    write(f'[[question]]\nskill="tie"\n[[question]]\n{question}\n', "bad.toml")
    assert named in refusal(chat, "/assign bad.toml students=2 to=out")
    assert not Path("out").exists()


def test_single_brackets_are_told_to_be_double(chat):
    write('[question]\nskill="tie"\n', "bad.toml")
    assert "[[question]]" in refusal(chat, "/assign bad.toml students=2 to=out")


def test_a_repeated_id_is_refused(chat):
    write(WEEK, "week.toml"), write("id,name\na1,Ann\nA1,Bo\n", "roster.csv")
    assert "line 3" in refusal(chat, "/assign week.toml students=roster.csv to=out")


def test_each_bad_hand_in_is_reported_by_itself():
    sit("1", assign()["1"])
    good = json.loads(stored("answers-1.json"))
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.write("answers-1.json")
    bad = {
        "deep.json": "[" * 100_000,
        "huge.json": " " * 30_000_000,
        "later.json": json.dumps(good | {"format": 2}),
        "number.json": json.dumps(good | {"answers": {"1": 5}}),
        "broken.zip": "PK",
    }
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**bad, "../own.zip": b"", "x/own.zip": inner.getvalue()}.items():
            archive.writestr(name, content)
    result = marks("out/homework.json all.zip")
    assert result["students"][0]["points"] == 10
    assert {problem["file"] for problem in result["problems"]} >= {f"all.zip/{n}" for n in bad}


@pytest.mark.parametrize(
    "change", [("[[", "[[1,"), ('"vote"', '"v"'), ('"k":3', '"k":99'), ('"format":1', '"format":2')]
)
def test_a_damaged_homework_file_gets_one_line(chat, change):
    assign()
    write(stored("out/homework.json").replace(*change), "out/homework.json")
    refusal(chat, "/homework out/homework.json student=1")


def test_files_of_format_1_are_marked_as_when_they_were_written():
    shutil.copytree(FROZEN, "old")
    students = marks("old/homework.json old")["students"]
    assert [(s["points"], s["out_of"], s["status"]) for s in students] == [(31, 31, "marked")]


def test_resuming_finds_the_file_whatever_capitals_the_id_has():
    assign(write("id\nAb1\n", "roster.csv"))
    sit("Ab1", ["5"])
    assert "Hand in answers-Ab1.json" in sit("aB1", ["/homework stop"]).text


def test_a_zip_that_unpacks_to_too_much_is_refused(chat, monkeypatch):
    assign()
    monkeypatch.setattr("knn_repl.teaching.homework.hand_ins.MOST_BYTES_IN_ALL", 25_000_000)
    with zipfile.ZipFile("all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(4):
            archive.writestr(f"{n}.zip", bytes(4_000_000))
    assert "too much" in refusal(chat, "/mark out/homework.json all.zip")


def test_a_transcript_of_practice_and_resumed_homework_replays(chat):
    assign(), sit("1", ["5"])
    chat.chat.keeps_progress = True
    say(chat, "/practice tie", "/skip", "/practice", "/homework out/homework.json student=1", "cat")
    say(chat, "/save talk.txt")
    before = stored("answers-1.json")
    assert launch("--check", "talk.txt")[0] == 0
    assert stored("answers-1.json") == before


class Korean(gettext.NullTranslations):
    """A made-up catalogue: every English letter outside a {field} becomes a Korean syllable."""

    def gettext(self, message):
        def syllable(found):
            return found[1] or chr(0xAC00 + 28 * ord(found[0]))

        return re.sub(r"(\{.*?\})|[A-Za-z]", syllable, message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


def test_one_homework_shows_and_marks_alike_in_another_language(chat, monkeypatch):
    catalogues = {"en": gettext.NullTranslations(), "xx": Korean()}
    monkeypatch.setattr(language, "catalogue", lambda code: catalogues.get(code, catalogues["en"]))
    monkeypatch.setattr(language, "_language", "en")
    keys = assign("1", EVERY_KIND)
    chat.chat.language = "xx"
    say(chat, "/assign week.toml students=1 to=xx")
    assert stored("xx/homework.json") == stored("out/homework.json")
    pages = (stored(f"xx/{page}.html").partition("<body>")[2] for page in ("sheets", "key"))
    shown = [re.sub("<.*?>|&.*?;", " ", page) for page in pages]
    shown.append(say(chat, "/homework out/homework.json student=1").text)
    for typed in keys["1"]:
        own_words = re.sub("cat|dog|fox|tie", lambda word: Korean().gettext(word[0]), typed)
        shown.append(say(chat, own_words).text.partition(str(Path.cwd()))[0])
    assert set(re.findall("[a-z]{3,}", " ".join(shown))) == {"week", "answers", "json", "max"}
    assert marks("out/homework.json .")["students"][0]["points"] == len(keys["1"])


def test_answers_that_agree_by_chance_are_not_called_copies():
    keys = assign("30", 'seed=1\n[[question]]\nskill="vote"\nask="class"\ncount=3\n')
    for student, key in keys.items():
        sit(student, key if int(student) % 2 else ["cat", "dog", "fox"])
    Path("week.toml").unlink()
    assert marks("out/homework.json .")["problems"] == []


def test_a_gradebook_can_be_written_before_anybody_has_handed_in():
    assign(write("id\nann\n", "roster.csv"))
    assert marks("out/homework.json out to=marks.csv")["unnamed"] == 1
    assert stored("marks.csv").strip().endswith("student,q1,q2,q3,q4,q5,total,status")


def test_the_last_line_of_a_finished_homework_names_the_file(chat):
    write('format = 1\ntitle = "One"\n[[question]]\nskill = "distance"\n', "one.toml")
    say(chat, "/assign one.toml students=1 to=one", "/homework one/homework.json student=1", "5")
    assert say(chat, "").text.endswith("Hand in answers-1.json.")
    assert chat.hint() == []
