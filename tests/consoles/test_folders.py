"""--check on a folder of other people's files."""

import json
import os
import shutil
from pathlib import Path

import pytest

from knn_repl.consoles import worker
from knn_repl.consoles.check import check_file
from knn_repl.consoles.report import run_checks
from knn_repl.consoles.session import Session
from tests.helpers import ROOT, launch, say, write

GOOD = "dataset> cars\nhp> 150 27\nk> 5\n{'gasoline': 3, 'diesel': 2}\n"
LESSON = 'title = "T"\ndata = "{}"\n[[step]]\nkind = "show"\nlines = ["/rows"]\n'
ASKS = """title = "T"\ndata = "cars"\n[[step]]\nkind = "number"\ntext = "1 + 1?"\nanswer = "2"\n"""


@pytest.fixture(autouse=True)
def _folders():
    for name in ("class/a", "class/b", "private"):
        Path(name).mkdir(parents=True)


@pytest.fixture
def checked(capsys):
    """The exit status, all the messages, and the rows of the table of scores."""

    def check(*names):
        status = run_checks(list(names), False, True, 60)
        replies = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        text = "\n".join(reply.get("message", "") for reply in replies).replace(os.sep, "/")
        return status, text, [row for reply in replies for row in reply.get("rows", [])]

    return check


def test_a_file_that_runs_too_long_fails_by_itself():
    write("dataset> digits\n" + "p0> /tune all 1-1500 cv 1797\n" * 50, "class/1.txt")
    write("# knn_repl transcript, format 9\n", "class/2.txt")
    status, output = launch("--check", "class", "--time-limit", "3")
    assert status == 1
    assert "1.txt: It took over 3 seconds" in output
    assert "2.txt: It is in transcript format 9" in output


def fails(path, *rest):
    if path.stem == "exits":
        os._exit(9)
    return 1 / 0 if path.stem == "raises" else check_file(path, *rest)


def serve_and_fail(*arguments, serve=worker._serve):
    worker.check_file = fails
    serve(*arguments)


def test_a_file_that_crashes_fails_by_itself(monkeypatch, checked):
    monkeypatch.setattr(worker, "_serve", serve_and_fail)
    for name in ("exits", "raises", "works"):
        write(GOOD, f"class/{name}.txt")
    status, text, _ = checked("class")
    assert status == 1
    assert "exits.txt: The replay ended suddenly" in text
    assert "ZeroDivisionError" in text
    assert "ok class/works.txt" in text


def test_every_file_is_checked_or_named(cars, checked):
    names = ["x.md", "x.py", "x.log", ".x.txt", "x"]
    say(cars, *(f"/save class/{name}" for name in names))
    write(Path("class/x").read_text(encoding="utf-8").encode("utf-16"), "class/notepad.txt")
    write(b"%PDF", "class/printed.pdf")
    Path("class/.hidden").mkdir()
    status, text, _ = checked("class")
    assert status == 0, text
    assert all(f"ok class/{name}:" in text for name in [*names, "notepad.txt"])
    assert all(f"skipped class/{name}:" in text for name in ["printed.pdf", ".hidden"])


def test_scores_are_recomputed_and_files_of_one_name_are_told_apart(checked, monkeypatch):
    for folder, answer in [("a", "2"), ("b", "/skip")]:
        with monkeypatch.context() as patch:
            patch.chdir(f"class/{folder}")
            say(Session(), f"/lesson {write(ASKS, 'own.toml')}", answer, "/save t.txt")
    forged = Path("class/b/t.txt")
    write(forged.read_text().replace("Score: 0", "Score: 1").replace("0/1", "1/1"), forged)
    status, _, rows = checked("class")
    assert status == 1
    assert rows == [
        ["a/t.txt", "own.toml", "1/1", "yes", "ok"],
        ["b/t.txt", "own.toml", "0/1", "yes", "differs"],
    ]


def test_an_edited_copy_of_the_teachers_lesson_stands_out(checked):
    for folder, lesson in [("a", ASKS), ("b", ASKS.replace("1 + 1?", "Type 2."))]:
        say(Session(), f"/lesson {write(lesson, 'own.toml')}", "2", "/save t.txt")
        shutil.move("t.txt", f"class/{folder}")
        shutil.move("own.toml", "class" if folder == "a" else "class/b")
    status, _, (honest, edited) = checked("class")
    assert status == 0
    assert honest[1] != edited[1]


def test_a_students_lesson_cannot_pass_for_a_built_in_one(chat, checked):
    say(chat, f"/lesson ./{write(ASKS, 'nearest')}", "2", "/save t.txt")
    (row,) = checked("t.txt")[2]
    assert row[1] != "nearest"


def test_another_edition_shows_its_recorded_score(chat, checked):
    say(chat, "/lesson 1", "/save t.txt")
    (row,) = checked("t.txt")[2]
    assert (row[1], row[3:]) == ("nearest", ["no", "ok"])
    text = Path("t.txt").read_text(encoding="utf-8")
    write(
        text.replace("# edition: ", "# edition: 0").replace("# score: 0/", "# score: 2/"), "t.txt"
    )
    status, text, (old,) = checked("t.txt")
    assert (status, old[2][:2], old[4]) == (0, "2/", "as recorded")
    assert "edition" in text


def test_the_first_releases_lessons_are_shown_as_recorded(checked):
    text = (ROOT / "tests/released/lesson-transcript.txt").read_text(encoding="utf-8")
    write(text + "hp> /lesson 9\n\nLesson: Your own file\n", "t.txt")
    assert checked("t.txt")[2] == [
        ["t.txt", "nearest", "3/4", "yes", "as recorded"],
        ["t.txt", "own-file", "?", "no", "as recorded"],
    ]


def test_an_earlier_version_is_named_as_the_likely_cause(checked):
    write("# knn_repl transcript, format 1\n" + GOOD.replace("3, ", "9, "), "t.txt")
    assert "an earlier version (0.1.0)" in checked("t.txt")[1]
    assert not check_file(Path("t.txt"), update=True).problems
    assert Path("t.txt").read_text().splitlines()[1].startswith("# version: ")


@pytest.mark.parametrize(
    ("comment", "line"),
    [
        ("", "/load ../private/grades.csv label=2"),
        ("", "/load {private}/grades.csv label=2"),
        ("# folder: ../private", "/load grades.csv label=2"),
        ("# folder: {private}", "/load grades.csv label=2"),
        ("", "/load card.toml"),
        ("", "/lesson lesson.toml"),
        ("", "/load link.csv label=2"),
        ("", "/load linked/grades.csv label=2"),
    ],
)
def test_a_transcript_in_a_folder_reads_nothing_outside_it(tmp_path, comment, line):
    write("mark,pupil\n1,SECRET\n2,SECRET\n3,other\n4,other\n", "private/grades.csv")
    write('label = "pupil"\n', "private/grades.toml")
    write('file = "../private/grades.csv"\nlabel = "pupil"\n', "class/card.toml")
    write(LESSON.format("../private/grades.csv"), "class/lesson.toml")
    if "link" in line:
        if os.name == "nt":
            pytest.skip("making a link needs a privilege")
        Path("class/link.csv").symlink_to("../private/grades.csv")
        Path("class/linked").symlink_to("../private")
    text = f"{comment}\ndataset> {line}\n".format(private=tmp_path / "private")
    assert not check_file(Path(write(text, "class/named.txt")), update=True).problems
    assert "SECRET" in Path("class/named.txt").read_text()  # a file named by itself is trusted
    check_file(Path(write(text, "class/found.txt")), update=True, folder=Path("class"))
    assert "SECRET" not in Path("class/found.txt").read_text()
    assert check_file(Path("class/lesson.toml"), folder=Path("class")).problems


def test_data_is_found_in_the_folder_even_if_the_original_still_exists(chat, checked, tmp_path):
    write("x,label\n1,A\n2,B\n", "private/own.csv")
    say(chat, f"/load {tmp_path / 'private/own.csv'} label=2", "/save class/t.txt")
    assert "outside the folder" in checked("class")[1]
    shutil.copy("private/own.csv", "class")
    assert checked("class")[0] == 0


def test_a_pattern_is_expanded_without_a_shell(checked):
    for name in ("1.txt", "2.txt"):
        write(GOOD, name)
    assert "2 passed" in checked("*.txt")[1]
    assert checked("*.nothing")[0] == 1


def test_a_lesson_without_an_ending_is_played_as_a_lesson():
    write('title = "T"\ndata = "cars"\n[[step]]\ntext = "Hello."\n', "nearest")
    assert "every step plays" in launch("--check", ".")[1]


def test_a_wrong_prompt_names_the_refusal_that_caused_it():
    write("dataset> /load gone.csv\nx> 1\n", "t.txt")
    assert "There is no file gone.csv" in launch("--check", "t.txt")[1]
