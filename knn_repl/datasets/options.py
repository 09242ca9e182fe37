"""What a user or a card can say about a file, instead of letting it be guessed."""

from collections.abc import Mapping
from typing import NamedTuple

from knn_repl.datasets.spelling import fold
from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, listing

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
POINTS = {"point": True, "comma": False, ".": True, ",": False}
YES_NO = {"yes": True, "no": False, "true": True, "false": False}
CASES = {"keep": True, "merge": False}
READ_OPTIONS = (
    "encoding", "sep", "decimal", "header", "skip", "sheet", "member", "text", "number", "case",
    "keep",
)  # fmt: skip


class Hints(NamedTuple):
    """What a card or the current dataset suggests about a file."""

    names: tuple[str, ...] = ()  # column names, which give a header away
    words: frozenset[str] = frozenset()  # folded values, which give a row away
    new_rows: bool = False  # every row needs an answer, even an empty one
    encoding: str = ""
    sep: str = ""
    doubled_tabs: bool = True  # whether they may count as one


class ReadOptions(NamedTuple):
    """None, or nothing listed, means: work it out."""

    encoding: str = ""
    sep: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None  # lines above the table
    sheet: str | None = None
    member: str | None = None  # of a .zip file
    text: tuple[str, ...] = ()  # columns to read as words
    number: tuple[str, ...] = ()  # columns to read as numbers
    keep: tuple[str, ...] = ()  # words such as NA that are not missing values
    keep_case: bool | None = None
    hints: Hints = Hints()


def read_options(given: Mapping[str, str]) -> ReadOptions:
    """Check options as they are typed."""
    sep, skip, point = given.get("sep"), given.get("skip"), switch(given, "decimal", POINTS)
    if sep is not None:
        sep = {**SEPARATORS, "\\t": "\t", "spaces": " "}.get(sep.lower(), sep)
        if len(sep) != 1 or sep in '"\r\n' or not (sep.isprintable() or sep.isascii()):
            message = _("sep= takes one character or one of {names}.")
            raise Refusal(message.format(names=listing(list(SEPARATORS))))
    if skip is not None and not (skip.isdecimal() and len(skip) < 8):
        raise Refusal(_("skip= takes the number of lines above the table, such as skip=2."))
    return ReadOptions(
        encoding=given.get("encoding", ""),
        sep=sep,
        decimal=None if point is None else "." if point else ",",
        header=switch(given, "header"),
        skip=None if skip is None else int(skip),
        sheet=given.get("sheet"),
        member=given.get("member"),
        text=names(given.get("text", "")),
        number=names(given.get("number", "")),
        keep=names(given.get("keep", "")),
        keep_case=switch(given, "case", CASES),
    )


def switch(given: Mapping[str, str], key: str, values: Mapping[str, bool] = YES_NO) -> bool | None:
    """The value of an option that has two choices, or None if it is absent."""
    if key in given and fold(given[key]) not in values:
        message, choices = _("{key}= takes {choices}, not '{value}'."), list(values)[:2]
        value = clipped(given[key])
        raise Refusal(message.format(key=key, choices=listing(choices, last="or"), value=value))
    return values[fold(given[key])] if key in given else None


def names(text: str) -> tuple[str, ...]:
    """The names in `a,b,c`."""
    return tuple(name.strip() for name in text.replace("，", ",").split(",") if name.strip())
