"""From the first question to the verdict."""

import ast
import random
from pathlib import Path

import pytest

from knn_repl.chat.commands import all_commands
from knn_repl.datasets.cards import built_in_cards
from knn_repl.views.lines import plain
from knn_repl.wording import width_of
from tests.helpers import flat, loaded, on_a_line, refusal, say, tables, verdict, write


def test_the_questions_come_in_order_with_meaning_unit_and_range(chat):
    asked = []
    for line in ("1", "150", "27", "4", ""):
        say(chat, line)
        asked.append((chat.prompt, " ".join(map(plain, chat.hint()))))
    assert [prompt for prompt, _ in asked] == ["hp> ", "city_mpg> ", "k [5]> ", "k [5]> ", "hp> "]
    assert asked[1][1] == "City mileage (miles per gallon): 11 to 58 in the data"


def test_a_tie_asks_for_a_k_that_settles_it(cars):
    tie = say(cars, "150 27", "4")
    votes, message = tie.text.split("\n")
    assert ast.literal_eval(votes) == {"diesel": 2, "gasoline": 2}
    assert message.startswith("Tie between diesel and gasoline. Please choose a different k")
    assert all(verdict(cars, f"/k {k}")["winner"] for k in tie.data["verdict"]["try_k"])


def test_enter_after_a_tie_at_the_usual_k_does_not_tie_again(cars):
    assert verdict(cars, "/k 4", "150 27", "")["tied"]
    assert verdict(cars, "")["winner"]


@pytest.mark.parametrize("points", ["1A 3B", "3B 1A"])
def test_a_tie_that_no_k_settles_moves_on(points):
    chat = on_a_line(points)
    assert "Tie between A and B. No k settles it" in say(chat, "2", "1").text
    assert chat.prompt == "x> "


@pytest.mark.parametrize(
    ("points", "lines", "votes", "winner"),
    [
        ("0.1A 0.3B", ["0.2", "1"], {"A": 0.5, "B": 0.5}, None),
        ("1000000000A 1000000003B", ["1000000002", "1"], {"B": 1}, "B"),
        ("1A 1B 2B", ["/set voting distance", "1", "3"], {"A": 1, "B": 1}, None),
        ("1A 1.1A 1.2A 1.3A " + "5B " * 1200, ["1", "5"], {"A": 4, "B": 1}, "A"),
        ("0A 1A 1A -1B -1B", ["0", "3"], {"A": 2, "B": 1}, "A"),
        ("1A 4B", ["/set ties nearest", "2", "2"], {"A": 1, "B": 1}, "A"),
    ],
    ids=range(6),
)
def test_votes(points, lines, votes, winner):
    result = verdict(on_a_line(points), *lines)
    assert (result["votes"], result["winner"]) == (votes, winner)


def test_nothing_about_ties_happens_in_silence():
    assert "share the last 2 votes" in flat(say(on_a_line("0A 1A 1A -1B -1B"), "0", "3"))
    in_order = say(on_a_line("1A 3B"), "/set equidistant first", "2", "1")
    assert "the first of them in the file votes" in flat(in_order)
    assert "has the nearest row" in flat(say(on_a_line("1A 4B"), "/set ties nearest", "2", "2"))


@pytest.mark.parametrize("scale", ["minmax", "zscore", "sigmoid"])
def test_a_constant_column_adds_nothing_once_scaled(scale):
    settings = [f"/set scale {scale}", "/set voting distance"]
    plain_votes = verdict(on_a_line("1A 2B 5B"), *settings, "1.2", "3")["votes"]
    chat = loaded("x,c,label\n1,7,A\n2,7,B\n5,7,B\n", "features=x,c")
    assert verdict(chat, *settings, "1.2 900", "3")["votes"] == plain_votes


def test_classes_print_as_they_are():
    chat = loaded("x,label\n1,007\n2,1.10\n3,<=50K\n4,1.1\n5,None\n")
    assert say(chat, "1", "5").text.startswith(
        "{'007': 1, '1.1': 1, '1.10': 1, '<=50K': 1, 'None': 1}"
    )
    why = say(chat, "/why").text
    assert all(f" {name} " in why for name in ("007", "1.10", "<=50K"))


def test_the_verdict_uses_the_cards_words_and_tips_do_not_repeat(chat):
    first = say(chat, "dating", "40000 8 1", "")
    assert "Verdict: likely largeDoses (3 of 3 neighbours): Helen would like" in first.text
    assert "tip" in first.data
    assert "tip" not in say(chat, "40000 8 1", "").data


@pytest.mark.parametrize(
    "line",
    [
        *(
            "150 27",
            "150, 27",
            "150,27",
            "150\t27",
            "150;27",
            "[150, 27]",
            "１５０，２７",
            " 1.5e2  27.0 ",
        ),
        *("city_mpg=27 hp=150", "hp = 150, CITY_MPG = 27", "150\t27\tdiesel", "150,27,diesel"),
    ],
)
def test_a_query_on_one_line(cars, line):
    assert verdict(cars, line, "5")["query"] == {"hp": 150, "city_mpg": 27}


@pytest.mark.parametrize(
    "lines",
    [["150 hp", "27 mpg"], ["150HP", "27 miles per gallon"], ["150 horsepower 27 city_mpg"]],
)
def test_a_name_or_unit_may_follow_the_number(cars, lines):
    assert verdict(cars, *lines, "5")["query"] == {"hp": 150, "city_mpg": 27}


@pytest.mark.parametrize("word", ["linear", "line", "row", "rowing"])
@pytest.mark.parametrize("gap", [",", " ", ", "])
def test_a_word_that_starts_like_row_is_a_value(word, gap):
    chat = loaded(f"kernel,c,y\n{word},1,good\nrbf,2,bad\n{word},3,good\nrbf,5,bad\n", "label=y")
    assert verdict(chat, f"{word}{gap}2", "1")["query"] == {"kernel": word, "c": 2}


def test_back_asks_for_the_value_before(cars):
    assert "nothing to go back to" in refusal(cars, "back")
    assert verdict(cars, "1", "back", "150", "1", "back", "27", "5")["query"] == {
        "hp": 150,
        "city_mpg": 27,
    }
    say(cars, "row 2", "back")
    assert cars.prompt == "hp> "


def test_the_seed_and_the_language_need_no_dataset(chat):
    say(chat, "/set language en", "/set seed 7", "/set")
    assert "language must be" in refusal(chat, "/set language xx")
    assert "dataset first" in refusal(chat, "/set scale none")
    assert "seed is 7" in say(chat, "cars", "/set seed").text


def test_a_rows_missing_value_is_filled_but_a_typed_one_is_left_out():
    chat = loaded("x,y,label\n1,0,A\n5,9,B\n6,10,B\n7,10,B\n2,,A\n", "label=label")
    response = say(chat, "row 6", "1")
    assert "filled from the other rows: y 9.5" in flat(response)
    assert response.data["verdict"]["winner"] == "B"
    tested = tables(say(chat, "/evaluate loo k=1 rows"))["predictions"]
    assert tested[-1]["predicted"] == "B"
    assert verdict(chat, "2 ?", "2")["votes"] == {"A": 2}


def test_a_default_k_is_never_refused():
    chat = on_a_line("1A 2B 4A")
    assert verdict(chat, "/k 3", "row 2", "")["k"] == 2


def test_thousands_and_percent_are_one_value(chat):
    assert verdict(chat, "dating", "44,000", "12%", "0.5", "")["query"] == {
        "miles": 44000,
        "game": 12,
        "ice_cream": 0.5,
    }
    assert verdict(chat, "44,000 12% 0.5", "")["query"]["miles"] == 44000


def test_a_decimal_comma_is_understood_where_the_file_uses_one():
    chat = loaded("a;b;c;label\n1,5;2,5;1;A\n3,5;4,5;2;B\n")
    assert verdict(chat, "1,25", "2,5", "1.5", "1")["query"] == {"a": 1.25, "b": 2.5, "c": 1.5}


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        *(([], word, "hp needs a number") for word in ("fast", "nan", "inf", "", "1e999", "1_0")),
        ([], "150 27 3", "3 values, but a query has 2"),
        ([], "150 x", "city_mpg needs a number"),
        *(([], both, "could be 2 values or fewer") for both in ("44,000", "44 000", "150,270")),
        ([], "? ?", "at least one value"),
        ([], "hp=150 mpg=2", "no feature 'mpg'"),
        ([], "city_mpg=27", "No value for hp"),
        ([], "row 1", "from 2 to 301"),
        ([], "iris", "/load iris"),
        (["150"], "27 3", "takes one value"),
        (["150"], "2,5", "with a point"),
        (["/load iris"], "1 2 3", "3 values, but a query has 4"),
        *(
            (["150 27"], k, "k must be a whole number from 1 to 300")
            for k in ("0", "-1", "2.5", "301", "x")
        ),
        (["row 2"], "300", "from 1 to 299"),
        ([], "/evalute", "Did you mean /evaluate?"),
        ([], "/set scal none", "Did you mean scale?"),
        ([], "/set scale big", "minmax, zscore, sigmoid or none"),
        ([], "/set metric 0.5", "p>=1"),
        ([], "/weight hp -1", "from 0"),
        ([], "/features colour", "no column 'colour'"),
        ([], "/features fuel", "is the label"),
        ([], "/load cras", "Did you mean cars?"),
        ([], "/load cars lable=hp", "Did you mean label?"),
        ([], "/load nothing.csv", "no file nothing.csv"),
        ([], "/load .", "is a folder"),
        ([], "/why", "no vote"),
        ([], "/new please", "Write: /new"),
    ],
)
def test_bad_input_gets_one_line_and_the_same_question(cars, before, line, cause):
    say(cars, *before)
    assert cause in refusal(cars, line)


def test_earlier_answers_survive_refusals_and_commands(cars):
    cars.send("150", "oops", "/describe", "help", "/set scale zscore")
    assert verdict(cars, "27", "")["query"] == {"hp": 150, "city_mpg": 27}
    say(cars, "150", "/new")
    assert cars.prompt == "hp> "


def test_a_row_does_not_vote_on_itself():
    result = verdict(on_a_line("1A 2B 9A"), "row 2", "1")
    assert (result["winner"], result["truth"]) == ("B", "A")


def test_an_unknown_value_leaves_its_feature_out(cars):
    assert (
        verdict(cars, "150 ?", "7")["votes"] == verdict(cars, "/features hp", "150", "7")["votes"]
    )


def test_swapped_values_are_accepted_with_a_note(cars):
    assert "Did you swap hp and city_mpg?" in flat(say(cars, "27 150"))
    assert "swap" not in flat(say(cars, "/new", "5000 27"))
    assert say(cars, "/new", "150 27").text == "Dropped the query."


def test_text_features_take_words_in_any_case():
    chat = loaded("town,x,label\nNew York,1,A\nSeoul,1.1,B\nSeoul,5,A\nNew York,6,B\n")
    assert verdict(chat, "new york", "1", "1")["winner"] == "A"
    assert (
        verdict(chat, '"New York" 6', "1")["winner"]
        == verdict(chat, "New York, 6", "1")["winner"]
        == "B"
    )
    assert "Did you mean Seoul?" in refusal(chat, "Soul")


def test_load_resets_the_settings(cars):
    say(cars, "/set metric manhattan", "/weight hp 3", "/k 9", "/load cars")
    state = cars.chat.state
    assert (state.k, state.model.rules.metric, state.weights()) == (
        5,
        "euclidean",
        {"city_mpg": 10},
    )


@pytest.mark.parametrize("form", ["{}", "'{}'", '"{}"', "& '{}'", "file://{}", "escaped"])
def test_a_dropped_path_is_a_path(chat, form):
    path = Path(write("x,y\n1,A\n2,B\n", "my cars (1).csv")).absolute().as_posix()
    say(
        chat,
        path.translate({ord(c): "\\" + c for c in " ()"})
        if form == "escaped"
        else form.format(path),
    )
    assert chat.prompt == "label [y]> "


def test_a_windows_path_keeps_its_backslashes(chat):
    assert "cars.csv" in refusal(chat, r"C:\data\cars.csv")


@pytest.mark.parametrize("name", built_in_cards())
def test_every_command_fits_80_columns_on_every_built_in_dataset(chat, name):
    say(chat, name, "row 3", "1", "/new")
    lines = [
        "/why",
        "/describe",
        "/rows",
        "/rows 3 scaled",
        "/features",
        "/set",
        "/weight",
        "/evaluate rows",
    ]
    response = say(
        chat, *lines, "/mistakes", "/tune 1-3", "/plot", "/plot confusion", "/lesson", "/help"
    )
    assert max(map(width_of, response.text.split("\n"))) <= 80


def test_tables_align_with_korean_and_chinese():
    lines = say(
        loaded("종류,x,y\n가솔린,1,10\n柴油,2,200\nev,3,3\n", "label=1"), "/describe"
    ).text.split("\n")
    assert len({width_of(line) for line in lines[-4:]}) == 1


def test_help_explains_every_command(chat):
    assert all(
        all_commands()[name].summary[1:] in flat(say(chat, f"/help {name}"))
        for name in all_commands()
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_lines_never_crash(seed):
    dice = random.Random(seed)
    rows = [
        (
            dice.choice(["1", "2", "2.5", "?"]),
            dice.choice("pq "),
            dice.choice("0001"),
            dice.choice("ABC"),
        )
        for _ in range(dice.randint(1, 14))
    ]
    chat = loaded(
        "x,w,c,label\n1,p,0,A\n" + "".join(",".join(row) + "\n" for row in rows), "features=1-3"
    )
    words = "1 2 3 0 -1 1e150 1e-320 ? x w c p q row all cv loo first 50% 1-3 k=1 k=2"
    words += " rows pairs regions tune confusion scaled '\" = ,"
    words += " data.csv file test=2 show=1 train holdout"
    settings = [
        "scale zscore",
        "scale sigmoid",
        "scale none",
        "metric 50",
        "metric chebyshev",
        "voting distance",
    ]
    settings += [
        "equidistant first",
        "equidistant all",
        "ties nearest",
        "missing fill",
        "missing skip",
    ]
    commands = [
        f"/{name}" for name in all_commands() if name not in ("quit", "save", "lesson", "load")
    ]
    answered = 0
    for _ in range(250):
        some = " ".join(dice.choices(words.split(), k=dice.choice([0, 0, 1, 1, 2, 3])))
        line = dice.choice(
            [f"{dice.choice(commands)} {some}"] * 4
            + [some, "", "row 2", "1", "p", "/set " + dice.choice(settings)]
        )
        response = chat.send(line)
        assert "nan" not in response.text.split()
        answered += "verdict" in response.data
    assert answered
