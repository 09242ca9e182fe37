"""Understand the values typed at a feature's prompt."""

import csv
import math
import re
from itertools import pairwise
from typing import NamedTuple

from knn_repl.analysis.query import row_query
from knn_repl.chat.arguments import tokens, unquoted
from knn_repl.datasets.cards import built_in_cards
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.reading.numbers import is_number, parse_number
from knn_repl.datasets.spelling import find, fold, word_codes
from knn_repl.language import _
from knn_repl.refusal import Refusal, unknown
from knn_repl.wording import clipped, counted, format_number, listing

SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2} 0\d\d(\.\d+)?")


class Answer(NamedTuple):
    """One value, or a whole query."""

    values: list[float]
    notes: list[str]
    line: int | None = None


def read_answer(line: str, dataset: Dataset, given: int) -> Answer:
    """Read a line typed after `given` values of the query."""
    line = _units_attached(line, dataset)
    text, features = line.strip(), dataset.features
    asked = features[given]
    if _word_code(asked, unquoted(text)) is not None:
        return _values(dataset, [asked], [unquoted(text)])
    text = text.replace("，", ",").replace("\u3000", " ")
    if row := re.fullmatch(r"(?i)(?:row|line) *(\S*)", text):
        _only_at_start(given, dataset)
        return _row(dataset, row[1])
    if re.match(r"[^\t=]+=", text) and not _holds_word(asked, text):
        return _named(dataset, text, given)
    if not given and (len(features) > 1 or _is_file_row(dataset, _splits(line)[0])):
        return _one_or_all(dataset, line.replace("，", ","), text)
    parts = text.replace(", ", " ").split()
    if not asked.words and len(parts) > 1 and all(map(is_number, parts)):
        raise Refusal(f"{asked.name} takes one value, not {len(parts)}. Type just that one.")
    return _values(dataset, [asked], [unquoted(text)])


def _unit(dataset: Dataset, feature: Feature) -> str:
    return "" if feature.words else dataset.opened.table.unit(feature.column) or feature.card.unit


def _units_attached(line: str, dataset: Dataset) -> str:
    """`170 cm` is one value, not two."""
    if re.search(r"\d [^\d\s.+?-]", line):
        for unit in {_unit(dataset, feature) for feature in dataset.features} - {""}:
            line = re.sub(rf"(?<=\d) (?={re.escape(unit)}([\s,;]|$))", "", line)
    return line


def _holds_word(feature: Feature, text: str) -> bool:
    """A word such as <=50K has an equals sign, but is no name=value."""
    return any(_word_code(feature, part) is not None for part in re.split(r"[\s,]", text))


def _only_at_start(given: int, dataset: Dataset) -> None:
    if given:
        raise Refusal(
            f"A whole query goes at the first prompt. Give {dataset.names[given]}, or /new."
        )


def _one_or_all(dataset: Dataset, line: str, text: str) -> Answer:
    """At the first prompt, a line is either one value or a whole query."""
    features, splits = dataset.features, _splits(line)
    single = not features[0].words and _number(dataset, text) is not None
    for parts in splits:
        if len(parts) == len(features):
            if _could_be_fewer(parts, text, single):
                raise Refusal(
                    f"'{clipped(text)}' could be {len(parts)} values or fewer. "
                    "Write numbers without commas or spaces in them, with spaces between."
                )
            return _values(dataset, features, parts)
        if _is_file_row(dataset, parts):
            answer = _values(dataset, features, [parts[feature.column] for feature in features])
            answer.notes.append(f"Took {listing(dataset.names, last='and')} from that row.")
            return answer
    count = max(1, *(len(parts) for parts in splits))
    no_numbers = not any(map(is_number, splits[-1] + splits[0]))
    if count == 1 or (single and " " not in text) or no_numbers:
        return _values(dataset, features[:1], [unquoted(text)])
    comma = " For decimals, use a point." if re.fullmatch(r"-?\d+,\d+", text) else ""
    raise Refusal(
        f"That is {counted(count, 'value')}, but a query has {len(features)}: "
        f"{listing(dataset.names, 6)}. Give them all, or only {features[0].name}.{comma}"
    )


def _splits(line: str) -> list[list[str]]:
    """The ways to cut a line into values, most likely first."""
    text = line.strip()
    if "\t" in text:  # pasted from a spreadsheet, where an empty cell is an unknown value
        return [[cell.strip() or "?" for cell in line.strip(" \r\n").split("\t")], text.split()]
    if re.fullmatch(r"\[.*\]|\(.*[, ].*\)", text):
        text = text[1:-1]
    spaced = [word.rstrip(",;") for word in tokens(text) if word.strip(",;")]
    if ";" in text or ", " in text:
        cells = re.split(";" if ";" in text else r",\s", text)
        return [[unquoted(cell.strip()) for cell in cells], spaced]
    return [spaced, [cell.strip() for cell in next(csv.reader([re.sub(r"[\r\n]", " ", text)]), [])]]


def _could_be_fewer(parts: list[str], text: str, single: bool) -> bool:
    """44,000 and 44 000 must never pass for the two values 44 and 0."""
    if single and "," in text:
        return True
    if ", " in text or "\t" in text:
        return False
    return any(SPACED_THOUSANDS.fullmatch(f"{a} {b}") for a, b in pairwise(parts))


def _is_file_row(dataset: Dataset, parts: list[str]) -> bool:
    """Whether the parts are a whole row of the file, label included."""
    if len(parts) != len(dataset.opened.table.names):
        return False
    label = parts[dataset.label]
    return not is_number(label) and fold(label) in map(fold, dataset.classes)


def _named(dataset: Dataset, text: str, given: int) -> Answer:
    """`city_mpg=27 hp=150`."""
    pieces = re.split(r"""\s*=\s*("[^"]*"|'[^']*'|[^\s=]*)[\s,;]*""", text)
    if pieces[-1]:
        raise Refusal(f"'{clipped(pieces[-1])}' has no name. Write each value as name=value.")
    typed: dict[int, str] = {}
    for name, value in zip(pieces[::2], pieces[1::2], strict=False):
        feature = find(unquoted(name.strip()), dataset.names, _("There is no feature '{name}'."))
        if feature in typed:
            raise Refusal(f"{dataset.names[feature]} is given twice. Give each feature once.")
        typed[feature] = unquoted(value.rstrip(",;"))
    if list(typed) != [given]:
        _only_at_start(given, dataset)
        if absent := [name for n, name in enumerate(dataset.names) if n not in typed]:
            raise Refusal(
                f"No value for {listing(absent, 6, 'and')}. "
                f"Add it, or {absent[0]}=? to leave it out."
            )
    order = sorted(typed)
    return _values(dataset, [dataset.features[n] for n in order], [typed[n] for n in order])


def _row(dataset: Dataset, number: str) -> Answer:
    first, last = dataset.lines[0], dataset.lines[-1]
    line = int(number) if number.isdecimal() and len(number) < 10 else 0
    row = dataset.row_on(line)
    if row is None:
        for reason, lines in dataset.left_out.items():
            if line in lines:
                raise Refusal(f"Line {line} was left out ({reason}). Choose another row.")
        raise Refusal(
            f"row takes the line of a row in the file, from {first} to {last}; /rows shows them."
        )
    if len(dataset.lines) == 1:
        raise Refusal("That is the only row, so none would be left to vote. Type values instead.")
    return Answer(row_query(dataset, line).values.tolist(), [], line)


def _values(dataset: Dataset, features: list[Feature], cells: list[str]) -> Answer:
    answer = Answer([], [])
    for feature, cell in zip(features, cells, strict=True):
        value = _value(dataset, feature, cell)
        answer.values.append(value)
        if not feature.words and re.search(r"[^\d.eE+?-]", cell):
            answer.notes.append(f"Read {cell} as {format_number(value)}.")
    return answer


def _value(dataset: Dataset, feature: Feature, cell: str) -> float:
    if cell == "?":
        return math.nan
    value = _word_code(feature, cell) if feature.words else _measure(dataset, feature, cell)
    if value is not None:
        return value
    if feature.words:
        choices = f"Choose {listing(feature.words, last='or')}, or ? to leave it out."
        raise unknown(feature.name, cell, feature.words[:2000], choices)
    raise Refusal(_why_no_number(feature, cell))


def _why_no_number(feature: Feature, cell: str) -> str:
    needs = f"{feature.name} needs a number"
    if cell.lower() in built_in_cards() or re.search(r"\.(csv|txt|tsv|xlsx|data|arff)$", cell):
        return f"{needs}. To change the dataset, type /load {clipped(cell)}"
    if re.fullmatch(r"[-+]?\d+(\.\d*)?([eE]\+?\d+)?", cell):
        return f"{clipped(cell, 20)} is too large. {needs} within ±1e150."
    example = format_number(float(f"{(feature.low + feature.high) / 2:.2g}"))
    found = f", not '{clipped(cell, 30)}'" if cell else ""
    way_out = "Write decimals with a point." if "," in cell else "Type ? if it is unknown."
    return f"{needs} such as {example}{found}. {way_out}"


def _measure(dataset: Dataset, feature: Feature, cell: str) -> float | None:
    """A number, perhaps with the feature's unit. Among fractions, 45% is 0.45."""
    unit = "" if cell[-1:].isdigit() else _unit(dataset, feature)
    value = _number(dataset, cell.removesuffix(unit))
    if value and cell.endswith("%") and "%" not in unit and feature.high <= 1:
        return float(f"{value / 100:.15g}")
    return value


def _number(dataset: Dataset, cell: str) -> float | None:
    """A typed point is always a decimal point; a comma is one if the file's commas are."""
    if re.search(r"\d \d", cell):
        return None
    return parse_number(cell, dataset.decimal if cell.rfind(",") > cell.rfind(".") else ".")


def _word_code(feature: Feature, cell: str) -> float | None:
    if not feature.words:
        return None
    code = word_codes([cell], feature.words)[0]
    return None if code is None else float(code)
