"""Read one typed value, and remark on values that lie far outside the data."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from knn_repl.datasets.cards import built_in_cards
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.datasets.spelling import word_codes
from knn_repl.language import _, ngettext, own_text
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, format_number, listing, sentences

MOST_SWAPPED = 100  # features that are tried in pairs


def read_value(dataset: Dataset, feature: Feature, cell: str) -> float:
    """A number, the code of a word, or NaN for `?`."""
    if cell == "?":
        return math.nan
    value = word_code(feature, cell) if feature.words else _measure(dataset, feature, cell)
    if value is not None:
        return value
    if not feature.words:
        raise Refusal(_why_no_number(feature, cell))
    cause = _("There is no {feature} '{word}'.").format(feature=feature.name, word=clipped(cell))
    way_out = _("Choose {words}, or ? to leave it out.")
    words = listing(feature.words, last="or")
    raise suggest(cause, cell, feature.words[:2000], way_out.format(words=words))


def word_code(feature: Feature, cell: str) -> float | None:
    """The code of the cell, if it is one of the feature's words."""
    code = word_codes([cell], feature.words)[0] if feature.words else None
    return None if code is None else float(code)


def typed_number(dataset: Dataset, cell: str) -> float | None:
    """A typed point is always a decimal point; a comma is one if the file's commas are."""
    if re.search(r"\d \d", cell):
        return None
    return parse_number(cell, dataset.decimal if cell.rfind(",") > cell.rfind(".") else ".")


def units_attached(dataset: Dataset, line: str) -> str:
    """`170 cm` becomes `170cm`, so that it is one value and not two."""
    if not re.search(r"\d [^\d\s.+?-]", line):
        return line
    units = set().union(*(_units(dataset, feature) for feature in dataset.features))
    units -= {word.lower() for feature in dataset.features for word in feature.words or ()}
    for unit in sorted((unit for unit in units if unit in line.lower()), key=len, reverse=True):
        spaced = rf"(?i)(?<=\d) {re.escape(unit)}(?=[\s,;]|$)(?!\s*=)"
        line = re.sub(spaced, lambda found: found[0][1:].replace(" ", "_"), line)
    return line


def _units(dataset: Dataset, feature: Feature) -> set[str]:
    """What may follow the feature's number: its unit, its name, or the mpg of city_mpg."""
    if feature.words:
        return set()
    terms = (dataset.file.unit(feature.column), feature.card.unit, feature.name)
    units = {str(form).lower() for term in terms for form in (term, own_text(term))}
    units |= {unit.rpartition("_")[2] for unit in units}
    return {unit for unit in units if re.match(r"(?!e[-+]?\d)[^\d.,+?-]", unit)}


def _measure(dataset: Dataset, feature: Feature, cell: str) -> float | None:
    """A number, perhaps with the feature's unit. Among fractions, 45% is 0.45."""
    value = typed_number(dataset, cell)
    if value is not None and not cell.endswith("%"):
        return value
    units = _units(dataset, feature)
    if value is None:
        joined = cell.lower().replace(" ", "_")
        bare = (joined.removesuffix(unit.replace(" ", "_")) for unit in units)
        return next((n for text in bare if (n := typed_number(dataset, text)) is not None), None)
    is_fraction = feature.high <= 1 and not any("%" in unit for unit in units)
    return float(f"{value / 100:.15g}") if is_fraction else value


def _why_no_number(feature: Feature, cell: str) -> str:
    name, typed = feature.name, clipped(cell, 30)
    if cell.lower() in built_in_cards() or re.search(r"\.(csv|txt|tsv|xlsx|data|arff)$", cell):
        message = _("{feature} needs a number. To change the dataset, type /load {name}")
        return message.format(feature=name, name=clipped(cell))
    if re.fullmatch(r"[-+]?\d+(\.\d*)?([eE]\+?\d+)?", cell):
        message = _("{text} is too large. {feature} needs a number within ±1e150.")
        return message.format(feature=name, text=typed)
    if cell:
        cause = _("{feature} needs a number such as {example}, not '{text}'.")
    else:
        cause = _("{feature} needs a number such as {example}.")
    example = format_number(float(f"{(feature.low + feature.high) / 2:.2g}"))
    way_out = _("Write decimals with a point.") if "," in cell else _("Type ? if it is unknown.")
    return sentences(cause.format(feature=name, example=example, text=typed), way_out)


def range_notes(features: list[Feature], values: Sequence[float]) -> Iterator[str]:
    """One note, if any value is far outside the data."""
    far = [n for n, own in enumerate(features) if not own.words and own.is_far(values[n])]
    if not far:
        return
    first, others = features[far[0]], [features[n].name for n in far[1:]]
    note = _("{feature} {value} is far outside the data ({span}).")
    if others:
        note = ngettext(
            "{feature} {value} is far outside the data ({span}), and so is {others}.",
            "{feature} {value} is far outside the data ({span}), and so are {others}.",
            len(others),
        )
    value, names = first.text(values[far[0]]), listing(others, 3, "and")
    note = note.format(feature=first.name, value=value, span=first.span, others=names)
    yield sentences(note, _swap_question(features, values, set(far)))


def _swap_question(features: list[Feature], values: Sequence[float], far: set[int]) -> str:
    """Ask about two values that would both fit the data if they changed places."""

    def fits(value: int, feature: int) -> bool:
        return features[feature].low <= values[value] <= features[feature].high

    numeric = [n for n, feature in enumerate(features[:MOST_SWAPPED]) if not feature.words]
    for a, b in combinations(numeric, 2):
        if {a, b} >= far and fits(a, b) and fits(b, a):
            return _("Did you swap {a} and {b}?").format(a=features[a].name, b=features[b].name)
    return ""
