"""The story's core, which a page carries so that `check --against` can tell what its readers may have saved."""

import base64
import binascii
import copy
import re
import zipfile
import zlib

from storyrunner.core.program import Program
from storyrunner.core.serialisation import CoreError, dumps, loads
from storyrunner.support.problems import Problem

_MOST_BYTES = 400 << 20
_ELEMENT = re.compile(rb'<script type="text/plain" id="core">([^<]*)</script>')


def packed(program: Program) -> str:
    """It holds no more than that needs, since a browser has to pass over every byte."""
    unpromised = copy.copy(program)
    unpromised.promises = []
    return base64.b64encode(zlib.compress(dumps(unpromised, bare=True).encode())).decode()


def read_program(path: str) -> Program:
    """From a published .html or .zip, which is not trusted. Raises Problem or OSError."""
    help = "Name a file that `storyrunner publish` wrote, or else the story's own file as it was then."
    try:
        if not (found := _ELEMENT.search(_page_in(path))):
            raise Problem(f"`{path}` is not a published story.", help)
        return loads(zlib.decompressobj().decompress(base64.b64decode(found[1]), _MOST_BYTES))
    except (binascii.Error, zlib.error, zipfile.BadZipFile, EOFError, NotImplementedError, RuntimeError):
        raise Problem(f"`{path}` is damaged.", help) from None
    except CoreError as error:
        raise Problem(f"`{path}` cannot be read. {error}", help) from None


def _page_in(path: str) -> bytes:
    with open(path, "rb") as file:
        if not path.lower().endswith(".zip"):
            return file.read(_MOST_BYTES)
        with zipfile.ZipFile(file) as archive:
            if "index.html" not in archive.namelist():
                return b""
            with archive.open("index.html") as page:
                return page.read(_MOST_BYTES)
