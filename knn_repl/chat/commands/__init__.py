"""The commands. Each module here registers its own with @command when it is imported."""

from importlib import import_module
from pathlib import Path

from knn_repl.chat.command import REGISTERED, Command

# The order of /help and of the manual.
ORDER = [
    "load", "table", "describe", "rows", "features", "k", "set", "weight", "new",
    "why", "distances", "flip", "plot", "evaluate", "mistakes", "tune", "predict", "code",
    "lesson", "practice", "hint", "skip", "homework", "assign", "mark", "save", "help", "quit",
]  # fmt: skip


def command_named(name: str) -> Command | None:
    """Import only as many modules as it takes to find the command, the likeliest first."""
    if name not in REGISTERED:
        modules = [path.stem for path in Path(__file__).parent.glob("[a-z]*.py")]
        for module in sorted(modules, key=lambda module: (not module.startswith(name), module)):
            import_module(f"{__name__}.{module}")
            if name in REGISTERED:
                break
    return REGISTERED.get(name)


def all_commands() -> dict[str, Command]:
    """Every command, by name."""
    return {name: found for name in ORDER if (found := command_named(name))}
