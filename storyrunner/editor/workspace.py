"""The files that are open in the editor, and the stories that they belong to."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field

from storyrunner.checks.check import Report
from storyrunner.editor.grammar import FileKind
from storyrunner.editor.index import Index, Walk, story_of
from storyrunner.findings.finding import Finding, Log, StoryError
from storyrunner.model.story import Model
from storyrunner.project.file_kinds import has_walkthrough_name, includes_of, looks_like_a_story, text_of
from storyrunner.project.search import StorySearch
from storyrunner.project.translations import translation_files
from storyrunner.support.places import Source
from storyrunner.syntax.decoding import files_as


@dataclass(eq=False)
class Buffer:
    uri: str
    source: Source
    """Named by its real path."""
    version: int
    marks: str = ""
    """Its byte-order mark."""
    newline: str = "\n"
    stories: list["OpenStory"] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.source.name

    @property
    def kind(self) -> FileKind:
        if has_walkthrough_name(self.path):
            return "walkthrough"
        return "story" if self.stories and self.stories[0].path == self.path else "included"

    @property
    def is_ours(self) -> bool:
        return bool(self.stories) or self.kind == "walkthrough"


class OpenStory:
    """Its methods are for use while the workspace's `unsaved` holds."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.files = [path]
        self.last_model: Model | None = None
        """From the latest reading that gave one."""
        self.was_read = False
        self.proof: Future[Report] | None = None
        self.proved: list[Finding] | None = None
        self._index: Index | None = None
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._closed_texts: dict[str, str] = {}

    @property
    def index(self) -> Index:
        """Raises OSError."""
        if self._index is None:
            self._index, self.was_read = Index(self.path), True
            self.files, self.last_model = self._index.files, self._index.model or self.last_model
        return self._index

    def forget(self) -> None:
        """Some file of it has changed."""
        if self.proof:
            self.proof.cancel()
        self._index = self.proof = self.proved = None

    def refresh(self, buffers: dict[str, Buffer]) -> bool:
        """Read it again if it has been edited, or a file that is not open has changed. Gives whether it was.

        Raises OSError.
        """
        if any(path not in buffers and _stamp(path) != stamp for path, stamp in self._stamps.items()):
            self.forget()
            self._closed_texts.clear()
        for path in buffers:
            self._closed_texts.pop(path, None)
        is_stale = self._index is None
        # Before any walkthrough is read, whose names would count as the story's own uses.
        _ = self.index.findings
        self._stamps = {path: _stamp(path) for path in (*self.real_files, *translation_files(self.path).values())}
        return is_stale

    @property
    def real_files(self) -> list[str]:
        return [*map(os.path.realpath, self.files)]

    def has_other_includes(self) -> bool:
        with suppress(OSError):
            return includes_of(self.path, text_of(self.path) or "") != self.files[1:]
        return True

    def texts(self, buffers: dict[str, Buffer]) -> Iterator[str]:
        for path in self.real_files:
            if path not in buffers and path not in self._closed_texts:
                with suppress(OSError):
                    self._closed_texts[path] = text_of(path) or ""
            yield buffers[path].source.text if path in buffers else self._closed_texts.get(path, "")

    def name_of(self, path: str) -> str:
        """What its places call the file with this real path."""
        return next((file for file in self.files if os.path.realpath(file) == path), path)


class Workspace:
    def __init__(self) -> None:
        self.buffers: dict[str, Buffer] = {}
        self.stories: dict[str, OpenStory] = {}

    @property
    def texts(self) -> dict[str, str]:
        return {path: buffer.source.text for path, buffer in self.buffers.items()}

    def unsaved(self) -> AbstractContextManager[None]:
        return files_as(self.texts)

    def open(self, buffer: Buffer) -> None:
        """Opening or closing a file that is as it was saved is no edit, and leaves a proof alone."""
        is_edited = _is_edited(buffer)
        self.buffers[buffer.path] = buffer
        self.sort_out([buffer])
        self.notice_new_files()
        if is_edited:
            self.changed(buffer)

    def close(self, buffer: Buffer) -> None:
        if _is_edited(buffer):
            self.changed(buffer)
        del self.buffers[buffer.path]
        self.sort_out([])

    def changed(self, buffer: Buffer) -> None:
        if buffer.kind == "walkthrough" or (not buffer.stories and looks_like_a_story(buffer.source.text)):
            self.sort_out([buffer])
        for story in buffer.stories if buffer.kind != "walkthrough" else ():
            story.forget()

    def sort_out(self, buffers: list[Buffer] | None = None) -> None:
        """Find the stories of these files, or of all, and drop those that no open file belongs to."""
        with self.unsaved():
            for buffer in self.buffers.values() if buffers is None else buffers:
                buffer.stories = [self.stories.setdefault(path, OpenStory(path)) for path in self._stories_of(buffer)]
        kept = {story for buffer in self.buffers.values() for story in buffer.stories}
        for story in [story for story in self.stories.values() if story not in kept]:
            self.stories.pop(story.path).forget()

    def _stories_of(self, buffer: Buffer) -> list[str]:
        path = buffer.path
        if has_walkthrough_name(path):
            with suppress(OSError, StoryError):
                return [story_of(path, Log())]
            return []
        found = [os.path.realpath(each.path) for each in StorySearch([path], changed=True).targets]
        if not found or not os.path.isfile(path):
            # A story stays one while it is being rewritten, and need not have been saved yet.
            found = [path] if buffer.kind == "story" or looks_like_a_story(buffer.source.text) else []
        others = (story.path for story in self.stories.values() if path in story.real_files[1:])
        return [*dict.fromkeys([*found, *others])]

    def refresh(self) -> bool:
        """Whether any story was read again. If one has come to have other files, they may be open ones."""
        before = [story.files for story in self.stories.values()]
        was_stale = self._read_stories()
        if before != [story.files for story in self.stories.values()]:
            self.sort_out()
            self._read_stories()
        return was_stale

    def _read_stories(self) -> bool:
        """One whose file is gone is dropped."""
        was_stale = False
        for story in [*self.stories.values()]:
            try:
                was_stale |= story.refresh(self.buffers)
            except OSError:
                was_stale = True
                del self.stories[story.path]
                for buffer in self.buffers.values():
                    buffer.stories = [other for other in buffer.stories if other is not story]
        return was_stale

    def notice_new_files(self) -> None:
        """A glob may have come to match others."""
        with self.unsaved():
            for story in self.stories.values():
                if story.has_other_includes():
                    story.forget()

    def walk(self, buffer: Buffer) -> list[Walk]:
        return [buffer.stories[0].index.walk(buffer.path)] if buffer.kind == "walkthrough" and buffer.stories else []

    def findings(self) -> Iterator[tuple[Finding, OpenStory | None]]:
        for story in self.stories.values():
            found = story.index.findings if story.proved is None else story.proved
            yield from ((finding, story) for finding in found)
        for buffer in self.buffers.values():
            if buffer.kind == "walkthrough":
                yield from ((finding, None) for finding in _walkthrough_findings(buffer))


def _is_edited(buffer: Buffer) -> bool:
    with suppress(OSError):
        return text_of(buffer.path) != buffer.source.text
    return True


def _stamp(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_mtime_ns, status.st_size
    return None


def _walkthrough_findings(buffer: Buffer) -> list[Finding]:
    log = Log()
    try:
        story_of(buffer.path, log)
        return buffer.stories[0].index.walk(buffer.path).findings if buffer.stories else log.findings
    except StoryError as error:
        return log.findings + error.findings
    except OSError:
        return log.findings
