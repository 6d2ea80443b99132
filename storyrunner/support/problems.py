"""A failure that is not a finding in a story, with its cause and its fix."""

import errno
import os

_BAD_NAMES = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)


class Problem(Exception):
    """Ends the command with a message and a fix. Status 2 is for usage and files, 1 for a story's faults."""

    def __init__(self, message: str, help: str = "", status: int = 2) -> None:
        super().__init__(message)
        self.message = message
        self.help = help
        self.status = status


def file_problem(error: OSError) -> Problem:
    if error.filename == "":
        return Problem("A file's name is empty.", "Give the file a name.")
    name = f"`{os.fsdecode(error.filename)}`" if error.filename else "A file"
    if isinstance(error, FileNotFoundError):
        return Problem(
            f"{name} cannot be opened: it, or its folder, does not exist.", "Check the spelling of the path."
        )
    if isinstance(error, IsADirectoryError):
        return Problem(f"{name} is a folder.", "Name a file in it.")
    if isinstance(error, NotADirectoryError):
        help = "Part of that path is a file, where a folder should be. Check its spelling."
    elif error.errno in _BAD_NAMES:
        help = "Choose a shorter name, or one with plain letters and no punctuation."
    elif isinstance(error, PermissionError):
        # Windows says this of a folder too, and of a file that is open elsewhere.
        help = "Check that you are allowed to use it, that it is not a folder, and that no other program has it open."
    else:
        help = "Check that the disk has room, and that you are allowed to read and write there."
    return Problem(f"{name} cannot be used: {error.strerror or error}.", help)


def internal_problem(error: Exception, doing: str = "") -> Problem:
    """With STORYRUNNER_DEBUG set, the error is raised again instead."""
    if os.environ.get("STORYRUNNER_DEBUG"):
        raise error
    help = "This is storyrunner's fault, not yours. Set STORYRUNNER_DEBUG=1 to see details for a bug report."
    return Problem(f"Internal error{doing and f' while {doing}'}: {error!r}.", help)
