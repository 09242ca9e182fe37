"""/predict: classify every row of a file."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.command import READING, SHOW, WRITING, K, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.core import TIE, splits
from knn_repl.core.classifier import ranked_votes
from knn_repl.core.missing import fill
from knn_repl.core.vote import find_winners
from knn_repl.datasets.new_rows import NewRows, read_new_rows
from knn_repl.datasets.table import unique_names
from knn_repl.datasets.writing import as_csv
from knn_repl.files import write_atomically
from knn_repl.language import Term
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import counted, format_votes


@command(
    "predict",
    "FILE [to=OUT.csv]",
    Term("classify every row of a file"),
    Term(
        "Columns are matched by name if the file has a header, otherwise by position. Every "
        "row comes back in order, with its prediction, votes and status."
    ),
    options=WRITING | K | SHOW | READING,
    completes=("<path>",),
)
def predict(chat: Context, arguments: Arguments) -> Replies:
    """One output row for every input row, in order."""
    state, options = chat.state, arguments.options
    if not arguments.words:
        raise arguments.misuse()
    if re.search(r"(?i)\.(xlsx?|ods)$", options.get("to", "")):
        raise Refusal("/predict writes CSV, which Excel opens. End the name in to= with .csv.")
    target = chat.files.destination(options["to"], arguments.force) if "to" in options else None
    k = whole_number(options.get("k", str(state.k)), "k=", 1, len(state.dataset.lines))
    path, fills = chat.files.source(arguments.path()), state.model.rules.missing == "fill"
    new = read_new_rows(path, state.dataset, options, fills, chat.report)
    results = _results(chat, new, k)
    headers = unique_names([*new.table.names, "prediction", "votes", "status"])
    columns = [*new.table.verbatim(), *results]
    if target:
        write_atomically(target, as_csv(headers, columns))
    else:
        shown = rows_to_show(chat, arguments, len(new.queries))
        rows = [list(row) for row in zip(new.table.lines[:shown].tolist(), *columns, strict=False)]
        hidden, more = len(new.queries) - shown, "to=out.csv or show=all"
        yield Table("predictions", "", ["line", *headers], rows, hidden, more)
    yield from map(Note, new.remarks)
    statuses = Counter(results[2])
    yield Note(
        f"{counted(len(new.queries), 'row')} with k={k}: {statuses['ok']:,} classified, "
        f"{statuses['tie']:,} tied, {len(new.problems):,} could not be classified."
        + (f" Wrote {options['to']}." if target else "")
    )


def _results(chat: Context, new: NewRows, k: int) -> list[list[str]]:
    """Three columns: prediction, votes and status."""
    model = chat.state.model
    usable = splits.others(np.array(list(new.problems), int), len(new.queries))
    queries = new.queries[usable]
    if model.rules.missing == "fill":
        queries = fill(queries, model.typical)
    results = np.full((3, len(new.queries)), "", object)
    names, done = np.array(model.classes, object), 0

    @lru_cache(maxsize=4096)
    def written(votes: tuple[float, ...]) -> str:
        return format_votes(ranked_votes(model.classes, votes))

    for poll in model.polls(queries, range(k, k + 1)):
        rows, winners = usable[poll.which], find_winners(poll.leaders)[0]
        results[0, rows] = np.where(winners == TIE, "", names[winners])
        results[1, rows] = list(map(written, zip(*poll.votes[:, 0].tolist(), strict=True)))
        results[2, rows] = np.array(["ok", "tie"], object)[(winners == TIE).astype(int)]
        chat.report((done := done + len(rows)) / len(usable))
    results[2, list(new.problems)] = list(new.problems.values())
    columns: list[list[str]] = results.tolist()
    return columns
