"""The program's arguments, and the language that it starts in."""

import os
import sys
from argparse import ArgumentParser, HelpFormatter, Namespace
from typing import Any, NoReturn

from knn_repl.language import _, languages, use_language
from knn_repl.version import __version__
from knn_repl.wording import listing, visible, wrapped

SECONDS = 60  # that --check gives each file


def parse_arguments(argv: list[str] | None) -> Namespace:
    """Bad arguments end the program with status 2."""
    arguments, unknown = _parser().parse_known_args(argv)
    asked = arguments.lang
    if asked is None or asked not in languages():
        arguments.lang = system_language() if is_terminal(arguments) else "en"
    use_language(arguments.lang)
    if arguments.help:
        _parser().print_help()  # a new parser, in the chosen language
        sys.exit(0)
    if asked not in (None, arguments.lang):
        _misuse(_("--lang must be {names}.").format(names=listing(languages(), 20, last="or")))
    if unknown:
        message = _("knn-repl cannot use '{word}'. knn-repl --help lists the arguments.")
        _misuse(message.format(word=visible(unknown[0])))
    if arguments.update and not arguments.check:
        _misuse(_("--update goes with --check."))
    if arguments.check and (arguments.dataset or arguments.lines or arguments.lesson):
        _misuse(_("--check takes no DATASET, -c or --lesson."))
    if not 0 < arguments.seconds <= 86_400:
        _misuse(_("--time-limit must be above 0 and at most 86400 seconds."))
    return arguments


def _parser() -> ArgumentParser:
    about = _("Learn k-nearest-neighbour classification by talking to it.")
    parser = ArgumentParser("knn-repl", None, about, formatter_class=Help, add_help=False)
    add = parser.add_argument_group(_("arguments")).add_argument
    add("dataset", nargs="?", metavar="DATASET", help=_("a built-in name such as cars, or a file"))
    add("-c", dest="lines", action="append", default=[], metavar="LINE",
        help=_("type this line; repeat it for more. Standard input is then not read"))  # fmt: skip
    add("--json", action="store_true", help=_("print one JSON object for each reply"))
    add("--lesson", metavar="NAME", help=_("start a lesson, by number, name or file"))
    add("--lang", metavar="CODE", help=_("the language, such as en, ko or zh"))
    add("--check", nargs="+", metavar="FILE",
        help=_("replay transcripts or lessons, or folders of them"))  # fmt: skip
    add("--update", action="store_true", help=_("with --check: rewrite transcripts that differ"))
    add("--time-limit", dest="seconds", type=float, default=SECONDS, metavar="SECONDS",
        help=_("with --check: the time for each file, usually {n}").format(n=SECONDS))  # fmt: skip
    add("--version", action="version", version=f"knn_repl {__version__}",
        help=_("show the version"))  # fmt: skip
    add("-h", "--help", action="store_true", help=_("show this help"))
    return parser


class Help(HelpFormatter):
    """argparse's layout, with our translations and with wide characters measured rightly."""

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        """The first line."""
        super().add_usage(usage, actions, groups, _("usage:") + " ")

    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrapped(text, width)


def _misuse(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def is_terminal(arguments: Namespace) -> bool:
    """Whether a person is at the keyboard and the screen."""
    scripted = arguments.lines or arguments.json
    return not scripted and bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


def system_language() -> str:
    """The user's language if there is a catalogue for it, and English otherwise."""
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
    setting = next(filter(None, map(os.environ.get, names)), "")
    if sys.platform == "win32" and not setting:
        import ctypes
        import locale

        setting = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    codes = [name.partition(".")[0] for name in setting.split(":")]
    wanted = (code for full in codes for code in (full, full.partition("_")[0]))
    return next((code for code in wanted if code in languages()), "en")
