"""The built-in lessons, as a student meets them."""

import math
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from knn_repl import language
from knn_repl.consoles.session import Session
from knn_repl.teaching.lessons.facts import PLACEHOLDER
from knn_repl.teaching.lessons.script import QUESTIONS, built_in_lessons, read_lesson, texts_of
from knn_repl.teaching.questions import SKILLS
from tests.helpers import flat, refusal, say, write
from tests.teaching.students import final_score, on_screen, play, player_of, right_lines

LESSONS = {name: read_lesson(path) for name, path in built_in_lessons().items()}
ROOM = 24 - 2 - 2  # less the prompt and the toolbar, and two lines for longer languages
NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Screen(NamedTuple):
    lines: list[str]
    player: object  # that waits under them, if any
    data: dict


@cache
def screens(name):
    """All that a perfect student sees, from one typed line to the next."""
    session = Session()

    def screen(response):
        player = session.chat.activity and player_of(session)
        return Screen(on_screen(session, response), player, response.data)

    return [screen(say(session, f"/lesson {name}")), *(screen(r) for _p, r in play(session))]


def questions(name):
    return [own for own in screens(name) if own.player and own.player.answer]


def test_the_first_nine_lessons_keep_their_numbers():
    assert " ".join(LESSONS) == (
        "nearest voting ties units testing choosing-k rare columns own-file picture regression"
    )


@pytest.mark.parametrize("name", LESSONS)
def test_a_perfect_student_gets_full_marks_and_is_told_what_comes_next(name):
    lesson, end = LESSONS[name], screens(name)[-1]
    assert end.data["score"]["right"] == end.data["score"]["total"] >= 4
    assert lesson.steps[-1].kind == "task"
    assert all(step.text for step in lesson.steps), "or the steps' numbers would have holes"
    assert set(lesson.practise) <= set(SKILLS)
    assert f"/practice {lesson.practise[0]}" in " ".join(end.lines)
    following = [*LESSONS, ""][list(LESSONS).index(name) + 1]
    assert lesson.next == following
    assert not following or f"/lesson {following}" in " ".join(end.lines)


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_fits_80_by_24_with_the_figures_that_it_asks_about(name):
    for screen in screens(name):
        assert len(screen.lines) <= ROOM, "\n".join(screen.lines)
    for screen in questions(name):
        text, player = " ".join(screen.lines), screen.player
        assert f"Step {player.number} of" in text
        # The first hint names the figures to work with; a choice may ask to try others.
        hint = player.situation.texts(player.step.hints)[0]
        if player.step.kind != "choose":
            assert set(NUMBER.findall(hint)) <= set(NUMBER.findall(text)), (hint, text)
        if re.search(r"\b(table|matrix|plot|summary) above|Read the table", text):
            assert text.index("Step") > 40, "what it points to must stand on the same screen"


@pytest.mark.parametrize("name", LESSONS)
def test_a_student_who_skips_everything_sees_it_all_and_earns_nothing(chat, name):
    response = say(chat, f"/lesson {name}")
    while chat.chat.activity:
        response = say(chat, "/skip")
        assert len(on_screen(chat, response)) <= ROOM, response.text
    assert response.data["score"]["right"] == 0


def wrong_answer(answer):
    """A line that is read as an answer, but is not the right one."""
    typed = [answer.written(slip.answer) for slip in answer.slips]
    return next(own for own in [*typed, *answer.choices, "77"] if not answer.judge(own).right)


@pytest.mark.parametrize("name", LESSONS)
def test_wrong_answers_never_push_the_question_off_the_screen(chat, name):
    seen = on_screen(chat, say(chat, f"/lesson {name}"))
    while chat.chat.activity:
        player = player_of(chat)
        for line in [wrong_answer(player.answer), "/hint"] * 2 if player.answer else []:
            seen += [line, *on_screen(chat, say(chat, line))]
            assert f"Step {player.number} of" in " ".join(seen[-22:]), "\n".join(seen)
        seen = on_screen(chat, say(chat, "/skip"))


def test_no_way_of_guessing_beats_chance():
    asked = [q.player.answer for name in LESSONS for q in questions(name)]
    asked = [answer for answer in asked if hasattr(answer, "texts")]
    chance = math.ceil(sum(1 / len(answer.texts) for answer in asked) - 1e-9)
    for position in range(1, 5):
        assert sum(answer.right == position for answer in asked) <= chance, position
    for pick in (max, min):
        hits = sum(a.texts[a.right - 1] == pick(a.texts, key=len) for a in asked)
        assert hits <= chance, pick


@pytest.mark.parametrize("name", LESSONS)
def test_every_question_has_a_hint_a_reason_and_slips_that_are_wrong(name):
    for step in LESSONS[name].steps:
        if step.kind in (*QUESTIONS, "task"):
            assert step.hints
            assert step.after
    for screen in questions(name):
        player, answer = screen.player, screen.player.answer
        reason = player.situation.texts(player.step.after)[0]
        assert reason in [getattr(reply, "message", "") for reply in player.skip()[1]]
        for slip in answer.slips[: len(player.step.wrong)]:
            assert not answer.judge(answer.written(slip.answer)).right, slip


def test_a_wrong_answer_is_told_its_mistake_and_costs_the_point(chat):
    say(chat, "/lesson 1", "", "apple", "")
    assert say(chat, "10").text.startswith("Not quite. That is the squared distance.")
    assert "Hint 1 of 1" in say(chat, "7").text, "an unknown mistake gets a hint"
    assert "/skip" in say(chat, "7").text
    assert "Answer with a number" in refusal(chat, "far")
    assert say(chat, "why").text == say(chat, "/hint").text
    assert "distance to row S" in flat(say(chat, ""))
    assert say(chat, "sqrt(10)").text.startswith("Right.")
    assert "Step 4 of" in say(chat, "back").text
    assert "Step 5 of" in say(chat, "/lesson again").text
    assert say(chat, "/lesson stop").data["score"]["right"] == 1


def test_a_students_own_change_lasts_until_the_next_step_and_is_not_undone_in_silence(chat):
    say(chat, "/lesson units", "/weight game 7", "2")
    assert chat.chat.state.weights() == {"game": 7}
    assert say(chat, "1").text.startswith("The lesson goes back to its own data and settings.")
    assert chat.chat.state.weights() == {}
    assert "goes back" not in say(chat, *right_lines(chat)).text


@pytest.mark.parametrize("name", ["nearest", "ties", "rare"])
def test_whatever_else_a_student_tries_the_lesson_goes_on(chat, name):
    def meddle():
        chat.send("/set scale sigmoid", "/k 2", "/weight 1 7", "/features 1", "/load wine")
        if player_of(chat).awaits == "task":
            say(chat, "/lesson again")

    say(chat, f"/lesson {name}")
    last = list(play(chat, meddle))[-1][1]
    assert last.data["score"] == screens(name)[-1].data["score"]


def test_a_lesson_names_the_settings_that_it_leaves_behind(chat):
    assert "has set ties name." in flat(say(chat, "/lesson rare", "/lesson stop"))
    assert "has set" not in flat(say(chat, "/lesson rare", "/load iris", "/lesson stop"))
    assert "has set ties name." in " ".join(screens("rare")[-1].lines)
    assert "has set" not in " ".join(screens("nearest")[-1].lines)
    assert "has set" not in " ".join(screens("testing")[-1].lines)


def test_a_tie_may_be_answered_with_the_tied_classes_but_not_with_others(chat):
    say(chat, "/lesson ties", "/skip", "")
    assert say(chat, "gasoline and hybrid").text.startswith("Not quite.")
    assert say(chat, "gasoline and diesel").text.startswith("Right.")


@pytest.mark.parametrize(("name", "english"), [("nearest", "lemon"), ("columns", "setosa")])
def test_a_lessons_own_tables_show_in_the_students_language(name, english):
    session = Session(language="zh")
    responses = [say(session, f"/lesson {name}"), *(response for _p, response in play(session))]
    assert english not in " ".join(map(flat, responses))


def skip_to_the_last_task(session, name):
    say(session, f"/lesson {name}")
    while player_of(session).number < len(LESSONS[name].steps):
        say(session, "/skip")


@pytest.mark.parametrize(
    ("name", "near_miss", "remark", "other_way"),
    [
        ("ties", ["4 3", "1"], "One class is nearest", ["5 3.5", "1"]),
        ("testing", ["/evaluate train"], "finds itself", ["/evaluate loo k=3"]),
        ("columns", ["/features 1-5", "/evaluate"], "id is still", ["/features 4 5", "/evaluate"]),
        ("rare", ["/load wine", "/evaluate"], "/lesson again", ["/lesson again", "/evaluate k=1"]),
    ],
)
def test_a_task_is_judged_by_its_result(chat, name, near_miss, remark, other_way):
    skip_to_the_last_task(chat, name)
    assert remark in flat(say(chat, *near_miss))
    assert say(chat, *other_way).data["score"]["right"] == 1


@pytest.mark.parametrize("name", ["nearest", "units"])
def test_a_lesson_can_be_pointed_at_other_data(chat, name):
    text = flat(say(chat, f"/lesson {name} data=penguins"))
    responses = [response for _player, response in play(chat)]
    text += " ".join(map(flat, responses))
    assert "body_mass_g" in text or "bill_length_mm" in text
    assert not re.search("cars|Helen", text)
    assert responses[-1].data["score"]["lesson"] == f"{name} data=penguins"


def test_data_that_cannot_show_the_point_is_refused(chat):
    assert "iris cannot show what step 1" in refusal(chat, "/lesson rare data=iris")


def test_lesson_9_takes_the_students_file(chat):
    write("x,y\n" + "".join(f"{n},{n * n}.25\n" for n in range(40)), "numbers.csv")
    assert "two or more classes" in flat(say(chat, "/lesson 9", "/load numbers.csv target=y"))
    write("x,label\n" + "".join(f"{n}.5,{'AB'[n > 6]}\n" for n in range(12)) + "?,A\n")
    say(chat, f"'{Path('data.csv').absolute()}'", "")
    assert "not used at all" in say(chat, "1").text
    assert "25%" not in say(chat, "3", "/describe").text, "quartiles are not taught"
    assert final_score(chat)["right"] == 4
    assert chat.chat.state.dataset.origin.name == "data.csv"


@pytest.mark.parametrize("name", ["nearest", "regression"])
def test_a_catalogue_of_the_listed_texts_translates_the_whole_lesson(chat, name, monkeypatch):
    texts = texts_of(LESSONS[name])

    class Greek:
        """Writes the words of the listed texts in Greek letters, and leaves the rest."""

        def gettext(self, text):
            greek = {code: code - ord("a") + ord("α") for code in range(ord("a"), ord("z") + 1)}
            parts = re.split(r"(\{[^ ]*?\})", text)
            changed = "".join(p if PLACEHOLDER.match(p) else p.translate(greek) for p in parts)
            return changed if text in texts else text

        def ngettext(self, one, many, count):
            return one if count == 1 else many

    monkeypatch.setattr(language, "catalogue", lambda code: Greek())
    responses = [say(chat, f"/lesson {name}"), *(response for _player, response in play(chat))]
    seen = " ".join(map(flat, responses))
    assert responses[-1].data["score"]["right"] == LESSONS[name].questions
    assert not [text for text in texts if len(text) > 30 and text[:30] in seen]
    assert not re.search("lemon|sweetness|fish", seen)
