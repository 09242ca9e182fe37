"""Saving a lesson's progress, and resuming it."""

import json
import shutil
from pathlib import Path

import pytest

from knn_repl.consoles.session import Session
from knn_repl.files import user_folder
from tests.helpers import ROOT, flat, launch, say, tables, write
from tests.teaching.students import at_terminal, final_score, player_of, right_lines


def listed(name):
    rows = tables(say(at_terminal(), "/lesson"))["lessons"]
    return next(row for row in rows if row["name"] == name)["progress"]


def test_progress_resumes_and_shows_in_the_list():
    say(at_terminal(), "/lesson 1", "", "lemon", "apple", "", "3.16", "R S T")
    assert listed("nearest") == "at step 5"
    assert "Step 5 of" in say(again := at_terminal(), "/lesson 1").text
    assert final_score(again)["right"] == 5
    assert listed("nearest") == "done 5/7"
    assert "type /lesson 2" in say(at_terminal(), "/lesson").text
    assert "Step 1 of" in say(at_terminal(), "/lesson 1").text


def test_a_lesson_resumes_after_any_move():
    say(first := at_terminal(), "/lesson 1")
    while first.chat.activity:
        say(second := at_terminal(), "/lesson 1")
        before, after = player_of(first), player_of(second)
        assert (after.number, after.awaits, after.right) == (
            before.number,
            before.awaits,
            before.right,
        )
        say(first, *right_lines(first))


def test_the_students_own_file_is_loaded_again():
    write("x,label\n" + "".join(f"{n}.5,{'AB'[n > 6]}\n" for n in range(12)))
    say(at_terminal(), "/lesson 9", "data.csv", "", "3")
    assert "Step 3 of" in say(again := at_terminal(), "/lesson 9").text
    assert again.chat.state.dataset.origin.name == "data.csv"


def test_a_file_that_needed_an_option_is_loaded_again():
    write("x;y;kind\n" + "".join(f"{n},125;{n}.250;{'ab'[n > 6]}\n" for n in range(1, 13)))
    first = at_terminal()
    assert "decimal=comma" in first.send("/lesson 9", "data.csv label=kind").text
    say(first, "/load decimal=comma")
    assert "Step 2 of" in say(again := at_terminal(), "/lesson 9").text
    assert again.chat.state.dataset.origin.name == "data.csv"


def test_the_first_editions_scores_stay_and_its_half_done_lessons_begin_again():
    shutil.copytree(ROOT / "tests/released/progress", user_folder() / "progress")
    assert (listed("nearest"), listed("voting")) == ("done 3/4", "")
    text = flat(say(at_terminal(), "/lesson voting"))
    assert "so it begins again" in text
    assert "Step 1 of" in text
    say(at_terminal(), "/lesson 1", *["/skip"] * 11)
    assert listed("nearest") == "done 3/4", "a worse run does not replace it"
    say(better := at_terminal(), "/lesson 1")
    final_score(better)
    assert listed("nearest") == "done 7/7"


def test_two_running_copies_lose_nothing():
    first, second = at_terminal(), at_terminal()
    say(first, "/lesson 1")
    say(second, "/lesson 2")
    for chat in (first, second, first, second):
        say(chat, *right_lines(chat))
    assert (listed("nearest"), listed("voting")) == ("at step 3", "at step 2")


def test_damaged_and_unwritable_progress_cost_nothing():
    user_folder().parent.mkdir()
    user_folder().write_text("a file where the folder should be")
    assert "cannot be saved" in flat(say(chat := at_terminal(), "/lesson 1", ""))
    assert final_score(chat)["finished"]
    user_folder().unlink()
    (folder := user_folder() / "progress").mkdir(parents=True)
    kept = {folder / "a.json": "{broken", folder / "b.json": '{"format": 2}'}
    for path, content in kept.items():
        path.write_text(content)
    assert "damaged" in flat(say(at_terminal(), "/lesson 1", ""))
    assert {path: path.read_text() for path in kept} == kept


def test_scripted_runs_neither_read_nor_write_progress():
    fresh = say(Session(), "/lesson", "/lesson 1", "").text
    assert not user_folder().exists()
    say(at_terminal(), "/lesson 1", "")
    assert say(Session(), "/lesson", "/lesson 1", "").text == fresh
    (saved,) = (user_folder() / "progress").iterdir()
    assert json.loads(saved.read_text())["format"] == 1


@pytest.mark.parametrize("typed", ["./nearest", "mine/nearest"])
def test_a_students_own_file_is_never_scored_as_a_built_in_lesson(typed):
    Path("mine").mkdir()
    write('title = "T"\ndata = "cars"\n[[step]]\nkind = "number"\ntext = "?"\nanswer = "1"', typed)
    assert say(at_terminal(), f"/lesson {typed}", "1").data["score"]["lesson"] == "./nearest"
    assert listed("nearest") == ""


def test_the_transcript_of_a_resumed_lesson_with_pauses_and_tasks_replays():
    say(at_terminal(), "/lesson 1", "", "lemon", "apple", "")
    say(again := at_terminal(), "/lesson 1")
    score = final_score(again)
    say(again, "/save t.txt")
    status, output = launch("--check", "t.txt")
    assert status == 0, output
    assert f"t.txt nearest {score['right']}/7 yes ok" in " ".join(output.split())
