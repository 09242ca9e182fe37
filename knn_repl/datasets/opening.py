"""Open a dataset by name or path, and match its card to its columns."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from knn_repl.core.arrays import Progress
from knn_repl.core.rules import CHOICES
from knn_repl.datasets.cards import Card, FeatureCard, built_in_cards, read_card
from knn_repl.datasets.guesses import guess_label
from knn_repl.datasets.options import READ_OPTIONS, Hints, names, read_options
from knn_repl.datasets.spelling import find, position
from knn_repl.datasets.table import Table
from knn_repl.refusal import Refusal, unknown
from knn_repl.wording import listing


class Opened(NamedTuple):
    """A table, and whatever is known so far about how to use it."""

    name: str
    table: Table
    card: Card
    built_in: bool
    label: int | None
    likely_label: int  # what the label question offers
    features: list[int] | None  # None leaves the choice to the guesses
    cards: dict[int, FeatureCard]  # by column
    read: dict[str, str]  # the options that the file was read with

    @property
    def caption(self) -> str:
        """The name for a picture, which may be shown far from any credit."""
        return f"{self.name} (generated)" if self.card.generated else self.name


def open_dataset(what: str | Path, given: Mapping[str, str], progress: Progress) -> Opened:
    """`what` is a built-in name, a table or a card. `given` holds the options of /load."""
    card, path = _card_and_file(what)
    if card.path and card.scale not in CHOICES["scale"]:
        raise Refusal(f"{card.path.name}: scale must be {listing(CHOICES['scale'], last='or')}.")
    if "like" in given:
        like = built_in_cards().get(given["like"].lower())
        if like is None:
            raise unknown("built-in card", given["like"], built_in_cards())
        card = like._replace(credit="", generated=False, read=card.read)
    expected = (*card.features, *([card.label] if card.label else []))
    read = {key: value for key, value in {**card.read, **given}.items() if key in READ_OPTIONS}
    table = Table(path, read_options(read)._replace(hints=Hints(expected)), progress)
    if len(table.names) < 2:
        raise Refusal(
            f"{table.name} has only one column, and a feature and a label need two. "
            "If its cells were not split, name the separator with sep=."
        )
    features = feature_columns(given["features"], table.names) if "features" in given else None
    label = find(given["label"], table.names) if "label" in given else None
    if not table.layout.has_header and card.features and not _names_columns(card, table):
        _name_by_position(table, card, label, features)
    if label is None and card.label:
        label = _card_column(card, table, "label", card.label, "like" not in given)
    cards = _feature_cards(card, table, features)
    if features is None and cards:
        features = [column for column in cards if column != label] or None
    name = what if isinstance(what, str) else table.name
    likely = guess_label(table) if label is None else label
    return Opened(name, table, card, isinstance(what, str), label, likely, features, cards, read)


def feature_columns(text: str, columns: list[str]) -> list[int]:
    """The columns that `a,b,5-8` names."""
    parts = [text] if text in columns else names(text)
    if not parts:
        raise Refusal("features= needs column names or numbers, such as features=2,3.")
    return columns_named(list(parts), columns)


def columns_named(parts: list[str], columns: list[str]) -> list[int]:
    """Each part is a name, a number or a range of numbers."""
    found: list[int] = []
    for part in parts:
        first, _, last = part.partition("-")
        if part not in columns and first.isdecimal() and last.isdecimal():
            start, end = sorted((find(first, columns), find(last, columns)))
            found += range(start, end + 1)
        else:
            found.append(find(part, columns))
    return list(dict.fromkeys(found))


def _card_and_file(what: str | Path) -> tuple[Card, Path]:
    if isinstance(what, Path) and what.suffix.lower() != ".toml":
        beside = what.parent / f"{what.stem}.toml"
        card = read_card(beside) if beside.is_file() else Card()
        return (card if card.file in ("", what.name) else Card()), what
    card = built_in_cards()[what] if isinstance(what, str) else read_card(what)
    assert card.path is not None
    return card, card.path.parent / (card.file or f"{card.path.stem}.csv")


def _names_columns(card: Card, table: Table) -> bool:
    """Whether the card calls the columns of a headerless file col1, col2, ... or 1, 2, ..."""
    return all(name in table.names or name.isdecimal() for name in card.features)


def _name_by_position(
    table: Table, card: Card, label: int | None, features: list[int] | None
) -> None:
    """Give the card's features to the columns in order, and its label to the label's."""
    label = guess_label(table) if label is None else label
    features = features or [column for column in range(len(table.names)) if column != label]
    if len(features) != len(card.features):
        raise Refusal(
            f"{table.name} has no header and {len(features)} feature columns, but the card has "
            f"{len(card.features)} ({listing(list(card.features))}). Pick them with features=."
        )
    for column, name in zip([*features, label], [*card.features, card.label], strict=True):
        table.names[column] = name or table.names[column]


def _feature_cards(card: Card, table: Table, chosen: list[int] | None) -> dict[int, FeatureCard]:
    if chosen is None:
        columns = [_card_column(card, table, "features", name, True) for name in card.features]
    else:
        columns = [position(name, table.names) for name in card.features]
        if None in columns and len(chosen) == len(columns):
            spare = (column for column in chosen if column not in columns)
            columns = [next(spare) if column is None else column for column in columns]
    return {c: own for c, own in zip(columns, card.features.values(), strict=True) if c is not None}


def _card_column(card: Card, table: Table, key: str, name: str, needed: bool) -> int | None:
    try:
        return find(name, table.names)
    except Refusal:
        if not needed:
            return None
        raise Refusal(
            f"{card.path and card.path.name}: {key} names '{name}', but the columns of "
            f"{table.name} are {listing(table.names)}. "
            f"Choose with {key}=, or make the names agree."
        ) from None
