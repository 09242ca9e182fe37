"""What was understood of a table, in a few lines."""

from collections import defaultdict
from collections.abc import Iterator

from knn_repl.replies import Dataset, Record
from knn_repl.views.lines import Lines, prose
from knn_repl.wording import counted, format_number, listing


def show(dataset: Dataset, width: int) -> Lines:
    """Rows and classes first, then features, then whatever was left out."""
    for sentence in _sentences(dataset):
        yield from prose(sentence, width, indent="  ")


def _sentences(dataset: Dataset) -> Iterator[str]:
    if dataset.reading:
        yield _reading(dataset.name, dataset.reading)
    elif dataset.credit or dataset.generated:
        yield f"{dataset.name}: {dataset.credit or 'generated sample'}."
    form = "{} ({:,})" if any(name[-1].isdigit() for name in dataset.classes) else "{} {:,}"
    classes = listing([form.format(*own) for own in dataset.classes.items()], 10)
    yield f"{counted(dataset.rows, 'row')}, by {dataset.label}: {classes}."
    features = [
        name
        + (" (text)" if name in dataset.text_features else "")
        + (f" (counts x{format_number(dataset.weights[name])})" if name in dataset.weights else "")
        for name in dataset.features
    ]
    yield f"Features: {listing(features, 12)}. Scale: {dataset.scale}."
    by_reason = defaultdict(list)
    for name, reason in dataset.ignored.items():
        by_reason[reason].append(name)
    if by_reason:
        groups = "; ".join(f"{listing(names, 4)} ({reason})" for reason, names in by_reason.items())
        yield f"Columns left out: {groups}. /features brings them back."
    for reason, left in dataset.left_out.items():
        lines = listing(left["lines"]) + (" and more" if left["rows"] > len(left["lines"]) else "")
        where = f"line {lines}" if left["rows"] == 1 else f"lines {lines}"
        way_back = " /set missing fill keeps such rows." if reason.startswith("missing") else ""
        yield f"{counted(left['rows'], 'row')} left out, {reason}: {where}.{way_back}"


def _reading(name: str, reading: Record) -> str:
    facts = [reading["encoding"]]
    facts += [f"{reading['separator']}-separated"] if reading["separator"] else []
    facts += [
        f"decimal {reading['decimal']}",
        "with a header" if reading["header"] else "no header",
    ]
    if lines := reading["passed_over"]:
        facts.append(f"passing over line{'s' * (len(lines) > 1)} {listing(lines, 4, 'and')}")
    guessed = reading["encoding"].startswith(("EUC", "GBK", "Shift", "Windows"))
    way_out = " If words look garbled, try encoding=utf-8 or another." if guessed else ""
    return f"Read {name}: {', '.join(facts)}.{way_out}"
