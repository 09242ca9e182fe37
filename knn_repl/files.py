"""Turn typed paths into real ones, and write files safely."""

import os
import re
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any
from zlib import crc32

from knn_repl.language import _
from knn_repl.refusal import Refusal
from knn_repl.wording import clipped, sentences

MOST_BYTES = 600_000_000  # of any file that is read
WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com[1-9]|lpt[1-9]|conin\$|conout\$) *(\..*)?"
_fence: list[Path] = []  # the only folders that may be read; empty if all may


class Files:
    """Where a conversation reads and writes."""

    def __init__(self, *folders: Path, sandbox: Path | None = None) -> None:
        self.folders = folders  # relative paths are looked up in each, in turn
        self.sandbox = sandbox  # if set, everything is written here instead
        self.variables: Mapping[str, object] = {}  # a notebook's
        self.handed_in: set[str] = set()  # paths whose files may now lie right in a folder
        self.facts: list[tuple[str, str]] = []  # what a replay must know about this computer
        self.replayed: list[tuple[str, str]] = []  # in a replay, the facts of the current line
        if sandbox and _fence:
            _fence.append(sandbox)

    def fact(self, kind: str, text: str | None) -> str | None:
        """Note for the transcript what only this computer knows. A replay gets that text back."""
        text = dict(self.replayed).get(kind, text)
        if text is not None:
            self.facts.append((kind, text))
        return text

    def frame(self, name: str) -> Any:
        """The pandas DataFrame in the notebook's variable of this name, or None."""
        value, pandas = self.variables.get(name), sys.modules.get("pandas")
        return value if pandas and isinstance(value, pandas.DataFrame) else None

    def find(self, typed: str) -> Path:
        """The path that a user typed, pasted or dropped in; it need not exist."""
        places = [folder / name for name in _readings(typed) for folder in self.folders]
        usual = places[0]
        if typed in self.handed_in:
            usual = next((path for path in places if not _is_permitted(path)), usual)
            places += [folder / file_name(typed) for folder in self.folders]
        if self.sandbox:
            places.insert(0, self.target(typed))
        found = (path for path in places if _is_permitted(path) and os.path.exists(path))
        return next(found, None) or permitted(usual)

    def source(self, typed: str) -> Path:
        """Like find, for a file that is about to be read."""
        self.note_checksum(typed, path := self.find(typed))
        if (card := os.path.splitext(typed)[0] + ".toml") != typed:
            self.note_checksum(card, path.parent / f"{path.stem}.toml")
        return path

    def note_checksum(self, name: str, path: Path) -> None:
        """Let a replay tell whether a file has changed."""
        if mark := checksum(path):
            self.facts.append(("data", f"{mark} {name}"))

    def target(self, typed: str) -> Path:
        """Where a file or folder of this name would be written."""
        readings = _readings(typed)
        path = self.folders[0] / readings[-1 if "\\ " in typed and os.sep == "/" else 0]
        if self.sandbox:
            return self.sandbox.joinpath(*Path(os.path.abspath(path)).parts[1:])
        return path

    def destination(self, typed: str, force: bool) -> Path:
        """Like target, but refuses what cannot or should not be written."""
        path, name = self.target(typed), clipped(typed)
        if self.sandbox:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
        if self._holds("nowhere", typed, not os.path.isdir(path.parent)):
            message = _("The folder for {name} does not exist. Create it, or choose another.")
        elif self._holds("special", typed, _is_special(path)):
            message = _("{name} is a folder or a device. Give the name of a file.")
        elif not force and self._holds("exists", typed, os.path.lexists(path)):
            message = _("{name} already exists. Choose another name, or add force=yes.")
        else:
            return path
        raise Refusal(message.format(name=name))

    def _holds(self, kind: str, typed: str, here: bool) -> bool:
        """Whether something is true of a path here, or was true when a transcript was saved."""
        if holds := here or (kind, typed) in self.replayed:
            self.facts.append((kind, typed))
        return holds


def file_name(typed: str) -> str:
    """The last part of a path that was typed on any kind of computer."""
    return PureWindowsPath(typed.replace("\\ ", " ")).name


def _is_special(path: Path) -> bool:
    """On Windows, names such as con.txt are devices in every folder."""
    if sys.platform == "win32" and re.fullmatch(WINDOWS_DEVICE, path.name):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _readings(typed: str) -> list[Path]:
    """As typed, and without the backslashes that dragging a file into a terminal adds."""
    if "\0" in typed:
        raise Refusal(_("A path cannot hold a NUL character. Type it again."))
    if typed.startswith("file://"):
        from urllib.request import url2pathname

        typed = url2pathname(typed.removeprefix("file://"))
    if not _fence:  # %NAME% and $env:NAME, as the shells of Windows write them
        typed = re.sub(r"^(?:%(\w+)%|\$env:(\w+))(?=[/\\])", _variable, typed)
    try:  # In an ASCII locale, Python spells the bytes of other names with stand-ins.
        os.fsencode(typed)
    except UnicodeEncodeError:
        typed = os.fsdecode(typed.encode("utf-8", "replace"))
    return [Path(os.path.expanduser(name)) for name in (typed, re.sub(r"\\(.)", r"\1", typed))]


def _variable(found: re.Match[str]) -> str:
    return os.environ.get(found[1] or found[2], found[0])


@contextmanager
def reading_only(*folders: Path) -> Iterator[None]:
    """Meanwhile, `permitted` refuses every file outside these folders and the sandboxes."""
    _fence[:] = folders
    try:
        yield
    finally:
        _fence.clear()


def permitted(path: Path) -> Path:
    """The path, if it may be read. Call this before reading any file that a user or file names."""
    if not _is_permitted(path):
        message = _("{name} is outside the folder that is being checked. Put a copy in the folder.")
        raise Refusal(message.format(name=clipped(path.name)))
    return path


def _is_permitted(path: Path) -> bool:
    """Inside as written, and still inside after following links. Only the second touches a disk."""
    return not _fence or all(
        any(Path(resolve(path)).is_relative_to(resolve(folder)) for folder in _fence)
        for resolve in (os.path.abspath, os.path.realpath)
    )


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """The content of an ordinary file that may be read, and has at most so many bytes."""
    permitted(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            message = _("{name} is a folder. Give the path of a file in it.")
        elif not stat.S_ISREG(status.st_mode):
            message = _("{name} is a device or a pipe. Save its data to a file first.")
        elif status.st_size > most:
            over = _("{name} is over the limit of {limit:,} bytes.")
            message = sentences(over, _("Load a smaller part of it."))
        else:
            return path.read_bytes()
    except FileNotFoundError:
        message = _("There is no file {name}. Check its name and folder.")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        message = _("Cannot read {name}: {cause}. Check the path.")
        raise Refusal(message.format(name=clipped(path.name), cause=cause)) from None
    raise Refusal(message.format(name=clipped(path.name or str(path)), limit=most))


def checksum(path: Path) -> str | None:
    """The CRC-32 of an ordinary, readable file of a size that can be loaded."""
    try:
        if not (_is_permitted(path) and path.is_file()) or path.stat().st_size > MOST_BYTES:
            return None
        crc = 0
        with path.open("rb") as file:
            while part := file.read(1 << 20):
                crc = crc32(part, crc)
        return f"{crc:08x}"
    except OSError:
        return None


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and then rename, so that nobody ever sees half a file."""
    try:
        real = Path(os.path.realpath(path))
        draft = real.with_name(f".knn_repl-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if real.exists():
                    draft.chmod(real.stat().st_mode | 0o200)  # Windows keeps a read-only draft
                file.write(content)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        message = _("Cannot write {name}: {cause}. Choose another place.")
        if isinstance(error, PermissionError) and error.filename2:  # only the renaming failed
            message = _(
                "Cannot replace {name}. If it is open in Excel or another program, close it "
                "and try again. Or choose another name."
            )
        raise Refusal(message.format(name=clipped(path.name), cause=error.strerror)) from None


def user_folder() -> Path:
    """Where this platform keeps a program's data for a user: history and lesson progress."""
    usual = {"win32": "~/AppData/Local", "darwin": "~/Library/Application Support"}
    chosen = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME")
    folder = chosen or usual.get(sys.platform, "~/.local/share")
    return Path(os.path.expanduser(folder)) / "knn_repl"
