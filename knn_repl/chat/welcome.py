"""The first question."""

from knn_repl.datasets.cards import built_in_cards
from knn_repl.replies import Question


def dataset_question() -> Question:
    """Offer the built-in datasets."""
    intro = "Which dataset? Give a name, a number or the path of your own file."
    outro = "New to kNN? /lesson 1 guides you. /help lists the commands."
    return Question("dataset", hint=(intro, *dataset_menu(), outro), choices=list(built_in_cards()))


def dataset_menu() -> list[str]:
    """One numbered line for each built-in dataset."""
    return [
        f"  {number}  {name:<9} {card.title}{' (generated)' if card.generated else ''}"
        for number, (name, card) in enumerate(built_in_cards().items(), 1)
    ]
