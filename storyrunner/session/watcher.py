"""Following a story's files while the writer edits them."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator

from storyrunner.core.program import Program
from storyrunner.project.translations import translation_files
from storyrunner.story import program_of, read_draft, translation_of

_SECONDS_BETWEEN_LOOKS = 0.15

Stamp = dict[str, object]


class Watcher:
    def __init__(self, path: str, files: Iterable[str], language: str | None = None) -> None:
        self._path, self._language = path, language
        self._files = {path, *files, *(translation_files(path).values() if language else ())}
        self._loaded = self._stamp()

    def has_changed(self) -> bool:
        return self._stamp() != self._loaded

    def reload(self) -> Program:
        """Raises StoryError or OSError, once for each time that the files are saved."""
        before = self._loaded = self._stamp()
        draft = read_draft(self._path)
        self._files.update(draft.model.files if draft.model else (), (finding.file for finding in draft.findings))
        # What was saved during the reading must still count as a change.
        self._loaded = self._stamp() | before
        return program_of(translation_of(draft.story(), self._language) if self._language else draft.story())

    @contextlib.contextmanager
    def watching(self, on_change: Callable[[], None]) -> Iterator[None]:
        """Calls back from another thread, and only while the block runs: nothing else can interrupt `input`."""
        done = threading.Event()

        def watch() -> None:
            last = self._loaded
            while not done.wait(_SECONDS_BETWEEN_LOOKS):
                # An editor may empty a file before it fills it, so the files must first hold still.
                now = self._stamp()
                if now == last != self._loaded:
                    on_change()
                last = now

        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _stamp(self) -> Stamp:
        """The names in the files' folders count too, since `include` may match a new one."""
        stamp: Stamp = {}
        for file in self._files:
            with contextlib.suppress(OSError):
                status = os.stat(file)
                stamp[file] = (status.st_mtime_ns, status.st_size, status.st_ino)
        for folder in {os.path.dirname(file) or "." for file in self._files}:
            with contextlib.suppress(OSError):
                stamp[folder] = sorted(filter(_may_be_included, os.listdir(folder)))
        return stamp


def _may_be_included(name: str) -> bool:
    return name.endswith((".yaml", ".yml")) and ".walk." not in name and not name.startswith(".")
