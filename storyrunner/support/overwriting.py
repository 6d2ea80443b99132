"""The guard on every file that a command writes: none of the user's is replaced without `--force`."""

import os
from collections.abc import Callable, Iterable

from storyrunner.support.files import is_one_of
from storyrunner.support.problems import Problem

_LARGEST_OWN_FILE = 1 << 28

IsOurs = Callable[[bytes], bool]
"""Whether a file's content is what the command wrote there on an earlier run."""


def check_output(
    path: str,
    force: bool,
    inputs: Iterable[str] = (),
    what: str = "",
    is_ours: IsOurs | None = None,
    verb: str = "read",
) -> None:
    """Raises Problem or OSError, so that a command can fail before its work.

    `what` names what `is_ours` looks for, and `verb` says what the command does with its inputs.
    """
    if os.path.isdir(path):
        raise Problem(f"`{path}` is a folder.", "Name a file in it.")
    if is_one_of(path, inputs):
        raise Problem(f"`{path}` is one of the files to {verb}, so it is never replaced.", "Choose another name.")
    if not force and not is_replaceable(path, is_ours):
        reason = f" and is not {what} as storyrunner wrote it" if what else ""
        message = f"`{path}` already exists{reason}, so it is left as it is."
        raise Problem(message, "Choose another name, or add `--force` to replace it.")


def is_replaceable(path: str, is_ours: IsOurs | None = None) -> bool:
    """Whether writing there would lose nothing. An empty file, a device and a pipe hold nothing to lose."""
    if not os.path.isfile(path):
        return not os.path.lexists(path) or (os.path.exists(path) and not os.path.isdir(path))
    size = os.path.getsize(path)
    if not size or not is_ours or size > _LARGEST_OWN_FILE:
        return not size
    with open(path, "rb") as stream:
        return is_ours(stream.read())
