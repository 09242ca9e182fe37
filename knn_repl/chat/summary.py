"""Say what was understood of a table, and what in it might not be as its owner thinks."""

from collections.abc import Iterator

from knn_repl.analysis.summary import summarise
from knn_repl.chat.state import State
from knn_repl.datasets.columns import Column
from knn_repl.datasets.dataset import Dataset
from knn_repl.datasets.table import Table
from knn_repl.replies import Note, Replies
from knn_repl.wording import clipped, counted, listing

MOST_PROBLEMS = 5


def summary(state: State, with_reading: bool = True) -> Replies:
    """What is in use and what was left out."""
    found = summarise(state.dataset, state.weights(), state.model.rules.scale, state.k)
    yield found if with_reading else found._replace(reading=None)
    yield from map(Note, _remarks(state.dataset))


def _remarks(dataset: Dataset) -> Iterator[str]:
    table = dataset.origin.table
    yield from _cell_problems(table, [feature.column for feature in dataset.features])
    yield from _spelling_remarks(dataset.label_name, dataset.label_column)
    for feature in dataset.features[:200]:
        yield from _spelling_remarks(feature.name, table.columns[feature.column])
        if feature.words and (slip := table.first_non_number(feature.column)):
            cause = f"because of '{clipped(slip, 20)}'"
            yield f"{feature.name} is read as words {cause}; number= overrides that."
    yield from _label_remarks(dataset)


def _label_remarks(dataset: Dataset) -> Iterator[str]:
    name, classes, rows = dataset.label_name, len(dataset.classes), len(dataset.lines)
    if classes == 1:
        yield f"{name} has only one class, so every verdict will be the same."
    elif classes > max(10, rows / 2):
        yield f"Most classes of {name} have one row. Is it the right label?"


def _cell_problems(table: Table, columns: list[int]) -> Iterator[str]:
    problems = [(line, f"Line {line} is left out: {why}.") for line, why in table.broken.items()]
    for number in columns:
        for row, cell in table.columns[number].typos[:1000]:
            if (line := int(table.lines[row])) not in table.broken:
                found = f"Line {line}: '{clipped(cell, 30)}' in {table.names[number]}"
                problems.append((line, f"{found} is not a number, so it counts as missing."))
    problems.sort()
    yield from (text for _, text in problems[:MOST_PROBLEMS])
    if others := [line for line, _ in problems[MOST_PROBLEMS:]]:
        yield f"More lines have such problems: {listing(others, 6)}."


def _spelling_remarks(name: str, column: Column) -> Iterator[str]:
    if column.spellings is None:
        return
    words, _, merged, case_kept = column.spellings
    if merged:
        examples = "; ".join(
            f"{listing(list(map(repr, others)), 3, 'and')} as {word!r}"
            for word, others in list(merged.items())[:3]
        )
        yield f"In {name}, merged the spellings of {counted(len(merged), 'value')}: {examples}."
    if case_kept:
        yield f"In {name}, upper and lower case are different values; case=merge joins them."
    known = set(words)
    if stopped := [word for word in words[:1000] if word[-1] in ".,;" and word[:-1] in known]:
        pair = f"{stopped[0]!r} and {stopped[0][:-1]!r}"
        yield f"In {name}, {pair} count as different values. Fix the file if they are one."
