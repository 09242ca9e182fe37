import json
from collections import Counter
from random import Random

import pytest

from knn_repl.consoles.session import Session
from knn_repl.replies import as_record
from knn_repl.teaching.answers import Number
from knn_repl.teaching.questions import SKILLS, ask_in_turn, fresh
from tests.helpers import flat, refusal, say
from tests.teaching.solver import solve

KINDS = [(skill, turn) for skill in SKILLS for turn in range(len(SKILLS[skill].kinds))]


def right(response):
    return solve(response.data["exercise"])[0]


def own_console():
    session = Session()
    session.chat.keeps_progress = True
    return session


@pytest.mark.parametrize("skill", SKILLS)
def test_an_independent_solver_agrees_on_answers_and_slips(skill):
    questions, answers = set(), Counter()
    for seed in range(500):
        exercise, answer = fresh(skill, ask_in_turn(skill, seed), Random(seed))
        typed, slips = solve(json.loads(json.dumps(as_record(exercise))))
        assert answer.judge(typed).right, exercise
        assert answer.judge(answer.typed).right, exercise
        if isinstance(answer, Number):  # as the question tells the student to round
            assert answer.judge(f"{answer.right:.2f}").right, exercise
        for wrong, words in slips.items():
            is_right, message = answer.judge(wrong)
            assert (is_right, words in message) == (False, True), (exercise, wrong, message)
        for slip in answer.slips:
            assert answer.judge(answer.written(slip.answer)) == (False, slip.message), exercise
        questions.add(exercise)
        answers[answer.portable(answer.typed)] += 1
    assert len(questions) > 475
    assert max(answers.values()) < 500 / 4  # so that guessing one answer does not pay


@pytest.mark.parametrize(("skill", "turn"), KINDS)
def test_questions_hints_and_solutions_fit_the_screen(chat, skill, turn):
    chat.chat.skills = {skill: {"asked": turn, "right": turn}}
    question = say(chat, f"/practice {skill}")
    for _ in range(3):
        assert question.data["exercise"]["ask"] == ask_in_turn(skill, turn)
        assert len(question.lines) + len(chat.hint()) <= 20
        assert say(chat, "/hint").text != say(chat, "/hint").text
        wrong, words = next(iter(solve(question.data["exercise"])[1].items()))
        solution = say(chat, wrong)
        assert words in flat(solution)
        assert len(solution.lines) <= 16
        assert all(len(line) <= 80 for line in (question.text + "\n" + solution.text).split("\n"))
        question = say(chat, "")


def test_three_in_a_row_without_hints_master_a_skill(chat):
    response = say(chat, right(say(chat, "/practice vote")))
    assert "1 of 3" in response.text
    response = say(chat, "/hint", right(response))
    assert "without a hint" in response.text
    for _ in range(3):
        assert "mastery" not in response.data
        response = say(chat, right(response))
    assert response.data["mastery"]["skills"]["vote"]["mastered"]
    assert "[###] vote" in response.text
    assert "4 in a row" in say(chat, right(say(chat, ""))).text
    assert "1 of 13" in say(chat, "/practice stop").text
    assert chat.prompt == "dataset> "


def test_a_missed_question_comes_back_after_another_skill(chat):
    first = say(chat, "/practice").data["exercise"]
    assert "The answer is" in say(chat, "9999").text
    other = say(chat, "")
    again = say(chat, right(other)).data["exercise"]
    assert (first["skill"], other.data["exercise"]["skill"]) == ("distance", "metrics")
    assert (again["ask"], again["rows"] != first["rows"]) == (first["ask"], True)


def test_a_perfect_student_masters_everything_in_39_questions(chat):
    response = say(chat, "/practice")
    for _ in range(39):
        response = say(chat, right(response if "exercise" in response.data else say(chat, "")))
    assert "13 of 13" in response.text


def test_scripts_follow_the_seed_and_a_terminal_draws_afresh():
    def first(session, *lines):
        return say(session, *lines, "/practice nearest").data["exercise"]

    assert first(Session()) == first(Session()) != first(Session(), "/set seed 1")
    assert first(own_console()) != first(own_console())


def test_mastery_is_saved_only_on_a_persons_own_console():
    for make, saved in ((Session, False), (own_console, True)):
        session = make()
        say(session, right(say(session, "/practice tie")))
        assert ("1/3" in say(make(), "/practice list").text) == saved


def test_what_is_no_answer_costs_nothing(chat):
    assert "Did you mean" in refusal(chat, "/practice distanse")
    question = say(chat, "/practice Leave one out")
    assert "number" in refusal(chat, "banana")
    assert "dataset" in say(chat, "/load iris").data
    assert say(chat, "").data["exercise"] == question.data["exercise"]
    assert say(chat, right(question)).data["attempt"]["streak"] == 1


def test_why_explains_the_question_that_was_just_answered(chat):
    question = say(chat, "/practice distance")
    assert "/hint" in refusal(chat, "why")
    say(chat, right(question))
    assert right(question).replace("sqrt(", "√").rstrip(")") in say(chat, "why").text
