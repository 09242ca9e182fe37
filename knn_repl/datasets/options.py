"""What a user or a card can say about a file, instead of letting it be guessed."""

from collections.abc import Mapping
from typing import NamedTuple

from knn_repl.refusal import Refusal
from knn_repl.wording import clipped

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
YES_NO = {"yes": True, "no": False, "true": True, "false": False}
CASES = {"keep": True, "merge": False}
READ_OPTIONS = ("encoding", "sep", "decimal", "header", "skip", "sheet", "text", "number", "case")


class Hints(NamedTuple):
    """What a card or the current dataset suggests about a file."""

    names: tuple[str, ...] = ()  # column names, which give a header away
    words: frozenset[str] = frozenset()  # folded values, which give a row away
    marks: Mapping[str, str] = {}  # the decimal mark that goes with a separator


class ReadOptions(NamedTuple):
    """None, or nothing listed, means: work it out."""

    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None  # lines above the table
    sheet: str | None = None
    text: tuple[str, ...] = ()  # columns to read as words
    number: tuple[str, ...] = ()  # columns to read as numbers
    keep_case: bool | None = None
    hints: Hints = Hints()


def read_options(given: Mapping[str, str]) -> ReadOptions:
    """Check options as they are typed."""
    sep, skip = given.get("sep"), given.get("skip")
    if sep is not None:
        sep = {**SEPARATORS, "\\t": "\t", "spaces": " "}.get(sep.lower(), sep)
        if len(sep) != 1 or sep in '"\r\n':
            raise Refusal(f"sep= takes one character or one of {', '.join(SEPARATORS)}.")
    if skip is not None and not (skip.isdecimal() and len(skip) < 8):
        raise Refusal("skip= takes the number of lines above the table, such as skip=2.")
    decimal = given.get("decimal")
    if decimal is not None and decimal.lower() not in MARKS:
        raise Refusal(f"decimal= takes point or comma, not '{clipped(decimal)}'.")
    return ReadOptions(
        encoding=given.get("encoding"),
        sep=sep,
        decimal=decimal and MARKS[decimal.lower()],
        header=switch(given, "header"),
        skip=None if skip is None else int(skip),
        sheet=given.get("sheet"),
        text=names(given.get("text", "")),
        number=names(given.get("number", "")),
        keep_case=switch(given, "case", CASES),
    )


def switch(given: Mapping[str, str], key: str, values: Mapping[str, bool] = YES_NO) -> bool | None:
    """The value of an option that is on or off, or None if it is absent."""
    if key not in given:
        return None
    if given[key].lower() not in values:
        raise Refusal(f"{key}= takes {' or '.join(list(values)[:2])}, not '{clipped(given[key])}'.")
    return values[given[key].lower()]


def names(text: str) -> tuple[str, ...]:
    """The names in `a,b,c`."""
    return tuple(name.strip() for name in text.split(",") if name.strip())
