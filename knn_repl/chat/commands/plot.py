"""/plot: choose a scene, and draw it on screen or into a file."""

import os
from importlib import import_module

from knn_repl.analysis.evaluate import ClassOutcome
from knn_repl.analysis.tune import tune
from knn_repl.chat.arguments import Arguments, listed_names
from knn_repl.chat.command import WRITING, command
from knn_repl.chat.commands.evaluate import remembered_test
from knn_repl.chat.context import Context
from knn_repl.chat.live import LiveView, subject_of
from knn_repl.chat.splitting import read_split
from knn_repl.datasets.spelling import position
from knn_repl.files import write_atomically
from knn_repl.language import Term, _
from knn_repl.plots import characters, data_scenes, result_scenes
from knn_repl.plots.choose import best_features, best_pair
from knn_repl.plots.scene import Matrix, Scene
from knn_repl.refusal import Refusal, missing_extra, suggest
from knn_repl.replies import Drawing, Note, Replies
from knn_repl.wording import clipped

KINDS = ("pairs", "regions", "tune", "confusion")
DRAWERS = {"png": "image", "svg": "image", "pdf": "image", "html": "webpage"}
MOST_PAIRED = 4
LINES_BELOW = 5  # the prompt, its menu and the toolbar stand below a picture
USUAL_TEST = Arguments([], {}, [])


@command(
    "plot",
    "[X Y, pairs, regions [X Y], tune, confusion]",
    Term("draw the data or a result"),
    Term(
        "Draws in the terminal, or with to= as .png, .svg, .pdf or .html. On a terminal, "
        "regions is live: arrow keys move the query, + and - change k, s and m cycle the "
        "scale and metric, Enter takes the query back to the conversation, and Escape leaves. "
        "In regression, one feature gives the fitted curve and two give a shaded map; both are "
        "live too. A plot of up to 15 rows names them, and shows the whole k-th distance."
    ),
    options=WRITING,
    completes=("pairs", "regions", "tune", "confusion", "<feature>"),
)
def plot(chat: Context, arguments: Arguments) -> Replies:
    """Draw in characters, or write the file that to= names."""
    kind, features = _request(chat, arguments)
    if name := arguments.options.get("to"):
        _write(chat, kind, features, name, arguments.force)
        yield Note(_("Wrote {name}.").format(name=name))
        return
    columns, lines = chat.window
    height = min(lines - LINES_BELOW, columns // 2)
    scene, live = _scene(chat, kind, features), None
    if kind == "regions":
        live = LiveView(chat, features or best_pair(chat.state.model))
    yield Drawing(kind, characters.draw(scene, columns, height), live, scene)


def _write(chat: Context, kind: str, features: list[int], name: str, force: bool) -> None:
    ending = os.path.splitext(name)[1][1:].lower()
    if ending not in DRAWERS:
        raise Refusal(
            _("/plot writes .png, .svg, .pdf or .html. End the name in to= with one of them.")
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
    features = [_feature(chat, word) for word in typed]
    if len(set(features)) < len(features):
        raise Refusal(_("That names one feature twice. Choose different ones."))
    return "regions" if kind == "scatter" and dataset.is_regression else kind, features


def _feature(chat: Context, word: str) -> int:
    dataset = chat.state.dataset
    if position(word, dataset.names) is None and not word.isdecimal():
        if position(word, dataset.origin.columns) is not None:
            message = _("{name} is not a feature now. /features chooses the features.")
            raise Refusal(message.format(name=clipped(word)))
        cause = _("There is no feature or kind of plot '{name}'.").format(name=clipped(word))
        raise suggest(cause, word, [*dataset.names, *KINDS])
    return dataset.feature_named(word)


def _scene(chat: Context, kind: str, features: list[int]) -> Scene | Matrix:
    if kind in ("tune", "confusion"):
        return _tuning(chat) if kind == "tune" else _confusion(chat)
    model, dataset = chat.state.model, chat.state.dataset
    chosen = features or (
        best_features(model, MOST_PAIRED) if kind == "pairs" else best_pair(model)
    )
    describe = data_scenes.regions if kind == "regions" else data_scenes.scatter
    scene = describe(subject_of(chat.state)._replace(progress=chat.report), chosen)
    if not features and len(chosen) < len(dataset.features):
        why = _("These features separate the classes best.")
        if dataset.is_regression:
            why = _("These features say most about {target}.").format(target=dataset.label_name)
        scene.notes.insert(0, why)
    return scene


def _tuning(chat: Context) -> Scene:
    """The last /tune, or else the usual one, which leaves k as it is."""
    state = chat.state
    tuning = state.tuning or tune(state.model, read_split(chat, USUAL_TEST), None, chat.report)
    return result_scenes.error_curves(state.dataset.origin.caption, tuning)


def _confusion(chat: Context) -> Matrix:
    """The last /evaluate if the settings are still its own, or else the usual one."""
    state, outcome = chat.state, chat.state.outcome
    if state.dataset.is_regression:
        raise Refusal(
            _("Regression has no classes to confuse. /mistakes lists the largest errors.")
        )
    if outcome is None or outcome.model is not state.model:
        outcome = remembered_test(chat, USUAL_TEST)
    assert isinstance(outcome, ClassOutcome)
    return result_scenes.confusion(state.dataset.origin.caption, outcome.report())
