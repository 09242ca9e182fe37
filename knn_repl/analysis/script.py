"""Write a scikit-learn script that does the same work as a model."""

import math
import re
from collections.abc import Iterator

import numpy as np

from knn_repl.analysis.model import AnyModel
from knn_repl.analysis.query import Query, own_row, training_rows
from knn_repl.analysis.script_data import comment, listed, reading
from knn_repl.analysis.script_testing import testing
from knn_repl.analysis.splitting import Split
from knn_repl.core import Model
from knn_repl.core.arrays import Floats, Ints
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import format_number

SCALERS = {
    "minmax": ["MinMaxScaler()"],
    "zscore": ["StandardScaler()"],
    "sigmoid": ["StandardScaler()", "FunctionTransformer(expit)"],
    "none": [],
}
IMPORTS = {
    "scipy.special": ["expit"],
    "sklearn.compose": ["make_column_transformer"],
    "sklearn.impute": ["SimpleImputer"],
    "sklearn.model_selection": [
        "LeaveOneOut", "PredefinedSplit", "cross_val_predict", "train_test_split"
    ],
    "sklearn.neighbors": ["KNeighborsClassifier", "KNeighborsRegressor"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": [
        "FunctionTransformer", "MinMaxScaler", "OneHotEncoder", "OrdinalEncoder", "StandardScaler"
    ],
    "knn_repl.datasets.cards": ["DATA"],
    "knn_repl.datasets.dataset": ["load"],
}  # fmt: skip
STRING_OR_COMMENT = re.compile(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|#.*""")
INVERSE_SQUARE = [
    "def inverse_square(distances):",
    "    same = distances == 0",
    "    weights = 1 / np.where(same, 1, distances) ** 2",
    "    return np.where(same.any(axis=1, keepdims=True), same, weights)",
    "",
]


def script(
    dataset: Dataset, model: AnyModel, k: int, job: Query | Split, with_rows: bool = False
) -> str:
    """Read the data, prepare the features, and answer a query or test on a split.

    With `with_rows`, a built-in dataset's rows stand in the script, so it needs no other file.
    """
    query = job if isinstance(job, Query) else None
    model = training_rows(dataset, model, query)[0]
    used = _features_that_count(dataset, model, query)
    parts = [
        reading(dataset, with_rows),
        _preparing(dataset, model, used, query),
        _modelling(dataset, model, used, k),
        _answering(dataset, job) if isinstance(job, Query) else testing(job),
    ]
    body = "\n\n".join("\n".join(lines) for lines in parts)
    return "\n".join([*_imports(body), "", body, ""])


def _imports(body: str) -> Iterator[str]:
    called = set(re.findall(r"\w+", STRING_OR_COMMENT.sub("", body)))
    yield from ["import numpy as np"] * ("np" in called)
    yield "import pandas as pd"
    for module, names in IMPORTS.items():
        if wanted := [name for name in names if name in called]:
            yield f"from {module} import {', '.join(wanted)}"


def _features_that_count(dataset: Dataset, model: Model, query: Query | None) -> Ints:
    """Not those that are constant, switched off, or unknown in the query."""
    unknown = np.isnan(query.values if query else 0)
    used = np.flatnonzero((model.weights * model.scaling.stretch > 0) & ~unknown)
    if not len(used):
        raise Refusal(_("No feature varies and has a weight and a value, so there is no script."))
    numbers = [n for n in used if not dataset.features[n].words]
    return np.array(numbers + [n for n in used if dataset.features[n].words])


def _preparing(dataset: Dataset, model: Model, used: Ints, query: Query | None) -> list[str]:
    """The numbers go through one list of steps, and each column of words through its own."""
    lines = ["prepare = make_column_transformer("]
    if numbers := [n for n in used if not dataset.features[n].words]:
        names = repr([dataset.names[n] for n in numbers])
        steps = _number_steps(model, numbers)
        lines += _part(steps, "features" if len(numbers) == len(dataset.names) else names)
    for n in used[len(numbers) :]:
        steps = _word_steps(model, n, dataset.features[n], query)
        lines += _part(steps, repr([dataset.names[n]]))
    return [*lines, ")"]


def _number_steps(model: Model, numbers: list[int]) -> list[str]:
    steps = ["SimpleImputer(strategy='median')"] * _fills(model, numbers)
    if model.metric.name == "hamming":  # scaling does not change which values are equal
        return steps or ["'passthrough'"]
    spans = np.ptp(model.rows, axis=0)[numbers]
    if model.rules.scale == "minmax" and spans.min() < 1e-12:
        # MinMaxScaler takes a tiny range for no range, so such columns are enlarged first.
        steps.append(_times(np.where(spans < 1e-12, 10 ** -np.floor(np.log10(spans)), 1)))
    steps += SCALERS[model.rules.scale]
    weights = model.weights[numbers]
    return steps + [_times(weights)] * bool((weights != 1).any() or not steps)


def _times(factors: Floats) -> str:
    return f"FunctionTransformer(lambda x: x * [{', '.join(map(format_number, factors))}])"


def _fills(model: Model, features: list[int]) -> bool:
    return bool(np.isnan(model.given.min(axis=0)[features]).any())


def _word_steps(model: Model, number: int, feature: Feature, query: Query | None) -> list[str]:
    """Two different words differ in two one-hot columns, and must be exactly one weight apart."""
    steps = []
    if _fills(model, [number]):
        undecided = "'constant', fill_value='?'"  # several words are equally common
        how = undecided if model.typical[number] < 0 else "'most_frequent'"
        steps.append(f"SimpleImputer(strategy={how})")
    if model.metric.name == "hamming":
        return [*steps, "OrdinalEncoder(handle_unknown='use_encoded_value', unknown_value=-1)"]
    unknown = "handle_unknown='ignore'"
    if query and query.values[number] not in model.rows[:, number]:  # it needs a column too
        codes = np.union1d(model.rows[:, number], query.values[[number]])
        unknown = f"categories=[{sorted({feature.text(code) for code in codes})!r}]"
    factor = format_number(model.weights[number])
    if model.metric.name != "cosine" and model.metric.power != math.inf:
        factor += f" / 2 ** (1 / {format_number(model.metric.power)})"
    encoder = f"OneHotEncoder({unknown}, sparse_output=False)"
    return [*steps, encoder, f"FunctionTransformer(lambda x: x * {factor})"]


def _part(steps: list[str], columns: str) -> list[str]:
    if len(steps) == 1:
        return [f"    ({steps[0]}, {columns}),"]
    return ["    (make_pipeline(", *(f"        {step}," for step in steps), f"    ), {columns}),"]


def _modelling(dataset: Dataset, model: Model, used: Ints, k: int) -> list[str]:
    metric, voting, weights = model.metric, model.rules.voting, model.weights[used]
    options = [str(k), *(f"{key}={value!r}" for key, value in metric.scikit_learn.items())]
    options.append("weights=inverse_square" if voting == "squared" else f"weights={voting!r}")
    if metric.name == "hamming" and (weights != 1).any():
        options += ["algorithm='brute'", f"metric_params={{'w': {weights.tolist()}}}"]
    elif metric.name == "euclidean" and _far_from_zero(model.scaled(model.rows[:2000])[:, used]):
        options.append("algorithm='ball_tree'")
    if dataset.is_regression:
        kind = "KNeighborsRegressor"
        ties = _(
            "Where the tie rules differ: among rows equally far at the k-th place, scikit-learn "
            "takes those that it happens to find first. knn_repl lets such rows share."
        )
    else:
        kind = "KNeighborsClassifier"
        ties = _(
            "Where the tie rules differ: scikit-learn gives a tied vote to the class that sorts "
            "first, and among rows equally far at the k-th place it takes those that it happens "
            "to find first. knn_repl reports the tie, and lets such rows share."
        )
    return [
        *INVERSE_SQUARE * (voting == "squared"),
        *comment(ties),
        *listed(f"knn = {kind}(", options, ")"),
        "model = make_pipeline(prepare, knn)",
    ]


def _far_from_zero(rows: Floats) -> bool:
    """Whether scikit-learn's plain scan, which squares before it subtracts, would lose the gaps."""
    low, middle, high = np.quantile(rows, [0.25, 0.5, 0.75], axis=0)
    return bool(np.abs(middle).max() > 1e4 * (high - low).max() > 0)


def _answering(dataset: Dataset, query: Query) -> list[str]:
    own, why = own_row(dataset, query), _("line {line} does not vote").format(line=query.line)
    values = [
        repr(feature.text(value) if feature.words else feature.shown(value))
        for feature, value in zip(dataset.features, query.values, strict=True)
    ]
    lines = [
        *[f"data = data.drop(data.index[{own}])  # {why}"] * (own is not None),
        "model.fit(data[features], data[label])",
        *listed("values = [", values, "]"),
        "query = pd.DataFrame([values], columns=features)",
    ]
    if dataset.is_regression:
        return [*lines, "print('Estimate:', model.predict(query)[0])"]
    return [
        *lines,
        "print(dict(zip(model.classes_.tolist(), model.predict_proba(query)[0].tolist())))",
        "print('Verdict: likely', model.predict(query)[0])",
    ]
