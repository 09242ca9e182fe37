"""/plot: choose a scene, and draw it on screen or into a file."""

import os
from importlib import import_module

from knn_repl.chat.arguments import Arguments, listed_names
from knn_repl.chat.command import WRITING, command
from knn_repl.chat.commands.evaluate import report, run_test
from knn_repl.chat.commands.tune import k_range, score_ks
from knn_repl.chat.context import Context
from knn_repl.chat.live import LiveView, subject_of
from knn_repl.chat.methods import read_method
from knn_repl.datasets.spelling import find, position
from knn_repl.files import write_atomically
from knn_repl.language import Term
from knn_repl.plots import build, characters
from knn_repl.plots.choose import best_features, best_pair
from knn_repl.plots.scene import Matrix, Scene
from knn_repl.refusal import Refusal, missing_extra, unknown
from knn_repl.replies import Drawing, Note, Replies

KINDS = ("pairs", "regions", "tune", "confusion")
DRAWERS = {"png": "image", "svg": "image", "pdf": "image", "html": "webpage"}
MOST_PAIRED = 4
PROMPT_LINES = 5  # the prompt, its menu and the toolbar stand below a picture
USUAL_TEST = Arguments([], {}, [])


@command(
    "plot",
    "[X Y, pairs, regions [X Y], tune, confusion]",
    Term("draw the data or a result"),
    Term(
        "Draws in the terminal, or with to= as .png, .svg, .pdf or .html. On a terminal, "
        "regions is live: arrow keys move the query, + and - change k, s and m cycle the "
        "scale and metric, Enter takes the query back to the conversation, and Escape leaves."
    ),
    options=WRITING,
    completes=("pairs", "regions", "tune", "confusion", "<feature>"),
)
def plot(chat: Context, arguments: Arguments) -> Replies:
    """Draw in characters, or write the file that to= names."""
    kind, features = _request(chat, arguments)
    if name := arguments.options.get("to"):
        _write(chat, kind, features, name, arguments.force)
        yield Note(f"Wrote {name}.")
        return
    columns, lines = chat.window
    height = min(lines - PROMPT_LINES, columns // 2)
    picture = characters.draw(_scene(chat, kind, features), columns, height)
    live = LiveView(chat, features or best_pair(chat.state.model)) if kind == "regions" else None
    yield Drawing(kind, picture, live)


def _write(chat: Context, kind: str, features: list[int], name: str, force: bool) -> None:
    ending = os.path.splitext(name)[1][1:].lower()
    if ending not in DRAWERS:
        raise Refusal(
            "/plot writes .png, .svg, .pdf or .html. End the name in to= with one of them."
        )
    target = chat.files.destination(name, force)
    try:
        drawer = import_module(f"knn_repl.plots.{DRAWERS[ending]}")
    except ImportError:
        raise missing_extra(name, "plot") from None
    write_atomically(target, drawer.render(_scene(chat, kind, features), ending))


def _request(chat: Context, arguments: Arguments) -> tuple[str, list[int]]:
    """The kind of plot, and the features that were asked for."""
    dataset, words = chat.state.dataset, arguments.words
    kind = words[0].lower() if words and words[0].lower() in KINDS else "scatter"
    typed = listed_names(words[kind != "scatter" :], dataset.names)
    most = {"scatter": 2, "regions": 2, "pairs": MOST_PAIRED}.get(kind, 0)
    if len(typed) > most:
        raise arguments.misuse(typed[most])
    features = []
    for word in typed:
        if position(word, dataset.names) is None and not word.isdecimal():
            if position(word, dataset.opened.table.names) is not None:
                raise Refusal(f"{word} is not a feature now. /features chooses the features.")
            raise unknown("feature or kind of plot", word, [*dataset.names, *KINDS])
        features.append(find(word, dataset.names, "feature"))
    if len(set(features)) < len(features):
        raise Refusal("That names one feature twice. Choose different ones.")
    return kind, features


def _scene(chat: Context, kind: str, features: list[int]) -> Scene | Matrix:
    if kind in ("tune", "confusion"):
        return _tuning(chat) if kind == "tune" else _confusion(chat)
    state = chat.state
    chosen = features or (
        best_features(state.model, MOST_PAIRED) if kind == "pairs" else best_pair(state.model)
    )
    query, k = (state.last.query, state.last.k) if state.last else (None, state.k)
    subject = subject_of(state, query, k)._replace(progress=chat.report)
    scene = (build.regions if kind == "regions" else build.scatter)(subject, chosen)
    if not features and len(chosen) < len(state.dataset.features):
        scene.notes.insert(0, "These features separate the classes best.")
    return scene


def _tuning(chat: Context) -> Scene:
    """The last /tune, or else the usual one, which leaves k as it is."""
    state, tuning = chat.state, chat.state.tuning
    if tuning is None:
        method = read_method(chat, USUAL_TEST, state.model, state.dataset.lines)
        ks = k_range(None, method.trial.training_rows(len(state.dataset.lines)))
        tuning = score_ks(chat, state.model, method, ks, chat.report)
    scene = build.tuning(state.dataset.opened.caption, tuning.scores, tuning.best_k)
    scene.notes.insert(0, f"Validated on {tuning.method}.")
    return scene


def _confusion(chat: Context) -> Matrix:
    """The last /evaluate if the settings are still its own, or else the usual one."""
    state, outcome = chat.state, chat.state.outcome
    if outcome is None or outcome.model is not state.model:
        method = read_method(chat, USUAL_TEST, state.model, state.dataset.lines)
        outcome = run_test(chat, method, str(state.k))
    test, name = report(state, outcome), state.dataset.opened.caption
    title = f"{name}: {test.accuracy:.1%} right with k={test.k}, on {test.method}"
    return build.confusion(title, test.confusion, test.ties)
