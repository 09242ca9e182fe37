"""Point out what in a dataset may not be as its owner thinks."""

from collections.abc import Iterator

from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.guesses import FEW_CLASSES
from knn_repl.datasets.reading.columns import Column
from knn_repl.datasets.reading.numbers import is_number
from knn_repl.language import _, ngettext
from knn_repl.wording import clipped, listing

MOST_PROBLEMS = 5


def remarks(dataset: Dataset) -> Iterator[str]:
    """Cells that could not be read, spellings that were joined, and a label that looks wrong."""
    yield from _cell_problems(dataset)
    yield from _spellings(dataset.label_name, dataset.label_column)
    for feature in [feature for feature in dataset.features if feature.words][:200]:
        yield from _spellings(feature.name, dataset.file.columns[feature.column])
        if word := _first_non_number(dataset, feature):
            message = _("{name} is read as words because of '{word}'; number= overrides that.")
            yield message.format(name=feature.name, word=clipped(word, 20))
    yield from _label(dataset)


def _first_non_number(dataset: Dataset, feature: Feature) -> str | None:
    """Of words that are mostly numbers and were not declared words, the first that is not one."""
    words = (feature.words or [])[:1000] * (feature.column not in dataset.file.declared_words)
    others = [word for word in words if not is_number(word)]
    return others[0] if others and 2 * len(others) <= len(words) else None


def _cell_problems(dataset: Dataset) -> Iterator[str]:
    file = dataset.file
    broken = _("Line {line} is left out: {reason}.")
    typo = _("Line {line}: '{cell}' in {name} is not a number, so it counts as missing.")
    problems = [(line, broken.format(line=line, reason=why)) for line, why in file.broken.items()]
    numbers = [feature.column for feature in dataset.features]
    for column in numbers + [dataset.label] * dataset.is_regression:
        if cells := file.columns[column].unlike:
            message = _(
                "In {name}, {cells} seem to be in different units, and are not converted. "
                "Write the whole column in one unit."
            )
            yield message.format(
                name=dataset.origin.columns[column], cells=listing(cells, 4, "and")
            )
        for row, cell in file.columns[column].typos[:1000]:
            if (line := int(file.lines[row])) not in file.broken:
                name = dataset.origin.columns[column]
                problems.append((line, typo.format(line=line, cell=clipped(cell, 30), name=name)))
    problems.sort()
    yield from (problem[1] for problem in problems[:MOST_PROBLEMS])
    if others := [problem[0] for problem in problems[MOST_PROBLEMS:]]:
        yield _("More lines have such problems: {lines}.").format(lines=listing(others, 6))


def _spellings(name: str, column: Column) -> Iterator[str]:
    if column.spellings is None:
        return
    if merged := column.spellings.merged:
        examples = "; ".join(
            _("{spellings} as {word}").format(
                spellings=listing(list(map(repr, others)), 3, "and"), word=repr(word)
            )
            for word, others in list(merged.items())[:3]
        )
        yield ngettext(
            "In {name}, merged the spellings of {n:,} value: {examples}.",
            "In {name}, merged the spellings of {n:,} values: {examples}.",
            len(merged),
        ).format(name=name, n=len(merged), examples=examples)
    if column.spellings.case_kept:
        message = _("In {name}, upper and lower case are different values; case=merge joins them.")
        yield message.format(name=name)
    known = set(words := column.spellings.words)
    if stopped := [word for word in words[:1000] if word[-1] in ".,;" and word[:-1] in known]:
        message = _(
            "In {name}, {a} and {b} count as different values. Fix the file if they are one."
        )
        yield message.format(name=name, a=repr(stopped[0]), b=repr(stopped[0][:-1]))


def _label(dataset: Dataset) -> Iterator[str]:
    name, classes = dataset.label_name, len(dataset.classes)
    spellings = dataset.label_column.spellings
    if spellings and spellings.missing:
        message = _(
            "In {name}, {words} counts as no label. If it is a class, type /load keep={word}"
        )
        words = list(spellings.missing)
        yield message.format(name=name, words=listing(words, last="or"), word=words[0])
    if classes == 1:
        yield _("{name} has only one class, so every verdict will be the same.").format(name=name)
    elif classes > FEW_CLASSES and not dataset.file.columns[dataset.label].words:
        message = _("{name} has {n:,} classes that are numbers. To estimate it, load with target=.")
        yield message.format(name=name, n=classes)
    elif classes > max(10, len(dataset.lines) / 2):
        yield _("Most classes of {name} have one row. Is it the right label?").format(name=name)
