"""Playing lessons, writing them, and saving progress."""

import json
from pathlib import Path

import pytest

from knn_repl.consoles.check import check_file
from knn_repl.consoles.session import Session
from knn_repl.files import user_folder
from knn_repl.teaching.lessons.script import built_in_lessons
from tests.helpers import flat, refusal, say, write

START = 'title = "T"\ndata = "cars"\n[[step]]\ntext = "Hello"\n[[step]]\n'


def move(chat):
    """The line that a perfect student types next."""
    player = chat.chat.activity.player
    return player.answer.typed if player.answer else player.lines[0][0]


def play(chat, meddling=()):
    responses = []
    while chat.chat.activity:
        chat.send(*meddling)
        responses.append(say(chat, move(chat)))
    return responses


def at_terminal():
    session = Session()
    session.chat.keeps_progress = True
    return session


@pytest.mark.parametrize("name", built_in_lessons())
def test_a_perfect_student_gets_full_marks_whatever_else_they_try(name):
    calm, restless = Session(), Session()
    say(calm, f"/lesson {name}")
    say(restless, f"/lesson {name}")
    meddling = ["/set scale sigmoid", "/k 2", "/hint", "/weight 1 7", "/features 1"] + [
        "/load wine"
    ] * (name != "own-file")
    responses = play(calm)
    back = "The lesson goes back to its own data and settings.\n"
    meddled = [r.text.removeprefix(back) for r in play(restless, meddling)]
    assert meddled == [r.text for r in responses]
    score = responses[-1].data["score"]
    assert score["right"] == score["total"] >= 4
    assert score["recap"]


def test_usual_wrong_answers_are_recognised(chat):
    say(chat, "/lesson nearest", "3")  # the gaps are 6 and 1, and the second counts ten times
    for answer, feedback in [
        ("136", "squared distance"),
        ("6.08", "before weighting"),
        ("16", "Manhattan"),
        ("7", "/hint"),
    ]:
        assert feedback in say(chat, answer).text
    assert "Answer with a number" in refusal(chat, "far")
    assert [say(chat, "/hint").text[:7] for _ in range(3)] == ["Hint 1 ", "Hint 2 ", "No more"]
    assert say(chat, "11.7").text.startswith("Right.")
    assert say(chat, "/lesson stop").data["score"]["right"] == 1


def test_answers_are_understood_as_people_type_them():
    for step, answers in [
        ('kind = "number"\nanswer = "0"', ["none", "k=0"]),
        ('kind = "number"\nanswer = "50%"', ["50", "0.5", "50 %"]),
        ('kind = "class"\nlines = ["150 27", "4"]', ["a tie", "Tie."]),
        (
            'kind = "choose"\noptions = [{ text = "Yes: so", right = true }, { text = "No" }]',
            ["yes"],
        ),
    ]:
        lesson = write(f'{START}text = "?"\n{step}', "own.toml")
        assert all("Right." in say(Session(), f"/lesson {lesson}", a).text for a in answers)


def test_a_run_step_takes_an_equal_line_and_repeats_its_request_after_another(chat):
    say(chat, "/lesson " + write(START + 'kind = "run"\nlines = ["/weight hp 0.001"]', "own.toml"))
    say(chat, "/k 3")
    assert chat.hint() == [[("hint", "Type: /weight hp 0.001")]]
    assert say(chat, "/weight HP .001").data["score"]["finished"]


def test_votes_can_be_typed_in_several_ways():
    lesson = write(START + 'kind = "votes"\ntext = "?"\nlines = ["150 27", "5"]', "own.toml")
    for answer, reply in [
        *(
            (right, "Right.")
            for right in (
                "gasoline 3, diesel 2",
                "2 Diesel and 3 gasoline",
                "{'diesel': 2, 'gasoline': 3}",
            )
        ),
        ("gasoline=1", "answer for k=1"),
    ]:
        assert reply in say(Session(), f"/lesson {lesson}", answer).text


def test_a_lesson_can_be_pointed_at_other_data(chat):
    assert "hp" not in flat(say(chat, "/lesson nearest data=penguins")).split()
    assert any("likely Adelie" in response.text for response in play(chat))
    assert "iris cannot show what step 1" in refusal(chat, "/lesson rare data=iris")


def test_other_data_stands_in_for_a_lessons_missing_file(chat):
    lesson = write(START.replace("cars", "gone.csv") + 'text = "{data.rows} rows"', "own.toml")
    assert "150 rows" in say(chat, f"/lesson {lesson} data=iris").text


def test_the_last_lesson_takes_the_students_file(chat):
    write("x,label\n" + "".join(f"{n}.5,{'AB'[n > 6]}\n" for n in range(12)) + "?,A\n")
    say(chat, "/lesson 9", f"'{Path('data.csv').absolute()}'", "")
    assert "left out too" in say(chat, "13").text
    assert play(chat)[-1].data["score"]["right"] == 3
    assert chat.chat.state.dataset.opened.name == "data.csv"


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('kind = "quiz"', "no kind 'quiz'"),
        ('txt = "a"', "Did you mean text?"),
        ('kind = "number"\ntext = "?"', "needs answer"),
        ('text = "{data.row}"', "Did you mean rows?"),
        ('text = "{data.__class__}"', "no fact '__class__'"),
        ('text = "a"\nclaims = ["{data.rows} > 999"]', "not true of this data: 300 > 999"),
        ('kind = "run"\nlines = ["/evalute"]', "Did you mean /evaluate?"),
        ('kind = "show"\nlines = ["/lesson 1"]', "cannot start another"),
        ('kind = "show"\nlines = ["/save x.txt"]', "cannot use /quit or /save"),
        ('kind = "choose"\ntext = "?"\noptions = [{ text = "a" }]', "Exactly one option"),
        ('kind = "number"\ntext = "?"\nanswer = "{data.label}"', "must be numbers"),
        ('kind = "number"\ntext = "?"\nanswer = "1"\nhints = ["{nothing}"]', "no fact"),
    ],
)
def test_checking_a_lesson_names_the_step_at_fault(step, cause):
    (problem,) = check_file(Path(write(START + step, "own.toml"))).problems
    assert "step 2" in problem
    assert cause in problem


def test_a_lessons_own_lines_write_no_file(chat, tmp_path):
    step = (
        f'kind = "run"\nsetup = ["/code to=a.py"]\nlines = ["/code to={tmp_path.as_posix()}/b.py"]'
    )
    say(chat, "/lesson " + write(START + step, "own.toml"), "/skip")
    assert [path.name for path in tmp_path.iterdir()] == ["own.toml"]


def test_progress_resumes_and_shows_in_the_list():
    say(at_terminal(), "/lesson 1", "1", "3", "11.66")
    again = at_terminal()
    assert "at step 4" in say(again, "/lesson").text
    assert "Step 4 of" in say(again, "/lesson 1").text
    assert play(again)[-1].data["score"]["right"] == 3
    assert "done 3/4" in say(at_terminal(), "/lesson").text
    assert "Step 1 of" in say(at_terminal(), "/lesson 1").text


def test_two_running_copies_lose_nothing():
    first, second = at_terminal(), at_terminal()
    say(first, "/lesson 1")
    say(second, "/lesson 2")
    for chat in (first, second, first, second):
        say(chat, move(chat))
    text = say(at_terminal(), "/lesson").text
    assert "at step 4" in text
    assert "at step 3" in text


def test_damaged_and_unwritable_progress_cost_nothing():
    user_folder().parent.mkdir()
    user_folder().write_text("a file where the folder should be")
    assert "cannot be saved" in flat(say(chat := at_terminal(), "/lesson 1", "3"))
    assert play(chat)[-1].data["score"]["finished"]
    user_folder().unlink()
    (user_folder() / "progress").mkdir(parents=True)
    kept = {
        user_folder() / "progress/a.json": "{broken",
        user_folder() / "progress/b.json": '{"format": 2}',
    }
    for path, content in kept.items():
        path.write_text(content)
    assert "damaged" in flat(say(at_terminal(), "/lesson 1", "3"))
    assert {path: path.read_text() for path in kept} == kept


def test_scripted_runs_neither_read_nor_write_progress():
    fresh = say(Session(), "/lesson", "/lesson 1", "3").text
    assert not user_folder().exists()
    say(at_terminal(), "/lesson 1", "3")
    assert say(Session(), "/lesson", "/lesson 1", "3").text == fresh
    (saved,) = (user_folder() / "progress").iterdir()
    assert json.loads(saved.read_text())["format"] == 1


@pytest.mark.parametrize("typed", ["./nearest", "mine/nearest"])
def test_a_students_own_file_is_never_scored_as_a_built_in_lesson(typed):
    Path("mine").mkdir()
    write(START + 'kind = "number"\ntext = "?"\nanswer = "1"', typed)
    assert say(at_terminal(), f"/lesson {typed}", "1").data["score"]["lesson"] == "./nearest"
    assert "done" not in say(at_terminal(), "/lesson").text
