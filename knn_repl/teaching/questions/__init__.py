"""Generated questions, the same for practice, homework and paper.

A question is an Exercise, which is only data. Its Kind draws it, words it and solves it.
"""

from random import Random
from typing import NamedTuple

from knn_repl.language import Term, _
from knn_repl.refusal import suggest
from knn_repl.teaching.answers import Answer, Percentage
from knn_repl.teaching.questions import distances, estimates, pictures, scaling, scores, votes
from knn_repl.teaching.questions.choice import choice_answer
from knn_repl.teaching.questions.exercise import Exercise, Kind
from knn_repl.wording import clipped


class Skill(NamedTuple):
    """Something to master. Its kinds of question take turns."""

    title: Term
    kinds: dict[str, Kind]


SKILLS = {
    "distance": Skill(
        Term("work out a Euclidean distance"),
        {"two-features": distances.Euclidean(2), "three-features": distances.Euclidean(3)},
    ),
    "metrics": Skill(
        Term("work out other distances"),
        {
            "manhattan": distances.Manhattan(3),
            "chebyshev": distances.Chebyshev(3),
            "hamming": distances.Hamming(6),
            "cosine": distances.Cosine(3),
        },
    ),
    "nearest": Skill(
        Term("find the nearest rows"),
        {"two-rows": distances.Nearest(2), "three-rows": distances.Nearest(3)},
    ),
    "vote": Skill(Term("do all of kNN"), {"class": votes.Predict(), "votes": votes.Count()}),
    "weighted": Skill(
        Term("weight votes by distance"),
        {"votes": votes.Weighted(), "share": votes.WeightedShare()},
    ),
    "tie": Skill(
        Term("spot and settle a tie"),
        {"spot": votes.SpotTie(), "settle": votes.SettleTie(), "share": votes.SharePlace()},
    ),
    "average": Skill(
        Term("estimate a number"),
        {"mean": estimates.Average(), "weighted": estimates.WeightedAverage()},
    ),
    "minmax": Skill(
        Term("scale by min and max"),
        {"value": scaling.MinMax(), "nearest": scaling.NearestScaled("minmax")},
    ),
    "zscore": Skill(
        Term("scale by z-scores"),
        {
            "value": scaling.GivenZScore(),
            "nearest": scaling.NearestScaled("zscore"),
            "deviation": scaling.ZScore(),
        },
    ),
    "leave-one-out": Skill(
        Term("score a tiny table"),
        {"accuracy": scores.LeaveOneOut(), "mistakes": scores.LeaveOneOutMistakes()},
    ),
    "confusion": Skill(
        Term("read a confusion table"),
        {"accuracy": scores.Accuracy(), "precision": scores.Precision(), "recall": scores.Recall()},
    ),
    "choose-k": Skill(
        Term("pick k from scores"),
        {"accuracy": scores.ChooseK(errors=False), "errors": scores.ChooseK(errors=True)},
    ),
    "picture": Skill(
        Term("read a verdict off a plot"),
        {"class": pictures.PictureClass(5), "votes": pictures.Picture(3)},
    ),
}


def skill_named(typed: str) -> str:
    """A skill's name, however its hyphens and capitals were typed."""
    known = {name.replace("-", ""): name for name in SKILLS}
    if name := known.get("".join(filter(str.isalnum, typed.lower()))):
        return name
    cause = _("There is no skill '{name}'.").format(name=clipped(typed))
    raise suggest(cause, typed, SKILLS, _("/practice list shows them."))


def ask_in_turn(skill: str, turn: int) -> str:
    """The kind of question that a skill asks at this turn, counted from 0."""
    asks = list(SKILLS[skill].kinds)
    return asks[turn % len(asks)]


def fresh(skill: str, ask: str, random: Random) -> tuple[Exercise, Answer]:
    """A new question with its answer."""
    exercise, answer = SKILLS[skill].kinds[ask].fresh(random)
    return exercise._replace(skill=skill, ask=ask), answer


def kind_of(exercise: Exercise) -> Kind:
    """What words and solves a question."""
    return SKILLS[exercise.skill].kinds[exercise.ask]


def answer_to(exercise: Exercise, right_option: str | None = None) -> Answer:
    """The answer to any question. A teacher's own needs the text of its right option."""
    if exercise.options:
        return choice_answer(exercise, right_option)
    return kind_of(exercise).answer(exercise)


def how_to_answer(answer: Answer) -> tuple[str, ...]:
    """The lines between a question and its answer."""
    if isinstance(answer, Percentage):
        return (_("Give a percentage, or a fraction such as 5/12."),)
    if isinstance(answer.right, float):
        return (_("Round to two decimals. A calculation such as 7/3 or sqrt(5) is fine too."),)
    return tuple(answer.how)
