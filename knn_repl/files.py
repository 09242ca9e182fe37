"""Turn typed paths into real ones, and write files safely."""

import os
import re
import sys
from pathlib import Path, PureWindowsPath
from zlib import crc32

from knn_repl.refusal import Refusal
from knn_repl.wording import clipped

MOST_BYTES = 600_000_000  # of any file that is read


class Files:
    """Where a conversation reads and writes."""

    def __init__(self, *folders: Path, sandbox: Path | None = None) -> None:
        self.folders = folders  # relative paths are looked up in each, in turn
        self.sandbox = sandbox  # if set, everything is written here instead
        self.handed_in: set[str] = set()  # paths whose files may now lie in the first folder
        self.facts: list[tuple[str, str]] = []  # what a replay must know about this computer

    def find(self, typed: str) -> Path:
        """The path that a user typed, pasted or dropped in; it need not exist."""
        places = [folder / name for name in _readings(typed) for folder in self.folders]
        if typed in self.handed_in:
            places.append(self.folders[0] / PureWindowsPath(typed.replace("\\ ", " ")).name)
        if self.sandbox:
            places.insert(0, self.target(typed))
        return next((path for path in places if os.path.exists(path)), places[bool(self.sandbox)])

    def source(self, typed: str) -> Path:
        """Like find, for a file that is about to be read."""
        path = self.find(typed)
        for name in dict.fromkeys([typed, os.path.splitext(typed)[0] + ".toml"]):  # and its card
            self.note_checksum(name, self.find(name))
        return path

    def note_checksum(self, name: str, path: Path) -> None:
        """Let a replay tell whether a file has changed."""
        if mark := checksum(path):
            self.facts.append(("data", f"{mark} {name}"))

    def target(self, typed: str) -> Path:
        """Where a file of this name would be written."""
        readings = _readings(typed)
        path = self.folders[0] / readings[-1 if "\\ " in typed and os.sep == "/" else 0]
        if self.sandbox:
            from hashlib import sha256

            folder = sha256(os.fsencode(os.path.abspath(path.parent))).hexdigest()[:12]
            return self.sandbox / folder / (path.name.strip(".") or "file")
        return path

    def destination(self, typed: str, force: bool) -> Path:
        """Like target, but refuses what cannot or should not be written."""
        path = self.target(typed)
        if self.sandbox:
            path.parent.mkdir(exist_ok=True)
        if not os.path.isdir(path.parent):
            raise Refusal(
                f"The folder for {clipped(typed)} does not exist. Create it, or choose another."
            )
        if os.path.exists(path) and not os.path.isfile(path):
            raise Refusal(f"{clipped(typed)} is a folder or a device. Give the name of a file.")
        if os.path.lexists(path) and not force:
            self.facts.append(("exists", typed))
            raise Refusal(
                f"{clipped(typed)} already exists. Choose another name, or add force=yes."
            )
        return path


def checksum(path: Path) -> str | None:
    """The CRC-32 of an ordinary, readable file of a size that can be loaded."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            return None
        crc = 0
        with path.open("rb") as file:
            while part := file.read(1 << 20):
                crc = crc32(part, crc)
        return f"{crc:08x}"
    except OSError:
        return None


def _readings(typed: str) -> list[Path]:
    """As typed, and without the backslashes that dragging a file into a terminal adds."""
    if "\0" in typed:
        raise Refusal("A path cannot hold a NUL character. Type it again.")
    if typed.startswith("file://"):
        from urllib.request import url2pathname

        typed = url2pathname(typed.removeprefix("file://"))
    try:  # In an ASCII locale, Python spells the bytes of other names with stand-ins.
        os.fsencode(typed)
    except UnicodeEncodeError:
        typed = os.fsdecode(typed.encode("utf-8", "replace"))
    return [Path(os.path.expanduser(name)) for name in (typed, re.sub(r"\\(.)", r"\1", typed))]


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and then rename, so that nobody ever sees half a file."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".knn_repl-{os.urandom(6).hex()}.tmp")
    try:
        try:
            with draft.open("xb") as file:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                file.write(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot write {clipped(path.name)}: {error.strerror}. Choose another place."
        ) from None


def user_folder() -> Path:
    """Where this platform keeps a program's data for a user: history and lesson progress."""
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Application Support"}
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    folder = chosen or usual.get(sys.platform, "~/.local/share")
    return Path(os.path.expanduser(folder)) / "knn_repl"
