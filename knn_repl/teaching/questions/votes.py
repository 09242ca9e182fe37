"""Questions in which the neighbours vote on a class."""

from collections import Counter
from collections.abc import Iterator, Mapping
from random import Random

from knn_repl.core import knn
from knn_repl.language import Term, _
from knn_repl.replies import Note
from knn_repl.teaching.answers import TIE, Answer, Percentage, Slip, Votes, Word
from knn_repl.teaching.answers.slips import ONLY_NEAREST, WHOLE_VOTES
from knn_repl.teaching.questions.exercise import (
    CLASSES,
    UNSCALED,
    Exercise,
    Kind,
    Working,
    around,
    model_of,
    neighbour_table,
    scattered,
    short,
    shuffled,
    vote_on,
)
from knn_repl.wording import listing

WHICH_CLASS = Term("With k={k}, which class does kNN predict for the query?")
WHICH_VOTES = Term("With k={k}, how many votes does each class get?")
BY_DISTANCE = Term("Each neighbour has the weight 1 / distance.")
EVERY_ROW = Term("That uses every row. Only the k nearest rows count.")
UNWEIGHTED = Term("That gives the neighbours equal weights. Use 1 / distance.")
UPSIDE_DOWN = Term(
    "That uses the distance as the weight, so far rows count most. Use 1 / distance."
)


class PlainVotes(Votes):
    """Votes that are shown in the form in which they are asked for."""

    def written(self, value: Mapping[str, float]) -> str:
        return ", ".join(f"{name} {short(count)}" for name, count in value.items())


def wrong_ks(e: Exercise) -> Iterator[Slip]:
    """The votes of a student who takes too few or too many neighbours."""
    ranking = model_of(e).ranking(e.query)
    labels, distances = [e.labels[n] for n in ranking.rows], ranking.distances.tolist()
    for k, message in (
        (1, ONLY_NEAREST),
        (len(e.rows), EVERY_ROW),
        (e.k - 1, Term("That uses one neighbour too few.")),
        (e.k + 1, Term("That uses one neighbour too many.")),
    ):
        votes = knn.vote(labels, knn.shares(distances, k))
        yield Slip({name: float(count) for name, count in votes.items()}, message)


def easy_to_invert(random: Random, k: int) -> Exercise:
    """k rows at distances for which 1 / distance is a short decimal, and two farther rows."""
    near = sorted(random.sample([1, 2, 4, 5, 10], k))
    far = sorted(random.sample(range(near[-1] + 1, 15), 2))
    return around(random, [[random.choice([-1, 1]) * distance] for distance in near + far])


class Count(Kind):
    """The votes of each class. The other kinds of vote change what they need to."""

    traps = 1
    asks: tuple[Term, ...] = (WHICH_VOTES, UNSCALED)
    method = Term(
        "Work out each row's distance from the query. Take the k nearest rows. "
        "Each of them gives one vote to its own class, and the class with most votes wins."
    )

    def draw(self, random: Random) -> Exercise | None:
        labels = random.sample(CLASSES * 3, 6)
        return shuffled(random, scattered(random, 6, 2), labels)._replace(k=3)

    def solve(self, e: Exercise) -> Answer:
        return PlainVotes(vote_on(e).votes, CLASSES, slips=list(wrong_ks(e)))

    def working(self, e: Exercise) -> Working:
        vote = vote_on(e)
        yield neighbour_table(e, vote.weights.tolist(), e.k + 3)
        if len(vote.neighbours) > e.k:
            yield Note(_("Two rows are equally far at the last place, so each has half a vote."))
        yield Note(_("The votes are {votes}.").format(votes=PlainVotes(vote.votes, CLASSES).typed))
        if tied := vote.tied or (vote.level_with and sorted([vote.winner, *vote.level_with])):
            yield Note(_("There is a tie between {names}.").format(names=listing(tied, last="and")))
        if vote.winner:
            by_votes = _("The class with most votes is {name}.")
            by_rule = _("Of these, {name} has the nearest row, so it wins.")
            yield Note((by_rule if tied else by_votes).format(name=vote.winner))


class Predict(Count):
    """The winning class. No class is commonest, and the nearest row alone would mislead."""

    asks = (WHICH_CLASS, UNSCALED)

    def draw(self, random: Random) -> Exercise | None:
        winner, nearest, other = random.sample(CLASSES, 3)
        labels = [nearest, winner, winner, *random.sample([nearest, other, other], 3)]
        return shuffled(random, scattered(random, 6, 2), labels)._replace(k=3)

    def solve(self, e: Exercise) -> Answer:
        vote = vote_on(e)
        outside = Term("That class has no row among the k nearest, so it gets no vote.")
        slips = [Slip(e.labels[vote.neighbours[0]], ONLY_NEAREST)]
        slips += [Slip(name, outside) for name in CLASSES if name not in vote.votes]
        return Word(vote.winner, CLASSES, slips=slips)


class Weighted(Count):
    """Votes of 1 / distance."""

    traps = 3
    asks = (BY_DISTANCE, Term("With k={k}, what is the total vote of each class?"))
    method = Term(
        "Take the k nearest rows. A row at distance 4 has the weight 1/4 = 0.25. "
        "Add up the weights of each class."
    )

    def draw(self, random: Random) -> Exercise | None:
        one, other = random.sample(CLASSES[:2], 2)
        labels = [*random.sample([one, one, other], 3), *random.sample([one, other], 2)]
        e = shuffled(random, easy_to_invert(random, 3), labels)
        return e._replace(k=3, voting="distance")

    def solve(self, e: Exercise) -> Answer:
        return PlainVotes(vote_on(e).votes, CLASSES[:2], slips=self.slips(e))

    def slips(self, e: Exercise) -> list[Slip]:
        """The votes under the wrong weights."""
        vote = vote_on(e)

        def weighted_by(power: int) -> dict[str, float]:
            votes = dict.fromkeys(vote.votes, 0.0)
            for n, distance in zip(vote.neighbours, vote.distances.tolist(), strict=True):
                votes[e.labels[n]] += distance**power
            return votes

        return [
            Slip(weighted_by(0), UNWEIGHTED),
            Slip(weighted_by(1), UPSIDE_DOWN),
            Slip(weighted_by(-2), Term("That uses 1 / distance². Use 1 / distance.")),
            Slip(vote_on(e, len(e.rows)).votes, EVERY_ROW),
        ]


class WeightedShare(Weighted):
    """One class's share of the weighted votes: its probability."""

    asks = (BY_DISTANCE, Term("With k={k}, what percentage of the total vote goes to {name}?"))

    def draw(self, random: Random) -> Exercise | None:
        e = super().draw(random)
        return e and e._replace(focus=random.choice(CLASSES[:2]))

    def solve(self, e: Exercise) -> Answer:
        def share(votes: dict[str, float]) -> float:
            return votes[e.focus] / sum(votes.values())

        votes = vote_on(e).votes
        undivided = Term("That is the class's own vote. Divide it by the total of all the votes.")
        slips = [Slip(share(slip.answer), slip.message) for slip in self.slips(e)]
        return Percentage(share(votes), slips=[*slips, Slip(votes[e.focus], undivided)])

    def working(self, e: Exercise) -> Working:
        yield from super().working(e)
        votes = vote_on(e).votes
        working = f"{short(votes[e.focus])} / {short(sum(votes.values()))} = {self.solve(e).typed}"
        yield Note(_("The share of {name} is {working}.").format(name=e.focus, working=working))


class SpotTie(Count):
    """A vote of four, which may or may not be a tie."""

    asks = (Term("With k={k}, which class has most votes, or is it a tie?"),)
    method = Term(
        "Count the votes of the k nearest rows. It is a tie if two classes share the top."
    )

    def draw(self, random: Random) -> Exercise | None:
        a, b, c = random.sample(CLASSES, 3)
        third, last = (b, c) if random.random() < 0.3 else (c, b)  # two a and two b are a tie
        labels = [b, *random.sample([a, a, third], 3), c, last]
        return shuffled(random, scattered(random, 6, 1), labels)._replace(k=4)

    def solve(self, e: Exercise) -> Answer:
        vote = vote_on(e)
        equalled = Term("Another class has just as many votes, so neither wins.")
        no_tie = Term("One class has more votes than any other. A tie lower down does not matter.")
        slips = [*(Slip(name, equalled) for name in vote.tied), Slip(TIE, no_tie)]
        slips.append(Slip(e.labels[vote.neighbours[0]], ONLY_NEAREST))
        return Word(vote.winner or TIE, [*CLASSES, TIE], vote.tied, slips=slips)


class SettleTie(Count):
    """A tie, and a rule that settles it. The nearest row of all is not in the tie."""

    traps = 2
    asks = (Term("In a tie, the tied class with the nearest row wins."), WHICH_CLASS)
    method = Term("Count the votes first. Then compare the nearest rows of the tied classes only.")

    def draw(self, random: Random) -> Exercise | None:
        a, b, c = random.sample(CLASSES, 3)
        labels = [c, *random.sample([a, a, b, b], 4), c]
        return shuffled(random, scattered(random, 6, 1), labels)._replace(k=5, ties="nearest")

    def solve(self, e: Exercise) -> Answer:
        vote = vote_on(e)
        farther = Term("That class is in the tie, but the other one has a nearer row.")
        outvoted = Term("That class has fewer votes, so it is not in the tie.")
        slips = [Slip(TIE, Term("The votes do tie, but the rule in the question settles it."))]
        slips += [Slip(name, farther if name in vote.level_with else outvoted) for name in CLASSES]
        slips = [slip for slip in slips if slip.answer != vote.winner]
        return Word(vote.winner, [*CLASSES, TIE], slips=slips)


class SharePlace(Count):
    """Two rows are equally far at the k-th place."""

    traps = 3
    asks = (Term("Rows equally far at the last place share its vote equally."), WHICH_VOTES)
    method = Term("The two nearest rows have a whole vote each. Two more rows want the third.")

    def draw(self, random: Random) -> Exercise | None:
        first, second, edge, far = sorted(random.sample(range(1, 11), 4))
        gaps = [first * random.choice([-1, 1]), -second, edge, -edge, far * random.choice([-1, 1])]
        labels = [*random.choices(CLASSES, k=2), *random.sample(CLASSES, 3)]
        return shuffled(random, around(random, [[gap] for gap in gaps]), labels)._replace(k=3)

    def solve(self, e: Exercise) -> Answer:
        vote = vote_on(e)
        *inside, one, other = (e.labels[n] for n in vote.neighbours)
        chosen = Term("That picks one of two equally far rows. Give each of them half a vote.")
        slips = [Slip(Counter([*inside, name]), chosen) for name in (one, other)]
        slips.append(Slip(Counter([*inside, one, other]), WHOLE_VOTES))
        return PlainVotes(vote.votes, CLASSES, slips=slips)
