"""Open a table by name or path, and match its card and the options of /load to its columns."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from knn_repl.core.arrays import Progress, no_progress
from knn_repl.core.rules import CHOICES
from knn_repl.datasets.cards import DATA, Card, FeatureCard, built_in_cards, read_card, translatable
from knn_repl.datasets.guesses import label_candidates
from knn_repl.datasets.options import READ_OPTIONS, Hints, names, read_options
from knn_repl.datasets.reading.datafile import DataFile
from knn_repl.datasets.reading.inputs import Input, Typed
from knn_repl.datasets.spelling import find, position
from knn_repl.files import permitted
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped, listing

Source = str | Input  # a built-in name, the path of a table or a card, typed text or a DataFrame


class Origin(NamedTuple):
    """Where a dataset comes from: a table, and what its card and its user say about the columns."""

    source: Source
    options: Mapping[str, str]  # of /load, as they were typed
    card: Card
    file: DataFile
    columns: list[str]  # their names
    label: int | None = None  # the column to predict; None until the user says which
    features: list[int] | None = None  # None leaves the choice to the card and the guesses
    cards: Mapping[int, FeatureCard] = {}  # by column

    @property
    def built_in(self) -> bool:
        """Whether the table comes with the program."""
        return isinstance(self.source, str)

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.source if isinstance(self.source, str) else self.file.name

    @property
    def caption(self) -> str:
        """The name for a picture, which may be shown far from any credit."""
        return Term("{name} (generated)", name=self.name) if self.card.generated else self.name

    @property
    def read(self) -> dict[str, str]:
        """The options that the table was read with."""
        return _reading_options(self.card, self.options)

    @property
    def has_target(self) -> bool:
        """Whether regression was asked for. An option counts before the card."""
        return "target" in self.options or (bool(self.card.target) and "label" not in self.options)

    def words(self, column: int, words: list[str] | None) -> list[str]:
        """Some words of a column. Those of a built-in table show in the user's language."""
        of_lesson = isinstance(self.source, Path) and self.source.parent == DATA / "lessons"
        if (self.built_in or of_lesson) and self.card.translates(self.file.names[column]):
            return list(map(translatable, words or []))
        return words or []


def open_table(source: Source, given: Mapping[str, str], report: Progress = no_progress) -> Origin:
    """Read a table with its card. `given` holds the options of /load."""
    if "label" in given and "target" in given and "classes" not in given:
        raise Refusal(_("Give label to predict a class or target to estimate a number, not both."))
    card, what = _card_and_input(source)
    card = _borrowed_card(given["like"], card) if "like" in given else card
    named = (card.label, card.target, given.get("label"), given.get("target"))
    hints = Hints((*card.features, *(name for name in named if name and not name.isdecimal())))
    file = DataFile(what, read_options(_reading_options(card, given))._replace(hints=hints), report)
    if len(file.names) < 2:
        message = _(
            "{name} has only one column, and a feature and a label need two. "
            "If its cells were not split, name the separator with sep=."
        )
        raise Refusal(message.format(name=file.name))
    origin = Origin(source, given, card, file, file.names)
    columns = [origin.words(column, [name])[0] for column, name in enumerate(file.names)]
    return _with_card(_with_options(origin._replace(columns=columns)))


def reopen(origin: Origin, given: Mapping[str, str], report: Progress = no_progress) -> Origin:
    """Read the same table again, with more options. A new label stops being a feature."""
    again = open_table(origin.source, merged_options(origin.options, given), report)
    if again.features and "features" not in given:
        return again._replace(features=[c for c in again.features if c != again.label] or None)
    return again


def merged_options(earlier: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """Earlier options stay, unless a new one contradicts them."""
    outdated = {"label", "target"} if given.keys() & {"label", "target"} else set()
    outdated |= {"classes"} if "label" in given else set()
    return {**{key: value for key, value in earlier.items() if key not in outdated}, **given}


def columns_named(parts: list[str], columns: list[str]) -> list[int]:
    """Each part is a name, a number or a range of numbers."""
    found: list[int] = []
    for part in parts:
        first, last = part.partition("-")[::2]
        if part not in columns and first.isdecimal() and last.isdecimal():
            start, end = sorted((find(first, columns), find(last, columns)))
            found += range(start, end + 1)
        else:
            found.append(find(part, columns))
    return list(dict.fromkeys(found))


def _reading_options(card: Card, given: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in {**card.read, **given}.items() if key in READ_OPTIONS}


def _card_and_input(source: Source) -> tuple[Card, Input]:
    if not isinstance(source, str | Path):  # an exercise on paper starts with no scaling
        return Card(scale="none") if isinstance(source, Typed) else Card(), source
    if isinstance(source, Path) and source.suffix.lower() != ".toml":
        beside = source.parent / f"{source.stem}.toml"
        card = _own_card(beside) if permitted(beside).is_file() else Card()
        return (card if card.file in ("", source.name) else Card()), source
    card = built_in_cards()[source] if isinstance(source, str) else _own_card(source)
    assert card.path is not None
    return card, card.path.parent / (card.file or f"{card.path.stem}.csv")


def _own_card(path: Path) -> Card:
    card = read_card(path)
    for setting, value in {"scale": card.scale, "missing": card.missing}.items():
        if value not in CHOICES[setting]:
            message = _("{where}: {key} must be {choices}.")
            choices = listing(CHOICES[setting], last="or")
            raise Refusal(message.format(where=path.name, key=setting, choices=choices))
    return card


def _borrowed_card(name: str, own: Card) -> Card:
    if (card := built_in_cards().get(name.lower())) is None:
        cause = _("There is no built-in card '{name}'.").format(name=clipped(name))
        raise suggest(cause, name, built_in_cards())
    return card._replace(credit="", generated=False, read=own.read)


def _with_options(origin: Origin) -> Origin:
    """Find the columns that label=, target= and features= name."""
    given, columns = origin.options, origin.columns
    if label := given.get("target", given.get("label")):
        origin = origin._replace(label=find(label, columns))
    if (features := given.get("features")) is None:
        return origin
    if not (parts := [features] if features in columns else list(names(features))):
        raise Refusal(_("features= needs column names or numbers, such as features=2,3."))
    return origin._replace(features=columns_named(parts, columns))


def _with_card(origin: Origin) -> Origin:
    """Find the columns that the card speaks of."""
    card, columns = origin.card, origin.columns
    numbered = all(name in columns or name.isdecimal() for name in card.features)
    if not origin.file.has_header and not numbered:
        origin = origin._replace(columns=_names_by_position(origin))
    if origin.label is None and (name := card.label or card.target):
        if "like" in origin.options:
            origin = origin._replace(label=position(name, origin.columns))
        else:
            key = "label" if card.label else "target"
            origin = origin._replace(label=_card_column(origin, key, name))
    pixels_only = card.picture_width and not card.features
    return origin._replace(cards=_pixel_cards(origin) if pixels_only else _feature_cards(origin))


def _label_so_far(origin: Origin) -> int:
    return label_candidates(origin.file)[0] if origin.label is None else origin.label


def _names_by_position(origin: Origin) -> list[str]:
    """Give the card's features to the columns in order, and its label to the label's."""
    card, columns, label = origin.card, list(origin.columns), _label_so_far(origin)
    features = origin.features or [column for column in range(len(columns)) if column != label]
    if len(features) != len(card.features):
        message = _(
            "{name} has no header and {n} feature columns, but the card has {needed} ({names}). "
            "Pick them with features=."
        )
        own = list(card.features)
        raise Refusal(
            message.format(name=origin.name, n=len(features), needed=len(own), names=listing(own))
        )
    given = [*card.features, card.label or card.target]
    for column, name in zip([*features, label], given, strict=True):
        columns[column] = name if name and name not in columns else columns[column]
    return columns


def _feature_cards(origin: Origin) -> dict[int, FeatureCard]:
    """With features=, the card's features that no column is named after go by position."""
    cards, chosen = origin.card.features, origin.features
    if chosen is None:
        return {_card_column(origin, "features", name): own for name, own in cards.items()}
    columns = [position(name, origin.columns) for name in cards]
    if None in columns and len(chosen) == len(columns):
        spare = (column for column in chosen if column not in columns)
        columns = [next(spare) if column is None else column for column in columns]
    return {c: own for c, own in zip(columns, cards.values(), strict=True) if c is not None}


def _pixel_cards(origin: Origin) -> dict[int, FeatureCard]:
    """A picture's pixels are all the columns but the label and the names, or else features=."""
    width, columns = origin.card.picture_width, origin.columns
    label = position(origin.card.label or "", columns)
    others = {_label_so_far(origin) if label is None else label}
    others |= {find(origin.options["name"], columns)} if "name" in origin.options else set()
    pixels = [column for column in range(len(columns)) if column not in others]
    if len(pixels) % width:
        pixels = origin.features or pixels
    if len(pixels) % width:
        message = _(
            "{n:,} features do not make a picture {width} pixels wide. "
            "Choose the pixels with features=, or change picture_width."
        )
        raise Refusal(message.format(n=len(pixels), width=width))
    prompts = (
        Term("Ink in row {row}, column {column}", row=n // width + 1, column=n % width + 1)
        for n in range(len(pixels))
    )
    return dict(zip(pixels, map(FeatureCard, prompts), strict=True))


def _card_column(origin: Origin, key: str, name: str) -> int:
    try:
        return find(name, origin.columns)
    except Refusal:
        message = _(
            "{card}: {key} names '{column}', but the columns of {name} are {columns}. "
            "Choose with {key}=, or make the names agree."
        )
        card, columns = origin.card.path and origin.card.path.name, listing(origin.columns)
        raise Refusal(
            message.format(card=card, key=key, column=name, name=origin.name, columns=columns)
        ) from None
