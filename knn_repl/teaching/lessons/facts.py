"""Replace {placeholders} with computed figures, and test claims. Nothing here evaluates code."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from knn_repl.language import _, own_text
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Record, Reply, Table, as_record, type_of
from knn_repl.wording import clipped, format_value, format_votes, listing

PLACEHOLDER = re.compile(r"\{(\w[\w.-]*)(?::(%|votes|quoted|typed))?\}")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip


def facts_of(replies: Sequence[Reply]) -> Record:
    """The JSON fields of the replies in one record. A table goes in under its name."""
    facts: Record = {}
    for reply in replies:
        if isinstance(reply, Table):
            facts[reply.name] = [dict(zip(reply.headers, row, strict=True)) for row in reply.rows]
        else:
            facts |= as_record(reply)
        if type_of(reply) == "evaluation":
            facts["by_size"] = _classes_by_size(facts["classes"], facts["confusion"])
    return facts


def _classes_by_size(scores: Record, confusion: Record) -> list[Record]:
    """A test's classes, largest first, each with its figures from the confusion matrix."""
    return [
        {"name": name, "found": confusion.get(name, {}).get(name, 0), **scores[name]}
        | {"predicted": sum(counts.get(name, 0) for counts in confusion.values())}
        for name in sorted(scores, key=lambda name: -scores[name]["rows"])
    ]


def look_up(path: str, facts: Record) -> Any:
    """Follow `vote.votes.0.name`: keys, positions from 0 or from -1, and `count`."""
    value: Any = facts
    for key in path.split("."):
        named = value if isinstance(value, dict) else {}
        entries = [{"name": name, "value": own} for name, own in named.items()] or value
        is_list = isinstance(value, list | tuple | dict)
        if is_list and re.fullmatch(r"-?[0-9]{1,6}", key) and -len(value) <= int(key) < len(value):
            value = entries[int(key)]
        elif key in named:
            value = named[key]
        elif is_list and key == "count":
            value = len(value)
        else:
            cause = _("There is no fact '{key}' in {path}.").format(key=key, path=f"{{{path}}}")
            raise suggest(cause, key, named, "" if named else _("It has no value here."))
    return value


def render(template: str, facts: Record) -> str:
    """The text in the current language, with its placeholders replaced."""
    return PLACEHOLDER.sub(lambda found: _shown(look_up(found[1], facts), found[2]), str(template))


def render_line(template: str, facts: Record) -> str:
    """Like render, for a line that is typed: names stay in the data's own language."""

    def own(found: re.Match[str]) -> str:
        return _shown(own_text(look_up(found[1], facts)), found[2])

    return PLACEHOLDER.sub(own, template)


def names_in(template: str) -> set[str]:
    """The facts that a text needs."""
    return {found[1].partition(".")[0] for found in PLACEHOLDER.finditer(template)}


def value_of(template: str, facts: Record) -> Any:
    """A lone placeholder's value, unrounded; or a number; or the text with its figures in."""
    if found := PLACEHOLDER.fullmatch(template.strip()):
        value = look_up(found[1], facts)
        return "none" if value is None else value
    text = render_line(template, facts).strip()
    if not re.fullmatch(r"-?\d{1,30}(\.\d+)?%?", text):
        return text
    return float(text[:-1]) / 100 if "%" in text else float(text) if "." in text else int(text)


def holds(claim: str, facts: Record) -> bool:
    """Test `A > B`, with any of the six comparisons."""
    try:
        left, sign, right = re.split(r" (==|!=|<=|>=|<|>) ", claim)
        return COMPARISONS[sign](value_of(left, facts), value_of(right, facts))
    except (TypeError, ValueError):
        message = _("The claim '{claim}' must compare two things of one kind, as in {example}.")
        raise Refusal(message.format(claim=clipped(claim), example="{test.right} > 90")) from None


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
        pairs = [f"{name} {format_value(own, 6)}" for name, own in value.items()]
        return listing(pairs, last="and")
    if isinstance(value, list | tuple):
        return listing([format_value(item, 4) for item in value], last="and")
    return format_value(value, 15 if isinstance(value, float) and len(f"{value:.15g}") < 8 else 4)
