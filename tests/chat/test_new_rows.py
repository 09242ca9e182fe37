"""Another file's rows must mean what the dataset's rows mean."""

import pytest

from tests.helpers import flat, loaded, refusal, say, tables, verdict, workbook, write


def predictions(chat, content):
    response = say(chat, f"/predict {write(content, 'new.csv')} k=1")
    return [row["prediction"] for row in tables(response)["predictions"]], flat(response)


@pytest.mark.parametrize(
    "line",
    ["6.4,3.2,4.5,1.5", "6.4,3.2,4.5,1.5,setosa", "setosa,6.4,3.2,4.5,1.5", "1,6.4,3.2,4.5,1.5"],
)
def test_nameless_columns_are_matched_in_the_layout_that_fits(chat, line):
    say(chat, "iris")
    found, text = predictions(chat, line)
    assert found == ["versicolor"]
    assert f"{line.split(',').index('6.4') + 1} as sepal_length" in text


def test_zeros_count_as_values_that_fit():
    chat = loaded("a,b,label\n0.0,0.0,A\n5.5,5.5,B\n")
    assert "2 as a, 3 as b" in predictions(chat, "900,0.0,0.0\n")[1]


def test_a_row_of_known_words_is_not_a_header():
    chat = loaded("sky,heat,play\nsun,hot,no\nrain,hot,yes\nrain,mild,yes\nsun,mild,no\n")
    assert predictions(chat, "Sun,Hot\nrain,mild\n")[0] == ["no", "yes"]


def test_an_unclear_decimal_mark_is_the_datasets():
    chat = loaded("pay;x;label\n100,5;1;A\n61.425;1;B\n200;2;A\n")
    assert predictions(chat, "pay;x\n61.250;1\n")[0] == ["B"]


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"),
    [
        ("x,label\n3 kg,A\n30 kg,B\n", "x,note\n3500 g,a\n", "in g in new.csv, but in kg"),
        (workbook([["x", "label"], [0.4, "A"], [0.9, "B"]]), "x\n45%\n", "in fractions"),
        ("x,label\n40%,A\n90%,B\n", workbook([["x", "y"], [0.95, 1]]), "in fractions"),
        ("x,label\nTRUE,A\nFALSE,B\n", "x\n1\n0\n", "holds 0, 1"),
    ],
    ids=range(4),
)
def test_values_written_in_another_way_are_refused(ours, theirs, cause):
    assert cause in refusal(loaded(ours), f"/predict {write(theirs, 'new.csv')}")


def test_far_values_and_new_words_are_named_by_line():
    chat = loaded("x,w,label\n1,p,A\n2,q,A\n3,q,B\n")
    text = predictions(chat, "x,w\n1,p\n900,p\n2,pp\n")[1]
    assert "On line 3, x is far outside the data (1 to 3). On line 4, w is a word that" in text


def test_typed_values_may_carry_their_units():
    chat = loaded("h,share,label\n170 cm,0.2,A\n180 cm,0.9,B\n")
    assert verdict(chat, "175 cm 45%", "2")["query"] == {"h": 175, "share": 0.45}
    say(chat, "/new")
    assert "h needs a number" in refusal(chat, "1.7m")
