"""Files on any system: listing them, naming one in a command, and writing one whole or not at all."""

import contextlib
import os
import re
import shlex
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

_PAUSES = (0.01, 0.05, 0.2)


def for_shell(path: str) -> str:
    """As it must be typed in a command. Every shell on Windows takes `/`, but Git Bash swallows a backslash."""
    path = ("./" if path.startswith("-") else "") + path.replace(os.sep, "/")
    if re.fullmatch(r"[\w./-]+", path):
        return path
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)


def is_one_of(path: str, files: Iterable[str]) -> bool:
    """Whether writing there would replace one of these files, under whatever name or link."""
    return os.path.exists(path) and any(os.path.exists(file) and os.path.samefile(file, path) for file in files)


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder or os.curdir))
    except (OSError, ValueError):
        return []


def files_under(folder: str | os.PathLike[str], onerror: Callable[[OSError], None] | None = None) -> Iterator[str]:
    """In the same order on every system. Hidden files and installed packages are not the writer's."""
    for inner, folders, files in os.walk(folder, onerror=onerror):
        if "pyvenv.cfg" in files and inner != os.fspath(folder):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        paths = (os.path.join(inner, name) for name in sorted(files) if not name.startswith("."))
        yield from filter(os.path.isfile, paths)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file with the content, or raise OSError and leave the old file whole."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe cannot be replaced, only written to.
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def write_all_or_none(files: Iterable[tuple[str | os.PathLike[str], str | bytes]]) -> None:
    """Write each file, and any folder that it needs, or raise and take back those that were written."""
    with contextlib.ExitStack() as undo:
        for name, content in files:
            path = Path(name)
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(folder.rmdir)
            old = path.read_bytes() if path.is_file() else None
            is_new = not os.path.lexists(path)
            write_atomically(name, content)
            if old is not None:
                undo.callback(write_atomically, path, old)
            elif is_new:
                undo.callback(path.unlink)
        undo.pop_all()


def write_together(contents: dict[str, bytes]) -> None:
    """Replace all of these files, which are named by their real paths, or raise and leave them all as they were."""
    with contextlib.ExitStack() as drafts, contextlib.ExitStack() as undo:
        moves = []
        try:
            for path, data in contents.items():
                # The way back is written first too, so that taking it needs no room on the disk.
                with open(path, "rb") as old:
                    moves.append((path, *(drafts.enter_context(_draft(path, each)) for each in (data, old.read()))))
            for path, new, spare in moves:
                undo.callback(_move_back, new, spare, path)
                _move(new, path)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from error
        undo.pop_all()


def _move_back(new: str, spare: str, target: str) -> None:
    if not os.path.exists(new):
        _move(spare, target)


def _replace(target: str, data: bytes) -> None:
    with _draft(target, data) as draft:
        _move(draft, target)


@contextlib.contextmanager
def _draft(target: str, data: bytes) -> Iterator[str]:
    """A file beside the target, with its permissions. It is removed afterwards, unless it has been moved."""
    draft = os.path.join(os.path.dirname(target), f".storyrunner-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with contextlib.suppress(OSError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        yield draft
    finally:
        with contextlib.suppress(OSError):
            os.unlink(draft)


def _move(draft: str, target: str) -> None:
    """Windows refuses while another game, or a virus scanner, is reading the file."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)
