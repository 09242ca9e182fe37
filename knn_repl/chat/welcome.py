"""The first question."""

from knn_repl.datasets.cards import built_in_cards
from knn_repl.language import Term, _
from knn_repl.replies import Question


def dataset_question() -> Question:
    """Offer the built-in datasets."""
    intro = _("Which dataset? Give a name, a number or the path of your own file.")
    outro = _("New to kNN? /lesson 1 guides you. /help lists the commands.")
    return Question(
        Term("dataset"), hint=(intro, *dataset_menu(), outro), choices=list(built_in_cards())
    )


def dataset_menu() -> list[str]:
    """One numbered line for each built-in dataset, and the other ways to start."""
    lines = []
    for number, (name, card) in enumerate(built_in_cards().items(), 1):
        title = _("{name} (generated)").format(name=card.title) if card.generated else card.title
        lines.append(f"  {number}  {name:<9} {title}")
    return [
        *lines,
        _("To estimate a number (regression), try: penguins target=body_mass_g"),
        _("To work an exercise from a book, type or paste its table after /table."),
    ]
