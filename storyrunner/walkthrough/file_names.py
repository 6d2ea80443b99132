"""File names in a walkthrough, which is Unicode text and may be taken to another system."""

import os
import re
from pathlib import PurePath

from storyrunner.support.files import names_in
from storyrunner.support.words import nfc

# How Python holds the bytes of a name that the system's encoding cannot read.
_RAW_BYTES = re.compile("[\udc80-\udcff]+")


def as_written(path: str) -> str:
    """With `/` between folders, and bytes that are not UTF-8 as `�`."""
    return _RAW_BYTES.sub(
        lambda raw: raw[0].encode("ascii", "surrogateescape").decode("utf-8", "replace"), path.replace(os.sep, "/")
    )


def on_disk(folder: str, written: str) -> str:
    """The path of a name from this folder, as the disk spells it: some keep accents decomposed, and some do not."""
    if written.isascii():
        return os.path.join(folder, written)
    path = folder
    for name in PurePath(written).parts:
        names = [] if os.path.exists(os.path.join(path, name)) else names_in(path)
        alike = [other for other in names if nfc(as_written(other)) == nfc(name)]
        path = os.path.join(path, alike[0] if len(alike) == 1 else name)
    return path
