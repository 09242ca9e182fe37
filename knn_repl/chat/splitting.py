"""Read how to test from a command's arguments: a method such as `cv 10`, and k."""

from knn_repl.analysis import splitting
from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.context import Context
from knn_repl.datasets.new_rows import NewRows, read_new_rows
from knn_repl.datasets.options import READ_OPTIONS
from knn_repl.datasets.reading.inputs import Frame
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.language import _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped

LONG_NAMES = {"cross-validation": "cv", "folds": "cv", "leave-one-out": "loo"}


def read_split(chat: Context, arguments: Arguments) -> splitting.Split:
    """The split that the words and test= name; with neither, 10-fold cross-validation."""
    dataset, seed = chat.state.dataset, chat.state.seed
    name, *rest = arguments.words or ["cv"]
    if (name := LONG_NAMES.get(name.lower(), name.lower())) not in splitting.METHODS:
        cause = _("There is no test method '{name}'.").format(name=clipped(name))
        raise suggest(cause, name, splitting.METHODS)
    rows, reserve = len(dataset.lines), 0
    if "test" in arguments.options:
        reserve = splitting.part_size(_part(arguments.options["test"], "test=", rows), rows)
    if name == "file":
        if not rest:
            raise Refusal(_("The method file needs a path, as in: file test.csv"))
        new = read_other_file(chat, arguments.path(1), arguments)
        return splitting.split_file(dataset, new, seed=seed, reserve=reserve)
    for option in sorted({"label", *READ_OPTIONS} & set(arguments.options)):
        message = _("{option}= says how to read a file, so it goes only with the method file PATH.")
        raise Refusal(message.format(option=option))
    if len(rest) > (name not in ("loo", "train")):
        message = _("'{word}' does not go with {method}. /help evaluate shows the methods.")
        raise Refusal(message.format(word=clipped(rest[-1]), method=name))
    size = _size(name, rest[0], rows - reserve) if rest else None
    return splitting.split_rows(dataset, name, size, seed=seed, reserve=reserve)


def read_other_file(chat: Context, typed: str, arguments: Arguments) -> NewRows:
    """The rows of another file or of a notebook's DataFrame, as queries for the current dataset."""
    state = chat.state
    fill = state.model.rules.missing == "fill"
    frame = chat.files.frame(typed)
    source = chat.files.source(typed) if frame is None else Frame(typed, frame)
    return read_new_rows(source, state.dataset, arguments.options, fill, chat.report)


def read_k(typed: str, split: splitting.Split) -> int:
    """A typed k, which the split's training rows must allow."""
    why = _("That is the number of training rows in this test.")
    return whole_number(typed, "k", 1, split.method["trained"], why)


def _size(method: str, typed: str, rows: int) -> float:
    splitting.require_two_rows(rows)
    return whole_number(typed, method, 2, rows) if method == "cv" else _part(typed, method, rows)


def _part(typed: str, name: str, rows: int) -> float:
    """`100` is a count of rows. `10%` and `0.1` are shares."""
    splitting.require_two_rows(rows)
    if not typed.endswith("%") and not typed.startswith(("0.", ".")):
        return whole_number(typed, name, 1, rows - 1, _("Or give a share such as 10%."))
    number = parse_number(typed) or 0
    share = float(f"{number / 100:.15g}") if typed.endswith("%") else number
    if not 0 < share < 1:
        message = _("The test part must be above 0% and below 100%, not '{text}'.")
        raise Refusal(message.format(text=clipped(typed, 20)))
    return share
