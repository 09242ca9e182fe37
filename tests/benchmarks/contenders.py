"""The product and its peers. Each function prepares, untimed, and returns the work to time."""

import sys

import numpy as np

from tests.benchmarks.samples import table

K = 5


def _search_data(shape, queries, rows, features):
    return *table(shape, rows, features), table(shape, queries, features, seed=1)[0]


def _majority(labels):
    return np.stack([(labels == name).sum(axis=1) for name in range(3)]).argmax(axis=0)


def knn_repl(size, metric, voting):
    from knn_repl.core import Classifier, Rules

    rows, labels, queries = _search_data(*size)
    text = np.arange(size[3]) >= size[3] - 2 if size[0] == "text" else None
    return lambda: Classifier(rows, labels, Rules("none", metric, voting), text=text).predict(
        queries, K
    )


def scikit_learn(size, metric, voting):
    from sklearn.neighbors import KNeighborsClassifier

    rows, labels, queries = _search_data(*size)

    def encoded(values):
        if size[0] != "text":
            return values
        return np.c_[values[:, :-2], np.eye(4)[values[:, -2:].astype(int)].reshape(-1, 8) / 2**0.5]

    model = KNeighborsClassifier(K, metric=metric, weights=voting, n_jobs=-1)
    return lambda: model.fit(encoded(rows), labels).predict(encoded(queries))


def faiss(size, metric, voting):
    from faiss import IndexFlatL2

    rows, labels, queries = _search_data(*size)

    def work():
        index = IndexFlatL2(rows.shape[1])
        index.add(rows.astype(np.float32))
        return _majority(labels[index.search(queries.astype(np.float32), K)[1]])

    return work


def bare_product(size, metric, voting):
    """No classifier: only the 32-bit matrix product that any exact scan needs. It is a floor."""
    rows, _, queries = (part.astype(np.float32) for part in _search_data(*size))
    scores = np.empty((1000, 2000), np.float32)

    def work():
        for asked in np.split(queries, len(queries) // 1000):
            for some in np.split(rows, len(rows) // 2000):
                np.matmul(asked, some.T, out=scores)

    return work


def scipy(size, metric, voting):
    from scipy.spatial import cKDTree

    rows, labels, queries = _search_data(*size)
    quickest = {"balanced_tree": False, "compact_nodes": False}
    return lambda: _majority(labels[cKDTree(rows, **quickest).query(queries, K, workers=-1)[1]])


def pykdtree(size, metric, voting):
    from pykdtree.kdtree import KDTree

    rows, labels, queries = _search_data(*size)
    return lambda: _majority(labels[KDTree(rows).query(queries, K)[1]])


def one_more_query(ours):
    """200 queries, one call each, on a classifier that is already fitted."""
    from sklearn.neighbors import KNeighborsClassifier

    from knn_repl.core import TIE, Classifier, Rules

    rows, labels, queries = _search_data("gaussian", 200, 1000, 3)
    if ours:
        model = Classifier(rows, labels, Rules("none"))
        return lambda: [TIE if (w := model.classify(q, K).winner) is None else w for q in queries]
    model = KNeighborsClassifier(K).fit(rows, labels)  # for one query, one core is faster
    return lambda: [model.predict(query[None])[0] for query in queries]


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


def command(path, setup, line):
    """One line of the conversation, with its text."""
    session = _session(path)
    if setup is None:  # find a query that ties with k=2, and leave it waiting for k
        next(n for n in range(99) if session.send(f"0 {n} 1", "2").data["verdict"]["tied"])
    assert "error" not in session.send(*setup or []).data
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
