"""/evaluate."""

from knn_repl.analysis.evaluate import ClassOutcome, Outcome, run_test
from knn_repl.analysis.splitting import METHODS
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import LABEL, READING, SHOW, K, command, rows_to_show
from knn_repl.chat.context import Context
from knn_repl.chat.splitting import read_k, read_split
from knn_repl.language import Term, _
from knn_repl.replies import Note, Replies, Table, Tip


@command(
    "evaluate",
    "[METHOD] [k=N] [rows]",
    Term("test the model on rows whose answers are known"),
    Term(
        "METHOD is cv N (cross-validation with N folds; the default is cv 10), holdout P (a random "
        "part), shuffle P (the part that scikit-learn's train_test_split tests), first P, last P, "
        "loo (leave-one-out), train (the training rows themselves) or file PATH. P is 10% or a "
        "count of rows. Random splits follow /set seed; cv and holdout keep the classes' shares. "
        "With rows, each prediction is listed beside the truth."
    ),
    options=K | SHOW | LABEL | READING,
    completes=(*METHODS, "<path>", "rows"),
)
def evaluate(chat: Context, arguments: Arguments) -> Replies:
    """Test the model and report the result."""
    outcome = remembered_test(chat, arguments.without("rows"))
    if "rows" in map(str.lower, arguments.words):
        yield _predictions(outcome, rows_to_show(chat, arguments, len(outcome.split.lines), 100))
    yield outcome.report()
    if "k" not in arguments.options and outcome.k < chat.state.k:
        message = _("This test has too few training rows for k={usual}, so it used k={k}.")
        yield Note(message.format(usual=chat.state.k, k=outcome.k))
    yield from map(Note, outcome.split.warnings)
    if chat.gives_tips and len(outcome.mistakes()):
        yield Tip(
            _("/mistakes lists the rows that were wrong or tied.")
            if isinstance(outcome, ClassOutcome)
            else _("/mistakes lists the largest errors.")
        )


def remembered_test(chat: Context, arguments: Arguments) -> Outcome:
    """Run the test that the arguments name, and keep its outcome for /mistakes and /plot."""
    state, split = chat.state, read_split(chat, arguments)
    usual = min(state.k, split.method["trained"])
    k = read_k(arguments.options.get("k", str(usual)), split)
    outcome = run_test(state.model, split, k, chat.report)
    chat.state = state._replace(outcome=outcome)
    return outcome


def _predictions(outcome: Outcome, shown: int) -> Table:
    split = outcome.split
    last = Term("result") if isinstance(outcome, ClassOutcome) else Term("error")
    rows = [
        [*split.row_cells(n), "" if own is None else own, outcome.truth(n), outcome.compare(n)]
        for n, own in enumerate(map(outcome.answer, range(shown)))
    ]
    headers = [*split.row_headers, Term("predicted"), Term("true"), last]
    return Table("predictions", "", headers, rows, len(split.lines) - shown, digits=6)
