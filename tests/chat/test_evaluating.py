"""/evaluate, /mistakes and /tune."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest
from sklearn import metrics, model_selection, preprocessing
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from knn_repl.core import splits
from tests.helpers import flat, on_a_line, refusal, say, table, tables, verdict, write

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
    say(chat, f"/set scale {scale}", "/set missing fill")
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


def test_flattering_and_lopsided_tests_say_so(chat):
    assert "flatters" in say(chat, "iris", "/evaluate train").text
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
    assert "Left out 2 test rows (line 5: no label, line 6: missing x)" in flat(response)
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
    most = max(score["right"] for score in tuning["scores"])
    assert tuning["best_k"] == min(
        score["k"] for score in tuning["scores"] if score["right"] == most
    )
    assert "optimistic" in response.text
    say(chat, "row 2")
    assert chat.prompt == f"k [{tuning['best_k']}]> "
    say(chat, *(f"/set {name} {ranking[0][name]}" for name in ("scale", "metric", "voting")))
    assert counts(say(chat, f"/evaluate k={ranking[0]['k']}"))[0] == max(
        row["right"] for row in ranking
    )


def test_the_final_test_uses_rows_that_tuning_never_saw(cars):
    response = say(cars, "/tune test=20%")
    assert response.data["tuning"]["total"] == 240
    assert f": {counts(say(cars, '/evaluate holdout 20%'))[0]} right" in flat(response)


def test_an_interrupted_job_changes_nothing(cars):
    def interrupt(done):
        raise KeyboardInterrupt

    say(cars, "150")
    before, cars.chat.report = cars.chat.state, interrupt
    with pytest.raises(KeyboardInterrupt):
        cars.send("/tune")
    assert cars.chat.state is before
