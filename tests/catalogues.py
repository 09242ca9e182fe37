"""Update the gettext catalogues from the source: python -m tests.catalogues [LANGUAGE]."""

import ast
import io
import re
import sys
from functools import cache

from babel.messages import mofile, pofile
from babel.messages.catalog import Catalog

from knn_repl.datasets.cards import card_texts
from knn_repl.language import CATALOGUES, DOMAIN
from knn_repl.teaching.lessons.script import built_in_lessons, read_lesson, texts_of
from tests.helpers import ROOT

TEMPLATE = CATALOGUES / f"{DOMAIN}.pot"
KEYWORDS = {"_": 1, "Term": 1, "ngettext": 2}  # and how many texts each takes


def marked_texts(source):
    """Each marked text, with its context and any comment for translators on the line above it.

    Babel's own search misses calls inside f-strings, so this one walks the syntax tree.
    """
    lines = source.split("\n")
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        arguments = call.args[: KEYWORDS.get(getattr(call.func, "id", ""), 0)]
        if arguments and all(isinstance(argument, ast.Constant) for argument in arguments):
            texts = tuple(argument.value for argument in arguments)
            notes = re.findall("# (Translators: .*)", lines[call.lineno - 2])
            context = call.args[1].value if len(call.args) == 2 else None
            yield texts if len(texts) > 1 else texts[0], context, notes


@cache
def extracted():
    """Every text of the source, the built-in cards and the built-in lessons."""
    catalog = Catalog(project=DOMAIN, fuzzy=False)
    for path in sorted((ROOT / "knn_repl").rglob("*.py")):
        place = (path.relative_to(ROOT).as_posix(), None)
        for message, context, notes in marked_texts(path.read_text("utf-8")):
            catalog.add(message, locations=[place], auto_comments=notes, context=context)
    for text in card_texts():
        catalog.add(text, locations=[("data/", None)])
    for path in built_in_lessons().values():
        for text in texts_of(read_lesson(path)):
            catalog.add(text, locations=[(f"data/lessons/{path.name}", None)])
    for message in catalog:
        message.flags.clear()  # Babel takes a percent sign for an old-style field
    return catalog


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def as_po(catalog):
    """Without dates and line numbers, which would change at every run."""
    pofile.write_po(text := io.BytesIO(), catalog, 100, include_lineno=False, ignore_obsolete=True)
    unused = (
        rb'(?m)^"(POT-Creation-Date|PO-Revision-Date|Report-Msgid|Last-Trans|Language-Team).*\n'
    )
    return re.sub(unused, b"", text.getvalue()[text.getvalue().index(b'msgid ""') :])


def main(code="*"):
    if code == "*":
        TEMPLATE.write_bytes(as_po(extracted()))
    for path in CATALOGUES.glob(f"{code}/*/{DOMAIN}.po"):
        catalog = read(path)
        catalog.update(extracted(), no_fuzzy_matching=True)
        for message in catalog:
            message.flags.clear()
        path.write_bytes(as_po(catalog))
        with path.with_suffix(".mo").open("wb") as file:
            mofile.write_mo(file, catalog)
        missing = sum(not all(forms(message.string)) for message in catalog if message.id)
        print(f"{path.relative_to(ROOT)}: {missing} of {len(catalog)} are not translated")


def forms(text):
    """The singular and plural of a message, or its only form."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


if __name__ == "__main__":
    main(*sys.argv[1:])
