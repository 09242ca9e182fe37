"""Take the lines of /table, and ask again for one that does not fit."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from knn_repl.chat.context import Context
from knn_repl.chat.loading import start_on
from knn_repl.datasets.opening import open_table
from knn_repl.datasets.options import ReadOptions, read_options
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Typed
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Error, Note, Question, Replies
from knn_repl.wording import clipped, sentences

MOST_LINES = 10_000
# Where names that hold spaces may end: at a mark or a wide space, or else before a capital.
BETWEEN_NAMES = (r"\s*[,;\t]\s*|\s{2,}", r" (?![a-z(\[])")
# A point such as (1, 2.5) or (x, y). (1,200) is an amount of money.
COORDINATE = r" *([-\u2212]?[\d.]+|[A-Za-z]\d?) *"
POINT = re.compile(rf"\((?!\d+(,\d{{3}})+[.)]){COORDINATE}(,{COORDINATE})+\)")


class TypedTable(NamedTuple):
    """The lines of /table so far."""

    options: Mapping[str, str]
    lines: tuple[str, ...] = ()
    retyping: int = 0  # a line that did not fit, which the next one replaces

    @property
    def question(self) -> Question:
        """The same for every row, so its hint is shown once."""
        if self.retyping:
            hint = _("Type line {line} again. An empty line leaves it out; /new drops the table.")
        else:
            hint = _(
                "Type or paste the table: the names of the columns, then one row on each line. "
                "Write ? for a label that you want to find. An empty line ends the table."
            )
        return Question(Term("table"), hint=(hint.format(line=self.retyping),), verbatim=True)

    def hear(self, chat: Context, line: str) -> Replies:
        """Keep a row, or read the table at an empty line."""
        if re.fullmatch(r" *\w+ *", line):
            raise Refusal(_("A row needs two cells or more. Put spaces or commas between them."))
        line = _points_as_cells(line)
        if self.retyping:
            lines = (*self.lines[: self.retyping - 1], line, *self.lines[self.retyping :])
            yield from TypedTable(self.options, lines).read(chat)
        elif not line.strip():
            yield from self.read(chat)
        elif len(self.lines) < MOST_LINES:
            chat.loading = self._replace(lines=(*self.lines, line))
        else:
            message = _("A typed table can have {n:,} lines. Save a longer one as a file.")
            raise Refusal(message.format(n=MOST_LINES))

    def read(self, chat: Context) -> Replies:
        """Load the lines. If they cannot be loaded, they are kept for another try."""
        if not self.lines:
            chat.loading = None
            yield Error(_("The table was empty, so nothing has changed. /table starts again."))
            return
        try:
            yield from self._load(chat)
        except Refusal as refusal:
            way_out = _("Your rows are kept. Give an option after /load, or drop them with /new.")
            raise Refusal(sentences(str(refusal), way_out)) from None

    def _load(self, chat: Context) -> Replies:
        header: str | None = self.lines[0]
        rows, options = self.lines[1:], read_options(self.options)
        if not _read(self.lines, options) and (body := _read(rows, options._replace(header=False))):
            header = _mended_header(self.lines, body.sep, options)
        if header is None:
            reason = _("it needs one name for each column, with commas between the names")
            yield self._ask_again(chat, 1, reason)
            return
        origin = open_table(_typed([header, *rows]), self.options)
        if origin.file.broken:
            yield self._ask_again(chat, *min(origin.file.broken.items()))
        else:
            yield from start_on(chat, origin)

    def _ask_again(self, chat: Context, line: int, reason: str) -> Error:
        chat.loading = self._replace(retyping=line)
        row = clipped(" ".join(self.lines[line - 1].split()), 40)
        message = _("Line {line} ({row}) does not fit the table: {reason}.")
        return Error(message.format(line=line, row=row, reason=reason))

    def stop(self, chat: Context) -> Replies:
        """The previous dataset stays."""
        yield Note(_("Dropped the table. Nothing else has changed."))


def _typed(lines: Sequence[str]) -> Typed:
    return Typed(Term("table"), "\n".join(lines) + "\n")


def _read(lines: Sequence[str], options: ReadOptions) -> DataFile | None:
    """The lines as a table, if they make one, whatever its columns are called."""
    try:
        return DataFile(_typed(lines), options._replace(text=(), number=()))
    except Refusal:
        return None


def _mended_header(lines: Sequence[str], sep: str, options: ReadOptions) -> str | None:
    """The header, cut so that each column has one name, if some cut does that."""
    for between in BETWEEN_NAMES:
        names = re.split(between, lines[0].strip().replace('"', ""))
        header = sep.join(name.replace(" ", "\N{NO-BREAK SPACE}") for name in names)
        if (table := _read([header, *lines[1:]], options)) and table.headings == names:
            return header
    return None


def _points_as_cells(line: str) -> str:
    """Books write a row as `(1, 2) A`. Each coordinate becomes a cell like the line's others."""
    rest = POINT.sub("", line)
    between = next((mark for mark in "\t|;," if mark in rest), " ")
    return POINT.sub(lambda point: re.sub(" *, *", between, point[0][1:-1].strip()), line)
