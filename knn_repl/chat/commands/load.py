"""/load and /table: choose a dataset, or type one."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import LABEL, READING, Option, command
from knn_repl.chat.context import Context
from knn_repl.chat.loading import LabelQuestion, RefusedLoad, start_on
from knn_repl.chat.typed_table import TypedTable
from knn_repl.chat.welcome import dataset_menu
from knn_repl.datasets.cards import DATA, built_in_cards
from knn_repl.datasets.opening import Source, merged_options, open_table, reopen
from knn_repl.datasets.options import read_options
from knn_repl.datasets.reading.inputs import Frame
from knn_repl.datasets.spelling import by_number
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Error, Note, Replies
from knn_repl.wording import clipped

COLUMNS = LABEL | {
    "target": Option(Term("the column of numbers to estimate, for regression"), ("<column>",)),
    "features": Option(Term("the columns to measure by: a,b or 2-5"), ("<column>",)),
    "name": Option(Term("the column that names the rows"), ("<column>",)),
    "classes": Option(Term("load only the rows of these classes: a,b")),
    "like": Option(Term("apply a built-in card to your file"), ("<dataset>",)),
}
TYPED_READING = ("sep", "decimal", "header", "skip", "text", "number", "case", "keep")


@command(
    "load",
    "[NAME or FILE] [options]",
    Term("choose a dataset"),
    Term(
        "Settings go back to the dataset's own. Alone, it lists the built-in datasets. Each "
        "option overrides one guess about the file. With only options, it reads the same table "
        "again, and the earlier options stay."
    ),
    options=COLUMNS | READING,
    completes=("<dataset>", "<path>"),
)
def load(chat: Context, arguments: Arguments) -> Replies:
    """Open a dataset. The previous one stays until the new one is complete."""
    options, refused, loading = arguments.options, chat.refused_load, chat.loading
    if arguments.words:
        yield from _open(chat, _source(chat, arguments.path()), options)
    elif not options:
        yield Note(_("Type /load and one of these, or /load and the path of your own file."))
        yield from map(Note, dataset_menu())
    elif refused and refused.state is chat.loaded and refused.loading is loading:
        yield from _open(chat, refused.source, merged_options(refused.options, options))
    elif isinstance(loading, TypedTable):
        yield from loading._replace(options=merged_options(loading.options, options)).read(chat)
    else:
        last = loading if isinstance(loading, LabelQuestion) else chat.state.dataset
        yield from start_on(chat, reopen(last.origin, options, chat.report))


def _open(chat: Context, source: Source, options: Mapping[str, str]) -> Replies:
    """A refusal often advises an option, so the table is remembered for the next /load."""
    try:
        yield from start_on(chat, open_table(source, options, chat.report))
        chat.refused_load = None
    except Refusal as refusal:
        if isinstance(source, Path) and not os.path.isfile(source):
            raise
        chat.refused_load = RefusedLoad(source, options, chat.loaded, chat.loading)
        yield Error(str(refusal))


@command(
    "table",
    "[options]",
    Term("type or paste a small table"),
    Term(
        "Type one row on each line, or paste the table from a spreadsheet, a PDF or Markdown. An "
        "empty line ends it. A row whose label is ? is a question, which row N answers. Values "
        "are not scaled at first, as on paper."
    ),
    most_words=0,
    options=COLUMNS | {name: READING[name] for name in TYPED_READING},
)
def table(chat: Context, arguments: Arguments) -> Replies:
    """Start taking the lines of a table."""
    read_options(arguments.options)  # a wrong one is refused before any row is typed
    chat.loading = TypedTable(arguments.options)
    yield from ()


def _source(chat: Context, typed: str) -> Source:
    """A notebook's DataFrame, a built-in dataset by name or number, or else a file."""
    if (frame := chat.files.frame(typed)) is not None:
        return Frame(typed, frame)
    names = list(built_in_cards())
    if (name := by_number(typed.lower(), names)) in names:
        chat.files.note_checksum(name, DATA / f"{name}.csv")
        return name
    if os.path.exists(chat.files.find(typed)) or re.search(r"[./\\]", typed):
        return chat.files.source(typed)
    # The names are English, so in another language a word of the title will do.
    titled = [name for name, card in built_in_cards().items() if typed in str(card.title)]
    if len(titled) == 1 and not typed.isascii():
        return _source(chat, titled[0])
    cause = _("There is no dataset or file '{name}'.").format(name=clipped(typed))
    way_out = _("Choose 1 to {n}, or give a file's path.").format(n=len(names))
    raise suggest(cause, typed, names, way_out)
