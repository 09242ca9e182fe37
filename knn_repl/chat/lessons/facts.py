"""Fill {placeholders} with computed figures, and test claims. Nothing here evaluates code."""

import operator
import re
from collections.abc import Callable
from typing import Any

from knn_repl.refusal import Refusal, unknown
from knn_repl.replies import Evaluation, Record, Reply, Table, as_record
from knn_repl.wording import format_value, format_votes, listing

PLACEHOLDER = re.compile(r"\{(\w[\w.-]*)(?::(%|votes|quoted|typed))?\}")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip


def facts_of(replies: list[Reply]) -> Record:
    """The JSON fields of the replies in one record. A table goes in under its name."""
    facts: Record = {}
    for reply in replies:
        if isinstance(reply, Table):
            facts[reply.name] = [dict(zip(reply.headers, row, strict=True)) for row in reply.rows]
        else:
            facts |= as_record(reply)
        if isinstance(reply, Evaluation):
            named = [{"name": name, **own} for name, own in reply.classes.items()]
            facts["by_size"] = sorted(named, key=lambda own: -own["rows"])
    return facts


def look_up(path: str, facts: Record) -> Any:
    """Follow `vote.votes.0.name`: keys, positions from 0 or from -1, and `count`."""
    value: Any = facts
    for key in path.split("."):
        try:
            value = _part(value, key)
        except Refusal as refusal:
            raise Refusal(f"{{{path}}}: {refusal}") from None
    return value


def _part(value: Any, key: str) -> Any:
    named = value if isinstance(value, dict) else {}
    entries = [{"name": name, "value": own} for name, own in named.items()] or value
    is_list = isinstance(value, list | tuple | dict)
    if is_list and re.fullmatch(r"-?[0-9]{1,6}", key) and -len(value) <= int(key) < len(value):
        return entries[int(key)]
    if key in named:
        return named[key]
    if is_list and key == "count":
        return len(value)
    raise unknown("fact", key, named, "" if named else "It has no value here.")


def fill(template: str, facts: Record) -> str:
    """The text with its placeholders replaced."""
    return PLACEHOLDER.sub(lambda found: _shown(look_up(found[1], facts), found[2]), template)


def names_in(template: str) -> set[str]:
    """The facts that a text needs."""
    return {found[1].partition(".")[0] for found in PLACEHOLDER.finditer(template)}


def value_of(template: str, facts: Record) -> Any:
    """A lone placeholder's value, unrounded; or a number; or the filled text."""
    if found := PLACEHOLDER.fullmatch(template.strip()):
        value = look_up(found[1], facts)
        return "none" if value is None else value
    text = fill(template, facts).strip()
    if not re.fullmatch(r"-?\d+(\.\d+)?%?", text):
        return text
    return float(text[:-1]) / 100 if "%" in text else float(text) if "." in text else int(text)


def holds(claim: str, facts: Record) -> bool:
    """Test `A > B`, with any of the six comparisons."""
    parts = re.split(r" (==|!=|<=|>=|<|>) ", claim)
    if len(parts) != 3:
        raise Refusal(f"The claim '{claim}' must compare two things, as in {{test.right}} > 90.")
    try:
        return COMPARISONS[parts[1]](value_of(parts[0], facts), value_of(parts[2], facts))
    except TypeError:
        raise Refusal(
            f"The claim '{claim}' compares things of different kinds. Fix one side."
        ) from None


def _shown(value: Any, form: str | None) -> str:
    if form == "%" and isinstance(value, int | float):
        return f"{value:.1%}".replace(".0%", "%")
    if form == "quoted":  # for a name in a command
        return f'"{value}"' if re.search(r"[\s,=]", str(value)) else str(value)
    if isinstance(value, dict):
        if form == "typed":  # a query
            return "\t".join(map(format_value, value.values()))
        if form == "votes" and all(isinstance(count, int | float) for count in value.values()):
            return format_votes(value)
        return listing(
            [f"{name} {format_value(own, 6)}" for name, own in value.items()], last="and"
        )
    if isinstance(value, list | tuple):
        return listing([format_value(item, 4) for item in value], last="and")
    return format_value(value, 15 if isinstance(value, float) and len(f"{value:.15g}") < 8 else 4)
