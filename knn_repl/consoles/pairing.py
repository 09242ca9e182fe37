"""Pair the lines that a transcript expects with the lines that came."""

from difflib import SequenceMatcher, get_close_matches


def counterparts(expected: list[str], actual: list[str], headlines: list[str]) -> list[str]:
    """For each expected line: itself, the line that probably took its place, or nothing."""
    remaining = iter(actual)
    if all(line in remaining for line in expected):  # all there, in order
        return expected
    actual, found = list(filter(None, actual)), []
    for _, start, end, first, last in SequenceMatcher(None, expected, actual, False).get_opcodes():
        old, new = expected[start:end], actual[first:last]
        if len(old) == len(new):
            found += new
            continue
        for line in old:
            found.append(like := _most_like(line, new, headlines))
            new = new[new.index(like) + 1 :] if like else new
    return found


def _most_like(line: str, actual: list[str], headlines: list[str]) -> str:
    """One that begins alike, or is alike. Failing that, a verdict and a tie replace each other."""
    start = "{" if line.startswith("{") else line[:12]
    alike = [other for other in actual if other.startswith(start)]
    alike = alike or get_close_matches(line[:300], actual[:500], 1)
    alike = alike or [other for other in actual if other in headlines] or actual
    return next(iter(get_close_matches(line[:300], alike[:500], 1, 0)), "")
