"""A reply as HTML, for notebooks. All text is escaped here."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from knn_repl.language import ngettext
from knn_repl.replies import Drawing, Line, Reply, Table
from knn_repl.views.lines import plain
from knn_repl.views.table import GridLine, alignment
from knn_repl.views.text import text_lines
from knn_repl.wording import fitted, visible

MOST_ROWS, MOST_COLUMNS, WIDEST_CELL = 500, 100, 200
TEXT_STYLE = "margin:.3em 0;background:none;white-space:pre-wrap;font-family:monospace"
# Middle tones, which can be read on a light or a dark page.
CLASS_COLOURS = ("#2f7ed8", "#c98500", "#1a9c6b", "#c255a8", "#1c9fb5", "#8a6fdf")
STYLES = {
    "prompt": "font-weight:bold",
    "heading": "font-weight:bold",
    "quiet": "opacity:.7",
    "verdict": "font-weight:bold;color:#1a8c4b",
    "tie": "font-weight:bold;color:#b87800",
    "error": "color:#d9363e",
    "query": "font-weight:bold;color:white;background:#d9363e",
    "neighbour": "font-weight:bold;outline:1px solid",
    "region-tie": "background:#8883",
    **{f"class{n}": f"color:{colour}" for n, colour in enumerate(CLASS_COLOURS * 2)},
    **{f"region{n}": f"background:{colour}33" for n, colour in enumerate(CLASS_COLOURS * 2)},
}


def block(*parts: str) -> str:
    """One output. Its classes keep a notebook from reading $5-$10 as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def of_reply(reply: Reply, columns: int) -> str:
    """A picture if there is one. Otherwise the reply's text, with real tables."""
    if isinstance(reply, Drawing) and reply.scene and (picture := _image(reply)):
        return picture
    cut = ""
    if isinstance(reply, Table) and (n := len(reply.rows) - MOST_ROWS) > 0:
        message = ngettext(
            "{n:,} more row. .frame() gives the whole table.",
            "{n:,} more rows. .frame() gives the whole table.",
            n,
        )
        cut = of_lines([[("quiet", message.format(n=n))]])
        reply = reply._replace(rows=reply.rows[:MOST_ROWS])
    return of_lines(text_lines(reply, columns)) + cut


def of_lines(lines: Iterable[Line]) -> str:
    """Lines keep their layout, except that those of a grid become a table again."""
    runs = groupby(lines, lambda line: line.cells if isinstance(line, GridLine) else None)
    return "".join(_table(cells) if cells else _text(run) for cells, run in runs)


def _text(lines: Iterable[Line]) -> str:
    text = "\n".join("".join(_span(*piece) for piece in line) for line in lines).strip("\n")
    return text and f'<pre style="{TEXT_STYLE}">{text}</pre>'


def _span(style: str, text: str) -> str:
    rules = ";".join(STYLES[name] for name in style.replace(",", " ").split() if name in STYLES)
    return f'<span style="{rules}">{escape(text)}</span>' if rules else escape(text)


def _table(cells: Sequence[Sequence[str]]) -> str:
    header, *rows = ([fitted(cell, WIDEST_CELL) for cell in _narrowed(row)] for row in cells)
    sides = [alignment([row[place] for row in rows]) for place in range(len(header))]

    def row_of(tag: str, row: list[str]) -> str:
        pairs = zip(row, sides, strict=True)
        own = (f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>' for cell, side in pairs)
        return f"<tr>{''.join(own)}</tr>"

    body = "".join(row_of("td", row) for row in rows)
    return (
        '<div style="max-height:32em;overflow:auto">'
        '<table style="margin:.3em 0;table-layout:auto;width:auto;white-space:nowrap">'
        f"<thead>{row_of('th', header)}</thead><tbody>{body}</tbody></table></div>"
    )


def _narrowed(row: Sequence[str]) -> Sequence[str]:
    """The first and last cells of a very wide row."""
    half = MOST_COLUMNS // 2
    return row if len(row) <= MOST_COLUMNS else [*row[:half], "...", *row[-half:]]


def _image(drawing: Drawing) -> str:
    """Empty without the plot extra."""
    try:
        from knn_repl.plots.image import render
    except ImportError:
        return ""
    content = b64encode(render(drawing.scene, "png")).decode()
    title = escape(visible(plain(drawing.lines[0])))
    return f'<img src="data:image/png;base64,{content}" alt="{title}" width="720">'
