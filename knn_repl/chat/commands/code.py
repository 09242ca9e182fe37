"""/code: the same work as a scikit-learn script."""

from knn_repl.analysis.script import script
from knn_repl.analysis.splitting import Split, split_rows
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.command import WRITING, command
from knn_repl.chat.context import Context
from knn_repl.chat.state import State
from knn_repl.files import write_atomically
from knn_repl.language import Term, _
from knn_repl.replies import Code, Note, Replies


@command(
    "code",
    "[to=OUT.py]",
    Term("write the same work as a scikit-learn script"),
    Term(
        "The script answers the last query. If there is none, it repeats the last /evaluate on "
        "the dataset's own rows, or else cross-validates. It needs pandas and "
        "scikit-learn. Written to a file, it holds the rows of a built-in dataset, so it runs on "
        "any computer."
    ),
    most_words=0,
    options=WRITING,
)
def code(chat: Context, arguments: Arguments) -> Replies:
    """Show the script, or write it to a file."""
    state, name = chat.state, arguments.options.get("to")
    k, job = (state.last.k, state.last.query) if state.last else _last_test(state)
    text = script(state.dataset, state.model, k, job, with_rows=bool(name))
    if name:
        write_atomically(chat.files.destination(name, arguments.force), text.encode())
        if "\nfrom knn_repl" in text:
            message = _("Wrote {name}. It needs pandas, scikit-learn and knn_repl.")
        else:
            message = _("Wrote {name}. It needs pandas and scikit-learn.")
        yield Note(message.format(name=name))
    else:
        yield Code(text)


def _last_test(state: State) -> tuple[int, Split]:
    """The k and rows of the last test on the dataset's own rows, or else of the usual one."""
    last = state.outcome
    if last and last.split.dataset is state.dataset and last.split.plan.queries is None:
        return last.k, last.split
    split = split_rows(state.dataset, seed=state.seed)
    return min(state.k, split.method["trained"]), split
