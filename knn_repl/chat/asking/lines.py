"""Understand a line typed at a feature's prompt: one value, a whole query, or `row N`."""

import csv
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knn_repl.analysis.query import largest_k, row_query
from knn_repl.chat.arguments import tokens, unquoted
from knn_repl.chat.asking.values import read_value, typed_number, units_attached, word_code
from knn_repl.datasets.dataset import Dataset, Feature
from knn_repl.datasets.reading.numbers import is_number
from knn_repl.datasets.spelling import word_codes
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, format_number, listing, sentences

SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2} 0\d\d(\.\d+)?")
ROW = re.compile(r"(row|line)( +.*|\d*)", re.IGNORECASE)


class Answer(NamedTuple):
    """One value, or a whole query."""

    values: list[float]
    notes: list[str]
    line: int | None = None  # for `row N`


def read_answer(line: str, dataset: Dataset, given: int) -> Answer:
    """Read a line typed after `given` values of the query."""
    features, asked = dataset.features, dataset.features[given]
    if word_code(asked, unquoted(line.strip())) is not None:
        return _values(dataset, [asked], [unquoted(line.strip())])
    row = ROW.fullmatch(line.strip())
    line = units_attached(dataset, line)
    text, splits = line.strip(), _splits(line)
    is_query = any(
        _is_file_row(dataset, parts) or word_code(asked, parts[0]) is not None
        for parts in splits
        if parts
    )
    if not is_query and re.match(r"[^\t=]+=", text):
        return _named(dataset, text, given)
    if not is_query and row:
        _only_at_start(dataset, given)
        name = unquoted(row[2].strip())
        is_line = row[1].lower() == "line" and name.isdecimal()
        return _row(dataset, f"line {name}" if is_line else name)
    if not given and (len(features) > 1 or is_query):
        return _one_or_all(dataset, text, splits)
    parts = text.replace(", ", " ").split()
    if not asked.words and len(parts) > 1 and all(map(is_number, parts)):
        message = _("{feature} takes one value, not {n}. Type just that one.")
        raise Refusal(message.format(feature=asked.name, n=len(parts)))
    return _values(dataset, [asked], [unquoted(text)])


def _only_at_start(dataset: Dataset, given: int) -> None:
    if given:
        message = _("A whole query goes at the first prompt. Give {feature}, or /new.")
        raise Refusal(message.format(feature=dataset.names[given]))


def _one_or_all(dataset: Dataset, text: str, splits: list[list[str]]) -> Answer:
    """At the first prompt, a line is either one value or a whole query."""
    features = dataset.features
    single = not features[0].words and typed_number(dataset, text) is not None
    for parts in splits:
        if len(parts) == len(features):
            if _could_be_fewer(parts, text, single):
                cause = _("'{text}' could be {n} values or fewer.")
                way_out = _("Write numbers without commas or spaces in them, with spaces between.")
                raise Refusal(sentences(cause.format(text=clipped(text), n=len(parts)), way_out))
            return _values(dataset, features, parts)
        if _is_file_row(dataset, parts):
            answer = _values(dataset, features, [parts[feature.column] for feature in features])
            names = listing(dataset.names, last="and")
            answer.notes.append(_("Took {features} from that row.").format(features=names))
            return answer
    count = max(1, *map(len, splits))
    no_numbers = not any(map(is_number, splits[-1] + splits[0]))
    if count == 1 or (single and " " not in text) or no_numbers:
        return _values(dataset, features[:1], [unquoted(text)])
    cause = _(
        "That is {count} values, but a query has {n}: {features}. Give them all, or only {first}."
    ).format(
        count=count, n=len(features), features=listing(dataset.names, 6), first=features[0].name
    )
    comma = _("Write decimals with a point.") if re.fullmatch(r"-?\d+,\d+", text) else ""
    raise Refusal(sentences(cause, comma))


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
    """Whether the parts are a whole row of the file, class included."""
    if len(parts) != len(dataset.origin.columns):
        return False
    label = parts[dataset.label]
    return not is_number(label) and word_codes([label], dataset.classes) != [None]


def _named(dataset: Dataset, text: str, given: int) -> Answer:
    """`city_mpg=27 hp=150`."""
    text = re.sub(r"[,;](?=[^\s\d=,;\"'][^\s=,;]{0,200}=)", ", ", text)  # as in hp=150,city_mpg=27
    pieces = re.split(r"""\s*=\s*("[^"]*"|'[^']*'|[^\s=]*)[\s,;]*""", text)
    if pieces[-1]:
        message = _("'{text}' has no name. Write each value as name=value.")
        raise Refusal(message.format(text=clipped(pieces[-1])))
    typed: dict[int, str] = {}
    for name, value in zip(pieces[::2], pieces[1::2], strict=False):
        feature = dataset.feature_named(unquoted(name.strip()))
        if feature in typed:
            message = _("{feature} is given twice. Give each feature once.")
            raise Refusal(message.format(feature=dataset.names[feature]))
        typed[feature] = unquoted(value.rstrip(",;"))
    if list(typed) != [given]:
        _only_at_start(dataset, given)
        if absent := [name for n, name in enumerate(dataset.names) if n not in typed]:
            message = _("No value for {features}. Add it, or {first}=? to leave it out.")
            raise Refusal(message.format(features=listing(absent, 6, "and"), first=absent[0]))
    order = sorted(typed)
    return _values(dataset, [dataset.features[n] for n in order], [typed[n] for n in order])


def _row(dataset: Dataset, name: str) -> Answer:
    """`row 17`, `row Alice` or `line 17`."""
    [line] = dataset.row_names.find(name)
    query = row_query(dataset, line)
    if not largest_k(dataset, query):
        message = _("That is the only row, so none would be left to vote. Type values instead.")
        raise Refusal(message)
    was_filled = np.isnan(dataset.rows_on([line])[0]) & ~np.isnan(query.values)
    pairs = zip(dataset.features, query.values, was_filled, strict=True)
    filled = [f"{feature.name} {feature.text(value)}" for feature, value, was in pairs if was]
    note = _("Missing values were filled from the other rows: {values}.")
    notes = [note.format(values=listing(filled, 6))] if filled else []
    return Answer(query.values.tolist(), notes, line)


def _values(dataset: Dataset, features: list[Feature], cells: list[str]) -> Answer:
    answer = Answer([], [])
    for feature, cell in zip(features, cells, strict=True):
        answer.values.append(value := read_value(dataset, feature, cell))
        if not feature.words and re.search(r"[^\d.eE+?-]", cell):
            note = _("Read {text} as {value}.")
            answer.notes.append(note.format(text=cell, value=format_number(value)))
    return answer
