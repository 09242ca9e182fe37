"""Teachers' own lesson files."""

from pathlib import Path

import pytest

from knn_repl.consoles.check import check_file
from knn_repl.consoles.session import Session
from tests.helpers import ROOT, flat, refusal, say, write

START = 'title = "T"\ndata = "cars"\n[[step]]\ntext = "Hello"\n[[step]]\n'


def started(step):
    say(session := Session(), "/lesson " + write(START + step, "own.toml"))
    return session


@pytest.mark.parametrize(
    ("step", "slips"),
    [
        (  # the gaps are 6 and 1, and the second counts ten times
            'kind = "distance"\nlines = ["row 69", "1"]',
            {"136": "squared distance", "6.08": "before weighting", "16": "Manhattan"},
        ),
        (
            'kind = "votes"\nlines = ["150 27", "5"]',
            {"gasoline 1": "answer for k=1", "gasoline 2, diesel 2": "answer for k=4"},
        ),
        ('kind = "class"\nlines = ["row 69", "1"]', {"gasoline": "commonest", "tie": "k=2"}),
        ('kind = "nearest"\nlines = ["row 69", "1"]', {"112": "Try again", "178": "Right."}),
    ],
)
def test_usual_wrong_answers_are_recognised(step, slips):
    session = started(f'text = "?"\n{step}')
    for answer, feedback in slips.items():
        assert feedback in say(session, answer).text


def test_a_pause_waits_for_enter_and_lets_commands_run():
    session = started('text = "One"\npause = true\n[[step]]\ntext = "Two"')
    assert "Press Enter" in refusal(session, "12")
    assert "Two" not in say(session, "/rows 1").text
    assert "Two" in say(session, "").text


def test_only_and_hide_leave_the_named_parts(chat):
    step = """kind = "show"\nlines = ["/rows 1", "/evaluate", "/describe"]
        only = ["rows", "evaluation.baseline"]\nhide = ["city_mpg"]"""
    text = flat(say(chat, "/lesson " + write(START + step, "own.toml")))
    assert "line hp fuel" in text
    assert "Baseline" in text
    assert "Accuracy" not in text
    assert "median" not in text


def test_a_skipped_task_shows_a_way_and_earns_no_point():
    task = 'kind = "task"\ntext = "?"\nlines = ["/evaluate k=3"]\ngoal = ["{result.k} == 3"]'
    response = say(started(task), "/skip")
    assert "/evaluate k=3" in response.text
    assert (response.data["score"]["right"], response.data["score"]["total"]) == (0, 1)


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


def test_other_data_stands_in_for_a_lessons_missing_file(chat):
    lesson = write(START.replace("cars", "gone.csv") + 'text = "{data.rows} rows"', "own.toml")
    assert "150 rows" in say(chat, f"/lesson {lesson} data=iris").text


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
        ('kind = "show"\nlines = ["/lesson 1"]', "cannot type the command /lesson"),
        ('kind = "show"\nlines = ["/save x.txt"]', "cannot type the command /save"),
        ('kind = "show"\nlines = ["/exit"]', "cannot type the command /quit"),
        ('kind = "choose"\ntext = "?"\noptions = [{ text = "a" }]', "Exactly one option"),
        ('kind = "number"\ntext = "?"\nanswer = "{data.label}"', "must be numbers"),
        ('kind = "task"\ntext = "?"\nlines = ["/k 2"]\ngoal = ["{now.k} == 3"]', "miss the goal"),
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


def test_the_example_in_the_manual_plays():
    page = (ROOT / "docs/lessons.md").read_text(encoding="utf-8")
    example = page.split("```toml")[1].split("```")[0]
    assert not check_file(Path(write(example, "own.toml"))).problems
