"""/save and --check."""

import shutil
from pathlib import Path

import pytest

from knn_repl.consoles.check import check_file
from knn_repl.consoles.session import Session
from tests.helpers import ROOT, launch, refusal, say, write

VOTES = "{'gasoline': 3, 'diesel': 2}"
PINNED = f"dataset> cars\nhp> 150 27\nk> 5\n{VOTES}\n"


def problems(text, update=False):
    return check_file(Path(write(text, "t.txt")), update).problems


def saved(chat, *lines):
    chat.send(*lines)
    say(chat, "/save t.txt force=yes")
    return Path("t.txt").read_text(encoding="utf-8")


def test_the_lessons_docs_and_kept_transcripts_pass():
    status, output = launch(
        "--check",
        *(str(ROOT / name) for name in ("data/lessons", "README.md", "docs", "tests/transcripts")),
    )
    assert status == 0, output
    assert " ".join(output.split()).count("every step plays") >= 9


def test_an_altered_vote_fails_with_file_line_expected_and_actual(chat):
    text = saved(chat, "cars", "150 27", "4", "5", "/why")
    assert launch("--check", "t.txt")[0] == 0
    write(text.replace(VOTES, "{'gasoline': 4, 'diesel': 1}"), "t.txt")
    status, output = launch("--check", "t.txt")
    assert status == 1
    assert output.splitlines()[:3] == [
        f"FAILED t.txt:{text.splitlines().index(VOTES) + 1}",
        "  expected: {'gasoline': 4, 'diesel': 1}",
        f"  actual:   {VOTES}",
    ]
    assert launch("--check", "t.txt", "--update")[0] == 0
    assert Path("t.txt").read_text(encoding="utf-8").strip() == text.strip()


def test_a_changed_line_does_not_throw_the_rest_out_of_step(chat):
    lines = saved(chat, "cars", "/tune 1-9").splitlines()
    two, eight = (next(line for line in lines if line.startswith(f"{k}  ")) for k in (2, 8))
    changed = "\n".join(lines).replace(two, "2" + eight[1:])
    assert problems(changed)[1:] == [f"  expected: 2{eight[1:]}", f"  actual:   {two}"]


def test_lines_may_be_deleted_but_not_moved():
    assert not problems(PINNED)
    assert not problems("\ufeff" + PINNED.replace("\n", "\r\n"))
    assert problems(f"dataset> cars\nhp> 150 27\n{VOTES}\nk> 5\n")
    assert problems(
        PINNED.replace(
            VOTES,
            f"Verdict: likely gasoline (3 of 5 neighbours, for hp 150 and city_mpg 27)\n{VOTES}",
        )
    )
    assert "actual:   hp>" in problems(PINNED.replace("hp>", "power>"))[2]


def test_update_keeps_a_trimmed_transcript_trimmed():
    assert not problems("# mine\n" + PINNED.replace("3, 'd", "9, 'd"), update=True)
    assert Path("t.txt").read_text() == "# mine\n" + PINNED


@pytest.mark.parametrize("text", ["dataset> cars\nhp> 150 27\n", "# only a comment\n"])
def test_a_transcript_that_checks_nothing_fails(text):
    assert "checks nothing" in problems(text)[0]


def test_update_fills_in_a_bare_list_of_typed_lines():
    assert not problems("dataset> cars\nhp> 150 27\nk> 5\n", update=True)
    assert VOTES in Path("t.txt").read_text()


def test_a_later_format_is_named():
    assert "format 2" in problems("# knn_repl transcript, format 2\n" + PINNED)[0]


def test_data_is_read_beside_the_transcript_and_a_change_is_named(chat):
    write("a > b,label\n1,>50K\n2,x> y\n3,>50K\n")
    saved(chat, "data.csv", "", "2", "1", "/why", "/code")
    Path("moved").mkdir()
    for name in ("t.txt", "data.csv"):
        shutil.move(name, "moved")
    assert not check_file(Path("moved/t.txt")).problems
    write("a > b,label\n1,>50K\n2,other\n3,>50K\n", "moved/data.csv")
    assert "data.csv has changed" in check_file(Path("moved/t.txt")).problems[-1]


def test_a_transcript_saved_elsewhere_still_finds_its_data(chat):
    Path("out").mkdir()
    say(chat, write("x,label\n1,A\n2,B\n"), "", "1", "1", "/save out/t.txt")
    assert not check_file(Path("out/t.txt")).problems
    assert "force=yes" in refusal(chat, "/save out/t.txt")


def test_replaying_writes_nothing(chat, tmp_path):
    write("hp,city_mpg\n150,27\n", "new.csv")
    lines = [
        "cars",
        "/predict new.csv to=out.csv",
        "/predict out.csv",
        "/code to=new.csv",
        f"/code to={tmp_path}/a.py",
        "/save old.txt",
    ]
    saved(chat, *lines, "/code to=a.py force=yes")
    for name in ("out.csv", "a.py", "old.txt"):
        Path(name).unlink()
    assert not check_file(Path("t.txt")).problems
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.csv", "t.txt"]


def test_refused_writes_replay_and_do_not_hide_what_was_written(chat):
    write("hp,city_mpg\n150,27\n300,15\n500,12\n", "new.csv")
    twice = ["/predict new.csv to=out.csv"] * 2
    text = saved(chat, "cars", *twice, "/code to=no/a.py", "/load out.csv label=prediction")
    assert "already exists" in text
    assert not check_file(Path("t.txt")).problems


def test_a_typed_table_replays(chat):
    rows = ["\tx\ty\tlabel", "# 1\t1\t\tA", "b> \t2\t2\tB", "c\t3\t3\tB"]
    text = saved(chat, "/table label=label", *rows, "", "/features x y", "1 1", "")
    assert "Verdict" in text
    assert not check_file(Path("t.txt")).problems


def test_homework_keeps_its_answers_at_ctrl_c_names_its_file_and_replays(chat):
    write('title = "W"\nseed = 7\n[[question]]\nskill = "distance"\ncount = 2\n', "w.toml")
    say(chat, "/assign w.toml students=1 to=out", "/homework out/homework.json student=1", "5")
    chat.interrupt()
    assert '"5"' in Path("answers-1.json").read_text(encoding="utf-8")
    saved(chat)
    assert "answers-1.json" in say(chat, "/quit").text
    assert not check_file(Path("t.txt"), folder=Path()).problems


def test_update_follows_a_verdict_that_became_a_tie():
    text = "dataset> cars\nhp> 150 27\nk> 4\nVerdict: likely gasoline\n"
    assert not problems(text, update=True)
    assert Path("t.txt").read_text().splitlines()[-1].startswith("Tie between")


LESSON = """title = "T"
data = "cars"
[[step]]
kind = "number"
text = "1 + 1?"
answer = "2"
[[step]]
kind = "number"
text = "2 + 2?"
answer = "4"
"""


def test_a_dragged_file_is_found_beside_the_homework_and_lessons_are_marked_apart(chat):
    Path("home").mkdir()
    path = Path(write("x,label\n1,A\n2,A\n8,B\n9,B\n", "home/own.csv")).absolute()
    lesson = f"/lesson {write(LESSON, 'sums.toml')}"
    saved(chat, lesson, "2", "4", lesson, f"/load {path} label=2", "2", "4")
    path.rename("own.csv")
    assert not check_file(Path("t.txt")).problems
    Path("own.csv").unlink()
    assert [mark.replay for mark in check_file(Path("t.txt")).marks] == ["ok", "other data"]


def test_a_resumed_lesson_replays_without_its_saved_progress():
    sessions = Session(), Session()
    for session in sessions:
        session.chat.keeps_progress = True
    say(sessions[0], f"/lesson {write(LESSON, 'own.toml')}", "2")
    saved(sessions[1], "/lesson", "/lesson own.toml", "4")
    shutil.rmtree("user")
    result = check_file(Path("t.txt"))
    assert (result.problems, result.marks[0].score) == ([], "2/2")
