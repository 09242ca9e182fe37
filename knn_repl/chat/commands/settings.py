"""/features, /k, /set and /weight."""

from knn_repl.analysis.model import train
from knn_repl.analysis.query import largest_k
from knn_repl.chat.arguments import Arguments, listed_names, whole_number
from knn_repl.chat.asking.answering import answer_query
from knn_repl.chat.command import command
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.chat.summary import summary
from knn_repl.core.rules import CHOICES
from knn_repl.datasets.dataset import build_dataset
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.datasets.opening import columns_named
from knn_repl.datasets.spelling import find, position
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, unknown
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import clipped, format_number, format_value, listing

MEANINGS = {
    "scale": "How features are brought onto one scale",
    "metric": "How differences add up to a distance (a number is a Minkowski p)",
    "voting": "One vote each, or 1/distance each",
    "equidistant": "Who votes among rows equally far at the k-th place",
    "ties": "Whether a tie stands, or goes to the class with the nearest row",
    "missing": "What happens to a row that lacks a value",
    "seed": "Fixes the random splits",
}


@command(
    "features",
    "[A B ...]",
    Term("show or choose the features"),
    Term(
        "Give columns by name or number, or a range such as 2-5. Put quotes around a name "
        "with spaces."
    ),
    completes=("<column>",),
)
def features(chat: Context, arguments: Arguments) -> Replies:
    """Show every column's part, or choose the features."""
    state, dataset = chat.state, chat.state.dataset
    columns = dataset.opened.table.names
    if not arguments.words:
        parts = {name: f"left out: {why}" for name, why in dataset.ignored.items()}
        parts |= dict.fromkeys(dataset.names, _("There is no feature '{name}'.")) | {dataset.label_name: "label"}
        rows = [[number, name, parts[name]] for number, name in enumerate(columns, 1)]
        yield Table(
            "features", "/features A B chooses, by name or number.", ["#", "column", "part"], rows
        )
        return
    one_name = position(arguments.path(), columns) is not None
    parts_typed = listed_names([arguments.path()] if one_name else arguments.words, columns)
    if not parts_typed:
        raise arguments.misuse(arguments.words[0])
    opened = dataset.opened._replace(features=columns_named(parts_typed, columns))
    dataset = build_dataset(opened, dataset.label, state.model.rules.missing == "fill")
    model = train(dataset, state.model.rules, dict(zip(state.dataset.names, state.model.weights)))
    chat.state = State(dataset, model, min(state.k, len(dataset.lines)), state.seed)
    yield from summary(chat.state, with_reading=False)


@command("k", "N", Term("set k, and vote again on the last query"), most_words=1)
def set_k(chat: Context, arguments: Arguments) -> Replies:
    """Set k, and vote on the query that is waiting or else the last one."""
    state = chat.state
    if not arguments.words:
        yield Note(f"k is {state.k}. /k N changes it.")
        return
    query = state.waiting or (state.last.query if state.last else None)
    k = whole_number(arguments.words[0], "k", 1, largest_k(state.dataset, query))
    chat.state = state._replace(k=k)
    yield from answer_query(chat, query, k) if query else [Note(f"k is now {k}.")]


@command(
    "set",
    "[NAME VALUE]",
    Term("show or change a setting"),
    Term("Alone, it shows every setting and its choices; with only a NAME, its meaning."),
    most_words=2,
    completes=("<setting>",),
)
def set_rule(chat: Context, arguments: Arguments) -> Replies:
    """Show the settings, or change one."""
    state = chat.state
    words = " ".join(arguments.words).lower().replace("=", " ").split()
    if words[:1] == ["k"]:
        yield from set_k(chat, arguments._replace(words=words[1:]))
    elif words and words[0] not in MEANINGS:
        raise unknown("setting", words[0], MEANINGS)
    elif len(words) > 2:
        raise arguments.misuse(words[2])
    elif len(words) == 2:
        yield from _change(chat, *words)
    elif words:
        name, value = words[0], format_value(state.settings()[words[0]])
        yield Note(f"{name} is {value}. {MEANINGS[name]}: {_choices(name)}.")
    else:
        rows = [
            [name, format_value(value), _choices(name)] for name, value in state.settings().items()
        ]
        caption = "/set NAME explains a setting, and /set NAME VALUE changes it."
        yield Table("settings", caption, ["setting", "value", "choices"], rows)


def _choices(name: str) -> str:
    if name == "seed":
        return "a whole number"
    return listing([*CHOICES[name], *(["p>=1"] if name == "metric" else [])], last="or")


def _change(chat: Context, name: str, typed: str) -> Replies:
    state = chat.state
    if name == "seed":
        chat.state = state._replace(seed=whole_number(typed, "seed", 0, 2**32 - 1))
        yield Note(f"seed is now {chat.state.seed}.")
        return
    power = parse_number(typed) if name == "metric" else None
    if typed not in CHOICES[name] and not (power and power >= 1):
        raise Refusal(f"{name} must be {_choices(name)}, not '{clipped(typed, 20)}'.")
    rules, dataset = state.model.rules.changed(**{name: power or typed}), state.dataset
    if name == "missing":
        dataset = build_dataset(dataset.opened, dataset.label, typed == "fill")
    model, k = (
        train(dataset, rules, dict(zip(state.dataset.names, state.model.weights))),
        min(state.k, len(dataset.lines)),
    )
    chat.state = state._replace(dataset=dataset, model=model, k=k, offered_k=None, tuning=None)
    yield Note(f"{name} is now {typed}.{_vote_again(chat)}")
    if name == "scale" and (weights := state.weights()):
        kept = listing([f"{own} x{format_number(weight)}" for own, weight in weights.items()], 4)
        yield Note(f"Weights still apply after scaling: {kept}. /weight changes them.")
    if name == "missing":
        yield from summary(chat.state, with_reading=False)


@command(
    "weight",
    "[FEATURE W]",
    Term("make a feature count more or less"),
    Term("The feature's differences are multiplied by W after scaling. 0 switches it off."),
    completes=("<feature>",),
)
def set_weight(chat: Context, arguments: Arguments) -> Replies:
    """Show the weights, or change one."""
    state, words = chat.state, arguments.words
    weights = state.model.weights.copy()
    if not words:
        rows = [list(row) for row in zip(state.dataset.names, weights.tolist(), strict=True)]
        yield Table("weights", "", ["feature", "weight"], rows)
        return
    if len(words) < 2:
        raise arguments.misuse()
    feature = find(arguments.path(0, -1), state.dataset.names, _("There is no feature '{name}'."))
    weight = parse_number(words[-1])
    if weight is None or not 0 <= weight <= 1e12:
        raise Refusal(f"A weight must be a number from 0 to 1e12, not '{clipped(words[-1], 20)}'.")
    weights[feature] = weight
    if not weights.any():
        raise Refusal("With every weight at 0, all rows are equally near. Keep one above 0.")
    model, name = state.model.changed(weights=weights), state.dataset.names[feature]
    chat.state = state._replace(model=model, offered_k=None, tuning=None)
    yield Note(f"{name} now counts x{format_number(weight)}.{_vote_again(chat)}")


def _vote_again(chat: Context) -> str:
    last = chat.state.last
    if last is None or chat.state.waiting or not chat.gives_tips:
        return ""
    return f" /k {last.k} votes again on the last query."
