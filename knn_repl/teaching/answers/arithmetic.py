"""Read a typed number such as 11.66, sqrt(136), √136 or 183/203. Nothing is run as code."""

import math
import re
from collections import deque

from knn_repl.datasets.reading.numbers import parse_number
from knn_repl.language import Term, in_every_language

LONGEST = 200  # characters, which also limits how deep brackets can go
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
WORDS = {
    # Translators: what a student may type before a number for its square root.
    "√": Term("sqrt|root"),
    # Translators: what a student may type before a number below 0.
    "-": Term("minus|negative"),
    # Translators: the word between a denominator and the numerator AFTER it: 7 into 5 is 5/7.
    "\\": Term("into"),
}
SPELLINGS = {
    "**": "^", "²": "^2", "×": "*", "·": "*", "x": "*", "÷": "/",
    "−": "-", "–": "-", " out of ": "/", " of ": "/",
}  # fmt: skip
Tokens = deque[str]


def calculate(text: str) -> float | None:
    """The value of a number or a short calculation; None if the text is neither."""
    if len(text) > LONGEST:
        return None
    plain = text.lower()
    words = {word: sign for sign, term in WORDS.items() for word in in_every_language(term)}
    for spelling in [*sorted(words, key=len, reverse=True), *SPELLINGS]:
        plain = plain.replace(spelling, (words | SPELLINGS)[spelling])
    plain = re.sub(rf"({NUMBER})\s*\\\s*({NUMBER})", r"(\2/\1)", plain)
    tokens = deque([*re.findall(rf"{NUMBER}|\S", plain), ""])
    try:
        value = _sum(tokens)
    except (ValueError, ArithmeticError):
        value = math.nan
    if math.isfinite(value) and list(tokens) == [""]:
        return value
    readings = (parse_number(text.strip(), mark) for mark in ".,")  # such as 1,200 or 11,66
    return next((value for value in readings if value is not None), None)


def _sum(tokens: Tokens) -> float:
    value = _product(tokens)
    while tokens[0] in ("+", "-"):
        value += _product(tokens)  # which reads the sign too
    return value


def _product(tokens: Tokens) -> float:
    value = _power(tokens)
    while tokens[0] in ("*", "/", "√", "("):  # 2√34 is a product too
        divides = tokens[0] in ("*", "/") and tokens.popleft() == "/"
        value = value / _power(tokens) if divides else value * _power(tokens)
    return value


def _power(tokens: Tokens) -> float:
    if tokens[0] in ("+", "-"):
        return -_power(tokens) if tokens.popleft() == "-" else _power(tokens)
    value = _operand(tokens)
    if tokens[0] != "^":
        return value
    tokens.popleft()
    return math.pow(value, _power(tokens))


def _operand(tokens: Tokens) -> float:
    token = tokens.popleft()
    if token == "√":
        return math.sqrt(_operand(tokens))
    if token != "(":
        return float(token)
    value = _sum(tokens)
    if tokens.popleft() != ")":
        raise ValueError
    return value
