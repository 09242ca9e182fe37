"""The line that ends /predict."""

from knn_repl.analysis.cautions import filled_rows
from knn_repl.analysis.predict import PredictionCounts
from knn_repl.language import _, ngettext
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import sentences


def show(counts: PredictionCounts, width: int) -> Lines:
    """How many rows were filled, answered, tied or not answered, and where they were written."""
    if counts.tied is None:
        message = ngettext(
            "{total:,} row with k={k}: {ok:,} estimated, {failed:,} could not be estimated.",
            "{total:,} rows with k={k}: {ok:,} estimated, {failed:,} could not be estimated.",
            counts.total,
        )
    else:
        message = ngettext(
            "{total:,} row with k={k}: {ok:,} classified, {tied:,} tied, {failed:,} could not be "
            "classified.",
            "{total:,} rows with k={k}: {ok:,} classified, {tied:,} tied, {failed:,} could not be "
            "classified.",
            counts.total,
        )
    wrote = _("Wrote {name}.").format(name=counts.file) if counts.file else ""
    for text in [*filled_rows(counts.filled), sentences(message.format(**counts._asdict()), wrote)]:
        yield from prose(text, width)
