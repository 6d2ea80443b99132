"""Pictures and sounds: finding the file that a passage names, and putting it beside the imported story."""

import base64
import hashlib
import os
import re
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote, unquote_to_bytes

from storyrunner.support.files import names_in, write_all_or_none
from storyrunner.support.overwriting import check_output
from storyrunner.support.problems import Problem
from storyrunner.support.words import code, nfc, printable
from storyrunner.twine.passages import TwineStory

_SUFFIXES = {
    "image": {"png", "jpg", "jpeg", "gif", "webp", "svg", "avif", "bmp"},
    "sound": {"mp3", "ogg", "oga", "opus", "wav", "m4a", "aac", "flac", "webm"},
}
_SUBTYPES = {"mpeg": "mp3", "mp4": "m4a", "wave": "wav"}
_DATA = re.compile(r"data:\w+/(?:x-)?(\w+)([^,]*),(.*)", re.DOTALL)
_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_MOST_FOLDERS = 8
_OUTSIDE = "It is outside the story's folder, so it is not copied."


class NoFile(Exception):
    """Its message says why a picture or a sound stays behind."""


class Media:
    def __init__(self, story: TwineStory) -> None:
        self.files: dict[str, bytes | Path] = {}  # What the imported story shows, by its path from that story's folder.
        self.copies: dict[str, str] = {}  # The web addresses whose files were found in the story's folder.
        self._story = story
        self._stored = {p.name: p.text for p in story.passages if {"Twine.image", "Twine.audio"} & {*p.tags}}
        self._names_in = cache(lambda folder: {nfc(name).casefold(): name for name in names_in(folder)})
        self.file = cache(self._file)

    def _file(self, kind: str, source: str) -> str:
        """What the imported story calls it. Raises NoFile."""
        source = self._stored.get(source, source).strip()
        if _ADDRESS.match(source) and not _DATA.match(source):
            path = re.split("[?#]", source)[0].split("/")[3:][-_MOST_FOLDERS:]
            for start in range(len(path)):  # A story is often published with the very files that are beside it.
                with suppress(NoFile):
                    return self.copies.setdefault(source, self.file(kind, "./" + "/".join(path[start:])))
            raise NoFile("A web address is never fetched. Save the file in the story's folder, and import again.")
        name, content = self._embedded(*data.groups()) if (data := _DATA.match(source)) else self._local(source)
        if name.rpartition(".")[2].lower() not in _SUFFIXES[kind] or name != printable(name).strip():
            raise NoFile(f"It is not a kind of {kind} that a story can have.")
        self.files[name] = content
        return name

    def _embedded(self, subtype: str, encoding: str, data: str) -> tuple[str, bytes | Path]:
        try:
            data = "".join(self._story.embedded.get(data, data).split()) + "==" if "base64" in encoding else data
            content = base64.b64decode(data) if "base64" in encoding else unquote_to_bytes(data)
        except ValueError:
            raise NoFile("The embedded file is damaged.") from None
        return f"media/{hashlib.sha256(content).hexdigest()[:12]}.{_SUBTYPES.get(subtype, subtype)}", content

    def _local(self, source: str) -> tuple[str, bytes | Path]:
        """Capitals are overlooked, as they are on the systems where most stories are written."""
        path = unquote(re.split("[?#]", source)[0]).replace("\\", "/")
        parts = PurePosixPath(os.path.normpath(path).replace(os.sep, "/")).parts
        if PureWindowsPath(path).anchor or path.startswith("file:") or ".." in parts:
            raise NoFile(_OUTSIDE)
        for folder in self._story.folders:
            place = folder
            for part in parts:
                is_exact = os.path.lexists(place / part)
                place /= part if is_exact else self._names_in(str(place)).get(nfc(part).casefold(), part)
            if os.path.isfile(place):
                if not place.resolve().is_relative_to(folder.resolve()):
                    raise NoFile(_OUTSIDE)
                return re.sub(r"(?i)\.jfif$", r"\g<0>.jpg", nfc(place.relative_to(folder).as_posix())), place
        raise NoFile("There is no such file in the story's folder. Import the folder from which its path starts.")

    def save(self, output: str, yaml: str, force: bool) -> None:
        """Write the story and its files, or raise Problem or OSError and leave everything as it was."""
        home = Path(output).parent
        files = {home / name: new for name, new in self.files.items() if _bytes(home / name) != _bytes(new)}
        originals = [str(file) for file in self.files.values() if isinstance(file, Path)]
        check_output(output, force, originals, verb="import")
        for path in files:
            if not path.resolve().is_relative_to(home.resolve()):
                raise Problem(f"{code(str(path))} leaves the story's folder through a link.", "Choose another folder.")
            check_output(str(path), force, originals if os.path.exists(path) else (), verb="import")
        write_all_or_none(chain(((path, _bytes(new) or b"") for path, new in files.items()), [(output, yaml)]))


def described_file(kind: str, name: str) -> str:
    """Words to stand for a file that the story gives none for."""
    words = "" if name.startswith("media/") else " ".join(re.split(r"[\W_]+", PurePosixPath(name).stem.lower())).strip()
    return words or {"image": "A picture", "sound": "A sound"}[kind]


def _bytes(content: bytes | Path) -> bytes | None:
    return content if isinstance(content, bytes) else content.read_bytes() if os.path.isfile(content) else None
