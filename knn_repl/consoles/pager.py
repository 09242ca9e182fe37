"""Print a reply one screen at a time if it is taller than the terminal."""

from bisect import bisect_right
from itertools import accumulate

from prompt_toolkit import Application, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from knn_repl.consoles.style import STYLE, fragments
from knn_repl.language import ngettext
from knn_repl.replies import PROMPT_LINES, Line
from knn_repl.views.lines import plain
from knn_repl.wording import width_of

ACTIONS = {" ": "page", "c-m": "page", "c-j": "page", "down": "page", "pagedown": "page"}
ACTIONS |= dict.fromkeys(("q", "Q", "escape", "c-c"), "skip")


def print_lines(lines: list[Line]) -> None:
    """In colour, where the terminal has it."""
    if lines:
        print_formatted_text(FormattedText(fragments(lines)), style=STYLE, end="")


def page(lines: list[Line], window: tuple[int, int]) -> None:
    """What has been printed stays in the terminal's own scrollback."""
    action = "page"
    while lines and action != "skip":
        count = _lines_that_fit(lines, *window) if action == "page" else len(lines)
        print_lines(lines[:count])
        if lines := lines[count:]:
            action = _wait(len(lines))


def _lines_that_fit(lines: list[Line], columns: int, height: int) -> int:
    """A line that is wider than the window takes several rows."""
    rows = (1 + max(0, width_of(plain(line)) - 1) // columns for line in lines[:height])
    return max(1, bisect_right(list(accumulate(rows)), height - PROMPT_LINES))


def _wait(left: int) -> str:
    """What to do next: page, skip, or print all because the user is typing the next line."""
    bindings = KeyBindings()

    @bindings.add("<any>")
    def press(event: KeyPressEvent) -> None:
        key = event.key_sequence[0]
        if key.key not in ACTIONS:
            event.app.key_processor.feed(key, first=True)  # the next prompt gets it
        event.app.exit(result=ACTIONS.get(key.key, "all"))

    for name in ACTIONS:
        bindings.add(name, eager=True)(press)
    message = ngettext(
        "{n:,} more line. Space shows more, and q stops.",
        "{n:,} more lines. Space shows more, and q stops.",
        left,
    )
    status = FormattedTextControl([("reverse", f" {message.format(n=left)} ")])
    application: Application[str] = Application(
        Layout(Window(status, height=1)), key_bindings=bindings, erase_when_done=True
    )
    application.ttimeoutlen = 0.05  # how long Escape waits to see if it begins an arrow key
    return application.run()
