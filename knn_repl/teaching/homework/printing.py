"""The sheets and the key, as HTML pages that print well and need no network."""

from collections.abc import Iterable
from functools import partial
from html import escape

from knn_repl.language import Term, _, current_language, ngettext
from knn_repl.replies import Note, Table
from knn_repl.teaching.answers import Answer
from knn_repl.teaching.homework.papers import Homework, Paper
from knn_repl.teaching.homework.roster import STUDENT, Roster
from knn_repl.teaching.questions import how_to_answer, kind_of
from knn_repl.teaching.questions.choice import lettered
from knn_repl.teaching.questions.exercise import CLASSES, QUERY, Exercise
from knn_repl.teaching.questions.pictures import HEIGHT, WIDTH
from knn_repl.wording import format_number, format_value, visible

STYLE = """
@page { margin: 12mm }
body { font: 10.5pt/1.3 sans-serif; max-width: 182mm; margin: auto; overflow-wrap: break-word }
:lang(ko) { word-break: keep-all }
section { break-before: page } section:first-of-type { break-before: auto }
article { break-inside: avoid; border-top: 1px solid #888; padding: 1.5mm 0 }
h1 { font-size: 15pt; margin: 3mm 0 1mm } h2 { font-size: 12pt }
.student { break-inside: avoid }
p { margin: 1mm 0 } small { float: right; margin-left: 3mm; color: #555 } ol { margin: 1mm 0 }
header { display: flex; justify-content: space-between; gap: 6mm; margin: 3mm 0 }
table { border-collapse: collapse; margin: 1mm 0; font: 9.5pt/1.1 sans-serif }
tr { break-inside: avoid }
td, th { border: 1px solid #aaa; padding: .3mm 2mm; text-align: center }
.work { display: flex; justify-content: space-between; align-items: end; gap: 4mm }
.work > div:first-child { min-height: 25mm } .own .work > div:first-child { min-height: 0 }
.blank { display: inline-block; width: 42mm; border-bottom: 1px solid }
.solutions { columns: 2; font-size: 9pt } .solutions table { font-size: 8pt }
.quick { font-size: 8.5pt } svg text { font-size: 10px }
"""
UNIT, MARGIN = 17, 26  # of a plot, in pixels
MARKERS = {  # shapes, since sheets are printed in black and white
    CLASSES[0]: "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    CLASSES[1]: "m-4.5-4.5h9v9h-9z",
    CLASSES[2]: "m0-6l5.5 10h-11z",
    QUERY: "m0-8l4.7 14.5-12.3-9h15.2l-12.3 9z",
}
FILLS = dict(zip(MARKERS, ("black", "white", "#999", "black"), strict=True))
BLANK = '<span class="blank"></span>'
QUICK_COLUMNS = 7  # questions side by side in the key's first table


def sheets_page(homework: Homework, roster: Roster, papers: list[Paper]) -> bytes:
    """Each student's questions, starting on a new page."""
    return _page(homework.title, map(partial(_sheet, homework), roster.ids, roster.names, papers))


def key_page(homework: Homework, roster: Roster, papers: list[Paper], seed: str) -> bytes:
    """A table for quick marking, and then every student's worked solutions."""
    title = _("Key to {title}").format(title=homework.title)
    private = _("Keep this page private. The seed is {seed}.").format(seed=seed)
    students = [f"{id_} {name}".strip() for id_, name in zip(roster.ids, roster.names, strict=True)]
    parts = [_tag("h1", title), _tag("p", private)]
    for start in range(0, len(homework.points), QUICK_COLUMNS):
        some = range(start, min(start + QUICK_COLUMNS, len(homework.points)))
        headers = [STUDENT, *(f"{n + 1} ({_points(homework.points[n])})" for n in some)]
        rows = [
            [student, *(paper[n][1].typed for n in some)]
            for student, paper in zip(students, papers, strict=True)
        ]
        parts.append(_table(Table("", "", headers, rows), ' class="quick"'))
    solutions = "".join(map(_solutions, students, papers))
    return _page(title, ["".join(parts), solutions])


def _sheet(homework: Homework, student: str, name: str, paper: Paper) -> str:
    who = _tag("b", _("Student: {id}").format(id=student))
    named = f"<span>{_text(_('Name:'))} {_tag('b', name) if name.strip() else BLANK}</span>"
    total = f"<span>{_text(_('Points:'))} ______ / {format_number(sum(homework.points), 9)}</span>"
    questions = (
        _question(f"{number}. ({_points(points)})", student, *question)
        for number, (points, question) in enumerate(zip(homework.points, paper, strict=True), 1)
    )
    return f"{_tag('h1', homework.title)}<header>{named}{who}{total}</header>{''.join(questions)}"


def _question(number: str, student: str, e: Exercise, answer: Answer) -> str:
    """Every question bears the id, so that no second page loses its owner."""
    if e.options:
        text = "<br>".join(map(_text, e.text.splitlines()))
        given = f'<ol type="a">{"".join(_tag("li", option) for option in e.options)}</ol>'
    else:
        kind = kind_of(e)
        text = " ".join(map(_text, [kind.question(e), *how_to_answer(answer)]))
        given = _plot(e) if kind.is_picture else _table(kind.given(e))
    blank = f"<nobr>{_text(_('Answer:'))} {BLANK}</nobr>"
    return (
        f'<article class="{"own" * bool(e.options)}"><p>{_tag("small", student)}'
        f"{_tag('b', number)} {text}</p>"
        f'<div class="work"><div>{given}</div>{blank}</div></article>\n'
    )


def _solutions(student: str, paper: Paper) -> str:
    articles = []
    for number, (e, answer) in enumerate(paper, 1):
        steps = [Note(lettered(e)[answer.right])] if e.options else kind_of(e).working(e)
        parts = (_tag("p", s.message) if isinstance(s, Note) else _table(s) for s in steps)
        heading = _("Question {n}: {answer}").format(n=number, answer=answer.typed)
        articles.append(f"<article>{_tag('b', heading)}{''.join(parts)}</article>")
    heading = _tag("h2", _("Student: {id}").format(id=student))
    solutions = f'<div class="solutions">{"".join(articles)}</div>'
    return f'<div class="student">{heading}{solutions}</div>\n'


def _plot(e: Exercise) -> str:
    """The points on a square grid. Nothing marks the neighbours."""
    right, top = MARGIN + UNIT * WIDTH, MARGIN - 16
    bottom = top + UNIT * HEIGHT
    xs, ys = range(MARGIN, right + 1, UNIT), range(bottom, top - 1, -UNIT)
    grid = [f"M{x} {top}V{bottom}" for x in xs] + [f"M{MARGIN} {y}H{right}" for y in ys]
    parts = [f'<path d="{"".join(grid)}" stroke="#ccc"/>']
    parts += [_label(xs[n] - 4, bottom + 17, n) for n in range(0, len(xs), 2)]
    parts += [_label(MARGIN - 16, ys[n] + 3, n) for n in range(0, len(ys), 2)]
    points = zip([*e.rows, e.query], [*e.labels, QUERY], strict=True)
    parts += [_marker(xs[x], ys[y], name) for (x, y), name in points]
    for y, name in zip(range(top + 8, bottom, 18), MARKERS, strict=False):
        parts += [_marker(right + 28, y, name), _label(right + 39, y + 4, name)]
    return f'<svg width="{right + 100}" height="{bottom + 22}">{"".join(parts)}</svg>'


def _marker(x: int, y: int, name: Term) -> str:
    return f'<path d="M{x} {y}{MARKERS[name]}" fill="{FILLS[name]}" stroke="black"/>'


def _label(x: int, y: int, text: object) -> str:
    return f'<text x="{x}" y="{y}">{_text(text)}</text>'


def _points(points: float) -> str:
    message = ngettext("{n} point", "{n} points", 1 if points == 1 else 2)
    return message.format(n=format_number(points))


def _table(table: Table, attributes: str = "") -> str:
    head = "".join(_tag("th", header) for header in table.headers)
    rows = (
        "".join(_tag("td", format_value(cell, table.digits)) for cell in row) for row in table.rows
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table{attributes}><thead><tr>{head}</tr></thead>{body}</table>"


def _page(title: str, sections: Iterable[str]) -> bytes:
    head = f'<meta charset="utf-8">{_tag("title", title)}<style>{STYLE}</style>'
    body = "".join(f"<section>{section}</section>\n" for section in sections)
    page = f'<!DOCTYPE html>\n<html lang="{current_language()}"><head>{head}</head><body>\n{body}'
    return f"{page}</body></html>\n".encode()


def _tag(name: str, text: object) -> str:
    return f"<{name}>{_text(text)}</{name}>"


def _text(text: object) -> str:
    return escape(visible(str(text)))
