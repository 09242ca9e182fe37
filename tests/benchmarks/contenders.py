"""The product and its peers. Each function prepares, untimed, and returns the work to time."""

import sys

import numpy as np

from tests.benchmarks.samples import search_data

K = 5


def knn_repl(data, rules):
    from knn_repl.core import Classifier, Regressor, Rules

    rows, truth, queries = search_data(*data, "regression" in rules)
    text = np.arange(data[3]) >= data[3] - 2 if data[0] == "text" else None
    kind = Regressor if "regression" in rules else Classifier
    settings = Rules(rules.get("scale", "none"), rules.get("metric", "euclidean"), ties="name")
    return lambda: kind(rows, truth, settings, text=text).predict(queries, K)


def _prepared(data, rules, rows, queries):
    """The rows and queries as a peer needs them: scaled, and with an axis for each word."""
    if data[0] == "text":
        return [
            np.c_[part[:, :-2], np.eye(4)[part[:, -2:].astype(int)].reshape(-1, 8) / 2**0.5]
            for part in (rows, queries)
        ]
    if "scale" in rules:
        low, span = rows.min(axis=0), np.ptp(rows, axis=0)
        return [(part - low) / span for part in (rows, queries)]
    return rows, queries


def scikit_learn(data, rules):
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

    rows, truth, queries = search_data(*data, "regression" in rules)
    kind = KNeighborsRegressor if "regression" in rules else KNeighborsClassifier

    def work():
        known, asked = _prepared(data, rules, rows, queries)
        model = kind(K, metric=rules.get("metric", "euclidean"), n_jobs=-1)
        return model.fit(known, truth).predict(asked)

    return work


def faiss(data, rules):
    from faiss import IndexFlatL2

    rows, labels, queries = search_data(*data)

    def work():
        known, asked = _prepared(data, rules, rows.astype(np.float32), queries.astype(np.float32))
        index = IndexFlatL2(known.shape[1])
        index.add(known)
        voters = labels[index.search(asked, K)[1]]
        return np.eye(labels.max() + 1)[voters].sum(axis=1).argmax(axis=1)

    return work


def disputes(data, rules, ours, theirs, peer):
    """How many answers differ. Each must have rows that are equally far at the k-th place."""
    from scipy.spatial.distance import cdist

    rows, _, queries = search_data(*data)
    rows, queries = _prepared(data, rules, rows, queries)
    different = np.flatnonzero(~np.isclose(ours, theirs, rtol=1e-9))
    metric = rules.get("metric", "euclidean").replace("manhattan", "cityblock")
    for number in different:
        query = queries[number]
        kth, next_one = np.sort(cdist([query], rows, metric)[0])[K - 1 : K + 1]
        rounding = 2e-6 * (query @ query) if peer == "faiss" else 0  # it works in 32 bits
        assert next_one**2 - kth**2 <= 1e-9 * kth**2 + rounding, f"query {number} differs"
    return len(different)


def cross_validation(name, ours):
    """Each row's prediction; None where the vote or the k-th place is tied."""
    from sklearn import datasets
    from sklearn.model_selection import cross_val_predict
    from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler

    from knn_repl.core import Classifier, Regressor, evaluation, splits

    rows, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
    kind, run = (
        (Classifier, evaluation.predictions)
        if name == "digits"
        else (Regressor, evaluation.estimates)
    )
    model = kind(rows, truth)
    plan = evaluation.on_splits(truth, splits.folds(model.strata, 10, 0))
    folds = [(splits.others(test, len(rows)), test) for test in plan.splits]
    if not ours:
        peer = KNeighborsClassifier(K) if kind is Classifier else KNeighborsRegressor(K)
        return lambda: cross_val_predict(make_pipeline(MinMaxScaler(), peer), rows, truth, cv=folds)
    tied = run(model, plan, K) == -1
    for train, test in folds:
        trained = model.changed(keep=train)
        tied[test] |= [len(trained.neighbours(row, K).rows) > K for row in rows[test]]
    return lambda: np.where(tied, None, run(kind(rows, truth), plan, K))


def one_more_query(ours):
    """200 queries, one call each, on a classifier that is already fitted."""
    from sklearn.neighbors import KNeighborsClassifier

    from knn_repl.core import Classifier, Rules

    rows, labels, queries = search_data("independent", 200, 1000, 3)
    if ours:
        model = Classifier(rows, labels, Rules("none"))
        return lambda: [model.classify(query, K).winner for query in queries]
    model = KNeighborsClassifier(K).fit(rows, labels)  # for one query, one core is faster
    return lambda: [model.predict(query[None])[0] for query in queries]


def hard_tables(name=None):
    """The names of some jobs that are hard for a search; or one job's table and settings."""
    dice = np.random.default_rng(0)
    gappy = np.where(dice.random((4000, 20)) < 0.05, np.nan, dice.normal(size=(4000, 20)))
    jobs = {
        "Leave-one-out with missing values, 4,000 x 20": (gappy, 3, {"missing": "fill"}),
        "Leave-one-out with 4,000 classes, 20,000 x 3": (dice.normal(size=(20_000, 3)), 4000, {}),
        "Leave-one-out with 500 words a feature, 10,000 x 8": (
            dice.integers(500, size=(10_000, 8)),
            3,
            {},
        ),
        "Leave-one-out with zscore, p=3 and `equidistant all`, 25,000 x 3": (
            dice.integers(30, size=(25_000, 3)),
            3,
            {"scale": "zscore", "metric": 3, "equidistant": "all"},
        ),
        "Leave-one-out with a median that jumps, 8,400 x 4": (
            np.c_[np.resize([0, 1] * 10 + [np.nan], 8400), dice.normal(size=(8400, 3))],
            3,
            {"missing": "fill"},
        ),
        "Leave-one-out with hamming on measurements, 10,000 x 4": (
            dice.normal(size=(10_000, 4)),
            3,
            {"metric": "hamming"},
        ),
    }
    return jobs[name] if name else list(jobs)


def hard_job(name, hard):
    """The job; or 10 folds of the same numbers, with three classes and the default settings."""
    from knn_repl.core import Classifier, Rules, evaluation, splits

    rows, classes, rules = hard_tables(name)
    labels = np.random.default_rng(1).integers(classes if hard else 3, size=len(rows))
    if hard:
        text, plan = ["words" in name] * rows.shape[1], evaluation.leave_one_out(labels)
        return lambda: evaluation.predictions(
            Classifier(rows, labels, Rules(**rules), text=text), plan, K
        )
    plan = evaluation.on_splits(labels, splits.folds(labels, 10, 0))
    return lambda: evaluation.predictions(Classifier(rows, labels, Rules(missing="fill")), plan, K)


def _session(path):
    from knn_repl.consoles.session import Session

    session = Session()
    session.send(f"/load {path} label=label")
    return session


def tune(path, ours):
    """The share right for k=1, where no vote can tie. /tune also scores the training rows."""
    session = _session(path)
    if ours:
        return lambda: session.send("/tune 1-50").data["tuning"]["scores"][0]["accuracy"]
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler

    from knn_repl.core import splits

    rows, labels = session.chat.state.dataset.rows, session.chat.state.dataset.labels
    folds = [(splits.others(test, len(rows)), test) for test in splits.folds(labels, 10, 0)]
    pipeline = make_pipeline(MinMaxScaler(), KNeighborsClassifier())
    grid = {"kneighborsclassifier__n_neighbors": range(1, 51)}
    search = GridSearchCV(pipeline, grid, cv=folds, n_jobs=-1, refit=False)
    return lambda: search.fit(rows, labels).cv_results_["mean_test_score"][0]


def command(path, line):
    """One line of the conversation, with its text."""
    session = _session(path)
    query = "0" + " 1" * (session.chat.state.dataset.rows.shape[1] - 1)
    assert "error" not in session.send(query, "5", "/new").data
    state = session.chat.state

    def work():
        session.chat.state = state._replace(model=state.model.changed())  # with no index built
        response = session.send(line)
        assert "error" not in response.data, response.text
        return len(response.text)

    return work


def live_frame():
    """One key in the live view at 100x30, as far as the text that goes to the terminal."""
    from knn_repl.consoles.live import screen
    from knn_repl.consoles.session import Session
    from knn_repl.consoles.style import fragments

    view = Session().send("dating", "40000 8 1", "3", "/plot regions").replies[-1].live

    def work():
        view.cycle("scale")  # the dearest key: it fits a new classifier
        return len(fragments(screen(view, 100, 30)))

    return work


def first_prompt():
    import pexpect

    def work():
        child = pexpect.spawn(sys.executable, ["-m", "knn_repl"], dimensions=(24, 80))
        child.expect("dataset>")
        children.append(child)  # closing takes a moment, which is not part of the wait
        child.kill(9)

    children = []
    return work
