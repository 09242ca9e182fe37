"""The conversation in a real terminal, on prompt_toolkit."""

import re
import shutil
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from importlib import import_module
from operator import attrgetter

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.processors import TabsProcessor

from knn_repl.chat.conversation import Conversation
from knn_repl.consoles.completion import ChatCompleter
from knn_repl.consoles.pager import page, print_lines
from knn_repl.consoles.session import Session
from knn_repl.consoles.style import STYLE
from knn_repl.files import user_folder
from knn_repl.language import _
from knn_repl.replies import Drawing, Line
from knn_repl.views.lines import plain, prose, whole
from knn_repl.wording import fitted, format_changes, format_value, format_weights, width_of


class Terminal:
    """Reads lines with completion and history, and prints the replies in colour."""

    def __init__(self, session: Session, first: list[str]) -> None:
        self.session, self.chat = session, session.chat
        self.queue = deque(first)  # lines that are typed for the user, such as a paste
        self.draft = ""  # the unfinished last line of a paste
        self.progress = ProgressLine()
        self.chat.report, self.chat.keeps_progress = self.progress.update, True
        self.reader: PromptSession[str] = PromptSession(
            history=QuietHistory(str(user_folder() / "history")),
            completer=ChatCompleter(self.chat),
            key_bindings=self._paste_binding(),
            bottom_toolbar=lambda: toolbar(self.chat),
            input_processors=[TabsProcessor(char1=" ", char2=" ")],
            complete_while_typing=False,
            reserve_space_for_menu=4,
            style=STYLE,
        )
        # With complete_while_typing, room for the menu would be kept even while there is none.
        self.reader.default_buffer.on_text_insert += _offer_completions

    def run(self) -> None:
        """Until /quit or Ctrl-D."""
        threading.Timer(0.3, _preload).start()
        while not self.chat.finished:
            try:
                self._step()
            except EOFError:
                print_lines(self.session.attempt("/quit", attrgetter("lines")))
                return
            except KeyboardInterrupt:  # in a job, or while printing
                self.queue.clear()
                self.progress.clear()
                self._print([[], *self.session.stopped().lines])

    def _step(self) -> None:
        self.chat.resize(*shutil.get_terminal_size())
        self._print(self.session.hint())
        try:
            line = self._next_line()
        except KeyboardInterrupt:
            self.queue.clear()
            way_out = whole(_("Ctrl-D or /quit leaves."), "quiet")
            self._print(self.session.interrupt().lines or [way_out])
            return
        self.chat.resize(*shutil.get_terminal_size())
        self.progress.start()
        replies, lines = self.session.attempt(line, attrgetter("replies", "lines"))
        self.progress.clear()
        self._print(lines)
        for reply in replies:
            if isinstance(reply, Drawing) and reply.live and not self.queue:
                self._show_live(reply)

    def _show_live(self, drawing: Drawing) -> None:
        from knn_repl.consoles.live import run_live

        try:
            self.queue.extend(run_live(drawing.live))
        except Exception as error:
            self._print(self.session.fault(error).lines)

    def _next_line(self) -> str:
        if self.queue:
            typed = whole(self.queue[0].replace("\t", " "))
            self._print([[("prompt", self.session.prompt), *typed]])
            return self.queue.popleft()
        draft, self.draft = self.draft, ""
        line, *more = self.reader.prompt(
            [("class:prompt", self.session.prompt)], default=draft
        ).split("\n")
        self.queue.extend(more)
        return line

    def _paste_binding(self) -> KeyBindings:
        bindings = KeyBindings()

        @bindings.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            """Each finished line of a paste is entered, as if it had been typed."""
            first, *more = re.split(r"\r\n?|\n", event.data)
            event.current_buffer.insert_text(first)
            if more:
                self.draft = more.pop()
                self.queue.extend(more)
                event.current_buffer.validate_and_handle()

        return bindings

    def _print(self, lines: list[Line]) -> None:
        """Lines that scripts need whole are wrapped here, between words."""
        columns = self.chat.window[0]
        fitting: list[Line] = []
        for line in lines:
            style = line[0][0] if len(line) == 1 else ""
            if style in ("error", "tie", "verdict") and width_of(plain(line)) > columns:
                fitting += prose(plain(line), columns, style)
            else:
                fitting.append(line)
        if self.queue:  # more lines are waiting to be typed, so nobody is reading yet
            print_lines(fitting)
        else:
            page(fitting, self.chat.window)


def _preload() -> None:
    """While the user reads the first question, import what the answer will need."""
    for module in ("numpy", "bs4.dammit"):
        import_module(module)


def _offer_completions(buffer: Buffer) -> None:
    buffer.start_completion(complete_event=CompleteEvent(text_inserted=True))


def toolbar(chat: Conversation) -> str:
    """The dataset and the settings that matter most."""
    parts = [_("no dataset yet")]
    if state := chat.loaded:
        rules, origin = state.model.rules, state.dataset.origin
        usual = type(rules)(rules.scale, rules.metric, missing=origin.card.missing)
        parts = [fitted(origin.name, 24), f"k={state.k}", f"scale {rules.scale}"]
        parts += [format_value(rules.metric), *format_changes(rules._asdict(), usual._asdict())]
        parts += format_weights(state.weights(), 4)
    way_out = " | /hint /skip " if chat.activity else " | /help "  # never cut off
    return fitted(f" {' | '.join(parts)}", chat.window[0] - 1 - len(way_out)) + way_out


class ProgressLine:
    """A percentage on standard error, once a job has taken half a second."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        """A job begins."""
        self.next_time, self.shown = time.monotonic() + 0.5, ""

    def update(self, done: float) -> None:
        """The job has come this far."""
        if time.monotonic() >= self.next_time:
            self.next_time = time.monotonic() + 0.1
            self.shown = _("Working: {done:4.0%} (Ctrl-C stops)").format(done=done)
            print(f"\r{self.shown} ", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        """The job is over."""
        if self.shown:
            print(f"\r{' ' * (width_of(self.shown) + 3)}\r", end="", file=sys.stderr, flush=True)


class QuietHistory(FileHistory):
    """History is a convenience: where it cannot be read or written, go on without it."""

    def load_history_strings(self) -> list[str]:
        """The earlier lines, newest first."""
        with suppress(OSError):
            return list(super().load_history_strings())[:1000]
        return []

    def store_string(self, string: str) -> None:
        """Add a line. The folder is private, since lines may hold people's data."""
        with suppress(OSError, UnicodeError):
            user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            super().store_string(string)
