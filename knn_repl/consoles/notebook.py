"""The conversation in Jupyter or Colab: %load_ext knn_repl, and then %%knn or %knn."""

import re
from typing import Any

from IPython.core.error import StdinNotImplementedError
from IPython.core.magic import no_var_expand
from IPython.display import display

from knn_repl.consoles.interrupts import whole_imports
from knn_repl.consoles.response import Response
from knn_repl.consoles.session import Session
from knn_repl.language import _
from knn_repl.replies import Drawing, Error, Line, Note
from knn_repl.views.lines import whole
from knn_repl.views.text import hint_lines


def register(shell: Any) -> None:
    """Add the magics, with one conversation that lasts between cells."""
    notebook = Notebook()
    notebook.chat.files.variables = shell.user_ns
    shell.register_magic_function(notebook.knn, "line_cell", "knn")
    shell.input_transformers_cleanup.append(_keep_questions)


def _keep_questions(lines: list[str]) -> list[str]:
    """IPython would take `%knn what is k?` as a request for its own help about k."""
    call = "{}get_ipython().run_line_magic('knn', {!r})\n"
    asked = (re.fullmatch(r"(\s*(?:\w+ *= *)?)%knn (.*\?)\s*", line) for line in lines)
    return [call.format(*a.groups()) if a else line for a, line in zip(asked, lines, strict=True)]


class Notebook:
    """Types the lines of cells, and displays the replies."""

    def __init__(self) -> None:
        self.session = Session()
        self.chat = self.session.chat

    @no_var_expand  # IPython would evaluate {x} and $x
    def knn(self, line: str, cell: str | None = None) -> Response | None:
        """Talk to knn_repl.

        %%knn      types each line of the cell
        %knn LINE  types one line, and returns the response: try its .frame() or .data
        %knn       asks through the input box, until /quit
        """
        self.chat.finished = False
        try:
            with whole_imports():
                if cell is not None:
                    self._type_cell(([line] if line else []) + cell.removesuffix("\n").split("\n"))
                elif line:
                    return self._type_line(line)
                else:
                    self._converse()
        except KeyboardInterrupt:
            self._display(self.session.stopped())
        return None

    def _type_line(self, line: str) -> Response:
        """Predictions are never cut short, because they may be on their way to a DataFrame."""
        self.chat.abridged = not line.lower().startswith("/predict")
        try:
            response = self._answer(line)
        finally:
            self.chat.abridged = True
        response.waiting = self._question()
        return response

    def _type_cell(self, lines: list[str]) -> None:
        for line in lines:
            if not self.chat.finished:
                self._show([[("prompt", self.session.prompt), *whole(line.replace("\t", " "))]])
                self._display(self._answer(line))
        if self.chat.question.verbatim:  # the end of the cell ends a typed table
            self._display(self._answer(""))
        self._show(self._question())

    def _converse(self) -> None:
        """A person is answering, so progress is kept and practice is fresh, as in a terminal."""
        self.chat.keeps_progress = True
        self._display(self.session.response([Note(_("/quit closes the input box."))]))
        try:
            hint = list(hint_lines(self.chat.question, self.chat.window[0]))
            while not self.chat.finished:
                self._show(hint)
                self._display(self._answer(input(self.session.prompt)))
                hint = self.session.hint()
        except StdinNotImplementedError:
            message = _("There is no input box here. Write the lines in a %%knn cell.")
            self._display(self.session.response([Error(message)]))
        except EOFError:
            pass
        finally:
            self.chat.keeps_progress = False

    def _answer(self, line: str) -> Response:
        return self.session.attempt(line, _drawn)

    def _question(self) -> list[Line]:
        """The waiting prompt, and its hint if that is new."""
        prompt = whole(self.session.prompt, "prompt")
        return [] if self.chat.finished else [*self.session.hint(), prompt]

    def _show(self, lines: list[Line]) -> None:
        self._display(self.session.response([Drawing("text", lines)]))

    def _display(self, response: Response) -> None:
        if response.lines:
            display(response)  # type: ignore[no-untyped-call]


def _drawn(response: Response) -> Response:
    """Draw now, while a failure can still be undone. The response keeps what was drawn."""
    _text, _html = response.lines, response.html
    return response
