"""The pictures, sounds and fonts that go with a page. None is read from outside the folder that names it."""

import base64
import os
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import NamedTuple

from storyrunner.findings.finding import Finding
from storyrunner.model.story import Model
from storyrunner.support.files import names_in
from storyrunner.support.problems import Problem
from storyrunner.support.words import code, nfc, series

MEGABYTE = 1_000_000
MOST_IN_A_PAGE = 20 * MEGABYTE
MOST_IN_A_ZIP = 200 * MEGABYTE

# The mimetypes module answers differently from one computer to the next.
PICTURES = {
    **{f".{name}": f"image/{name}" for name in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
}
SOUNDS = {
    **{f".{name}": f"audio/{name}" for name in ("ogg", "wav", "flac", "aac", "webm")},
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
}
FONTS = {f".{name}": f"font/{name}" for name in ("woff2", "woff", "ttf", "otf")}
_TYPES = PICTURES | SOUNDS | FONTS


class MediaFile(NamedTuple):
    path: Path
    name: str
    """Its path from the folder, with `/`."""

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def data_url(self) -> str:
        return f"data:{_TYPES[self.suffix]};base64,{base64.b64encode(self.path.read_bytes()).decode()}"


def locate(folder: Path, name: str) -> MediaFile | None:
    """None if it is not a file inside the folder, once links are followed."""
    folder = path = folder.resolve()
    for part in PurePath(name).parts:
        # macOS and Git may store an accent in either of its two forms.
        spellings = () if os.path.lexists(path / part) else names_in(str(path))
        path /= next((each for each in spellings if nfc(each) == nfc(part)), part)
    if not os.path.isfile(path) or not (path := path.resolve()).is_relative_to(folder):
        return None
    return MediaFile(path, nfc(path.relative_to(folder).as_posix()))


def story_media(model: Model) -> tuple[dict[str, MediaFile | None], list[Finding]]:
    """The files by the names that the story gives them, and a finding for each that no browser could use.

    That has None for its file. So has one that is missing or outside the folder, which is for `check` to report.
    """
    folder, files, findings = Path(model.files[0]).parent, {}, []
    for name, (written, _, state) in {nfc(each[0].text.strip()): each for each in model.media}.items():
        file = files[name] = locate(folder, name)
        if file and file.suffix not in PICTURES | SOUNDS:
            message = f"{code(name)} is not a kind of file that a page can show or play."
            help = f"Save a picture as {series([*PICTURES], 'or')}, and a sound as {series([*SOUNDS], 'or')}."
            findings.append(Finding("bad-media", written, message, help, state))
            files[name] = None
    return files, findings


def check_size(files: Iterable[MediaFile], zipped: bool) -> None:
    """Reads none of them, so that a refusal is quick."""
    sizes = [(file.path.stat().st_size, file.name) for file in files]
    total, most = sum(size for size, _ in sizes), MOST_IN_A_ZIP if zipped else MOST_IN_A_PAGE
    if total > most:
        size, name = max(sizes)
        message = (
            f"The media come to {total / MEGABYTE:,.1f} MB, and {'a .zip' if zipped else 'one page'} holds at most "
            f"{most // MEGABYTE} MB. The largest is `{name}`, at {size / MEGABYTE:,.1f} MB."
        )
        help = "Make" if zipped else "Write a zip with `-o NAME.zip`, which keeps them beside the page, or make"
        raise Problem(message, f"{help} the files smaller, as .webp and .ogg do.")
