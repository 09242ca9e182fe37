"""Every skill at a glance."""

from knn_repl.language import _
from knn_repl.replies import Line
from knn_repl.teaching.mastery import IN_A_ROW, Mastery
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import padded

CELL = 20


def show(mastery: Mastery, width: int) -> Lines:
    """A bar for each skill, with a # for each right answer in a row."""
    cells: Line = []
    for name, standing in mastery.skills.items():
        marks = IN_A_ROW if standing["mastered"] else min(IN_A_ROW, standing["streak"])
        text = padded(f"[{'#' * marks:.<{IN_A_ROW}}] {name}", CELL)
        cells.append(("verdict" if standing["mastered"] else "", text))
    done = sum(bool(standing["mastered"]) for standing in mastery.skills.values())
    message = _("Skills mastered: {done} of {total}.").format(done=done, total=len(cells))
    yield from prose(message, width, "heading")
    for start in range(0, len(cells), width // CELL):
        *others, (style, last) = cells[start : start + width // CELL]
        yield [*others, (style, last.rstrip())]
