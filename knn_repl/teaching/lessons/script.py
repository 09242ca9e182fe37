"""Read and check a lesson file. docs/lessons.md explains its keys."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from knn_repl.datasets.cards import DATA, check_keys, read_toml
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal, suggest
from knn_repl.wording import clipped

FORMATS = (1, 2)
BUILT_IN = DATA / "lessons"
LESSON_KEYS = {
    "format": int, "title": str, "data": str, "about": str, "recap": list, "practise": list,
    "next": str, "step": list,
}  # fmt: skip
TEXTS = ("text", "ask", "after")
LISTS = ("setup", "claims", "show", "only", "hide", "lines", "goal", "hints")
STEP_KEYS = {
    **dict.fromkeys(("kind", "table", "answer", *TEXTS), str),
    **dict.fromkeys(("options", "wrong", *LISTS), list),
    "find_row": bool, "facts": dict, "plot_lines": int, "pause": bool,
}  # fmt: skip
OPTION_KEYS = {"text": str, "right": object, "say": str}
NEEDS = {  # each kind of step, and the keys that it cannot do without
    "say": "text", "show": "lines", "run": "lines", "load": "lines",
    "choose": "text options", "number": "text answer", "distance": "text lines",
    "nearest": "text lines", "class": "text lines", "votes": "text lines",
    "task": "text lines goal",
}  # fmt: skip
QUESTIONS = ("choose", "number", "distance", "nearest", "class", "votes")


class Choice(NamedTuple):
    """An option of a `choose` step."""

    text: str
    right: bool | str  # or a claim
    say: str


class Wrong(NamedTuple):
    """What to say to a wrong answer or, in a task, to a result of which some claims hold."""

    answer: str
    when: Sequence[str]
    say: str


class Step(NamedTuple):
    """One step, as written. Its text, ask and after are split into paragraphs."""

    kind: str = "say"
    table: Sequence[Sequence[str]] = ()
    setup: Sequence[str] = ()
    find_row: bool = False
    facts: Mapping[str, list[str]] = {}
    claims: Sequence[str] = ()
    text: Sequence[str] = ()
    show: Sequence[str] = ()
    ask: Sequence[str] = ()
    options: Sequence[Choice] = ()
    lines: Sequence[str] = ()
    answer: str = ""
    goal: Sequence[str] = ()
    wrong: Sequence[Wrong] = ()
    hints: Sequence[str] = ()
    after: Sequence[str] = ()
    only: Sequence[str] = ()
    hide: Sequence[str] = ()
    plot_lines: int = 0
    pause: bool = False


class Lesson(NamedTuple):
    """A lesson, as written. The texts of a built-in one are Terms, so they are translated."""

    path: Path
    format: int
    title: str
    data: str
    about: str  # introduces the data
    recap: list[str]
    practise: list[str]
    next: str
    steps: list[Step]

    @property
    def questions(self) -> int:
        """How many steps count towards the score."""
        return sum(step.kind in (*QUESTIONS, "task") for step in self.steps)


def built_in_lessons() -> dict[str, Path]:
    """The lessons that come with the program, by name, in the order of their numbers."""
    paths = sorted(BUILT_IN.glob("*-*.toml"), key=lambda path: int(path.stem.partition("-")[0]))
    return {path.stem.partition("-")[2]: path for path in paths}


def texts_of(lesson: Lesson) -> list[str]:
    """Every text of a built-in lesson that a catalogue must translate."""

    def terms(part: object) -> Iterator[str]:
        if isinstance(part, Term):
            yield part.message
        elif isinstance(part, list | tuple):
            for item in part:
                yield from terms(item)

    return [text for text in dict.fromkeys(terms(lesson)) if text]


def read_lesson(path: Path) -> Lesson:
    """Errors name the step and the key."""
    given, name = read_toml(path), path.name
    if given.get("format", 1) not in FORMATS:
        message = _("{name} is in lesson format {given}; this version reads {n}. Update knn_repl.")
        raise Refusal(message.format(name=name, given=clipped(given["format"]), n=FORMATS[-1]))
    check_keys(given, LESSON_KEYS, name)
    for key in ("title", "data", "step"):
        if not given.get(key):
            message = _("{name} has no {key}. A lesson needs a title, data and a [[step]].")
            raise Refusal(message.format(name=name, key=key))
    _check_lists(given, ("recap", "practise"), name)
    text = Term if path.parent == BUILT_IN else str
    return Lesson(
        path,
        given.get("format", 1),
        _paragraph(given["title"], text),
        given["data"],
        _paragraph(given.get("about", ""), text),
        [_paragraph(point, text) for point in given.get("recap", [])],
        given.get("practise", []),
        given.get("next", ""),
        [_step(step, place_of(path, n), text) for n, step in enumerate(given["step"], 1)],
    )


def place_of(path: Path, number: int) -> str:
    """A step, as an error names it."""
    return _("{name}, step {n}").format(name=path.name, n=number)


def _step(written: object, where: str, text: type[str]) -> Step:
    given = dict(check_keys(written, STEP_KEYS, where))
    if (kind := given.get("kind", "say")) not in NEEDS:
        cause = _("{where}: there is no kind '{kind}'.").format(where=where, kind=clipped(kind))
        raise suggest(cause, kind, NEEDS)
    for key in NEEDS[kind].split():
        if not given.get(key):
            message = _("{where}: a step of kind {kind} needs {key}.")
            raise Refusal(message.format(where=where, kind=kind, key=key))
    _check_lists(given, LISTS, where)
    _check_lists(given.get("facts", {}), list(given.get("facts", {})), f"{where}, facts")
    for key in TEXTS:
        parts = given.get(key, "").split("\n\n")
        given[key] = [_paragraph(part, text) for part in parts if part.strip()]
    rows = [line.split() for line in given.get("table", "").strip().splitlines()]
    given |= {
        "table": [[text(c) if c.isalpha() and len(c) > 1 else c for c in row] for row in rows],
        "hints": [_paragraph(hint, text) for hint in given.get("hints", [])],
        "options": [_choice(own, f"{where}, options", text) for own in given.get("options", [])],
        "wrong": [_wrong(own, kind, f"{where}, wrong", text) for own in given.get("wrong", [])],
    }
    return Step(**given)


def _choice(written: object, where: str, text: type[str]) -> Choice:
    given = check_keys(written, OPTION_KEYS, where)
    if "text" not in given or not isinstance(right := given.get("right", False), bool | str):
        message = _("{where}: each option needs text, and right must be true or a claim.")
        raise Refusal(message.format(where=where))
    return Choice(_paragraph(given["text"], text), right, _paragraph(given.get("say", ""), text))


def _wrong(written: object, kind: str, where: str, text: type[str]) -> Wrong:
    key, form = ("when", list) if kind in ("task", "load") else ("answer", str)
    given = check_keys(written, {key: form, "say": str}, where)
    if len(given) < 2:
        raise Refusal(_("{where}: each entry needs {key} and say.").format(where=where, key=key))
    _check_lists(given, ["when"], where)
    return Wrong(given.get("answer", ""), given.get("when", []), _paragraph(given["say"], text))


def _paragraph(written: str, text: type[str]) -> str:
    return text(" ".join(written.split()))


def _check_lists(given: Mapping[str, Any], keys: Sequence[str], where: str) -> None:
    for key in keys:
        items = given.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            message = _("{where}: {key} must be a list of texts in quotes.")
            raise Refusal(message.format(where=where, key=key))
