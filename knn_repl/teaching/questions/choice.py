"""A teacher's own multiple-choice question."""

from random import Random
from string import ascii_lowercase

from knn_repl.teaching.answers import Word
from knn_repl.teaching.questions.exercise import Exercise

SKILL = "choice"


def lettered(e: Exercise) -> dict[str, str]:
    """The options by letter. Numbers would clash with options that are numbers themselves."""
    return dict(zip(ascii_lowercase, e.options, strict=False))


def shuffle_options(text: str, options: list[str], random: Random) -> Exercise:
    """Sorting first hides the teacher's order even from somebody who guesses the seed."""
    return Exercise(SKILL, text=text, options=tuple(random.sample(sorted(options), len(options))))


def choice_answer(e: Exercise, right_option: str | None) -> Word:
    """Only the teacher's side knows the right option. Without it, answers can only be read."""
    letters = {option: letter for letter, option in lettered(e).items()}
    return Word(letters.get(right_option or ""), list(letters.values()))
