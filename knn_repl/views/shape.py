"""The size of a table."""

from knn_repl.analysis.describe import Shape
from knn_repl.language import _, ngettext
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import listing


def show(shape: Shape, width: int) -> Lines:
    """The whole table, then the part in use."""
    columns = ngettext("{n:,} column", "{n:,} columns", shape.columns).format(n=shape.columns)
    in_use = [
        _rows(shape.rows_in_use),
        ngettext("{n:,} feature", "{n:,} features", shape.features).format(n=shape.features),
        ngettext("{n:,} class", "{n:,} classes", shape.classes).format(n=shape.classes),
    ]
    text = _("{name} has {size}. In use: {in_use}.").format(
        name=shape.name,
        size=listing([_rows(shape.rows), columns], last="and"),
        in_use=listing(in_use if shape.classes else in_use[:-1]),
    )
    return prose(text, width)


def _rows(n: int) -> str:
    return ngettext("{n:,} row", "{n:,} rows", n).format(n=n)
