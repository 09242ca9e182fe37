"""A card is a TOML file that says what a table means and how to start on it."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets.options import READ_OPTIONS, read_options
from knn_repl.files import read_bytes
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

KIND_NEEDED = {
    str: Term("{where}: {key} must be text in quotes."),
    int: Term("{where}: {key} must be a whole number."),
    float: Term("{where}: {key} must be a number."),
    bool: Term("{where}: {key} must be true or false."),
    dict: Term("{where}: {key} must be a table."),
    list: Term("{where}: {key} must be a list."),
}
CARD_KEYS = {
    "title": str, "credit": str, "generated": bool, "order": int, "file": str, "label": str,
    "target": str, "k": int, "scale": str, "missing": str, "picture_width": int,
    "coded": bool, "features": dict, "classes": dict, "read": dict,
}  # fmt: skip
FEATURE_KEYS = {"prompt": str, "unit": str, "weight": float}
NEEDS_NO_TRANSLATION = re.compile(r"r\d+c\d+|[-\d.%]*|NA")  # pixels, numbers and missing values


class FeatureCard(NamedTuple):
    """How to ask for a feature, and how much it counts."""

    prompt: str = ""
    unit: str = ""
    weight: float = 1.0


class Card(NamedTuple):
    """Every key is optional. A file with no card gets these defaults."""

    path: Path | None = None
    title: str = ""
    credit: str = ""
    generated: bool = False
    order: int = 100  # place in the list of built-in datasets
    file: str = ""
    label: str | None = None  # the column of classes
    target: str | None = None  # the column of numbers, for regression
    k: int | None = None  # None lets the number of rows decide
    scale: str = "minmax"
    missing: str = "fill"
    picture_width: int = 0  # if the features are the pixels of a picture, row by row
    coded: bool = False  # the columns that the card does not name hold codes, not English
    features: Mapping[str, FeatureCard] = {}
    classes: Mapping[str, str] = {}  # what the verdict says for each class
    read: Mapping[str, str] = {}  # options as for /load

    def translates(self, column: str) -> bool:
        """Whether a column of a built-in table shows its name and words in the user's language."""
        return not self.coded or column in (*self.features, self.label)


def translatable(text: str) -> str:
    """A built-in dataset's text, made to show in the user's language."""
    return text if NEEDS_NO_TRANSLATION.fullmatch(text) else Term(text)


@cache
def built_in_cards() -> dict[str, Card]:
    """The datasets that come with the program, by name."""
    cards = {path.stem: read_card(path, translatable) for path in DATA.glob("*.toml")}
    return dict(sorted(cards.items(), key=lambda item: (item[1].order, item[0])))


def card_texts() -> list[str]:
    """Every text of the built-in cards and tables that a catalogue must translate."""
    texts: list[str] = []
    for name, card in built_in_cards().items():
        texts += [card.title, card.credit, *card.classes.values()]
        texts += [text for own in card.features.values() for text in (own.prompt, own.unit)]
        lines = (DATA / f"{name}.csv").read_text(encoding="utf-8").splitlines()
        for column, *cells in zip(*(line.split(",") for line in lines), strict=True):
            texts += [column, *cells] if card.translates(column) else []
    return [text for text in dict.fromkeys(texts) if not NEEDS_NO_TRANSLATION.fullmatch(text)]


def read_toml(path: Path) -> dict[str, Any]:
    """A card or lesson file as plain data."""
    try:
        return tomllib.loads(read_bytes(path, 2_000_000).decode("utf-8-sig"))
    except UnicodeDecodeError:
        message = _("{name} is not UTF-8 text. Save it again as UTF-8.")
        raise Refusal(message.format(name=path.name)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message = _("Cannot read {name} as TOML: {error}. Fix that and try again.")
        raise Refusal(message.format(name=path.name, error=error)) from None


def check_keys(given: object, kinds: Mapping[str, type], where: str) -> dict[str, Any]:
    """Refuse unknown keys and values of the wrong kind, naming the key."""
    if not isinstance(given, dict):
        message = _("{where} must be a table with keys such as {key}.")
        raise Refusal(message.format(where=where, key=next(iter(kinds))))
    for key, value in given.items():
        if key not in kinds:
            cause = _("{where}: There is no key '{key}'.").format(where=where, key=clipped(key))
            raise suggest(cause, key, kinds)
        kind = kinds[key]
        if kind is not object and type(value) is not kind and (kind, type(value)) != (float, int):
            raise Refusal(str(KIND_NEEDED[kind]).format(where=where, key=key))
    return given


def read_card(path: Path, shown: Callable[[str], str] = str) -> Card:
    """Read and check a card. Its words for users pass through `shown`."""
    given = check_keys(read_toml(path), CARD_KEYS, path.name)
    features = {}
    for name, keys in given.get("features", {}).items():
        own = FeatureCard(**check_keys(keys, FEATURE_KEYS, f"{path.name}, features.{name}"))
        features[name] = own._replace(prompt=shown(own.prompt), unit=shown(own.unit))
    card = Card(path, **given)
    check_keys(card.classes, dict.fromkeys(card.classes, str), f"{path.name}, classes")
    check_keys(card.read, dict.fromkeys(READ_OPTIONS, object), f"{path.name}, read")
    card = card._replace(
        title=shown(card.title),
        credit=shown(card.credit),
        features=features,
        classes={name: shown(wording) for name, wording in card.classes.items()},
        read={key: _as_typed(value) for key, value in card.read.items()},
    )
    try:
        _check_values(card)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None
    return card


def _as_typed(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _check_values(card: Card) -> None:
    read_options(card.read)
    if card.label and card.target:
        raise Refusal(_("Give label to predict a class or target to estimate a number, not both."))
    if card.k is not None and card.k < 1:
        raise Refusal(_("k must be 1 or more."))
    if card.picture_width and (card.picture_width < 0 or len(card.features) % card.picture_width):
        raise Refusal(_("picture_width must divide the number of features."))
    for name, feature in card.features.items():
        if not 0 <= feature.weight <= 1e12:
            raise Refusal(_("features.{name}.weight must be from 0 to 1e12.").format(name=name))
