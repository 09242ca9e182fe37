"""Read and check a lesson file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets.cards import DATA, check_keys, read_toml
from knn_repl.refusal import Refusal, unknown

FORMAT = 1
LESSON_KEYS = {"format": int, "title": str, "data": str, "recap": list, "step": list}
STEP_KEYS = {
    "kind": str, "text": str, "setup": list, "find_row": bool, "facts": dict, "claims": list,
    "lines": list, "options": list, "answer": str, "wrong": list, "hints": list, "after": str,
}  # fmt: skip
OPTION_KEYS = {"text": str, "right": object, "say": str}
WRONG_KEYS = {"answer": str, "say": str}
NEEDS = {  # each kind of step, and the key that it cannot do without
    "say": "text", "show": "lines", "run": "lines", "load": "lines", "choose": "options",
    "number": "answer", "distance": "lines", "class": "lines", "votes": "lines",
}  # fmt: skip
SCORED = ("choose", "number", "distance", "class", "votes")


class Step(NamedTuple):
    """One step, as written. docs/lessons.md explains the keys."""

    kind: str = "say"
    text: str = ""
    setup: Sequence[str] = ()
    find_row: bool = False
    facts: Mapping[str, list[str]] = {}
    claims: Sequence[str] = ()
    lines: Sequence[str] = ()
    options: Sequence[dict[str, Any]] = ()
    answer: str = ""
    wrong: Sequence[dict[str, str]] = ()
    hints: Sequence[str] = ()
    after: str = ""


class Lesson(NamedTuple):
    """A lesson, as written."""

    path: Path
    title: str
    data: str
    recap: list[str]
    steps: list[Step]

    @property
    def questions(self) -> int:
        """How many steps count towards the score."""
        return sum(step.kind in SCORED for step in self.steps)


def built_in_lessons() -> dict[str, Path]:
    """The lessons that come with the program, by name, in order."""
    return {path.stem.partition("-")[2]: path for path in sorted(DATA.glob("lessons/*-*.toml"))}


def read_lesson(path: Path) -> Lesson:
    """Errors name the step and the key."""
    given = read_toml(path)
    if given.get("format", FORMAT) != FORMAT:
        raise Refusal(
            f"{path.name} is in lesson format {given['format']}; "
            f"this version reads {FORMAT}. Update knn_repl."
        )
    check_keys(given, LESSON_KEYS, path.name)
    for key in ("title", "data", "step"):
        if not given.get(key):
            raise Refusal(f"{path.name} has no {key}. A lesson needs a title, data and a [[step]].")
    _check_texts(given.get("recap", []), f"{path.name}: recap")
    steps = [_read_step(step, f"{path.name}, step {n}") for n, step in enumerate(given["step"], 1)]
    return Lesson(path, given["title"], given["data"], given.get("recap", []), steps)


def _read_step(given: object, where: str) -> Step:
    step = Step(**check_keys(given, STEP_KEYS, where))
    if step.kind not in NEEDS:
        raise Refusal(f"{where}: {unknown('kind', step.kind, NEEDS)}")
    for key in [NEEDS[step.kind], *(["text"] if step.kind in SCORED else [])]:
        if not getattr(step, key):
            raise Refusal(f"{where}: a step of kind {step.kind} needs {key}.")
    for key in ("setup", "claims", "lines", "hints"):
        _check_texts(list(getattr(step, key)), f"{where}: {key}")
    for name, lines in step.facts.items():
        _check_texts(lines, f"{where}: facts.{name}")
    for option in step.options:
        check_keys(option, OPTION_KEYS, f"{where}, options")
        if "text" not in option or not isinstance(option.get("right", False), bool | str):
            raise Refusal(f"{where}: each option needs text, and right must be true or a claim.")
    for wrong in step.wrong:
        if len(check_keys(wrong, WRONG_KEYS, f"{where}, wrong")) < len(WRONG_KEYS):
            raise Refusal(f"{where}: each entry of wrong needs answer and say.")
    return step


def _check_texts(given: object, where: str) -> None:
    if not isinstance(given, list) or not all(isinstance(item, str) for item in given):
        raise Refusal(f"{where} must be a list of texts in quotes.")
