"""/code: the same work as a scikit-learn script. Users' text enters it only through repr."""

import math
import re
from collections.abc import Iterator

import numpy as np

from knn_repl.analysis.script_data import reading
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import WRITING, command
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.core import Rules
from knn_repl.core.arrays import Floats
from knn_repl.datasets.dataset import Feature
from knn_repl.files import write_atomically
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Code, Note, Replies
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
    "sklearn.model_selection": ["cross_val_score"],
    "sklearn.neighbors": ["KNeighborsClassifier"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": [
        "FunctionTransformer",
        "MinMaxScaler",
        "OneHotEncoder",
        "StandardScaler",
    ],
    "knn_repl.datasets.cards": ["DATA"],
    "knn_repl.datasets.dataset": ["load"],
}
STRING_OR_COMMENT = re.compile(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|#.*""")
TIE_RULES = [
    "# Where the tie rules differ: scikit-learn gives a tied vote to the class that",
    "# sorts first, and among rows equally far at the k-th place it takes those that",
    "# it happens to find first. knn_repl reports the tie, and lets such rows share.",
]


@command(
    "code",
    "[to=OUT.py]",
    Term("write the same work as a scikit-learn script"),
    Term("The script needs pandas and scikit-learn."),
    most_words=0,
    options=WRITING,
)
def code(chat: Context, arguments: Arguments) -> Replies:
    """Show the script, or write it to a file."""
    text = script(chat.state)
    if name := arguments.options.get("to"):
        write_atomically(chat.files.destination(name, arguments.force), text.encode())
        yield Note(f"Wrote {name}. It needs pandas and scikit-learn.")
    else:
        yield Code(text)


def script(state: State) -> str:
    """Read the data, prepare the features, and classify the last query or cross-validate."""
    used = _features_that_count(state)
    parts = [reading(state.dataset, False), _preparing(state, used), _classifying(state), _asking(state)]
    body = "\n\n".join("\n".join(lines) for lines in parts)
    return "\n".join([*_imports(body), "", body, ""])


def _imports(body: str) -> Iterator[str]:
    called = set(re.findall(r"\w+", STRING_OR_COMMENT.sub("", body)))
    yield "import pandas as pd"
    for module, names in IMPORTS.items():
        if wanted := [name for name in names if name in called]:
            yield f"from {module} import {', '.join(wanted)}"


def _features_that_count(state: State) -> dict[int, Feature]:
    """Not those that are constant, switched off, or unknown in the query."""
    query = state.last.query if state.last else None
    model = state.voters(query).model
    unknown = np.isnan(query.values if query else 0)
    counts = (model.weights * model.ruler.scaling.stretch > 0) & ~unknown
    if not counts.any():
        raise Refusal(
            "No feature varies and has a weight and a value, so there is nothing to script."
        )
    return {n: state.dataset.features[n] for n in np.flatnonzero(counts).tolist()}


def _preparing(state: State, used: dict[int, Feature]) -> list[str]:
    rules, weights = state.model.rules, state.model.weights
    lines = ["prepare = make_column_transformer("]
    if numbers := [n for n, feature in used.items() if not feature.words]:
        names = repr([used[n].name for n in numbers])
        columns = "features" if len(numbers) == len(weights) else names
        lines += _part(_number_steps(rules, weights[numbers]), columns)
    for n, feature in used.items():
        if feature.words:
            lines += _part(_word_steps(rules, weights[n]), repr([feature.name]))
    return [*lines, ")"]


def _number_steps(rules: Rules, weights: Floats) -> list[str]:
    steps = ["SimpleImputer(strategy='median')"] if rules.missing == "fill" else []
    steps += SCALERS[rules.scale]
    if (weights != 1).any() or not steps:
        factors = ", ".join(map(format_number, weights))
        steps.append(f"FunctionTransformer(lambda x: x * [{factors}])")
    return steps


def _word_steps(rules: Rules, weight: float) -> list[str]:
    """Two different words differ in two one-hot columns, and must be exactly one weight apart."""
    steps = ["SimpleImputer(strategy='most_frequent')"] if rules.missing == "fill" else []
    steps.append("OneHotEncoder(handle_unknown='ignore', sparse_output=False)")
    shrink = "" if rules.power == math.inf else f" / 2 ** (1 / {format_number(rules.power)})"
    return [*steps, f"FunctionTransformer(lambda x: x * {format_number(weight)}{shrink})"]


def _part(steps: list[str], columns: str) -> list[str]:
    if len(steps) == 1:
        return [f"    ({steps[0]}, {columns}),"]
    return ["    (make_pipeline(", *(f"        {step}," for step in steps), f"    ), {columns}),"]


def _classifying(state: State) -> list[str]:
    rules = state.model.rules
    metric = f"metric={rules.metric!r}" if isinstance(rules.metric, str) else f"p={rules.metric}"
    k = state.last.k if state.last else state.k
    return [
        *TIE_RULES,
        f"knn = KNeighborsClassifier({k}, {metric}, weights={rules.voting!r})",
        "model = make_pipeline(prepare, knn)",
    ]


def _asking(state: State) -> list[str]:
    if state.last is None:
        folds = max(2, min(10, *state.dataset.class_counts().values()))
        return [
            f"scores = cross_val_score(model, data[features], data[label], cv={folds})",
            "print(f'Accuracy: {scores.mean():.1%}')",
        ]
    query, dataset = state.last.query, state.dataset
    own = state.own_row(query)
    drop = f"data = data.drop(data.index[{own}])  # line {query.line} does not vote"
    return [
        *([] if own is None else [drop]),
        "model.fit(data[features], data[label])",
        *_listed("values = [", list(map(repr, dataset.shown(query.values))), "]"),
        "query = pd.DataFrame([values], columns=features)",
        "print(dict(zip(model.classes_.tolist(), model.predict_proba(query)[0].tolist())))",
        "print('Verdict: likely', model.predict(query)[0])",
    ]


def _listed(start: str, items: list[str], end: str) -> list[str]:
    """A call or list on one line if it fits, or else over several."""
    if len(line := start + ", ".join(items) + end) <= 80:
        return [line]
    lines = [start, "   "]
    for item in items:
        if lines[-1].strip() and len(lines[-1]) + len(item) > 77:
            lines.append("   ")
        lines[-1] += f" {item},"
    return [*lines, end]
