"""What can be read, and how a file's bytes become text."""

import codecs
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.language import _, current_language
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped

# The names that users know. The first codec of each also reads the files of the others.
ENCODINGS = {
    "UTF-8": ("utf-8", "utf-8-sig"),
    "UTF-16": ("utf-16",),
    "EUC-KR": ("cp949", "euc_kr"),
    "GBK": ("gb18030", "gbk", "gb2312"),
    "Shift-JIS": ("cp932", "shift_jis"),
    "Windows-1252": ("cp1252",),
    "Windows-1251": ("cp1251",),
}
SHOWN = {codec: name for name, family in ENCODINGS.items() for codec in family}
CODE_PAGES = {"ko": "cp949", "zh": "gb18030"}  # by language


class Typed(NamedTuple):
    """A table that was typed or pasted."""

    name: str
    text: str


class Frame(NamedTuple):
    """A pandas DataFrame."""

    name: str
    frame: Any


Input = Path | Typed | Frame


def decode(name: str, data: bytes, encoding: str = "", likely: str = "") -> tuple[str, str]:
    """The text and its encoding: the named one, or else the one that Beautiful Soup finds."""
    if encoding:
        return _as_named(name, data, encoding).lstrip("\ufeff"), encoding
    from logging import getLogger

    from bs4.dammit import UnicodeDammit
    from charset_normalizer.constant import CHARDET_CORRESPONDENCE, IANA_SUPPORTED

    getLogger("bs4.dammit").disabled = True
    first = ["utf-8", likely and codec_of(likely), CODE_PAGES.get(current_language())]
    unlisted = [
        CHARDET_CORRESPONDENCE.get(codec, codec)
        for codec in IANA_SUPPORTED
        if codec not in SHOWN and not codec.startswith("utf")
    ]
    found = UnicodeDammit(data, user_encodings=filter(None, first), exclude_encodings=unlisted)
    if found.unicode_markup and found.contains_replacement_characters:
        message = _("The encoding of {name} is unknown. Save it as UTF-8, or give encoding=.")
        raise Refusal(message.format(name=name))
    codec = codecs.lookup(found.original_encoding or "utf-8").name
    shown = SHOWN.get(codec) or codec.upper().removesuffix("-LE").removesuffix("-BE")
    return (found.unicode_markup or "").lstrip("\ufeff"), shown


def codec_of(encoding: str) -> str:
    """Python's name for an encoding. Windows adds letters to EUC-KR, GBK and Shift-JIS."""
    codec = codecs.lookup(encoding).name
    return ENCODINGS[SHOWN[codec]][0] if codec in SHOWN else codec


def _as_named(name: str, data: bytes, encoding: str) -> str:
    try:
        return data.decode(codec_of(encoding))
    except UnicodeError:
        message = _("{name} is not {encoding} text. Save it as that, or give its encoding=.")
        raise Refusal(message.format(name=name, encoding=encoding)) from None
    except (LookupError, ValueError):
        cause = _("There is no encoding '{name}'.").format(name=clipped(encoding))
        raise suggest(cause, encoding, ENCODINGS) from None
