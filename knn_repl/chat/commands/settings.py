"""/features, /k, /set and /weight."""

import re

from knn_repl.analysis.model import train
from knn_repl.analysis.query import largest_k
from knn_repl.chat.arguments import Arguments, listed_names, whole_number
from knn_repl.chat.asking.answering import answer_query
from knn_repl.chat.command import command
from knn_repl.chat.context import Context
from knn_repl.chat.loading import summary
from knn_repl.chat.state import State
from knn_repl.core.rules import CHOICES
from knn_repl.datasets.opening import columns_named
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.datasets.spelling import position
from knn_repl.language import Term, _, languages, use_language
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Note, Record, Replies, Table
from knn_repl.wording import (
    clipped,
    format_number,
    format_value,
    format_weights,
    listing,
    sentences,
)

MEANINGS = {
    "scale": Term("How features are brought onto one scale: {choices}."),
    "metric": Term("How differences add up to a distance (a number is a Minkowski p): {choices}."),
    "voting": Term("One vote each, 1/distance each, or 1/distance^2 each: {choices}."),
    "equidistant": Term("Who votes among rows equally far at the k-th place: {choices}."),
    "ties": Term(
        "Whether a tie stands, goes to the class with the nearest row, or goes to the class "
        "whose name sorts first: {choices}."
    ),
    "missing": Term("What happens to a row that lacks a value: {choices}."),
    "seed": Term("Fixes the random splits: a whole number."),
    "language": Term("The language of this conversation: {choices}."),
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
    state, columns = chat.state, chat.state.dataset.origin.columns
    if not arguments.words:
        ignored = state.dataset.ignored.items()
        parts = state.dataset.parts() | {c: Term("left out: {why}", why=why) for c, why in ignored}
        rows = [[number, name, parts[name]] for number, name in enumerate(columns, 1)]
        caption = _("/features A B chooses, by name or number.")
        yield Table("features", caption, ["#", Term("column"), Term("part")], rows)
        return
    whole = re.sub(r"^(\d+) (?:to|-) (\d+)$", r"\1-\2", arguments.path())
    one_part = whole != arguments.path() or position(whole, columns) is not None
    names = listed_names([whole] if one_part else arguments.words, columns)
    if not names:
        raise arguments.misuse(arguments.words[0])
    dataset = state.dataset.with_features(columns_named(names, columns))
    model = train(dataset, state.model.rules, state.every_weight())
    chat.state = State(dataset, model, min(state.k, len(dataset.lines)), state.seed)
    yield from summary(chat.state, with_reading=False)


@command("k", "N", Term("set k, and vote again on the last query"), most_words=1)
def set_k(chat: Context, arguments: Arguments) -> Replies:
    """Set k, and answer the query that is waiting or else the last one."""
    state = chat.state
    if not arguments.words:
        yield Note(_("k is {k}. /k N changes it.").format(k=state.k))
        return
    k = whole_number(arguments.words[0], "k", 1, largest_k(state.dataset, state.query))
    chat.state = state._replace(k=k)
    yield from answer_query(chat, state.query, k) if state.query else [Note(_is_now("k", k))]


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
    words = " ".join(arguments.words).lower().replace("=", " ").split()
    if not words:
        yield _table_of_settings(chat)
        return
    name, *values = words
    if len(values) > 1:
        raise arguments.misuse(values[1])
    if name == "k":
        yield from set_k(chat, arguments._replace(words=values))
        return
    if name not in MEANINGS:
        raise suggest(_("There is no setting '{name}'.").format(name=clipped(name)), name, MEANINGS)
    if name not in ("seed", "language") and name not in chat.state.settings():
        message = _("{name} has no meaning when a number is estimated: there are no classes.")
        raise Refusal(message.format(name=name))
    if values:
        yield from _change(chat, name, values[0])
    else:
        now = _("{name} is {value}.").format(name=name, value=format_value(_settings(chat)[name]))
        yield Note(sentences(now, str(MEANINGS[name]).format(choices=_choices(name))))


def _settings(chat: Context) -> Record:
    """The seed and the language need no dataset."""
    settings = chat.loaded.settings() if chat.loaded else {"seed": chat.seed}
    return settings | {"language": chat.language}


def _table_of_settings(chat: Context) -> Table:
    rows = [[name, format_value(value), _choices(name)] for name, value in _settings(chat).items()]
    caption = _("/set NAME explains a setting, and /set NAME VALUE changes it.")
    return Table("settings", caption, [Term("setting"), Term("value"), Term("choices")], rows)


def _choices(name: str) -> str:
    if name == "seed":
        return Term("a whole number")
    values = languages() if name == "language" else CHOICES[name]
    return listing([*values, "p>=1"] if name == "metric" else values, last="or")


def _is_now(name: str, value: object) -> str:
    return _("{name} is now {value}.").format(name=name, value=value)


def _change(chat: Context, name: str, typed: str) -> Replies:
    power = parse_number(typed) if name == "metric" else None
    word = typed if typed in CHOICES.get(name, ()) or power else _by_glossary(name, typed)
    if name == "seed":
        chat.seed = whole_number(typed, "seed", 0, 2**32 - 1)
        chat.loaded = chat.loaded and chat.loaded._replace(seed=chat.seed)
        yield Note(_is_now(name, chat.seed))
    elif name == "language" and typed in languages():
        chat.language = typed
        use_language(typed)
        yield Note(_is_now(name, typed))
    elif word in CHOICES.get(name, ()) or (power and power >= 1):
        yield from _change_rule(chat, name, power or word)
    else:
        message = _("{name} must be {choices}, not '{text}'.")
        raise Refusal(message.format(name=name, choices=_choices(name), text=clipped(typed, 20)))


def _by_glossary(name: str, typed: str) -> str:
    """A setting's value by another of its names, such as z-score, in any language."""
    from knn_repl.teaching.glossary import entry_named

    names = entry.names.lower().split("|") if (entry := entry_named(typed)) else []
    return next((value for value in CHOICES.get(name, ()) if value in names), typed)


def _change_rule(chat: Context, name: str, value: str | float) -> Replies:
    state = chat.state
    rules = state.model.rules.changed(**{name: value})
    dataset = state.dataset.with_missing(rules.missing) if name == "missing" else state.dataset
    chat.state = state.with_model(train(dataset, rules, state.every_weight()), dataset)
    yield Note(sentences(_is_now(name, format_value(value)), _vote_again(chat)))
    if name == "scale" and (weights := state.weights()):
        note = _("Weights still apply after scaling: {weights}. /weight changes them.")
        yield Note(note.format(weights=listing(format_weights(weights), 4)))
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
    state, words, names = chat.state, arguments.words, chat.state.dataset.names
    if not words:
        rows = [list(row) for row in state.every_weight().items()]
        yield Table("weights", "", [Term("feature"), Term("weight")], rows)
        return
    if len(words) < 2:
        raise arguments.misuse()
    feature = state.dataset.feature_named(arguments.path(0, -1))
    weight = parse_number(words[-1])
    if weight is None or not 0 <= weight <= 1e12:
        message = _("A weight must be a number from 0 to 1e12, not '{text}'.")
        raise Refusal(message.format(text=clipped(words[-1], 20)))
    weights = state.model.weights.copy()
    weights[feature] = weight
    if not weights.any():
        raise Refusal(_("With every weight at 0, all rows are equally near. Keep one above 0."))
    chat.state = state.with_model(state.model.changed(weights=weights))
    note = _("{feature} now counts x{weight}.")
    note = note.format(feature=names[feature], weight=format_number(weight))
    yield Note(sentences(note, _vote_again(chat)))


def _vote_again(chat: Context) -> str:
    last = chat.state.last
    if last is None or chat.state.waiting or not chat.gives_tips:
        return ""
    return _("/k {k} votes again on the last query.").format(k=last.k)
