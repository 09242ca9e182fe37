"""/load: choose a dataset, and say what was understood."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from knn_repl import replies
from knn_repl.chat.arguments import Arguments
from knn_repl.chat.conversation import Conversation, Replies
from knn_repl.chat.state import State, train
from knn_repl.chat.welcome import dataset_menu
from knn_repl.core import Rules
from knn_repl.datasets.cards import DATA, built_in_cards
from knn_repl.datasets.columns import Column
from knn_repl.datasets.dataset import Dataset, build_dataset
from knn_repl.datasets.guesses import is_whole
from knn_repl.datasets.opening import Opened, open_dataset
from knn_repl.datasets.options import SEPARATORS
from knn_repl.datasets.table import Table
from knn_repl.refusal import unknown
from knn_repl.replies import Note, Record, Tip
from knn_repl.wording import clipped, counted, listing


def load(chat: Conversation, arguments: Arguments) -> Replies:
    """Open a dataset. The previous one stays until the new one is complete."""
    if not arguments.words and not arguments.options:
        yield Note("Type /load and one of these, or /load and the path of your own file.")
        yield from map(Note, dataset_menu())
        return
    opened = open_dataset(_what(chat, arguments), arguments.options, chat.report)
    if opened.label is None:
        chat.unlabelled = opened
    else:
        yield from finish_loading(chat, opened, opened.label)


def _what(chat: Conversation, arguments: Arguments) -> str | Path:
    """A built-in name or a path. With only options, the same file is read again."""
    if not arguments.words:
        opened = chat.unlabelled or chat.state.dataset.opened
        return opened.name if opened.built_in else opened.table.path
    typed, names = arguments.path(), list(built_in_cards())
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if (name := by_number.get(typed, typed.lower())) in names:
        chat.files.note_checksum(name, DATA / f"{name}.csv")
        return name
    if os.path.exists(chat.files.find(typed)) or re.search(r"[./\\]", typed):
        return chat.files.source(typed)
    raise unknown(
        "dataset or file", typed, names, f"Choose 1 to {len(names)}, or give a file's path."
    )


def finish_loading(chat: Conversation, opened: Opened, label: int) -> Replies:
    """Make the dataset current, with its card's settings."""
    dataset = build_dataset(opened, label)
    model = train(dataset, Rules(scale=opened.card.scale))
    chat.state, chat.unlabelled = (
        State(dataset, model, min(opened.card.k, len(dataset.lines))),
        None,
    )
    yield from summary(chat.state)
    if chat.gives_tips and len(dataset.features) > 4:
        yield Tip(
            f"To save typing, row {dataset.lines[0]} takes the values on that line of the file."
        )


def summary(state: State, with_reading: bool = True) -> Replies:
    """What is in use and what was left out."""
    dataset, opened = state.dataset, state.dataset.opened
    yield replies.Dataset(
        name=opened.name,
        rows=len(dataset.lines),
        skipped=sum(map(len, dataset.left_out.values())),
        features=dataset.names,
        label=dataset.label_name,
        classes=dataset.class_counts(),
        ignored=dataset.ignored,
        left_out={
            why: {"rows": len(at), "lines": at[:5].tolist()} for why, at in dataset.left_out.items()
        },
        text_features=[feature.name for feature in dataset.features if feature.words],
        weights=state.weights(),
        scale=state.model.rules.scale,
        k=state.k,
        credit=opened.card.credit,
        generated=opened.card.generated,
        reading=_reading(dataset) if with_reading and not opened.built_in else None,
    )
    yield from map(Note, _remarks(dataset))


def _reading(dataset: Dataset) -> Record:
    table = dataset.opened.table
    names = {sep: name for name, sep in SEPARATORS.items()}
    commas = any(table.columns[f.column].decimal == "," for f in dataset.features if not f.words)
    return {
        "encoding": table.source.form,
        "separator": None
        if table.source.converted
        else names.get(table.layout.sep[0], table.layout.sep),
        "decimal": "comma" if commas else "point",
        "header": table.layout.has_header,
        "passed_over": table.layout.passed_over,
    }


def _remarks(dataset: Dataset) -> Iterator[str]:
    """Whatever in the file might not be as its owner thinks."""
    table = dataset.opened.table
    yield from _cell_problems(table, [feature.column for feature in dataset.features])
    yield from _spelling_remarks(dataset.label_name, dataset.label_column)
    for feature in dataset.features[:200]:
        yield from _spelling_remarks(feature.name, table.columns[feature.column])
        if feature.words and (slip := table.first_non_number(feature.column)):
            yield f"{feature.name} is read as words because of '{clipped(slip, 20)}'; number= overrides that."
    classes, rows, column = len(dataset.classes), len(dataset.lines), table.columns[dataset.label]
    if classes == 1:
        yield f"{dataset.label_name} has only one class, so every verdict will be the same."
    elif not column.words and (
        classes > 30 or (classes > max(5, rows / 3) and not is_whole(column.values))
    ):
        yield (
            f"{dataset.label_name} has {classes:,} different numbers, so it looks like a continuous "
            "measurement, not classes. /load with label= chooses another column."
        )
    elif classes > max(10, rows / 2):
        yield f"Most classes of {dataset.label_name} have one row. Is it the right label?"


def _cell_problems(table: Table, columns: list[int]) -> Iterator[str]:
    problems = [(line, f"Line {line} is left out: {why}.") for line, why in table.broken.items()]
    for number in columns:
        for row, cell in table.columns[number].typos[:1000]:
            if (line := int(table.lines[row])) not in table.broken:
                found = (
                    f"Line {line}: '{clipped(cell, 30)}' in {table.names[number]} is not a number"
                )
                problems.append((line, f"{found}, so it counts as missing."))
    yield from (text for _, text in sorted(problems)[:5])
    if len(problems) > 5:
        yield f"More lines have such problems: {listing([line for line, _ in sorted(problems)[5:]], 6)}."


def _spelling_remarks(name: str, column: Column) -> Iterator[str]:
    if column.spellings is None:
        return
    words, _, merged, case_kept = column.spellings
    if merged:
        examples = [
            f"{listing([repr(s) for s in others], 3, 'and')} as {word!r}"
            for word, others in merged.items()
        ]
        yield f"In {name}, merged the spellings of {counted(len(merged), 'value')}: read {'; '.join(examples[:3])}."
    if case_kept:
        yield f"In {name}, upper and lower case are different values; case=merge joins them."
    known = set(words)
    for word in [word for word in words[:1000] if word[-1] in ".,;" and word[:-1] in known][:1]:
        yield f"In {name}, {word!r} and {word[:-1]!r} count as different values. Fix the file if they are one."
