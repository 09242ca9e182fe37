"""Complete commands, options, datasets, columns, words and paths."""

import os
import re
from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from knn_repl.chat.command import Command
from knn_repl.chat.commands import all_commands, command_named
from knn_repl.chat.conversation import Conversation
from knn_repl.datasets.cards import built_in_cards
from knn_repl.language import languages
from knn_repl.wording import visible

LAST_WORD = re.compile(r"""(?:([a-z]+)=)?(?:[^\s"]*,)?("[^"]*|[^\s",]*)$""")
MOST_OFFERS = 200


class ChatCompleter(Completer):
    """Offers whatever fits the word before the cursor."""

    def __init__(self, chat: Conversation) -> None:
        self.chat = chat

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        """prompt_toolkit calls this for every key or Tab."""
        text = document.text_before_cursor.lstrip()
        name, space, rest = text.partition(" ")
        if name[:1] == "/" and space and (command := command_named(name[1:].lower())):
            yield from self._in_command(command, rest[-500:])
            return
        if text.startswith("/"):
            for command in all_commands().values():
                if command.name.startswith(text[1:].lower()):
                    yield Completion(
                        f"/{command.name}", -len(text), display_meta=str(command.summary)
                    )
        if event.completion_requested or (text and not text[0].isdigit() and text[0] != "/"):
            yield from _matching(text, self.chat.question.choices, quote=False)
        if event.completion_requested and text and self.chat.loaded is None:
            yield from _matching(text, _paths(text), quote=False)

    def _in_command(self, command: Command, text: str) -> Iterator[Completion]:
        found = LAST_WORD.search(text)
        if found is None or text.count('"') % 2 != found[2].startswith('"'):
            return
        option, word, before = found[1], found[2], text[: found.start()].split()
        if option:
            kinds = command.options[option].values if option in command.options else ()
        else:
            kinds = (*command.completes, *(f"{name}=" for name in command.options))
        offers = (offer for kind in kinds for offer in self._expand(kind, word.lstrip('"'), before))
        yield from _matching(word, offers, quote=True)

    def _expand(self, kind: str, word: str, before: list[str]) -> Iterable[str]:
        """A kind in angle brackets stands for all the things of that kind."""
        dataset = self.chat.loaded.dataset if self.chat.loaded else None
        origin = getattr(self.chat.loading or dataset, "origin", None)
        match kind:
            case "<path>":
                return _paths(word)
            case "<dataset>":
                return built_in_cards()
            case "<command>":
                from knn_repl.teaching.glossary import ENTRIES

                return dict.fromkeys([*all_commands(), *(entry.name for entry in ENTRIES)])
            case "<lesson>":
                from knn_repl.teaching.lessons.script import built_in_lessons

                return built_in_lessons()
            case "<column>":
                return origin.columns if origin else ()
            case "<feature>":
                return dataset.names if dataset else ()
            case "<setting>":
                from knn_repl.core.rules import CHOICES

                values = {**CHOICES, "seed": (), "language": languages()}
                return values.get(before[0], ()) if before else values
        return [kind]


def _matching(word: str, offers: Iterable[str], quote: bool) -> Iterator[Completion]:
    start = word.lstrip('"').casefold()
    shown = map(str, offers)  # built-in names are offered in the user's language
    fitting = [name for name in shown if name.casefold().startswith(start) and name.isprintable()]
    for offer in fitting[:MOST_OFFERS]:
        closing = "" if offer.endswith(os.sep) else '"'
        text = f'"{offer}{closing}' if quote and re.search(r"[\s,]", offer) else offer
        if text != word:
            yield Completion(text, -len(word), display=visible(offer))


def _paths(typed: str) -> list[str]:
    folder, start = os.path.split(typed)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            names = [e.name + os.sep * e.is_dir() for e in entries if start or e.name[0] != "."]
    except (OSError, ValueError):
        return []
    return sorted(os.path.join(folder, name) for name in names)
