"""Work out a question's right answer and its usual wrong ones, and judge what is typed."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from knn_repl.chat.context import Context
from knn_repl.chat.lessons.facts import fill, holds, value_of
from knn_repl.chat.lessons.script import Step
from knn_repl.chat.lessons.stage import Stage
from knn_repl.datasets.numbers import parse_number
from knn_repl.datasets.spelling import word_codes
from knn_repl.refusal import Refusal
from knn_repl.replies import Record
from knn_repl.wording import format_number, format_votes, listing

Mistake = tuple[Any, str]  # a wrong answer, and what to say about it
OTHER_RULES = {
    "scale none": "That is the answer before scaling.",
    "equidistant first": "That takes equally far rows in file order. Here they share.",
    "equidistant all": "That gives every equally far row a whole vote. Here they share.",
}


class Quiz(NamedTuple):
    """A question with its answers computed."""

    right: Any
    typed: str  # the right answer as it could be typed
    mistakes: list[Mistake]
    matches: Callable[[str, Any], bool]  # refuses text that is no answer at all
    how: Sequence[str]  # lines shown under the question
    choices: Sequence[str] = ()

    def feedback(self, text: str) -> str | None:
        """None if the text is right."""
        if self.matches(text, self.right):
            return None
        return next((said for wrong, said in self.mistakes if self.matches(text, wrong)), "")


def make_quiz(step: Step, stage: Stage, watcher: Context) -> Quiz:
    """The quiz of a step that asks something."""
    if step.kind == "choose":
        return _choice(step, stage.facts)
    written = [
        (value_of(wrong["answer"], stage.facts), fill(wrong["say"], stage.facts))
        for wrong in step.wrong
    ]
    if step.kind == "number":
        return _number(value_of(step.answer, stage.facts), written, percent="%" in step.answer)
    result = stage.result_of([*step.lines, "/why"], watcher)
    if step.kind == "distance":
        return _number(result["distance"], [*written, *_distance_mistakes(result)])
    if "votes" not in result or stage.state is None:
        raise Refusal("The lines of this step must hold a vote: a query, then k.")
    others = list(_other_votes(step, stage, watcher, result))
    classes = stage.state.dataset.classes
    if step.kind == "votes":
        return _votes(
            result["votes"], classes, written + [(other["votes"], said) for other, said in others]
        )
    mistakes = written + [(other["winner"], said) for other, said in others]
    commonest = next(iter(stage.state.dataset.class_counts()))
    mistakes.append((commonest, "That is the commonest class, but only the neighbours vote."))
    return _class(result["winner"], classes, mistakes)


def _choice(step: Step, facts: Record) -> Quiz:
    texts = [fill(option["text"], facts) for option in step.options]
    claims = [option.get("right", False) for option in step.options]
    truths = [holds(claim, facts) if isinstance(claim, str) else claim for claim in claims]
    right = [n for n, true in enumerate(truths, 1) if true]
    if len(right) != 1:
        raise Refusal(
            f"Exactly one option must be right, but {len(right)} are. Check the right keys."
        )
    starts = [re.split(r"[:,] ", text)[0].lower() for text in texts]  # such as yes and no
    known = {start: n for n, start in enumerate(starts, 1) if starts.count(start) == 1}
    known |= {text.lower(): n for n, text in enumerate(texts, 1)}
    known |= {str(n): n for n in range(1, len(texts) + 1)}

    def matches(text: str, option: int) -> bool:
        if (chosen := known.get(text.lower().rstrip(".)"), known.get(text.lower()))) is None:
            raise Refusal(f"Answer with a number from 1 to {len(texts)}, or type /hint or /skip.")
        return chosen == option

    mistakes = [(n, fill(option.get("say", ""), facts)) for n, option in enumerate(step.options, 1)]
    menu = [f"  {n}  {text}" for n, text in enumerate(texts, 1)]
    return Quiz(right[0], str(right[0]), mistakes, matches, menu)


def _number(right: Any, mistakes: list[Mistake], percent: bool = False) -> Quiz:
    if not all(
        isinstance(value, int | float) for value in [right, *(wrong for wrong, _ in mistakes)]
    ):
        raise Refusal("The answers of a number step must be numbers, such as {test.right}.")

    def matches(text: str, value: float) -> bool:
        given = 0 if text.lower() in ("none", "zero") else parse_number(text.rpartition("=")[2])
        if given is None:
            example = ", such as 80%" if percent else ""
            raise Refusal(f"Answer with a number{example}, or type /hint or /skip.")
        if percent:  # 95, 95% and 0.95 all mean the same
            given *= 100 if (given < 1 or given == right) and "%" not in text else 1
            return abs(given - 100 * value) <= 0.5 + 1e-9
        if isinstance(value, int):
            return given == value
        if math.isclose(given, value, rel_tol=0.01) or given == float(f"{value:.2g}"):
            return True
        if value == right and given == float(f"{value:.1g}"):
            raise Refusal("That is rounded too far to tell. Give at least two digits.")
        return False

    if percent:
        mistakes = [*mistakes, (1 - right, "That is the other side of it: 100% minus the answer.")]
    return Quiz(
        right, f"{right:.1%}" if percent else format_number(right, 4), mistakes, matches, []
    )


def _distance_mistakes(why: Record) -> Iterator[Mistake]:
    steps = why["steps"]
    gaps = [step["gap"] for step in steps]
    raw = [
        abs(step["query"] - step["row"]) if "spread" in step else bool(step["gap"])
        for step in steps
    ]
    if why["metric"] == "euclidean":
        yield why["total"], "That is the squared distance. Take its square root."
        yield float(sum(gaps)), "That sums the gaps: the Manhattan distance. Square them first."
    else:
        yield math.hypot(*gaps), "That is the Euclidean distance, but another metric is set."
    missed = "weighting" if why["scale"] == "none" else "scaling"
    yield math.hypot(*raw), f"That is the distance before {missed}."
    yield math.hypot(*raw) ** 2, f"That is the squared distance before {missed}."


def _other_votes(
    step: Step, stage: Stage, watcher: Context, result: Record
) -> Iterator[tuple[Record, str]]:
    """The same query as a student who slips would count it."""
    k = result["k"]
    slips = [(["/k 1"], "That is the answer for k=1, where only the nearest row votes.")]
    slips += [([f"/set {setting}", f"/k {k}"], said) for setting, said in OTHER_RULES.items()]
    for other in (k - 1, k + 1):
        if stage.state and 1 < other < len(stage.state.dataset.lines):
            slips.append(([f"/k {other}"], f"That is the answer for k={other}."))
    for lines, said in slips:
        yield stage.result_of([*step.lines, *lines], watcher), said


def _class_named(text: str, classes: list[str]) -> str | None:
    code = word_codes([text], classes)[0]
    return None if code is None else classes[code]


def _class(right: str | None, classes: list[str], mistakes: list[Mistake]) -> Quiz:
    choices = [*classes, "tie"]

    def matches(text: str, winner: Any) -> bool:
        bare = re.sub(r"(?i)^(likely|a) |[.!]$", "", text)
        if (name := _class_named(text, choices) or _class_named(bare, choices)) is None:
            raise Refusal(f"Answer {listing(choices, 12, 'or')}, or type /hint or /skip.")
        return name == ("tie" if winner in (None, "none") else winner)

    return Quiz(
        right, right or "tie", mistakes, matches, [f"Answer {listing(choices, 12, 'or')}."], choices
    )


def _votes(right: dict[str, float], classes: list[str], mistakes: list[Mistake]) -> Quiz:
    example = ", ".join(f"{name} {n}" for n, name in enumerate(classes[:2], 7))

    def matches(text: str, votes: Any) -> bool:
        given = _typed_votes(text, classes)
        if given is None:
            raise Refusal(f"Give each class with its votes, in the form: {example}")
        names = {*given, *votes} if isinstance(votes, dict) else set()
        return bool(names) and all(
            abs(given.get(name, 0) - votes.get(name, 0)) < 0.04 for name in names
        )

    return Quiz(
        right, format_votes(right), mistakes, matches, [f"Write it in the form: {example}"], classes
    )


def _typed_votes(text: str, classes: list[str]) -> dict[str, float] | None:
    """`a 3, b 2`, `3 a 2 b`, `a=3 b=2` or the dictionary itself. A share may be `2/3`."""
    names = "|".join(map(re.escape, sorted(classes, key=len, reverse=True)))
    count = r"\d*\.?\d+(?:/[1-9]\d*)?"
    for pair in (
        rf"""['"]?(?P<name>{names})['"]?[\s:=]+(?P<n>{count})""",
        rf"(?P<n>{count})\s+(?P<name>{names})",
    ):
        found = list(re.finditer(pair, text[:500], re.IGNORECASE))
        if found and re.fullmatch(
            r"([\s,;{}]|and)*", re.sub(pair, "", text[:500], flags=re.IGNORECASE)
        ):
            shares = ((match["name"], *match["n"].partition("/")) for match in found)
            return {
                _class_named(name, classes) or name: float(top) / float(under or 1)
                for name, top, _, under in shares
            }
    return None
