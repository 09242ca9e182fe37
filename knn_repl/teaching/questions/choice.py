"""A teacher's own multiple-choice question."""

from collections.abc import Iterable, Iterator
from random import Random
from string import ascii_lowercase

from knn_repl.teaching.answers import Word
from knn_repl.teaching.questions.exercise import Exercise

SKILL = "choice"


def lettered(e: Exercise) -> dict[str, str]:
    """The options by letter. Numbers would clash with options that are numbers themselves."""
    return dict(zip(ascii_lowercase, e.options, strict=False))


def shuffles(text: str, options: Iterable[str], random: Random) -> Iterator[Exercise]:
    """The question again and again, with every option in every place equally often.

    Nothing here knows which option is right, so neither the papers nor the seed can tell.
    """
    known = sorted(options)
    while True:
        order = random.sample(known, len(known))
        for turn in random.sample(range(len(order)), len(order)):
            yield Exercise(SKILL, text=text, options=(*order[turn:], *order[:turn]))


def choice_answer(e: Exercise, right_option: str | None) -> Word:
    """Only the teacher's side knows the right option. Without it, answers can only be read."""
    letters = {option: letter for letter, option in lettered(e).items()}
    return Word(letters.get(right_option or ""), list(letters.values()))
