"""The language that users read. Every sentence passes through gettext here.

_("Wrote {name}.").format(name=name) is translated at once. A Term is translated when it is shown.
"""

import gettext
from functools import cache
from pathlib import Path
from typing import Self

CATALOGUES = Path(__file__).parent / "locale"
DOMAIN = "knn_repl"
_language = "en"


@cache
def languages() -> list[str]:
    """English, and every language that has a catalogue."""
    return ["en", *sorted(path.parts[-3] for path in CATALOGUES.glob(f"*/*/{DOMAIN}.mo"))]


def current_language() -> str:
    """A code such as en, ko or zh."""
    return _language


def use_language(code: str) -> None:
    """Speak this language from now on."""
    global _language
    _language = code


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """A language's translations. English needs none, so it reads no file."""
    if code == "en":
        return gettext.NullTranslations()
    return gettext.translation(DOMAIN, CATALOGUES, [code])


def _(message: str) -> str:
    """The message in the current language."""
    return message and catalogue(_language).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form of a message that suits the count."""
    return catalogue(_language).ngettext(singular, plural, count)


class Term(str):
    """Text that is data too, such as a table's header or the name of a built-in class.

    JSON, files and comparisons see the English. str() and format() give the translation.
    Keyword arguments are the values of the text's {fields}. A context tells two meanings of one
    English word apart.
    """

    message: str
    context: str
    fields: dict[str, object]

    def __new__(cls, message: str, context: str = "", /, **fields: object) -> Self:
        """Keep the message and its fields apart, to put them together in any language."""
        english = {name: own_text(value) for name, value in fields.items()}
        term = super().__new__(cls, message.format(**english) if fields else message)
        term.message, term.context, term.fields = message, context, fields
        return term

    def __str__(self) -> str:
        message, context = self.message, self.context
        text = catalogue(_language).pgettext(context, message) if context else _(message)
        return text.format(**self.fields) if self.fields else text

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def own_text(value: object) -> object:
    """A Term as plain, untranslated text. Any other value stays as it is."""
    return str.__str__(value) if isinstance(value, Term) else value


def in_every_language(phrases: Term) -> set[str]:
    """The phrases of a Term such as `back|go back` and of all its translations, in lower case."""
    lists = (catalogue(code).gettext(phrases.message) for code in languages())
    return {phrase.strip().lower() for text in lists for phrase in text.split("|")} - {""}
