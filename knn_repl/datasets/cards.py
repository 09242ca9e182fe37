"""A card is a TOML file that says what a table means and how to start on it."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets.options import READ_OPTIONS, read_options
from knn_repl.refusal import Refusal, unknown

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"

KINDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false",
         dict: "a table", list: "a list"}  # fmt: skip
CARD_KEYS = {
    "title": str, "credit": str, "generated": bool, "order": int, "file": str, "label": str,
    "k": int, "scale": str, "picture_width": int, "features": dict, "classes": dict, "read": dict,
}  # fmt: skip
FEATURE_KEYS = {"prompt": str, "unit": str, "weight": float}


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
    label: str | None = None
    k: int = 5
    scale: str = "minmax"
    picture_width: int = 0  # if the features are the pixels of a picture, row by row
    features: Mapping[str, FeatureCard] = {}
    classes: Mapping[str, str] = {}  # what the verdict says for each class
    read: Mapping[str, str] = {}  # options as for /load


@cache
def built_in_cards() -> dict[str, Card]:
    """The datasets that come with the program, by name."""
    cards = {path.stem: read_card(path) for path in DATA.glob("*.toml")}
    return dict(sorted(cards.items(), key=lambda item: (item[1].order, item[0])))


def read_toml(path: Path) -> dict[str, Any]:
    """A card or lesson file as plain data."""
    if not path.is_file() or path.stat().st_size > 2_000_000:
        raise Refusal(f"There is no TOML file {path.name} of up to 2 MB. Check the path.")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, OSError, RecursionError) as error:
        raise Refusal(
            f"Cannot read {path.name} as TOML: {error}. Fix that and try again."
        ) from None


def check_keys(given: object, kinds: Mapping[str, type], where: str) -> dict[str, Any]:
    """Refuse unknown keys and values of the wrong kind, naming the key."""
    if not isinstance(given, dict):
        raise Refusal(f"{where} must be a table with keys such as {next(iter(kinds))}.")
    for key, value in given.items():
        if key not in kinds:
            raise Refusal(f"{where}: {unknown('key', key, kinds)}")
        kind = kinds[key]
        if kind is not object and type(value) is not kind and (kind, type(value)) != (float, int):
            raise Refusal(f"{where}: {key} must be {KINDS[kind]}.")
    return given


def read_card(path: Path) -> Card:
    """Read and check a card."""
    given = check_keys(read_toml(path), CARD_KEYS, path.name)
    features = {
        name: FeatureCard(**check_keys(keys, FEATURE_KEYS, f"{path.name}, features.{name}"))
        for name, keys in given.get("features", {}).items()
    }
    classes = given.get("classes", {})
    check_keys(classes, dict.fromkeys(classes, str), f"{path.name}, classes")
    read = check_keys(
        given.get("read", {}), dict.fromkeys(READ_OPTIONS, object), f"{path.name}, read"
    )
    read = {
        key: ",".join(map(str, v)) if isinstance(v, list) else str(v) for key, v in read.items()
    }
    given |= {"features": features, "read": read}
    card = Card(path, **given)
    try:
        _check_values(card)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None
    return card


def _check_values(card: Card) -> None:
    read_options(card.read)
    if card.k < 1:
        raise Refusal("k must be 1 or more.")
    if card.picture_width and (card.picture_width < 0 or len(card.features) % card.picture_width):
        raise Refusal("picture_width must divide the number of features.")
    for name, feature in card.features.items():
        if not 0 <= feature.weight <= 1e12:
            raise Refusal(f"features.{name}.weight must be from 0 to 1e12.")
