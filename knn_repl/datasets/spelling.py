"""Decide which spellings mean the same word."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knn_repl.core.arrays import Ints
from knn_repl.datasets.numbers import MISSING
from knn_repl.language import _
from knn_repl.refusal import suggest
from knn_repl.wording import clipped

INVISIBLE = "\0\u200b\ufeff"
SHORT_ANSWERS = {"y", "n", "m", "f", "t", "no", "ok"}  # typed in either case by habit


class Spellings(NamedTuple):
    """The distinct words of a column."""

    words: list[str]  # in alphabetical order, each in its commonest spelling
    codes: Ints  # for each spelling given, its word; -1 for a missing value
    merged: dict[str, list[str]]  # a word's other spellings
    case_kept: bool  # some words differ only by case, and were kept apart

    @property
    def missing(self) -> tuple[str, ...]:
        """Words such as NA that were read as missing values."""
        return ()


def tidy(text: str) -> str:
    """Without outer spaces, and with accents composed."""
    return unicodedata.normalize("NFC", text.strip().strip(INVISIBLE).strip())


def fold(text: str, keep_case: bool = False) -> str:
    """A form that is the same for spellings that differ by outer spaces, Unicode form or case."""
    return _folded(tidy(text), keep_case)


def _folded(tidied: str, keep_case: bool) -> str:
    text = unicodedata.normalize("NFKC", tidied)
    return text if keep_case else text.casefold()


def name_key(name: str) -> str:
    """A form of a column name in which `City MPG` and `city_mpg` are the same."""
    return re.sub(r"[\s_.-]+", " ", fold(name)).strip()


def position(name: str, names: Sequence[str]) -> int | None:
    """Where a name stands in a list: spelt exactly, or else loosely."""
    if name in names:
        return names.index(name)
    keys = [name_key(other) for other in names]
    return keys.index(name_key(name)) if name_key(name) in keys else None


def find(name: str, names: Sequence[str], cause: str | None = None) -> int:
    """The position of something that a user gave by name or by 1-based number."""
    found = position(name, names)
    number = re.fullmatch(r"(?:col)?([0-9]{1,6})", name)
    if found is None and number and 1 <= int(number[1]) <= len(names):
        return int(number[1]) - 1
    if found is None:
        cause = cause if cause and "{" in cause else _("There is no column '{name}'.")
        raise suggest(cause.format(name=clipped(name)), name, names)
    return found


def word_codes(words: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Each word's position among the known ones, however it is spelt."""
    loose = {fold(word): code for code, word in enumerate(known)}
    exact = {fold(word, keep_case=True): code for code, word in enumerate(known)}
    if len(loose) < len(exact):  # case tells the known words apart
        loose = {}
    return [exact.get(fold(word, keep_case=True), loose.get(fold(word))) for word in words]


def group_spellings(given: list[str], counts: list[int], keep_case: bool | None) -> Spellings:
    """Group a column's spellings into words. Spellings that no row uses are dropped."""
    tidied = list(map(tidy, given))
    used = [n for n, text in enumerate(tidied) if counts[n] and text not in MISSING]
    if keep_case is None:
        keep_case = len(used) < 1000 and _case_has_meaning({fold(given[n], True) for n in used})
    leaders = _leaders({n: _folded(tidied[n], keep_case) for n in used}, counts, tidied)
    order = sorted(dict.fromkeys(leaders), key=tidied.__getitem__)
    words, codes = [tidied[n] for n in order], np.full(len(given), -1)
    codes[order] = np.arange(len(order))
    codes[used] = codes[leaders]
    case_kept = keep_case and len({*map(fold, words)}) < len(words)
    return Spellings(words, codes, _merged(given, words, codes), case_kept)


def _leaders(folded: dict[int, str], counts: list[int], tidied: list[str]) -> list[int]:
    """For each spelling, the commonest one that folds to the same."""
    leader: dict[str, int] = {}
    for n, key in folded.items():
        if leader.setdefault(key, n) != n:
            leader[key] = min(leader[key], n, key=lambda own: (-counts[own], tidied[own]))
    return [leader[key] for key in folded.values()]


def _merged(given: list[str], words: list[str], codes: Ints) -> dict[str, list[str]]:
    several = np.flatnonzero(np.bincount(codes[codes >= 0]) > 1)
    merged: dict[str, list[str]] = {words[code]: [] for code in several}
    for n in sorted(np.flatnonzero(np.isin(codes, several)).tolist(), key=given.__getitem__):
        if given[n] != words[codes[n]]:
            merged[words[codes[n]]].append(given[n])
    return merged


def _case_has_meaning(words: set[str]) -> bool:
    """True for letters (a, A, b, B) and genotypes (AA, Aa, aa), where both cases abound."""
    folded = [word.casefold() for word in words]
    paired = {word for word in folded if folded.count(word) > 1}
    if any(len(word) > 2 for word in paired) or set(folded) <= SHORT_ANSWERS:
        return False
    return len(paired) >= 3 or 2 * len(paired) > len(set(folded))
