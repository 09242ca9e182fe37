"""Pieces of text that every layer needs: lists, counts, numbers and safe, fitted lines."""

import re
from collections.abc import Iterable, Mapping, Sequence

from knn_repl.language import Term, _

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Chinese has no spaces, so each character is a word, with the punctuation that belongs to it.
HAN, OPENING, CLOSING = "\u3040-\u30ff\u3400-\u9fff", "（“《", "，。、；：？！）”》"
WORD = f"( *)([{OPENING}]*(?:[{HAN}]|[^ {HAN}{OPENING}{CLOSING}]+|[^ ])[{CLOSING}]*)"

# Translators: the last two items of a list, and the mark between its other items.
LAST_JOINS = {"and": Term("{items} and {last}"), "or": Term("{items} or {last}")}


def listing(items: Sequence[object], most: int = 8, last: str = ",") -> str:
    """`a, b, c`, or `a, b and c` with last="and"; a long list ends with how many are left."""
    names, comma = [clipped(str(item)) for item in items[:most]], _(", ")
    if len(items) > most:
        return _("{items} and {n:,} more").format(items=comma.join(names), n=len(items) - most)
    if last == "," or len(names) < 2:
        return comma.join(names)
    return str(LAST_JOINS[last]).format(items=comma.join(names[:-1]), last=names[-1])


def sentences(*parts: str) -> str:
    """Whole sentences as one paragraph. Empty ones are dropped; Chinese needs no spaces."""
    return re.sub("(?<=[。？！]) ", "", " ".join(str(part) for part in parts if part))


def clipped(text: str, most: int = 60) -> str:
    """The text, cut short if it would swamp a message."""
    text = str(text)
    return text if len(text) <= most else text[: most - 3] + "..."


def format_number(value: float, digits: int = 15) -> str:
    """A number without needless zeros, rounded to significant digits but never before the point."""
    if 10**digits <= abs(value) + 0.5 < 1e16:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def format_value(value: object, digits: int = 15) -> str:
    """A cell of any kind as text; an unknown value is `?`."""
    if isinstance(value, float):
        return format_number(value, digits)
    return "?" if value is None else str(value)


def digits_to_tell_apart(values: Iterable[float]) -> int:
    """The fewest significant digits, from 4 up, at which unequal values look unequal."""
    distinct = set(values)
    enough = (
        n for n in range(4, 17) if len({format_number(v, n) for v in distinct}) == len(distinct)
    )
    return next(enough, 17)


def format_votes(votes: Mapping[str, float]) -> str:
    """The votes as a Python dictionary, with enough digits to tell unequal ones apart."""
    counts = [format_number(count, 4) for count in votes.values()]
    if len(set(counts)) < len(counts):
        digits = digits_to_tell_apart(float(f"{count:.11g}") for count in votes.values())
        counts = [format_number(count, digits) for count in votes.values()]
    shown = [f"{str(name)!r}: {count}" for name, count in zip(votes, counts, strict=True)]
    return "{" + ", ".join(shown) + "}"


def visible(text: str) -> str:
    """The text with every control character written out, so that a terminal cannot obey it."""
    text = str(text)
    return text if text.isprintable() else CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def visible_with_tabs(text: str) -> str:
    """Like visible, for a typed line, where tabs separate pasted cells."""
    return "\t".join(map(visible, text.split("\t")))


def width_of(text: str) -> int:
    """The terminal cells that visible text takes. Korean and Chinese characters take two."""
    if (text := str(text)).isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))


def fitted(text: str, width: int) -> str:
    """Visible text, cut to at most so many terminal cells."""
    text = visible(str(text)[: 4 * width + 4])
    if width_of(text) <= width:
        return text
    while text and width_of(text) > width - 2:
        text = text[:-1]
    return text + ".."


def padded(text: str, width: int) -> str:
    """Visible text in exactly so many terminal cells."""
    text = fitted(text, width)
    return text + " " * (width - width_of(text))


def wrapped(text: str, width: int, indent: str = "") -> list[str]:
    """Visible text broken into lines between words. A word is broken only if it has no room."""
    lines: list[str] = []
    line = ""
    for gap, word in re.findall(WORD, visible(text)):
        if line.strip() and width_of(line + gap + word) > width:
            lines, line, gap = [*lines, line], indent, ""
        line += gap + word
        while not line.isascii() and width_of(line) > width:
            cut = next(
                n for n in range(min(width, len(line)), 0, -1) if width_of(line[:n]) <= width
            )
            lines, line = [*lines, line[:cut]], line[cut:]
    return [*lines, line]


def format_weights(weights: Mapping[str, float], digits: int = 15) -> list[str]:
    """Such as `hp x2`."""
    return [f"{name} x{format_number(weight, digits)}" for name, weight in weights.items()]


def format_changes(now: Mapping[str, object], before: Mapping[str, object]) -> list[str]:
    """Each setting that differs, as /set takes it: `scale zscore`."""
    return [f"{name} {format_value(own)}" for name, own in now.items() if own != before.get(name)]
