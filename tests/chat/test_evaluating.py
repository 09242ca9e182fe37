"""/evaluate, /mistakes and /tune."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest
from sklearn import metrics, model_selection, preprocessing
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from knn_repl.analysis.evaluate import evaluate
from knn_repl.analysis.model import train
from knn_repl.analysis.splitting import split_rows
from knn_repl.analysis.tune import final_test, tune
from knn_repl.core import splits
from knn_repl.datasets.cards import DATA
from knn_repl.datasets.dataset import load
from knn_repl.replies import as_record
from knn_repl.views.text import text_lines
from tests.helpers import flat, loaded, on_a_line, refusal, say, table, tables, verdict, write

SCALERS = {
    "minmax": [preprocessing.MinMaxScaler()],
    "zscore": [preprocessing.StandardScaler()],
    "sigmoid": [preprocessing.StandardScaler(), preprocessing.FunctionTransformer(expit)],
    "none": [],
}


def random_rows(chat, gaps=False):
    dice = np.random.default_rng(4)
    rows, labels = dice.lognormal(size=(60, 3)) * [1, 3, 9], dice.choice(["A", "B"], 60)
    rows[[3, 20, 41] if gaps else [], 1] = np.nan
    say(
        chat,
        table([[*row, label] for row, label in zip(rows, labels, strict=True)], "a,b,c,label"),
        "",
    )
    return rows, labels


def counts(response):
    return [response.data["evaluation"][key] for key in ("right", "wrong", "tied")]


def guesses(chat, line):
    return [row["predicted"] for row in tables(say(chat, f"{line} rows"))["predictions"]]


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("scale", SCALERS)
@pytest.mark.parametrize("method", ["cv 5", "loo"])
def test_equals_a_scikit_learn_pipeline(chat, method, scale, gaps):
    rows, labels = random_rows(chat, gaps)
    say(chat, f"/set scale {scale}")
    tests = np.arange(60)[:, None] if method == "loo" else splits.folds((labels == "B") * 1, 5, 0)
    folds = [(splits.others(test, 60), test) for test in tests]
    scores = say(chat, f"/tune 1-5 {method}").data["tuning"]["scores"]
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), *SCALERS[scale], KNeighborsClassifier(3)
    )
    theirs = model_selection.cross_val_predict(pipeline, rows, labels, cv=folds)
    assert guesses(chat, f"/evaluate {method} k=3") == theirs.tolist()
    assert scores[2]["right"] == (theirs == labels).sum()
    assert scores[2]["training_accuracy"] == pipeline.fit(rows, labels).score(rows, labels)


def test_the_figures_equal_scikit_learns(chat):
    _, labels = random_rows(chat)
    predicted = guesses(chat, "/evaluate k=3")
    ours = say(chat, "/evaluate k=3").data["evaluation"]
    assert [list(row.values()) for row in ours["confusion"].values()] == metrics.confusion_matrix(
        labels, predicted
    ).tolist()
    assert ours["balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(labels, predicted)
    )
    for key, theirs in zip(
        ("precision", "recall", "f1"),
        metrics.precision_recall_fscore_support(labels, predicted, average=None),
        strict=False,
    ):
        assert [own[key] for own in ours["classes"].values()] == pytest.approx(theirs)
    assert ours["interval"] == pytest.approx(
        tuple(binomtest(ours["right"], 60).proportion_ci(method="wilson"))
    )
    assert ours["baseline"] == max((labels == "A").mean(), (labels == "B").mean())


@pytest.mark.parametrize(
    "setting", ["seed 3", "voting distance", "equidistant first", "equidistant all", "ties nearest"]
)
@pytest.mark.parametrize("method", ["cv 4", "loo", "holdout 30%", "train"])
def test_each_tune_score_equals_evaluate_on_data_full_of_ties(chat, method, setting):
    dice = np.random.default_rng(0)
    say(chat, table(dice.integers(3, size=(200, 3)), "a,b,label"), "", f"/set {setting}")
    scores = say(chat, f"/tune 2-30 {method}").data["tuning"]["scores"]
    for score in scores[::3]:
        assert counts(say(chat, f"/evaluate {method} k={score['k']}")) == [
            score["right"],
            score["wrong"],
            score["tied"],
        ]


def test_a_row_is_never_its_own_neighbour_but_its_duplicate_is():
    assert counts(say(on_a_line("1A 2B 4A"), "/evaluate loo k=1")) == [0, 3, 0]
    assert counts(say(on_a_line("1A 1A 2B"), "/evaluate loo k=1")) == [2, 1, 0]


@pytest.mark.parametrize("scale", SCALERS)
def test_an_outlier_in_a_test_row_changes_no_other_prediction(chat, scale):
    rows, labels = random_rows(chat)
    say(chat, f"/set scale {scale}")
    before = guesses(chat, "/evaluate first 20 k=3")
    rows[0, 0] = 1e6
    say(
        chat,
        "/load "
        + table([[*row, label] for row, label in zip(rows, labels, strict=True)], "a,b,c,label"),
        "",
        f"/set scale {scale}",
    )
    assert guesses(chat, "/evaluate first 20 k=3")[1:] == before[1:]


def test_random_splits_are_stratified_and_seeded(cars):
    def tested(*lines):
        return tables(say(cars, *lines, "/evaluate holdout 20% rows"))["predictions"]

    first = tested()
    assert sorted(np.unique([row["true"] for row in first], return_counts=True)[1]) == [15, 15, 30]
    assert tested() == first != tested("/set seed 1")


def test_too_good_and_lopsided_tests_say_so(chat):
    assert "too good" in say(chat, "iris", "/evaluate train").text
    text = flat(say(chat, "/evaluate last 50"))
    assert (
        "never predicted: virginica. Never tested: setosa, versicolor. The file is sorted" in text
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/evaluate first 50% k=151", "from 1 to 150"),
        ("/evaluate cv 1", "from 2 to 300"),
        ("/evaluate holdout 100%", "below 100%"),
        ("/evaluate holdut", "Did you mean holdout?"),
        ("/evaluate loo 3", "does not go with loo"),
        ("/tune 1-271", "from 1 to 270"),
        ("/tune 9-3", "3-9"),
        ("/mistakes", "/evaluate first"),
    ],
)
def test_refusals(cars, line, cause):
    assert cause in refusal(cars, line)


def test_classes_smaller_than_the_fold_count_work():
    response = say(on_a_line("1A 2A 3A 4A 5A 6A 7A 8A 9A 20B 21B 40C"), "/evaluate cv 10 k=1")
    assert counts(response) == [11, 1, 0]
    assert "can never be right: C" in flat(response)


def test_evaluate_on_another_file():
    write("label,x\na,1.2\nB,1.4\nC,9\n,3\nB,?\n", "test.csv")
    response = say(on_a_line("1A 5B"), "/evaluate file test.csv k=1")
    assert counts(response) == [1, 2, 0]
    assert "Left out 2 test rows (line 5: no label, line 6: " in flat(response)
    assert "never predicted: C" in flat(response)


def test_a_mistake_can_be_opened(cars):
    wrong = sum(counts(say(cars, "/evaluate loo"))[1:])
    assert f"{wrong - 30} more rows. Add show=all" in say(cars, "/mistakes").text
    mistakes = tables(say(cars, "/mistakes show=all"))["mistakes"]
    assert len(mistakes) == wrong
    for mistake in mistakes[:10]:
        assert (
            verdict(cars, "/new", f"row {mistake['line']}", "5")["winner"] or "(tie)"
        ) == mistake["predicted"]


def test_tune_makes_the_smallest_best_k_the_default(chat):
    response = say(chat, "iris", "/tune all")
    tuning, ranking = response.data["tuning"], tables(response)["ranking"]
    most = max(score["accuracy"] for score in tuning["scores"])
    assert tuning["best_k"] == min(
        score["k"] for score in tuning["scores"] if score["accuracy"] == most
    )
    assert "optimistic" in response.text
    say(chat, "row 2")
    assert chat.prompt == f"k [{tuning['best_k']}]> "
    say(chat, *(f"/set {name} {ranking[0][name]}" for name in ("scale", "metric", "voting")))
    accuracy = say(chat, f"/evaluate k={ranking[0]['k']}").data["evaluation"]["accuracy"]
    assert f"{accuracy:.1%}" == ranking[0]["accuracy"]
    assert accuracy >= most


def test_the_final_test_uses_rows_that_tuning_never_saw(cars):
    response = say(cars, "/tune test=20%")
    assert response.data["tuning"]["total"] == 240
    assert f": {counts(say(cars, '/evaluate holdout 20%'))[0]} right" in flat(response)


def test_the_final_test_scores_the_winning_settings(chat):
    response = say(chat, "wine", "/set scale none", "/tune all 1-9 cv 3 test=20%")
    winner, final = tables(response)["ranking"][0], response.data["final"]
    assert final["settings"]["scale"] == winner["scale"] != "none"
    say(chat, *(f"/set {name} {winner[name]}" for name in ("scale", "metric", "voting")))
    again = say(chat, f"/evaluate holdout 20% k={winner['k']}").data["evaluation"]
    assert final["score"]["accuracy"] == again["accuracy"] > 0.9


def test_a_tie_earns_what_a_fair_draw_would():
    write("x,label\n2,A\n2,C\n1,A\n9,C\n", "test.csv")
    chat = on_a_line("1A 3B 9C")
    test = say(chat, "/evaluate file test.csv k=1").data["evaluation"]
    assert [test[key] for key in ("right", "wrong", "tied", "accuracy")] == [2, 0, 2, 2.5 / 4]
    assert test["classes"]["A"] == {"rows": 2, "precision": 0.75, "recall": 0.75, "f1": 0.75}
    assert test["balanced_accuracy"] == (0.75 + 0.5) / 2
    scores = say(chat, "/tune file test.csv").data["tuning"]["scores"]
    assert [score["accuracy"] for score in scores[::2]] == pytest.approx([2.5 / 4, 1 / 3])
    errors = say(chat, "/plot tune").replies[-1].scene.panels[0].ys
    assert errors[3:] == pytest.approx([100 - 100 * score["accuracy"] for score in scores])


@pytest.mark.parametrize("method", ["", "loo", "holdout 50%", "shuffle", "first 4", "train"])
def test_the_usual_k_is_never_refused(method):
    chat = on_a_line("1A 2A 3A 8B 9B")
    assert say(chat, f"/evaluate {method}").data["evaluation"]["k"] == 1
    test = say(chat, "/k 5", f"/evaluate {method}").data["evaluation"]
    assert test["k"] == test["split"]["trained"]


@pytest.mark.parametrize(
    "line", ["/tune train test=50%", "/tune test=1", "/evaluate", "/evaluate cv 2", "/plot tune"]
)
def test_one_row_cannot_be_split(line):
    assert "at least two rows" in refusal(loaded("x,label\n1,A\n", "label=2 features=1"), line)


def test_a_report_on_three_classes_leaves_room_on_the_screen(cars):
    response = say(cars, "/evaluate k=4")
    assert response.data["evaluation"]["tied"]
    assert len(response.lines) <= 17
    report = response.replies[0]._replace(parts=("counts", "baseline"))
    assert len(text_lines(report, 80)) == 2


def test_equally_common_classes_share_the_baseline():
    text = say(on_a_line("1A 2A 3B"), "/evaluate first 1").text
    assert "Baseline 50.0%: guess any of the equally common classes." in text


def test_mistakes_have_names_beside_their_lines():
    chat = loaded("name,x,label\nAnn,1,A\nBo,2,A\nCy,4,B\nDi,9,B\n", "name=name")
    (row,) = tables(say(chat, "/evaluate loo k=1", "/mistakes"))["mistakes"]
    assert row == {"line": 4, "name": "Cy", "true": "B", "predicted": "A", "x": 4}
    write("x,name,label\n9,Ed,B\n8,Flo,A\n", "test.csv")
    (row,) = tables(say(chat, "/evaluate file test.csv k=1", "/mistakes"))["mistakes"]
    assert (row["line"], row["name"]) == (3, "Flo")


def test_the_tip_and_the_live_view_name_the_right_row_of_a_typed_table(chat):
    say(chat, "/table label=class", "Obs x class", "1 1 A", "2 2.5 A", "3 4.5 B", "4 9 B", "")
    tip = flat(say(chat, "/evaluate loo k=1", "/mistakes"))
    assert verdict(chat, tip.partition("type ")[2].partition(",")[0], "1")["line"] == 4
    view = say(chat, "/plot regions").replies[-1].live
    assert verdict(chat, *view.typed_lines())["line"] == 4


def test_mistaken_digits_are_drawn(chat):
    response = say(chat, "digits", "/evaluate first 300", "/mistakes")
    assert response.data["drawing"]["kind"] == "pictures"
    assert "predicted" in response.text
    assert not tables(response)


def test_a_test_file_with_none_of_the_classes_is_refused():
    write("x,label\n1,yes\n5,no\n", "test.csv")
    assert "yes" in refusal(on_a_line("1A 5B"), "/evaluate file test.csv")


def measurements():
    dice = np.random.default_rng(5)
    rows = dice.normal(size=(50, 3)) * [1, 3, 9]
    targets = rows @ [3, 1, 0.1] + dice.normal(size=50)
    text = "".join(",".join(map(str, row)) + "\n" for row in np.column_stack([rows, targets]))
    return rows, targets, loaded("a,b,c,y\n" + text, "target=y")


def squared(distances):
    return 1 / np.maximum(distances, 1e-100) ** 2


@pytest.mark.parametrize("voting", ["uniform", "distance", "squared"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize("kind", [KNeighborsClassifier, KNeighborsRegressor])
def test_every_metric_and_voting_equals_scikit_learn(chat, kind, metric, voting):
    if kind is KNeighborsClassifier:
        rows, truth = random_rows(chat)
    else:
        rows, truth, chat = measurements()
    say(chat, f"/set metric {metric}", f"/set voting {voting}", "/set seed 42")
    model = kind(3, metric=metric, weights=squared if voting == "squared" else voting)
    known, asked, answers, true = model_selection.train_test_split(
        rows, truth, test_size=0.33, random_state=42
    )
    theirs = make_pipeline(*SCALERS["minmax"], model).fit(known, answers).predict(asked)
    if kind is KNeighborsClassifier:
        expected = {"accuracy": metrics.accuracy_score(true, theirs)}
    else:
        expected = {
            "mae": metrics.mean_absolute_error(true, theirs),
            "rmse": metrics.root_mean_squared_error(true, theirs),
            "r2": metrics.r2_score(true, theirs),
        }
    tested = as_record(say(chat, "/evaluate shuffle 33% k=3").replies[0])
    tuned = say(chat, "/tune 1-4 shuffle 0.33").data["tuning"]["scores"][2]
    for ours in (tested, tuned):
        assert {name: ours[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("voting", ["uniform", "distance", "squared"])
def test_hamming_equals_scikit_learn(chat, voting):
    rows = np.tril(np.ones((12, 12), int))  # each row differs from the first in one more place
    targets = np.arange(12) ** 2 + 0.5
    header = ",".join(f"f{n}" for n in range(12))
    name = table([[*row, y] for row, y in zip(rows, targets, strict=True)], header + ",y")
    say(chat, f"/load {name} target=y features=2-12")
    say(chat, "/set metric hamming", f"/set voting {voting}", "/set scale none")
    model = KNeighborsRegressor(
        3, metric="hamming", weights=squared if voting == "squared" else voting
    )
    theirs = model.fit(rows[3:], targets[3:]).predict(rows[:3])
    assert guesses(chat, "/evaluate first 3 k=3") == pytest.approx(theirs)
    mae = say(chat, "/tune 3-3 first 3").data["tuning"]["scores"][0]["mae"]
    assert mae == pytest.approx(np.abs(theirs - targets[:3]).mean())


@pytest.mark.parametrize(
    "method", ["cv 4", "loo", "holdout 9", "last 20%", "train", "file data.csv"]
)
def test_regression_works_with_every_method(method):
    chat = measurements()[2]
    tuning = say(chat, f"/tune 2-6 {method}").data["tuning"]
    best = min(tuning["scores"], key=lambda score: score["rmse"])
    test = say(chat, f"/evaluate {method}").data["regression"]
    assert (test["k"], test["rmse"]) == (best["k"], pytest.approx(best["rmse"]))
    assert test["rmse"] < test["baseline"]["rmse"]
    errors = [abs(row["error"]) for row in tables(say(chat, "/mistakes show=all"))["mistakes"]]
    assert errors == sorted(errors, reverse=True)
    assert np.mean(errors) == pytest.approx(test["mae"])


def test_the_regression_baseline_is_the_training_mean():
    chat = loaded("x,y\n1,10\n2,20\n4,60\n", "target=y")
    test = say(chat, "/evaluate last 1 k=1").data["regression"]
    assert (test["mae"], test["r2"], test["baseline"]["mae"]) == (40, None, 45)


def test_regression_ranks_settings_by_rmse():
    response = say(measurements()[2], "/tune all 1-5 cv 2 test=10 show=all")
    ranking = tables(response)["ranking"]
    assert [row["rmse"] for row in ranking] == pytest.approx(sorted(row["rmse"] for row in ranking))
    assert {"cosine", "hamming"} < {row["metric"] for row in ranking}
    assert response.data["final"]["k"] == ranking[0]["k"]
    assert "RMSE" in flat(response).partition("Final test")[2]


def test_python_gives_what_the_conversation_gives(chat):
    iris = load(DATA / "iris.csv")
    model, split = train(iris), split_rows(iris, "cv", 5, reserve=0.2)
    data = say(chat, "iris", "/tune cv 5 test=20%").data
    tuning = tune(model, split)
    assert as_record(tuning) == data["tuning"]
    assert as_record(final_test(model, split, tuning.best_k)) == data["final"]
    expected = say(chat, "/evaluate k=3").data["evaluation"]
    assert as_record(evaluate(model, split_rows(iris), k=3)) == expected


def test_an_interrupted_job_changes_nothing(cars):
    def interrupt(done):
        raise KeyboardInterrupt

    say(cars, "150")
    before, cars.chat.report = cars.chat.state, interrupt
    with pytest.raises(KeyboardInterrupt):
        cars.send("/tune")
    assert cars.chat.state is before


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("cross-validation 3", "3-fold cross-validation (seed 0)"),
        ("folds 4", "4-fold cross-validation (seed 0)"),
        ("leave-one-out", "leave-one-out"),
        ("holdout 2", "a random 2 rows (seed 0), trained on the other 2"),
        ("last 1", "the last 1 row, trained on the other 3"),
    ],
)
def test_the_method_is_named_in_text_and_in_json(method, words):
    response = say(on_a_line("1A 2A 3B 4B"), f"/evaluate {method}")
    assert response.data["evaluation"]["method"] == words
    assert f"Tested on {words}." in response.text


def test_rows_of_a_test_file_that_are_left_out_or_filled_are_counted():
    chat = loaded("x,y,label\n1,1,a\n9,9,b\n")
    write("x,y,label\n1,,a\n2,,\n8,8,b\n", "test.csv")
    response = say(chat, "/evaluate file test.csv")
    split = response.data["evaluation"]["split"]
    assert (split["tested"], split["left_out"], split["filled"]) == (2, 1, 1)
    assert "Missing values in 1 row were filled" in flat(response)


@pytest.mark.parametrize(("rows", "is_sorted"), [("1A 2A 3B 4B", True), ("1A 2B 3A 4B", False)])
def test_only_a_sorted_file_is_called_sorted(rows, is_sorted):
    assert ("sorted by class" in flat(say(on_a_line(rows), "/evaluate last 1"))) == is_sorted
