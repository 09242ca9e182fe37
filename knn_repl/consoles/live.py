"""The full-screen view behind /plot regions."""

from collections.abc import Callable
from functools import partial

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from knn_repl.analysis.verdict import Verdict
from knn_repl.chat.live import LiveView
from knn_repl.consoles.style import STYLE, fragments
from knn_repl.language import Term, _
from knn_repl.replies import Line
from knn_repl.views.verdict import headline
from knn_repl.wording import fitted, format_value, format_votes, listing

KEYS = Term("arrows move   + - k   s scale   m metric   Enter take query   Esc leave")
KEYS_WITHOUT_ENTER = Term("arrows move   + - k   s scale   m metric   Esc leave")


def screen(view: LiveView, columns: int, lines: int) -> list[Line]:
    """The picture, the query, any votes, the answer, and the keys."""
    picture, answer = view.frame(columns, lines - 4)
    drawn = [list(answer.query.items())[n] for n in view.features]
    values = listing([f"{name} {format_value(value)}" for name, value in drawn])
    below = [("", _("Query: {values}").format(values=values))]
    below += [("", format_votes(answer.votes))] if isinstance(answer, Verdict) else []
    below += [*headline(answer), ("quiet", KEYS if view.hands_back else KEYS_WITHOUT_ENTER)]
    return picture + [[(style, fitted(text, columns))] for style, text in below]


def run_live(view: LiveView) -> list[str]:
    """Show the view until the user leaves, and return the lines to type for them."""

    def content() -> FormattedText:
        lines, columns = get_app().output.get_size()
        return FormattedText(
            fragments(screen(view, min(max(columns, 20), 400), min(lines, 200)))[:-1]
        )

    actions: dict[str, Callable[[], None]] = {
        "left": partial(view.move, -1, 0),
        "right": partial(view.move, 1, 0),
        "up": partial(view.move, 0, 1),
        "down": partial(view.move, 0, -1),
        **dict.fromkeys("+=", partial(view.change_k, 1)),
        **dict.fromkeys("-_", partial(view.change_k, -1)),
        **dict.fromkeys("sㄴ", partial(view.cycle, "scale")),  # the same key with Korean input on
        **dict.fromkeys("mㅡ", partial(view.cycle, "metric")),
        "enter": lambda: application.exit(result=view.typed_lines()),
        **dict.fromkeys(("escape", "q", "c-c", "c-d"), lambda: application.exit(result=[])),
    }
    bindings = KeyBindings()
    for key, action in actions.items():
        bindings.add(key, eager=True)(partial(lambda act, event: act(), action))
    application: Application[list[str]] = Application(
        Layout(Window(FormattedTextControl(content), always_hide_cursor=True)),
        key_bindings=bindings,
        style=STYLE,
        full_screen=True,
    )
    application.ttimeoutlen = 0.05  # how long Escape waits to see if it begins an arrow key
    return application.run()
