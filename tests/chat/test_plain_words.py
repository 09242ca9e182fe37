"""The glossary, plain words, and the wide characters of Korean and Chinese keyboards."""

import pytest

from knn_repl.chat.full_width import narrowed
from knn_repl.consoles.session import Session
from knn_repl.core.rules import CHOICES
from knn_repl.teaching.glossary import ENTRIES, entry_named
from knn_repl.wording import width_of, wrapped
from tests.helpers import flat, loaded, refusal, say, verdict, write


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("what is k?", "k"),
        ("What's a z-score", "z-score"),
        ("what does recall mean?", "recall"),
        ("what does balanced accuracy mean", "balanced accuracy"),
        ("what does gap mean?", "gap"),
        ("what does k mean", "k"),
        ("what is the mean?", "mean"),
        ("what are neighbors?", "neighbour"),
        ("explain overfitting", "overfitting"),
        ("precision?", "precision"),
        ("F1", "F1"),
        ("/help recall", "recall"),
        ("/help cross validation", "cross-validation"),
    ],
)
def test_a_question_gets_its_meaning_at_any_prompt(question, key):
    for lines in ([], ["cars"], ["cars", "150"], ["cars", "150 27"], ["/lesson 1"]):
        chat = Session()
        chat.send(*lines)
        prompt = chat.prompt
        assert flat(say(chat, question)).startswith(entry_named(key).meaning)
        assert chat.prompt == prompt


def test_examples_come_from_the_data(cars):
    assert "diesel, gasoline and hybrid" in flat(say(cars, "what is a class?"))
    assert "gasoline, with 50%" in flat(say(cars, "/help baseline"))
    assert "Engine power, horsepower. Its values run from 81 to 693" in flat(
        say(cars, "what is hp")
    )
    chat = loaded("x,label\n4,a\n2,a\n12,b\n")
    assert "(4 - 2) / (12 - 2) = 0.2." in flat(say(chat, "/help minmax"))
    assert "(4 - 6) / 4.32 = -0.4629." in flat(say(chat, "/help zscore"))


@pytest.mark.parametrize("data", ["cars", "penguins target=body_mass_g"])
def test_every_word_can_be_explained(chat, data):
    say(chat, data)
    listed = flat(say(chat, "/help words"))
    for entry in ENTRIES:
        assert entry.key in listed
        assert flat(say(chat, f"/help {entry.key}")).startswith(entry.meaning)


def test_the_glossary_covers_the_settings_and_the_reports():
    terms = [*CHOICES, *CHOICES["scale"][:3], *CHOICES["metric"], *CHOICES["voting"]]
    terms += ["accuracy", "baseline", "interval", "precision", "F1", "MAE", "RMSE", "R²", "fold"]
    assert [term for term in terms if not entry_named(term.removesuffix("s"))] == []


def test_a_question_without_a_known_word_says_where_to_look(cars):
    assert "/help words" in refusal(cars, "what is a giraffe?")
    assert "hp needs a number" in refusal(cars, "giraffe")


def test_words_do_what_their_commands_do(cars):
    say(cars, "150 27", "5")
    for words, command in [
        ("why", "/why"),
        ("Why?", "/why"),
        ("help", "/help"),
        ("rows 2", "/rows 2"),
    ]:
        assert say(cars, words).text == say(cars, command).text
    assert say(cars, "lesson 1").text == say(Session(), "/lesson 1").text
    assert "score" in say(cars, "stop").data


def test_back_next_and_not_knowing_in_a_query(cars):
    assert verdict(cars, "999", "back", "150", "26", "back", "27", "next")["query"] == {
        "hp": 150,
        "city_mpg": 27,
    }
    assert verdict(cars, "I don't know", "27", "idk")["query"] == {"hp": None, "city_mpg": 27}
    refusal(cars, "back")


def test_back_at_the_label_question_keeps_a_typed_table(cars):
    say(cars, "/table", "x y c", "1 1 a", "2 2 a", "8 8 b", "")
    assert "no earlier value" in refusal(cars, "back")
    assert say(cars, "").data["dataset"]["rows"] == 3


def test_a_class_is_explained_by_its_card(chat):
    assert "Helen would not like" in flat(say(chat, "dating", "what is didntLike?"))


def test_a_valid_answer_comes_before_a_plain_word():
    chat = loaded("side,x,label\nback,1,a\nnext,2,b\nwhy,3,a\nback,4,b\n", "label=label")
    for word in ("back", "next", "why"):
        assert verdict(chat, word, "1", "1")["query"]["side"] == word


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("、help", "/help"),
        ("／ｋ　３", "/k 3"),
        ("/lesson １", "/lesson 1"),
        ("/evaluate holdout ２０％", "/evaluate holdout 20%"),
        ("/tune １－９", "/tune 1-9"),
        ("hp＝150 city＿mpg＝２７", "hp=150 city_mpg=27"),
        ("hp＝３１５，city_mpg＝２１", "hp=315 city_mpg=21"),
        ("150、27", "150,27"),
        ("１５０　27。5", "150 27.5"),
        ("what is k？", "what is k?"),
    ],
)
def test_wide_characters_work_as_narrow_ones(wide, narrow):
    assert say(Session(), "１", wide, "/k").text == say(Session(), "1", narrow, "/k").text


def test_paths_and_names_keep_their_wide_characters(chat):
    name = write("길이,무게,색，깔,종\n1,2,红，白,a\n2,3,蓝,a\n8,9,蓝,b\n", "물고기（１） ２반.csv")
    summary = say(chat, f"/load {name} label＝종 features=길이，무게").data["dataset"]
    assert summary["features"] == ["길이", "무게"]
    say(chat, "/features 색，깔")
    assert verdict(chat, "红，白", "１")["query"] == {"색，깔": "红，白"}
    for line in ["/save 作业１", "/plot to=图（１）", "/predict 数据（１）/新", '/load "ａ，ｂ"']:
        assert narrowed(line, []) == line


def test_chinese_wraps_between_characters_and_keeps_its_punctuation():
    text = "k 是参加投票的近邻个数（由你选择），用 /tune 可以找到合适的 k。" * 3
    for width in range(12, 60):
        lines = wrapped(text, width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert all(width - 7 <= width_of(line) <= width for line in lines[:-1])
        assert not any(line[0] in "，。）" or line[-1] == "（" for line in lines)
