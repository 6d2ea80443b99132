"""Finding a story's folder of saves, wherever the story has been moved. docs/saves.md describes the folder."""

import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from glob import escape, iglob
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

from storyrunner.core.program import Program
from storyrunner.findings.finding import StoryError
from storyrunner.project.stories import STORY_SUFFIXES, bundled_stories
from storyrunner.runtime.saves import MAX_SAVE, SaveError, parse_save, story_field
from storyrunner.saves.fingerprint import Fingerprint, Likeness
from storyrunner.story import load, program_of
from storyrunner.support.files import write_atomically

ENDINGS = ".endings"
_RECORD = ".story"
_COPIED = ".copied"
_EDITIONS_KEPT = 500
_MOST_NEIGHBOURS = 2000
_UNSAFE = re.compile(r"[^\w -]")
_UNREADABLE = (OSError, ValueError, SaveError, LookupError, TypeError, AttributeError, RecursionError)
"""Anything may be in the folders, and none of it may stop a game."""


class _Candidate(NamedTuple):
    folder: Path
    likeness: Likeness
    in_place: bool
    """It was made for a story at this very path."""
    record: dict[str, Any]
    saves: list[Path] | None = None
    """If only some of its saves are this story's."""


class SaveFolder:
    """A folder that may be another story's is copied and never taken, so a wrong guess loses nothing."""

    def __init__(self, root: str, story_path: str, program: Program) -> None:
        self._root, self._story = Path(root), os.path.realpath(story_path)
        self._editions: list[int] = []
        """The `story` fields that this story has had, as checksums."""
        self.passed_over: Path | None = None
        """That of a story which was at this path, and was too unlike this one."""
        self._describe(program)
        stem = Path(self._story).stem
        if stem in (bundled := bundled_stories()) and os.path.realpath(bundled[stem]) == self._story:
            # A bundled story keeps its own, wherever it is installed.
            self.path, self._is_bundled = self._root / stem, True
        else:
            self._is_bundled = False
            self._find()
        self.follow(program)

    def follow(self, program: Program) -> None:
        """The story is the same, though it may have been edited."""
        if program is not self.program:
            self._describe(program)
        editions = dict.fromkeys([*self._editions, _checksum(self._field)])
        self._editions = list(editions)[-_EDITIONS_KEPT:]
        record = {"path": self._story, "file": _file_id(self._story), "sample": self._fingerprint.sample}
        self._record = json.dumps(record | {"editions": self._editions})
        with suppress(OSError, ValueError):
            if self.path.is_dir() and not self._is_bundled:
                (self.path / _COPIED).unlink(missing_ok=True)
                if not (self.path / _RECORD).exists() or (self.path / _RECORD).read_bytes() != self._record.encode():
                    write_atomically(self.path / _RECORD, self._record)

    def make(self) -> None:
        """Raises OSError."""
        self.path.mkdir(parents=True, exist_ok=True)
        if not self._is_bundled and not (self.path / _RECORD).exists():
            write_atomically(self.path / _RECORD, self._record)

    def vouch_for(self, save: dict[str, Any]) -> None:
        """Many small edits can leave nothing by which an old save would know its story."""
        if "story" in save and _checksum(save["story"]) in self._editions:
            save["story"] = self._field

    def _describe(self, program: Program) -> None:
        program = program.original or program
        self.program, self._fingerprint, self._field = program, Fingerprint(program), story_field(program)

    def _find(self) -> None:
        folders = []
        with suppress(OSError):
            folders = sorted(self._root.iterdir())
        name = _folder_name(self._story)
        names = (self._root / (f"{name}-{number}" if number > 1 else name) for number in count(1))
        self.path = next(path for path in names if path not in folders)
        candidates = list(self._candidates(folders))
        for best in sorted(candidates, key=self._rank, reverse=True):
            is_own = best.in_place or best.likeness.same_id or self._is_this_file(best)
            if is_own or self._is_abandoned(best):
                self._editions = best.record["editions"]
                if best.saves is None and is_own:
                    self.path = best.folder
                else:
                    self._copy(best)
                return

    def _candidates(self, folders: list[Path]) -> Iterator[_Candidate]:
        unrecorded, is_known = [], False
        for folder in folders:
            try:
                record = json.loads((folder / _RECORD).read_bytes())
                in_place = _is_one_file(record["path"], self._story)
                likeness = self._fingerprint.compare(record["sample"])
                record |= {"editions": list(map(int, record["editions"])), "file": record["file"]}
            except _UNREADABLE:
                unrecorded.append(folder)
                continue
            if likeness.is_same(in_place):
                is_known |= in_place
                yield _Candidate(folder, likeness, in_place, record)
            elif in_place:
                self.passed_over = folder
        for folder in () if is_known else unrecorded:
            if re.search(r"-[0-9a-f]{8}(-\d+)?$", folder.name):
                yield from self._by_its_saves(folder)

    def _by_its_saves(self, folder: Path) -> Iterator[_Candidate]:
        """A folder with no record has only a checksum of its story's path, and may hold the saves of several."""
        in_place, read = folder.name.startswith(_folder_name(self._story)), {}
        for save in _saves_in(folder):
            with suppress(*_UNREADABLE):
                if save.stat().st_size <= MAX_SAVE:
                    story = parse_save(save.read_bytes())["story"]
                    read[save] = story, self._fingerprint.compare_save(story)
        own = {save: story for save, (story, likeness) in read.items() if likeness.is_same(in_place=True)}
        fitting = [(story, likeness) for story, likeness in read.values() if likeness.is_same(in_place)]
        record = {"editions": list(map(_checksum, own.values()))}
        if fitting:
            story, likeness = max(fitting, key=lambda pair: pair[1].share)
            yield _Candidate(
                folder, likeness, in_place, record | {"story": story}, None if own.keys() == read.keys() else list(own)
            )
        elif in_place and not read:
            yield _Candidate(folder, Likeness(("", None), 0, 0), True, record)

    def _rank(self, each: _Candidate) -> tuple[object, ...]:
        likeness, former = each.likeness, each.record.get("path", "")
        shared_ending = sum(map(str.__eq__, reversed(Path(former).parts), reversed(Path(self._story).parts)))
        same_name = each.folder.name.startswith(_folder_name(self._story)[:-8])
        return (
            bool(likeness.same_id),
            likeness.same_title,
            likeness.share >= 1 / 2,
            not self._was_copied(each),
            each.in_place,
            self._is_this_file(each),
            likeness.share,
            same_name,
            shared_ending,
        )

    def _is_this_file(self, each: _Candidate) -> bool:
        """It has been moved and not edited. A hard link is a copy, since the first name is still there."""
        file = _file_id(self._story)
        return each.record.get("file") == file and _file_id(each.record["path"]) != file

    def _was_copied(self, each: _Candidate) -> bool:
        with suppress(*_UNREADABLE):
            return bool(json.loads((each.folder / _COPIED).read_bytes()) == self.program.title)
        return False

    def _is_abandoned(self, each: _Candidate) -> bool:
        """Its story is not where it was, nor near this one, and has not turned up anywhere else."""
        record = each.record
        if self._was_copied(each):
            return False
        if "path" in record:
            if _holds(record["path"], each):
                return False
            return not any(_file_id(path) == record["file"] for path in self._neighbours)
        return not any(_folder_name(path) == each.folder.name and _holds(path, each) for path in self._neighbours)

    @cached_property
    def _neighbours(self) -> list[str]:
        home = os.path.dirname(self._story)
        above = os.path.dirname(home)
        places = ((home, "*"), (os.curdir, "*"), (above, "*"), (home, "*/*"), (above, "*/*"), (os.curdir, "*/*"))
        found = (islice(iglob(os.path.join(escape(top), files)), _MOST_NEIGHBOURS) for top, files in places)
        stories = {os.path.realpath(path) for path in chain(*found) if path.endswith(STORY_SUFFIXES)}
        return sorted(stories - {self._story})

    def _copy(self, source: _Candidate) -> None:
        """All or nothing. If the disk cannot be written, the saves can still be read where they are."""
        try:
            with tempfile.TemporaryDirectory(dir=self._root, prefix=".") as spare:
                (draft := Path(spare, "saves")).mkdir()
                for save in source.saves or [*_saves_in(source.folder), *source.folder.glob(ENDINGS)]:
                    shutil.copy2(save, draft)
                draft.rename(self.path)
            write_atomically(source.folder / _COPIED, json.dumps(self.program.title))
        except OSError:
            if not self.path.is_dir():
                self.path = source.folder


def _holds(path: str, candidate: _Candidate) -> bool:
    """Whether the story of these saves is at this path. One that has errors may well be."""
    record = candidate.record
    if not os.path.isfile(path):
        return False
    if record.get("file") == _file_id(path):
        return True
    try:
        there = Fingerprint(program_of(load(path)))
    except (OSError, StoryError):
        return True
    likeness = there.compare(record["sample"]) if "path" in record else there.compare_save(record["story"])
    return likeness.is_same(in_place=True) and 3 * likeness.share > candidate.likeness.share


def _saves_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.json") if os.path.isfile(path)]


def _file_id(path: str) -> list[int]:
    """A move keeps it, and a copy or an edit does not."""
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return [status.st_ino, status.st_mtime_ns, status.st_size]
    return []


def _is_one_file(former: str, path: str) -> bool:
    return os.path.normcase(os.path.realpath(former)) == os.path.normcase(path)


def _checksum(story: object) -> int:
    return zlib.crc32(json.dumps(story).encode())


def _folder_name(real_path: str) -> str:
    stem = _UNSAFE.sub("_", os.path.splitext(os.path.basename(real_path))[0])[:40]
    return f"{stem}-{zlib.crc32(os.fsencode(os.path.normcase(real_path))):08x}"
