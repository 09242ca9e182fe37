import math
import random

import pytest

from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.teaching.answers import (
    TIE,
    Number,
    Option,
    Percentage,
    Rows,
    Slip,
    Votes,
    Word,
)
from knn_repl.teaching.answers.arithmetic import calculate
from knn_repl.teaching.answers.slips import distance_slips

ROOT = Number(math.sqrt(136), slips=list(distance_slips([10, -6])))
CLASS = Word("hybrid", ["diesel", "hybrid", TIE])
TIED = Word(TIE, ["x", "y", "z", TIE], ["x", "y"])
VOTES = Votes({"diesel": 4, "hybrid": 2 / 3}, ["diesel", "hybrid"])
OPTION = Option(2, ["Yes, always", "No, never"], slips=[Slip(1, "Think again.")])
ROWS = Rows(["A", "C"], "ABCD")
RIGHT = [
    (ROOT, "11.66|11.7|12|11,66|sqrt(136)|√136|SQRT 136|2√34|√(10²+6²)|(10^2+6**2)^0.5|d = 11.66"),
    (Number(5), "5|five|5 rows|5.0|sqrt(25)|(5)|10/2|-1+2*3|7-1-1|20/2/2|9+-2^2"),
    (Number(0), "0|none|Zero"),
    (Number(1200), "1,200|1.2e3"),
    (Number(5 / 12), "0.42|41.7%|5/12"),
    (Percentage(183 / 203), "90|183 of 203|183 out of 203|90.1%|0.9|183/203|183/203*100|90 %"),
    (Percentage(1.0), "1|100|4/4"),
    (CLASS, "hybrid| HYBRID |Likely a hybrid."),
    (TIED, "tie|a tie|x and y|y,x"),
    (Votes({"x": 1.5, "y": 0.5}, "xy"), "x 1,5 y 0,5|x 1.5,y .5|1.5 x,0.5 y"),
    (Votes({"3": 2, "5": 1}, "35"), "3 2,5 1"),
    (
        VOTES,
        "diesel 4, hybrid 2/3|4 diesel and 0.67 hybrid|{'diesel': 4, 'hybrid': 0.6667}",
    ),
    (Votes({"도미": 3}, ["도미", "빙어"]), "도미3|도미 3, 빙어 0"),
    (VOTES, "diesel 4 votes, hybrid 2/3 vote"),
    (OPTION, "2|2)|no|No, never"),
    (ROWS, "A, C|c and a|rows A and C|ca|A C."),
]


@pytest.mark.parametrize(("answer", "texts"), RIGHT)
def test_every_way_to_type_the_right_answer(answer, texts):
    for text in [*texts.split("|"), answer.typed]:
        assert answer.judge(text).right, text


@pytest.mark.parametrize(
    ("answer", "text", "said"),
    [
        (ROOT, "136", "square root"),
        (ROOT, "16", "Manhattan"),
        (ROOT, "11.5", ""),
        (Number(500), "501", ""),
        (Percentage(0.75), "25%", "100% minus"),
        (Percentage(0.75), "0.75%", ""),
        (CLASS, "tie", ""),
        (TIED, "x and z", ""),
        (TIED, "x, y, and z", ""),
        (TIED, TIED.portable("z and x"), ""),
        (VOTES, "diesel 4", ""),
        (OPTION, "yes", "Think again."),
        (ROWS, "A B C", ""),
    ],
)
def test_a_wrong_answer_is_told_its_own_mistake(answer, text, said):
    right, message = answer.judge(text)
    assert (right, said in message, bool(message)) == (False, True, bool(said))


@pytest.mark.parametrize("answer", [ROOT, Percentage(0.5), CLASS, VOTES, OPTION, ROWS])
def test_what_is_no_answer_is_refused(answer):
    for text in ["", "what is k?", "back", "1/0", "9^9^9", "√-1", "(" * 199, "9" * 999, "nan",
                 "1e999", "__import__('os')", "3 4", "2+", "%", "1 and 200"]:  # fmt: skip
        with pytest.raises(Refusal):
            answer.read(text)


def test_fillers_need_no_spaces_in_korean_and_are_not_cut_out_of_a_name(monkeypatch):
    monkeypatch.setattr("knn_repl.teaching.answers.answer.FILLERS", Term("와|과|표|개|번|입니다"))
    assert ROWS.judge("A와 C").right
    assert OPTION.judge("2번").right
    assert Word("사과", ["사과", "레몬"]).judge("사과입니다.").right
    assert Votes({"사과": 2, "개": 1}, ["사과", "개"]).judge("사과 2표, 개 1표").right
    assert Number(300).portable("300개") == "300"


def test_one_digit_is_too_few_but_reading_does_not_tell():
    assert ROOT.read("10") == 10
    with pytest.raises(Refusal, match="two digits"):
        ROOT.judge("10")


def test_any_mix_of_signs_is_a_finite_number_or_nothing():
    draw = random.Random(0)
    for _ in range(3000):
        value = calculate("".join(draw.choices("019.e+-*/^()√² ,", k=draw.randint(1, 9))))
        assert value is None or math.isfinite(value)
