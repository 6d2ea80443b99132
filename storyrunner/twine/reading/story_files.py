"""From the files and folders that a writer names to the one story in them."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from storyrunner.findings.finding import Log, StoryError
from storyrunner.support.files import files_under
from storyrunner.support.words import closest, code, series
from storyrunner.syntax.decoding import MAX_BYTES, decode, text_source
from storyrunner.twine.passages import Notice, Passage, TwineError, TwineStory, normalised
from storyrunner.twine.reading import twee
from storyrunner.twine.reading.published import TWINE_1_STORE, read_stories

MAX_PASSAGES = 100_000

_PASSAGE = re.compile(r"\n::|<tw-passagedata", re.IGNORECASE)
_TWEE = (".tw", ".twee", ".tw2", ".twee2", ".tw3", ".twee3")
_PAGES = (".html", ".htm")
_CODE = {".js": "script", ".ts": "script", ".css": "stylesheet"}
_EMBEDDED = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]{40,}+(?![ \t]*+\n[A-Za-z0-9+/=]{8})")
_WHAT_IS_READ = "Give Twee files, a folder of them, or the file from Twine's Build > Publish to File."
_NOT_TEXT = "This is not a Twine story: it is not a text file."
_UPGRADE = "In Twine 1, use File > Export > Twee Source Code, and import that file."


def read_story(paths: Sequence[str | os.PathLike[str]], name: str | None = None) -> TwineStory:
    """The only story in these files and folders, or the one with this name. Raises TwineError or OSError."""
    library = _Library()
    for path in map(Path, paths):
        (library.add_folder if path.is_dir() else library.add_file)(path)
    story = library.story(name, os.fspath(paths[0]))
    # A path starts from the folder of the built page, which for Twee is often one such as `dist`.
    inner = (each for path in map(Path, paths) if path.is_dir() for each in sorted(path.glob("[!.]*/")))
    given = (path if path.is_dir() else path.parent for path in map(Path, paths))
    story.folders = list(dict.fromkeys([*given, *(folder for folder in inner if not folder.is_symlink())]))
    return story


def read_text(text: str, file: str = "story.twee") -> TwineStory:
    """The only story in the text of one file."""
    library = _Library()
    library.add_text(library.tidied(text_source(file, text).text), file)
    return library.story(None, file)


class _Library:
    def __init__(self) -> None:
        self.files: list[str] = []
        self._published: list[TwineStory] = []
        self._twee: dict[Path, list[Passage]] = {}
        self._notices: list[Notice] = []
        self._seen: set[Path] = set()
        self._bytes_left, self._passages = MAX_BYTES, 0
        self._embedded: dict[str, str] = {}

    def tidied(self, text: str) -> str:
        """Embedded pictures and sounds are set aside first, since they can be most of a file."""
        marks = self._embedded
        return normalised(_EMBEDDED.sub(lambda data: marks.setdefault(data[0], f"…{len(marks) + 1}"), text))

    def add_folder(self, folder: Path) -> None:
        files = list(map(Path, files_under(folder)))
        has_twee = any(file.suffix.lower() in _TWEE for file in files)
        for file in files:
            if has_twee and file.suffix.lower() in (*_TWEE, *_CODE):
                self.add_file(file, may_be_empty=True)
            elif not has_twee and file.suffix.lower() in _PAGES:
                self._published += read_stories(self._read(file), str(file))

    def add_file(self, path: Path, may_be_empty: bool = False) -> None:
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        if path.suffix.lower() == ".tws":
            raise TwineError(f"{path}:1", "This is a Twine 1 project, which cannot be imported.", _UPGRADE)
        text = self._read(path)
        if tag := _CODE.get(path.suffix.lower()):
            self._twee[path] = [Passage(path.name, text, (tag,), str(path), 1)]
        elif twee.HEADER.search(text) or not may_be_empty:
            self.add_text(text, str(path))
        elif text.strip():
            self._notices.append(Notice(f"{path}:1", "This file has no `::` header, and is left out."))

    def add_text(self, text: str, file: str) -> None:
        is_page = text.lstrip().startswith("<") and not file.lower().endswith(_TWEE)
        if twee.HEADER.search(text) and not is_page:
            self._twee[Path(file)] = twee.read_passages(text, file, self._notices)
        elif stories := read_stories(text, file):
            self._published += stories
        elif store := TWINE_1_STORE.search(text):
            line = text.count("\n", 0, store.start()) + 1
            raise TwineError(f"{file}:{line}", "This is a Twine 1 story, which cannot be imported.", _UPGRADE)
        else:
            lack = "the page has no `<tw-storydata>`" if is_page else "no line starts with `::`"
            cause = lack if text.strip() else "the file is empty"
            raise TwineError(f"{file}:1", f"This is not a Twine story: {cause}.", _WHAT_IS_READ)

    def _read(self, path: Path) -> str:
        with open(path, "rb") as stream:
            data = stream.read(self._bytes_left + 1)
        self.files.append(str(path))
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            message = f"The files to import pass the limit of {MAX_BYTES >> 20} MB."
            raise TwineError(str(path), message, "Keep the story's embedded pictures and sounds in files of their own.")
        log = Log()
        try:
            source = decode(str(path), data, log)
        except StoryError as error:
            found = error.findings[0]
            cause = (found.message, found.help) if found.place.source.text else (_NOT_TEXT, _WHAT_IS_READ)
            raise TwineError(f"{path}:{found.line}", *cause) from error
        self._notices += [Notice(f"{path}:{note.line}", f"{note.message} {note.help}") for note in log.findings]
        text = self.tidied(source.text)
        self._passages += sum(1 for _ in islice(_PASSAGE.finditer(f"\n{text}"), MAX_PASSAGES + 1))
        if self._passages > MAX_PASSAGES:
            message = f"The files to import pass the limit of {MAX_PASSAGES:,} passages."
            raise TwineError(str(path), message, "Import one story at a time, or split this one.")
        return text

    def story(self, name: str | None, place: str) -> TwineStory:
        for story in self._published:
            story.notices += self._notices
        groups = [[p for file in files for p in self._twee[file]] for files in self._files_by_story()]
        stories = [*self._published, *(twee.assemble(group, self._notices) for group in groups if group)]
        if not stories:
            raise TwineError(place, "There is no Twine story here.", _WHAT_IS_READ)
        story = _choose(stories, name, place)
        story.files, story.embedded = self.files, {mark: data for data, mark in self._embedded.items()}
        _settle_duplicates(story)
        return story

    def _files_by_story(self) -> list[list[Path]]:
        """Each file goes with the title that is nearest to it in the tree of folders."""
        titles = {file: p.text.strip() for file, found in self._twee.items() for p in found if p.name == "StoryTitle"}
        if len(set(titles.values())) < 2:
            return [list(self._twee)]
        titles_under: dict[Path, set[str]] = {}
        for file, title in titles.items():
            for place in (file, *file.parents):
                titles_under.setdefault(place, set()).add(title)
        groups: dict[str, list[Path]] = {title: [] for title in titles.values()}
        for file in self._twee:
            nearest = (titles_under[place] for place in (file, *file.parents) if place in titles_under)
            for title in next(nearest, ()):
                groups[title].append(file)
        return list(groups.values())


def _choose(stories: list[TwineStory], name: str | None, place: str) -> TwineStory:
    if name is None and len(stories) == 1:
        return stories[0]
    titles = [story.title for story in stories]
    choices = series([code(title) for title in dict.fromkeys(titles)])
    if name is None:
        message = f"There are {len(stories)} stories here: {choices}."
        raise TwineError(place, message, f'Name one of them, as in --story "{titles[0]}".')
    wanted = normalised(name).strip()
    matches = [story for story in stories if story.title.strip().casefold() == wanted.casefold()]
    matches = [story for story in matches if story.title.strip() == wanted] or matches
    if not matches:
        guess = closest(wanted, titles)
        advice = f"Did you mean {code(guess)}?" if guess else f"The stories here are {choices}."
        raise TwineError(place, f"No story here is called {code(wanted)}.", advice)
    if len(matches) > 1:
        message = f"{len(matches)} stories are called {code(wanted)}. This, the first, is imported."
        matches[0].notices.append(Notice(matches[0].place, message))
    return matches[0]


def _settle_duplicates(story: TwineStory) -> None:
    """Links lead to the last passage of a name, as in a compiled story. Earlier ones get numbered names."""
    passages = [passage for passage in story.passages if set(_CODE.values()).isdisjoint(passage.tags)]
    last = {passage.name: passage for passage in passages}
    copies = Counter[str]()
    for passage in [passage for passage in passages if last[passage.name] is not passage]:
        name = passage.copy_of = passage.name
        while passage.name in last:
            copies[name] += 1
            passage.name = f"{name} (duplicate{f' {copies[name]}' if copies[name] > 1 else ''})"
        message = f"Duplicate passage {code(name)}: links lead to the later one, at {last[name].place}, "
        story.notices.append(Notice(passage.place, f"{message}and this one is kept as {code(passage.name)}."))
