"""/load: defaults, options, the label question, the summary, cards and DataFrames."""

import shutil

import numpy as np
import pandas as pd
import pytest

from knn_repl.datasets.cards import DATA, built_in_cards, card_texts
from knn_repl.datasets.dataset import load
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.views.lines import plain
from tests.helpers import flat, loaded, refusal, say, table, tables, verdict, write

GAPS = "x,colour,label\n1,red,a\n2,red,a\n?,blue,b\n9,,b\n8,red,b\n?,red,c\n"
FISH = "kind,length,weight\n" + "".join(
    f"{kind},{10 + 3 * n},{50 + 7 * n * n}\n" for n, kind in enumerate(["ray", "eel", "cod"] * 4)
)


def summary(chat, *lines):
    return say(chat, *lines).data["dataset"]


def test_a_users_missing_values_are_filled_and_named_by_column():
    chat = loaded(GAPS)
    found = chat.loading.data["dataset"]
    assert (found["rows"], found["skipped"]) == (6, 0)
    assert found["filled"] == {"x": {"rows": 2, "value": 5}, "colour": {"rows": 1, "value": "red"}}
    assert "x = 5 (2 rows), colour = red (1 row)" in flat(chat.loading)


def test_skipping_names_a_class_that_vanishes():
    response = say(loaded(GAPS), "/set missing skip")
    assert (response.data["dataset"]["rows"], response.data["dataset"]["vanished"]) == (3, ["c"])
    assert "3 rows left out, missing x or colour: lines 4, 5, 7." in flat(response)
    assert "No row of the class c is left" in flat(response)


def test_a_row_with_no_feature_is_left_out():
    found = loaded(GAPS + "?,,a\n").loading.data["dataset"]
    assert found["left_out"] == {"no values": {"rows": 1, "lines": [8]}}


def test_built_in_datasets_skip(chat):
    assert {card.missing for card in built_in_cards().values()} == {"skip"}
    assert summary(chat, "penguins")["skipped"] == 2


@pytest.mark.parametrize(("name", "rows", "classes"), [("labor", 57, 2), ("soybean", 683, 19)])
def test_public_files_keep_every_row_and_class(chat, outside, name, rows, classes):
    found = summary(chat, f"/load {outside / name}.arff", "")
    assert (found["rows"], len(found["classes"])) == (rows, classes)


@pytest.mark.parametrize(("rows", "k"), [(1, 1), (4, 1), (8, 1), (9, 3), (24, 3), (25, 5), (99, 5)])
def test_the_default_k_suits_the_size(chat, rows, k):
    name = table([[n * n, "ab"[n % 2]] for n in range(rows)], "x,label")
    assert summary(chat, f"/load {name} label=label")["k"] == k
    assert verdict(chat, "0", "")["k"] == k


def test_earlier_options_stay(chat):
    write("x;y;kind;group\n1,200;2;a;p\n3,400;7;b;p\n5,600;4;a;q\n")
    say(chat, "/load data.csv decimal=point features=x,group", "/load label=kind")
    assert chat.chat.state.dataset.rows[:, 0].tolist() == [1200, 3400, 5600]
    assert summary(chat, "/load label=group")["features"] == ["x"]
    assert summary(chat, "/load features=y")["label"] == "group"
    assert summary(chat, "/load target=x")["target"]["high"] == 5600


def test_the_label_question_shows_what_its_candidates_hold(chat):
    rows = [[n * n, "mf"[n % 2], ["no", "yes"][n > 6]] for n in range(10)]
    say(chat, table(rows, "x,sex,sold"))
    hint = [plain(line) for line in chat.hint()]
    assert chat.prompt == "label [sold]> "
    assert hint[1:] == ["  sold: no 7, yes 3", "  sex: f 5, m 5"]


def test_the_summary_reports_lines_passed_over_and_a_guessed_encoding():
    rows = "".join(f"{n},{n * n},{['가솔린', '디젤', '하이브리드'][n % 3]}\n" for n in range(30))
    response = loaded(f"# 자동차\n# 연료\n마력,도심연비,연료\n{rows}".encode("cp949")).loading
    assert response.data["dataset"]["reading"]["passed_over"] == [1, 2]
    assert "encoding=" in flat(response)
    assert "1, 2" in flat(response) or "1 and 2" in flat(response)


def test_na_as_a_class_is_kept_by_the_option_that_the_summary_gives():
    chat = loaded("x,region\n1,EU\n2,EU\n8,NA\n9,NA\n5,AS\n")
    assert "/load keep=NA" in flat(chat.loading)
    assert not chat.loading.data["dataset"]["questions"]
    assert summary(chat, "/load keep=NA", "")["classes"]["NA"] == 2


def test_only_some_classes():
    chat = loaded(FISH, "label=kind classes=COD,eel")
    assert chat.loading.data["dataset"]["classes"] == {"cod": 4, "eel": 4}
    assert "4 rows of other classes are left out." in flat(chat.loading)
    assert "no class 'eal'. Did you mean eel?" in refusal(chat, "/load classes=eal")
    assert "left out (another class)" in refusal(chat, "row 2")


@pytest.mark.parametrize("options", ["", "label=kind"])
def test_regression_on_one_class(options):
    found = loaded(FISH, f"target=weight classes=cod {options}").loading.data["dataset"]
    assert (found["rows"], found["features"], found["classes"]) == (4, ["length"], {})


def test_a_label_that_is_a_measurement_is_estimated_unless_it_is_text():
    chat = loaded(FISH, "label=weight features=length")
    assert "/load text=weight" in flat(chat.loading)
    assert say(chat, "11", "2").data["estimate"]["value"] == 53.5
    assert len(summary(chat, "/load text=weight")["classes"]) == 12
    assert summary(chat, "/load target=weight")["target"]["low"] == 50


def test_many_numbered_classes_are_classes():
    chat = loaded("x,person\n" + "".join(f"{n / 7},{n % 40}\n" for n in range(400)), "label=2")
    assert len(chat.loading.data["dataset"]["classes"]) == 40


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("target=kind", "kind holds words"),
        ("target=weight label=kind", "not both"),
        ("target=weight features=weight", "cannot be a feature too"),
        ("label=kind name=nom", "no column 'nom'"),
    ],
)
def test_bad_options_keep_the_dataset(cars, options, cause):
    assert cause in refusal(cars, f"/load {write(FISH)} {options}")


def test_the_first_prompt_shows_a_regression_that_works(chat):
    [offer] = [line for line in map(plain, chat.hint()) if "regression" in line]
    assert summary(chat, offer.partition("try: ")[2])["target"]["high"] == 6300
    assert chat.chat.state.dataset.label_unit == "g"


def test_a_card_for_regression(chat):
    write('target = "weight"\nk = 2\nmissing = "skip"\n[features]\nlength = {}', "data.toml")
    assert summary(chat, write(FISH + "eel,?,5\n"))["skipped"] == 1
    assert say(chat, "11", "").data["estimate"]["value"] == 53.5
    assert len(summary(chat, "/load label=kind")["classes"]) == 3


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        ('missing = "drop"', "missing must be skip or fill"),
        ('label = "kind"\ntarget = "weight"', "not both"),
        ('target = "mass"', "target names 'mass'"),
        ("picture_width = 3", "picture 3 pixels wide"),
    ],
)
def test_a_wrong_card_is_refused(cars, card, cause):
    write(card, "data.toml")
    assert cause in refusal(cars, f"/load {write(FISH)}")


def test_a_picture_needs_no_list_of_features(chat):
    shutil.copy(DATA / "digits.csv", "mine.csv")
    write("picture_width = 8", "mine.toml")
    say(chat, "mine.csv", "")
    assert chat.chat.state.dataset.picture_width == 8
    assert len(chat.chat.state.dataset.features) == 64  # also the pixels that are always blank
    say(chat, "/features 2-9")
    assert chat.chat.state.dataset.picture_width == 0


def test_only_built_in_texts_are_translated(chat):
    say(chat, "penguins", "/features body_mass_g island")
    dataset, texts = chat.chat.state.dataset, card_texts()
    own = [*dataset.names, *dataset.classes, *dataset.features[1].words, dataset.origin.card.title]
    assert all(isinstance(text, Term) and text in texts for text in own)
    assert not {"r1c1", "7", "", "audi"} & set(texts)
    say(chat, "/load cars1985 features=hp,make")
    assert [isinstance(name, Term) for name in chat.chat.state.dataset.names] == [True, False]
    mine = load(DATA / "cars.csv")
    assert not any(
        isinstance(t, Term) for t in [*mine.names, *mine.classes, mine.origin.card.title]
    )


def test_a_dataframe_loads_in_the_library_and_by_its_name(chat):
    frame = pd.DataFrame({"x": [0.1 + 0.2, 2, np.nan], "y": [1, 4, 2], "kind": ["a", "b", "b"]})
    assert load(frame, label="kind").rows.tolist() == [[0.1 + 0.2, 1], [2, 4]]
    assert len(load(frame, label="kind", missing="fill").rows) == 3
    with pytest.raises(Refusal, match="label="):
        load(frame)
    chat.chat.files.variables = {"pets": frame}
    assert summary(chat, "/load pets", "")["classes"] == {"b": 2, "a": 1}


def test_describing_a_regression():
    chat = loaded(FISH, "target=weight")
    found, frame = tables(say(chat, "/describe")), pd.read_csv("data.csv")
    assert [row["part"] for row in found["columns"]] == ["feature", "feature", "target"]
    assert found["statistics"][-1]["mean"] == pytest.approx(frame.weight.mean())
    assert found["correlations"] == [
        {"feature": "length", "correlation": pytest.approx(frame.length.corr(frame.weight))}
    ]
    rows = tables(say(chat, "/rows 1"))["rows"]
    assert rows == [{"line": 2, "kind": "ray", "length": 10, "weight": 50}]


def test_the_bream_and_the_smelt(chat, outside):
    options = "label=Species classes=Bream,Smelt features=Length,Weight"
    say(chat, f"/load {outside / 'fish.csv'} {options}", "/set scale none")
    assert verdict(chat, "25 150", "5")["votes"] == {"Smelt": 4, "Bream": 1}
    assert verdict(chat, "/set scale zscore", "/k 5")["votes"] == {"Bream": 5}


def test_options_alone_mend_the_file_that_was_just_refused(cars):
    write("x;y;kind\n1,125;1.250;a\n2,250;2.500;b\n")
    assert "decimal=comma" in refusal(cars, "/load data.csv label=kind")
    assert say(cars, "/load decimal=comma").data["dataset"]["name"] == "data.csv"
    refusal(cars, "/load iris label=nothing")
    say(cars, "1 1000", "1")
    assert say(cars, "/load features=x").data["dataset"]["name"] == "data.csv"


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ("12% 0.04 30%", "30% and 0.04"),
        ("$5 €7 $9", "$9 and €7"),
        ("12% 4 30%", None),
        ("$5 0.5 $9", None),
    ],
)
def test_a_column_in_several_units_is_named(cells, named):
    rows = "".join(f"{cell},{'ab'[n % 2]}\n" for n, cell in enumerate(cells.split()))
    text = flat(loaded(f"x,label\n{rows}", "label=label").loading)
    assert f"In x, {named} seem to be" in text if named else "units" not in text


@pytest.mark.parametrize("line", ["/distances", "/code", "/k 1", "/plot", "/why"])
def test_a_rows_query_is_forgotten_when_the_rows_change(line):
    chat = loaded("x,y,label\n2,5,a\n,6,b\n,7,b\n", "label=label features=x,y")
    say(chat, "row 2", "1", "/set missing skip")
    assert chat.chat.state.last is None
    assert chat.send(line).text
