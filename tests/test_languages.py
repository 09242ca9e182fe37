"""Everything that users read is translatable, and translated."""

import ast
import gettext
import re
from collections import Counter

import pytest

from knn_repl import language
from knn_repl.chat.commands import all_commands
from knn_repl.consoles.session import Session
from knn_repl.core.rules import CHOICES
from knn_repl.datasets.cards import built_in_cards
from knn_repl.language import CATALOGUES, DOMAIN, catalogue
from knn_repl.teaching.answers.arithmetic import calculate
from knn_repl.teaching.glossary import ENTRIES
from knn_repl.teaching.lessons.script import built_in_lessons
from knn_repl.teaching.questions import SKILLS
from knn_repl.wording import width_of
from tests.catalogues import KEYWORDS, TEMPLATE, extracted, forms, read
from tests.helpers import ROOT, say, verdict, write
from tests.teaching.solver import solve
from tests.teaching.students import on_screen, play
from tests.tour import scripts, tour

TRANSLATED = ["ko", "zh"]
FIELD = re.compile(r"\{[^{}\s]*\}")
TO_TYPE = re.compile(r"(?<![\w}/)])/[a-z]+|\b[a-z]+=", re.ASCII)  # commands and options
SENTENCE = re.compile(r"(?<![\w/=-])[A-Za-z]?[a-z]+,? [a-z]+,? [a-z]+(?![\w=(])")


def messages(code):
    """Each English message with its translation."""
    po = read(CATALOGUES / code / "LC_MESSAGES" / f"{DOMAIN}.po")
    return [(forms(own.id)[-1], forms(own.string)[0], own) for own in po if own.id]


def keys(entries):
    return {(own.id, own.context) for own in entries if own.id}


def bare_strings(node):
    """Those outside docstrings, gettext, and errors that are meant for programmers."""
    called = getattr(getattr(node, "func", None), "id", "")
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or called in [*KEYWORDS, "ValueError", "KeyError", "TypeError"]:
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from bare_strings(child)


def test_no_sentence_in_the_source_bypasses_gettext():
    """This covers the refusals that a tour does not meet."""
    trees = (ast.parse(path.read_text("utf-8")) for path in (ROOT / "knn_repl").rglob("*.py"))
    texts = (text for tree in trees for text in bare_strings(tree))
    assert [
        text for text in texts if SENTENCE.search(text) and re.search(r"\w[.?]( |$)", text)
    ] == []


class Greek(gettext.NullTranslations):
    """A made-up catalogue: each extracted message in Greek letters, but for its fields."""

    letters = {n: 0x3B1 + n % 32 % 25 for n in range(65, 123) if chr(n).isalpha()}  # noqa: RUF012

    def gettext(self, message):
        if message not in extracted():
            return message
        parts = re.split(f"({FIELD.pattern})", message)
        return "".join(p if FIELD.fullmatch(p) else p.translate(self.letters) for p in parts)

    def ngettext(self, singular, plural, count):
        return self.gettext(singular)

    def pgettext(self, context, message):
        return message.translate(self.letters) if extracted().get(message, context) else message


def never_translated():
    """What users type, the words of their own data, and mathematics."""
    texts = [*(line for lines in scripts() for line in lines), *SKILLS, *built_in_lessons()]
    texts += [*built_in_cards(), *CHOICES, *(" ".join(values) for values in CHOICES.values())]
    for command in all_commands().values():
        values = (value for option in command.options.values() for value in option.values)
        texts += [command.synopsis, *command.options, *command.completes, *values]
    texts += [path.read_text() for path in (ROOT / "tests/transcripts").glob("*.csv")]
    texts += [path.name for path in (ROOT / "tests/transcripts").iterdir()]
    texts += ["sqrt seed language answers sheets key html marks png svg pdf Shift Windows"]
    return set(re.findall("[A-Za-z]{3,}", " ".join(texts)))


def test_the_tour_shows_no_unmarked_english_under_a_made_up_catalogue(monkeypatch):
    extracted()  # while the catalogue is still the real one
    monkeypatch.setattr(language, "catalogue", lambda code: Greek())
    allowed, found, used = never_translated(), {}, set()
    for line, response, text in tour("xx"):
        if response and "error" not in response.data:
            used.add(line.partition(" ")[0])
        if response and "drawing" in response.data:  # its markers may be any letters
            text = "\n".join(own for own in text.split("\n") if not re.search("[|+]", own))
        words = re.findall(r"\b[A-Za-z][a-z]{2,}\b(?!\.\.)", text)  # not capitals or cut words
        found |= dict.fromkeys(set(words) - allowed, line)
    assert found == {}
    assert {f"/{name}" for name in all_commands()} - used == {"/quit"}


def test_the_template_is_current():
    assert keys(read(TEMPLATE)) == keys(extracted()), "run: python -m tests.catalogues"


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_is_missing_stale_or_uncompiled(code):
    found = messages(code)
    assert keys(own for _, _, own in found) == keys(extracted())
    assert [english for english, text, own in found if not text or own.fuzzy] == []
    compiled = catalogue(code)
    for english, text, own in found:
        if own.pluralizable:
            assert compiled.ngettext(*own.id, 2) == text
        else:
            assert (
                compiled.pgettext(own.context, english)
                if own.context
                else compiled.gettext(english)
            ) == text


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_keep_the_fields_and_what_users_type(code):
    for english, text, _ in messages(code):
        assert set(FIELD.findall(text)) == set(FIELD.findall(english)), (english, text)
        assert text.count("{") == text.count("}"), text
        assert set(TO_TYPE.findall(text)) >= set(TO_TYPE.findall(english)), (english, text)


def test_no_korean_particle_depends_on_how_a_field_ends():
    particles = "은|는|이|가|을|를|과|와|으로|로|나|이나|랑|라고|로는|로도|와는|과는"
    particle = rf"""\}}['"”)]?\(?({particles})(?![가-힣])"""
    assert [text for _, text, _ in messages("ko") if re.search(particle, text)] == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_the_tour_shows_no_english_sentence_and_the_same_replies(code):
    allowed, english = never_translated(), {}
    for line, response, text in tour(code):
        runs = SENTENCE.findall(text) if not (response and "drawing" in response.data) else []
        english |= {run: line for run in runs if not set(re.findall(r"\w{3,}", run)) <= allowed}
    assert english == {}


def figures(data):
    """The numbers in JSON replies. Their order follows the names, so it may differ."""
    if isinstance(data, dict | list | tuple):
        parts = data.values() if isinstance(data, dict) else data
        return sorted(number for part in parts for number in figures(part))
    return [data] if isinstance(data, int | float) else []


@pytest.mark.parametrize("name", built_in_lessons())
def test_a_lesson_has_the_same_figures_and_fits_in_every_language(name):
    seen = {}
    for code in ["en", *TRANSLATED]:
        session, seen[code] = Session(language=code), []
        responses = (response for _, response in play(session))
        for response in (
            r for part in ([say(session, f"/lesson {name}")], responses) for r in part
        ):
            lines = on_screen(session, response)
            assert len(lines) <= 22, "\n".join(lines)
            seen[code].append(figures(response.data))
        assert response.data["score"]["right"] == response.data["score"]["total"]
        assert seen[code] == seen["en"]


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_has_the_same_questions_and_fits_in_every_language(skill):
    seen = {}
    for code in ["en", *TRANSLATED]:
        session, seen[code] = Session(language=code), []
        for turn in range(len(SKILLS[skill].kinds)):
            session.chat.skills = {skill: {"asked": turn, "right": turn}}
            for then in ("answer", "/skip"):
                question = say(session, f"/practice {skill}")
                exercise, lines = question.data["exercise"], on_screen(session, question)
                response = say(session, solve(exercise)[0] if then == "answer" else then)
                assert then != "answer" or response.data["attempt"]["right"]
                assert max(len(lines), len(response.lines)) <= 22
                assert max(map(width_of, [*lines, *response.text.split("\n")])) <= 80
                seen[code].append(figures(exercise))
                say(session, "/practice stop")
        assert seen[code] == seen["en"]


@pytest.mark.parametrize(
    ("code", "named", "votes"),
    [
        ("ko", "마력=150 도심연비=27", "{'가솔린': 3, '디젤': 2}"),
        ("zh", "hp=150 city_mpg=27", "{'汽油': 3, '柴油': 2}"),
    ],
)
def test_built_in_names_show_translated_and_json_keeps_its_own(code, named, votes):
    chat = Session()
    response = say(chat, "cars", f"/set language {code}", named, "5")
    assert votes in response.text.split("\n")
    assert response.data["verdict"]["votes"] == {"gasoline": 3, "diesel": 2}
    assert verdict(chat, "hp=150 city_mpg=27", "5")["query"] == {"hp": 150, "city_mpg": 27}


@pytest.mark.parametrize("code", TRANSLATED)
def test_translated_names_can_be_told_apart_and_typed(code):
    for name in built_in_cards():
        chat = Session(language=code)
        say(chat, name)
        dataset = chat.chat.state.dataset
        for names in (
            dataset.origin.columns,
            dataset.classes,
            *(f.words or [] for f in dataset.features),
        ):
            shown = list(map(str, names))
            assert len(set(shown)) == len(shown)
            assert not re.search(r"[\s,=，、]", "".join(shown)), shown
    shown = Counter(name for entry in ENTRIES for name in set(str(entry.names).lower().split("|")))
    assert [name for name, count in shown.items() if count > 1] == []


@pytest.mark.parametrize(
    ("code", "words", "command"),
    [
        ("ko", "왜", "/why"),
        ("ko", "k가 뭐야", "/help k"),
        ("ko", "재현율이 뭐예요?", "/help recall"),
        ("zh", "为什么", "/why"),
        ("zh", "什么是k", "/help k"),
        ("zh", "召回率是什么意思？", "/help recall"),
    ],
)
def test_plain_words_work_as_the_english_ones(code, words, command):
    for spoken in (code, "en"):
        chat = Session(language=spoken)
        say(chat, "cars", "150 27", "5")
        assert say(chat, words).text == say(chat, command).text


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("ko", ["펭귄", "/set metric 맨해튼", "6번 줄", "３", "/왜"]),
        ("zh", ["企鹅", "/set metric 曼哈顿距离", "第6行", "３", "/为什么"]),
    ],
)
def test_a_whole_query_needs_no_english_but_set(code, lines):
    english = ["penguins", "/set metric manhattan", "row 6", "3", "/why"]
    assert say(Session(language=code), *lines).text == say(Session(language=code), *english).text


@pytest.mark.parametrize(
    ("typed", "value"),
    [("7분의 5", 5 / 7), ("37分之19", 19 / 37), ("마이너스 0.5", -0.5), ("负1", -1), ("根号9", 3)],
)
def test_a_number_may_be_typed_as_it_is_spoken(typed, value):
    assert calculate(typed) == value


@pytest.mark.parametrize(("code", "words"), [("ko", ["도미", "빙어"]), ("zh", ["男", "女"])])
def test_a_short_legacy_file_is_read_in_the_languages_code_page(code, words):
    rows = "".join(f"{n}.5,{words[n % 2]}\n" for n in range(4))
    name = write(f"x,y\n{rows}".encode({"ko": "cp949", "zh": "gbk"}[code]))
    summary = say(Session(language=code), f"/load {name} label=y").data["dataset"]
    assert set(summary["classes"]) == set(words)
