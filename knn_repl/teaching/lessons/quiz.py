"""Work out the right answer to a step's question, and the usual wrong ones."""

from collections.abc import Iterator

from knn_repl.analysis.query import Neighbourhood
from knn_repl.core import Classifier, Vote
from knn_repl.language import Term, _
from knn_repl.refusal import Refusal
from knn_repl.replies import Record
from knn_repl.teaching import answers
from knn_repl.teaching.answers import TIE, Answer, Slip
from knn_repl.teaching.answers.slips import (
    ONLY_NEAREST,
    WHOLE_VOTES,
    distance_slips,
    unscaled_slips,
)
from knn_repl.teaching.lessons.facts import facts_of, holds, render, value_of
from knn_repl.teaching.lessons.script import Step
from knn_repl.teaching.lessons.situation import Situation

COMMONEST = Term("That is the commonest class, but only the neighbours vote.")
OTHER_RULES = [
    ({"scale": "none"}, Term("That is the answer before scaling.")),
    ({"equidistant": "first"}, Term("That takes equally far rows in file order. Here they share.")),
    ({"equidistant": "all"}, WHOLE_VOTES),
]


def answer_to(step: Step, situation: Situation) -> Answer:
    """The answer of a step that asks a question."""
    facts = situation.facts
    if step.kind == "choose":
        return _choice(step, facts)
    slips = [Slip(value_of(own.answer, facts), render(own.say, facts)) for own in step.wrong]
    if step.kind == "number":
        return _number(value_of(step.answer, facts), slips, "%" in step.answer)
    asked = situation.after(situation.lines(step.lines))[0]
    near = asked.snapshot.last
    if near is None or (near.dataset.is_regression and step.kind in ("class", "votes")):
        raise Refusal(_("The lines of this step must hold a vote: a query, then k."))
    if step.kind == "distance":
        why = facts_of(asked.after(["/why"])[1])
        return _number(why["distance"], [*slips, *_distance_slips(why)])
    return _nearest(near, slips) if step.kind == "nearest" else _vote(step.kind, near, slips)


def _choice(step: Step, facts: Record) -> Answer:
    claims = [option.right for option in step.options]
    truths = [holds(claim, facts) if isinstance(claim, str) else claim for claim in claims]
    if sum(truths) != 1:
        message = _("Exactly one option must be right, not {n}. Check the right keys.")
        raise Refusal(message.format(n=sum(truths)))
    texts = [render(option.text, facts) for option in step.options]
    slips = [Slip(n, render(option.say, facts)) for n, option in enumerate(step.options, 1)]
    return answers.Option(truths.index(True) + 1, texts, slips=slips)


def _number(right: object, slips: list[Slip], percent: bool = False) -> Answer:
    if not all(isinstance(value, int | float) for value in [right, *(s.answer for s in slips)]):
        message = _("The answers of a number step must be numbers, such as {example}.")
        raise Refusal(message.format(example="{test.right}"))
    return (answers.Percentage if percent else answers.Number)(right, slips=slips)


def _distance_slips(why: Record) -> Iterator[Slip]:
    steps = why["steps"]
    raw = [own["query"] - own["row"] if "spread" in own else bool(own["gap"]) for own in steps]
    yield from distance_slips([own["gap"] for own in steps], why["metric"])
    yield from unscaled_slips(raw, scaled=why["scale"] != "none")


def _nearest(near: Neighbourhood, written: list[Slip]) -> Answer:
    names = [near.dataset.name_on(line) or str(line) for line in near.lines.tolist()]
    slips = [Slip(str(slip.answer).split(), slip.message) for slip in written]
    return answers.Rows([names[row] for row in near.neighbours], names, slips=slips)


def _vote(kind: str, near: Neighbourhood, written: list[Slip]) -> Answer:
    model = near.model
    assert isinstance(model, Classifier)
    right, others = model.classify(near.query.values, near.k), _other_votes(model, near)
    classes = near.dataset.classes
    if kind == "votes":
        slips = [*written, *(Slip(vote.votes, said) for vote, said in others)]
        return answers.Votes(right.votes, classes, slips=slips)
    slips = [Slip(TIE, slip.message) if slip.answer == "none" else slip for slip in written]
    slips += [Slip(vote.winner or TIE, said) for vote, said in others]
    slips.append(Slip(next(iter(near.dataset.class_counts())), COMMONEST))
    return answers.Word(right.winner or TIE, [*classes, TIE], right.tied, slips=slips)


def _other_votes(model: Classifier, near: Neighbourhood) -> Iterator[tuple[Vote, str]]:
    """The same query as a student who slips would count it."""
    query, k = near.query.values, near.k
    yield model.classify(query, 1), ONLY_NEAREST
    for rules, said in OTHER_RULES:
        yield model.with_rules(**rules).classify(query, k), said
    for other in (k - 1, k + 1):
        if 1 < other <= len(near.lines):
            yield model.classify(query, other), Term("That is the answer for k={k}.", k=other)
