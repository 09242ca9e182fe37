"""Hand each typed line to a command, an activity, or the question that is waiting."""

import os
import re

from knn_repl.chat import help  # noqa: F401  (registers /help)
from knn_repl.chat.commands import all_commands, command_named
from knn_repl.chat.context import Context
from knn_repl.chat.welcome import dataset_question
from knn_repl.language import _, use_language
from knn_repl.refusal import Refusal, suggest
from knn_repl.replies import Error, Question, Replies, Reply
from knn_repl.wording import clipped

LONGEST_LINE = 200_000
OTHER_NAMES = {"": "help", "?": "help", "exit": "quit"}


class Conversation(Context):
    """A line in; replies and the next question out."""

    @property
    def question(self) -> Question:
        """What the conversation is waiting for."""
        use_language(self.language)
        if dialogue := self.loading or self.activity:
            return dialogue.question
        if not self.loaded:
            question = dataset_question()
            return question if self.shows_menu else question._replace(hint=())
        from knn_repl.chat.asking.dialogue import next_question

        return next_question(self)

    def answer(self, line: str) -> list[Reply]:
        """Take one line. A line that is refused, interrupted or fails changes nothing."""
        use_language(self.language)
        try:
            if len(line) > LONGEST_LINE:
                message = _("That line is over {n:,} characters. Type a shorter one.")
                raise Refusal(message.format(n=LONGEST_LINE))
            return self._answer_or_plain_words(self._narrowed(line))
        except MemoryError:
            return [Error(_("This computer has too little memory for that. Use fewer rows."))]
        except Refusal as refusal:
            return [Error(str(refusal))]

    def _answer_or_plain_words(self, line: str) -> list[Reply]:
        try:
            return self._hear(line)
        except Refusal:
            from knn_repl.chat.plain_words import BACK, as_typed, says

            if says(line, BACK):
                with self.all_or_nothing():
                    return list(self._go_back())
            words = line.strip().removeprefix("/")  # a slash may stand before a translated word
            was_command = words != line.strip() and words[:1].isascii()
            if was_command or (meant := as_typed(self, words)) is None:
                raise
        return self._hear(meant)

    def _hear(self, line: str) -> list[Reply]:
        with self.all_or_nothing():
            return list(self.activity.hear(self, line) if self.activity else self.carry_out(line))

    def _go_back(self) -> Replies:
        dialogue = self.loading or self.activity
        if dialogue and hasattr(dialogue, "back"):
            replies: Replies = dialogue.back(self)
            return replies
        if dialogue or not self.loaded:
            raise Refusal(_("There is no earlier value to go back to. Answer this question."))
        from knn_repl.chat.asking.dialogue import go_back

        return go_back(self)

    def _narrowed(self, line: str) -> str:
        if line.isascii() or (self.question.verbatim and not line.startswith(("/", "／", "、"))):
            return line
        from knn_repl.chat.full_width import narrowed

        names = list(self.question.choices)
        if self.loaded:
            dataset = self.loaded.dataset
            words = (word for feature in dataset.features for word in feature.words or [])
            names += [*dataset.origin.columns, *dataset.classes, *words]
        return narrowed(line, map(str, names))

    def carry_out(self, line: str) -> Replies:
        """Run a command or answer the waiting question, as if no activity were going on."""
        if found := self.command_on(line):
            return self._run(*found)
        if self.loading:
            return self.loading.hear(self, line)
        if self.loaded:
            from knn_repl.chat.asking.dialogue import take_answer

            return take_answer(self, line)
        if not line.strip():
            raise Refusal(_("Type a name such as cars, its number, or the path of your own file."))
        return self._run("load", line.strip())

    def command_on(self, line: str) -> tuple[str, str] | None:
        """The name of the line's command and the text after it; None if the line is an answer."""
        text = line.strip()
        found = re.fullmatch(r"/(\S*)\s*(.*)", text, re.DOTALL)
        if not found:
            return None
        name = OTHER_NAMES.get(found[1].lower(), found[1].lower())
        is_path = re.search(r"[/.\\]", name)
        if not is_path and command_named(name):
            return name, found[2]
        if text in self.question.choices:
            return None
        if is_path or os.path.exists("/" + found[1]):
            return ("load", text) if self.loaded else None
        cause = _("There is no command '{name}'.").format(name=clipped(f"/{name}"))
        known = (f"/{name}" for name in all_commands())
        raise suggest(cause, f"/{name}", known, _("/help lists them."))

    def _run(self, name: str, text: str) -> Replies:
        command = command_named(name)
        assert command is not None
        return command.run(self, text)
