"""/predict: answer every row of a file."""

import re
from typing import Any

from knn_repl.analysis import predict as predicting
from knn_repl.analysis.cautions import first_reasons
from knn_repl.analysis.predict import OK, Predictions
from knn_repl.chat.arguments import Arguments, listed_names, whole_number
from knn_repl.chat.command import READING, SHOW, WRITING, K, Option, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.chat.splitting import read_other_file
from knn_repl.datasets.new_rows import NewRows
from knn_repl.datasets.spelling import find, unique_names
from knn_repl.datasets.writing import as_csv
from knn_repl.files import write_atomically
from knn_repl.language import Term, _, own_text
from knn_repl.refusal import Refusal
from knn_repl.replies import Note, Replies, Table
from knn_repl.wording import format_votes, sentences


@command(
    "predict",
    "FILE [to=OUT.csv]",
    Term("answer every row of a file"),
    Term(
        "Columns are matched by name if the file has a header, otherwise by position. Every "
        "row comes back in order, with its prediction, votes and status. With columns=, only "
        "those columns and the prediction come back, as a Kaggle submission needs them."
    ),
    options=WRITING
    | {"columns": Option(Term("the file's columns to keep beside the prediction"), ("<column>",))}
    | K
    | SHOW
    | READING,
    completes=("<path>",),
)
def predict(chat: Context, arguments: Arguments) -> Replies:
    """One output row for every input row, in order."""
    state, options = chat.state, arguments.options
    if not arguments.words:
        raise arguments.misuse()
    if re.search(r"(?i)\.(xlsx?|ods)$", options.get("to", "")):
        raise Refusal(_("/predict writes CSV, which Excel opens. End the name in to= with .csv."))
    target = chat.files.destination(options["to"], arguments.force) if "to" in options else None
    k = whole_number(options.get("k", str(state.k)), "k", 1, len(state.dataset.lines))
    new = read_other_file(chat, arguments.path(), arguments)
    names = new.file.names
    kept = [find(name, names) for name in listed_names([options.get("columns", "")], names)]
    found = predicting.predict(state.model, new, k, chat.report)
    shown = len(new.queries) if target else rows_to_show(chat, arguments, len(new.queries))
    headers, columns = _columns(chat, new, found, shown, kept, to_file=bool(target))
    if target:
        write_atomically(target, as_csv(headers, columns))
    else:
        rows = [list(row) for row in zip(new.file.lines[:shown].tolist(), *columns, strict=False)]
        hidden, more = len(new.queries) - shown, Term("to=out.csv or show=all")
        yield Table("predictions", "", [Term("line"), *headers], rows, hidden, more, digits=6)
    yield from map(Note, new.remarks)
    yield found.counts._replace(file=options.get("to"))
    if kept and found.counts.ok < found.counts.total:
        yield _empty_answers(new, found)


def _columns(
    chat: Context, new: NewRows, found: Predictions, shown: int, kept: list[int], to_file: bool
) -> tuple[list[str], list[list[Any]]]:
    """The headers and columns of the output: the file's own, and then the results."""
    dataset = chat.state.dataset
    answers: list[Any] = ["" if answer is None else answer for answer in found.answers[:shown]]
    if to_file and dataset.is_regression:
        answers = [answer if answer == "" else f"{answer:.15g}" for answer in answers]
    if kept:
        headers = [*(new.file.names[column] for column in kept), dataset.label_name]
        return unique_names(headers), [*new.file.verbatim(kept), answers]
    results = {Term("prediction"): answers}
    if not dataset.is_regression:
        on_screen = chat.abridged and not to_file
        results[Term("votes")] = _votes(found, shown, dataset.classes, on_screen)
    results[Term("status")] = found.statuses
    return unique_names([*new.file.names, *results]), [*new.file.verbatim(), *results.values()]


def _votes(found: Predictions, shown: int, classes: list[str], on_screen: bool) -> list[str]:
    """Each row's votes as text. Files and JSON keep the data's own names for its classes."""
    places = found.tally_of[:shown].tolist()
    tallies = {place: found.tallies[place] for place in set(places) - {-1}}
    if not on_screen and any(str(name) != name for name in classes):
        tallies = {
            place: {str(own_text(name)): count for name, count in tally.items()}
            for place, tally in tallies.items()
        }
    texts = {place: format_votes(tally) for place, tally in tallies.items()}
    return [texts.get(place, "") for place in places]


def _empty_answers(new: NewRows, found: Predictions) -> Note:
    """With columns= there is no status column, so say here why a prediction is empty."""
    reasons = {row: status for row, status in enumerate(found.statuses) if status != OK}
    cause = _("Some predictions are empty ({reasons}).").format(reasons=first_reasons(new, reasons))
    settle = _("/set ties nearest or /set ties name settles ties.") if found.counts.tied else ""
    return Note(sentences(cause, settle))
