"""The last part of a script: a test on the very rows that /evaluate tests."""

from knn_repl.analysis.cautions import Method, method_sentence
from knn_repl.analysis.script_data import comment
from knn_repl.analysis.splitting import Split
from knn_repl.language import _

FIT = "predicted = model.fit(X_train, y_train).predict(X_test)"


def testing(split: Split) -> list[str]:
    """Split the rows, predict the tested ones, and print the score."""
    lines = [*comment(str(method_sentence(split.method))), "X, y = data[features], data[label]"]
    if split.method["name"] in ("cv", "holdout"):
        lines += _deck(split)
    lines += _predicting(split.method)
    if split.dataset.is_regression:
        return [
            *lines,
            "errors = predicted - y_test",
            "print(f'MAE: {errors.abs().mean():.6g}, RMSE: {(errors ** 2).mean() ** 0.5:.6g}')",
        ]
    return [*lines, "print(f'Accuracy: {(predicted == y_test).mean():.1%}')"]


def _deck(split: Split) -> list[str]:
    """The order in which core/splits.py deals the rows."""
    lines = [
        *comment(_("The rows are dealt in the same order as in knn_repl.")),
        f"deck = np.random.default_rng({split.method['seed']}).permutation(len(y))",
    ]
    by_class = "deck = deck[pd.factorize(y)[0][deck].argsort(kind='stable')]"
    return lines if split.dataset.is_regression else [*lines, by_class]


def _predicting(method: Method) -> list[str]:
    size, parts = method["tested"], "X_train, X_test, y_train, y_test"
    match method["name"]:
        case "cv":
            splits = f"PredefinedSplit(deck.argsort() % {method['folds']})"
        case "loo":
            splits = "LeaveOneOut()"
        case "train":
            return ["predicted, y_test = model.fit(X, y).predict(X), y"]
        case "shuffle":
            options = f"test_size={size}, random_state={method['seed']}"
            return [f"{parts} = train_test_split(X, y, {options})", FIT]
        case name:
            tested = {
                "holdout": f"deck[(2 * np.arange({size}) + 1) * len(y) // {2 * size}]",
                "first": f"range({size})",
                "last": f"range(len(y) - {size}, len(y))",
            }[name]
            return [
                f"tested = np.isin(range(len(y)), {tested})",
                f"{parts} = X[~tested], X[tested], y[~tested], y[tested]",
                FIT,
            ]
    return [
        f"splits = {splits}",
        "predicted, y_test = cross_val_predict(model, X, y, cv=splits), y",
    ]
