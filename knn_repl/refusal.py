"""The one exception that users see."""

from collections.abc import Iterable

from knn_repl.wording import clipped, listing


class Refusal(Exception):
    """Input that cannot be used. The message is one line: the cause, and the way out."""


def unknown(kind: str, name: str, known: Iterable[str], way_out: str = "") -> Refusal:
    """Refuse a name, and offer the nearest one or else the choices."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in known}
    close = get_close_matches(name[:100].lower(), by_lower, n=1, cutoff=0.65)
    if close:
        way_out = f"Did you mean {by_lower[close[0]]}?"
    way_out = way_out or f"Choose from {listing(list(by_lower.values()), 12)}."
    return Refusal(f"There is no {kind} '{clipped(name)}'. {way_out}")


def missing_extra(job: str, extra: str) -> Refusal:
    """Refuse a job whose optional libraries are absent, and give the install command."""
    command = f'python -m pip install ".[{extra}]"'
    return Refusal(f"{job} needs knn_repl[{extra}]. In the knn_repl folder, run: {command}")
