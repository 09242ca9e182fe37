"""Keep long tables short."""

from knn_repl.chat.arguments import Arguments, whole_number
from knn_repl.chat.conversation import Conversation


def rows_to_show(chat: Conversation, arguments: Arguments, total: int, usual: int = 30) -> int:
    """What show= asks for; else the usual number on screen, and everything in JSON."""
    asked = arguments.options.get("show", "" if chat.abridged else "all")
    if asked.lower() == "all":
        return total
    return min(total, whole_number(asked, "show=, unless it is all,", 1, 10**7) if asked else usual)
