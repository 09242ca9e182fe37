"""Korean and Chinese keyboards type wide digits and punctuation. Read them as the ASCII ones."""

import re
from collections.abc import Iterable

NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000、。−—", " ,.--"
)
PATHS = [
    r"""(?<![^\s=＝])(?:"[^"]{0,300}"|'[^']{0,300}'|“[^”]{0,300}”)""",  # anything in quotes
    r"(?:(?<=to[=＝])|(?<=^/save ))\S+",  # a file that is to be written
    # From a word with a letter in it, up to an ending such as .csv or the slash after a folder.
    r"(?<![^\s=＝])(?=[^\s=＝]{0,300}?[^\W\d])"
    r"[^=＝]{0,300}?(?:\.[A-Za-z]\w{0,4}(?!\S)|\S[/\\][^\W\d]\S*)",
]


def narrowed(line: str, names: Iterable[str]) -> str:
    """The line with ASCII digits and punctuation. Paths, and these names, stay as they are."""
    if line.isascii():
        return line
    start = 0
    if command := re.match(r"\s*[/／、]([A-Za-zＡ-Ｚａ-ｚ?？]*)(\s|$)", line):
        line = "/" + "".join(command.groups()).translate(NARROW) + line[command.end() :]
        start = len("".join(command.groups())) + 1
    typed = sorted({name for name in names if name and name in line}, key=len, reverse=True)
    kept = re.compile("|".join([*PATHS, *map(re.escape, typed)]))
    pieces = [line[:start]]
    for found in kept.finditer(line, start):
        pieces += [line[start : found.start()].translate(NARROW), found[0]]
        start = found.end()
    return "".join(pieces) + line[start:].translate(NARROW)
