"""The one exception that users see."""

from collections.abc import Iterable

from knn_repl.language import _
from knn_repl.wording import listing, sentences


class Refusal(Exception):
    """Input that cannot be used. The message is one line: the cause, and the way out."""


def suggest(cause: str, name: str, known: Iterable[str], way_out: str = "") -> Refusal:
    """Refuse an unknown name with the sentence `cause`. Offer the nearest name, or the choices."""
    from difflib import get_close_matches

    by_lower = {str(choice).lower(): choice for choice in known}
    if close := get_close_matches(name[:100].lower(), by_lower, n=1, cutoff=0.65):
        way_out = _("Did you mean {name}?").format(name=by_lower[close[0]])
    choices = _("Choose from {names}.").format(names=listing(list(by_lower.values()), 20))
    return Refusal(sentences(cause, way_out or choices))


def missing_extra(name: str, extra: str) -> Refusal:
    """Refuse a file whose kind needs optional libraries, and give the install command."""
    message = _("{name} needs knn_repl[{extra}]. In the knn_repl folder, run: {command}")
    command = f'python -m pip install ".[{extra}]"'
    return Refusal(message.format(name=name, extra=extra, command=command))
