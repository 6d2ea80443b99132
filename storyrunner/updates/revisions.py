"""The files of a git revision. Only commands that read the repository's objects are run."""

import os
import posixpath
import subprocess
from contextlib import suppress

from storyrunner.support.problems import Problem
from storyrunner.support.words import printable, shorten
from storyrunner.syntax.decoding import MAX_BYTES

_OR_A_FILE = "give `--against` the path of the older story's file"


class Revision:
    """Paths are from the top of the repository. Raises Problem."""

    def __init__(self, name: str, folder: str) -> None:
        self._name, self._folder = name, folder
        if not name or name.startswith("-") or not name.isprintable():
            raise self._unknown()
        places = self._git("rev-parse", "--show-cdup", "--show-prefix")
        if places.returncode and os.path.isdir(name):
            raise self._unknown()
        if places.returncode:
            message = f"There is no file `{name}`, and git cannot look for it as a revision: {_complaint(places)}"
            raise Problem(message, f"Check a story that is in a git repository, or {_OR_A_FILE}.")
        up, _, prefix = os.fsdecode(places.stdout).removesuffix("\n").partition("\n")
        self.top, self.prefix = os.path.normpath(os.path.join(folder, up)), prefix
        found = self._git("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        self._commit = found.stdout.decode("ascii", "replace").strip()
        if found.returncode or not self._commit.isalnum():
            raise self._unknown()
        entries = (
            entry.partition(b"\t") for entry in self._read("ls-tree", "-rz", "--full-tree", self._commit).split(b"\0")
        )
        self.files = dict.fromkeys(os.fsdecode(path) for about, _, path in entries if b" blob " in about)

    def _unknown(self) -> Problem:
        help = "Name a file, a published page, or a tag, branch or commit. A shallow clone may have to fetch it first."
        if os.path.isdir(self._name):
            return Problem(printable(f"`{self._name}` is a folder."), "Name the older story's file in it.")
        return Problem(printable(f"There is no file `{self._name}`, and git knows no such revision."), help)

    def _git(self, *arguments: str, request: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        # A hook sets GIT_DIR, with which git would take the story's folder for the top of the repository.
        dropped = () if "GIT_WORK_TREE" in os.environ else ("GIT_DIR",)
        settings = {name: value for name, value in os.environ.items() if name not in dropped}
        try:
            command = ["git", "-C", self._folder, *arguments]
            return subprocess.run(command, input=request, capture_output=True, env=settings, check=False)
        except OSError:
            message = (
                f"There is no file `{self._name}`, and to look for it as a revision needs git, which was not found."
            )
            raise Problem(message, f"Install git, or {_OR_A_FILE}.") from None

    def _read(self, *arguments: str, request: bytes = b"") -> bytes:
        done = self._git(*arguments, request=request)
        if done.returncode:
            raise Problem(f"git cannot read `{self._name}`: {_complaint(done)}", f"Fetch it whole, or {_OR_A_FILE}.")
        return done.stdout

    def mentioning(self, words: str) -> set[str]:
        """The files that have these words."""
        found = self._git("grep", "-lzF", "--full-name", "-e", printable(words), self._commit, "--", ":/").stdout
        return {os.fsdecode(entry).partition(":")[2] for entry in found.split(b"\0")}

    def locate(self, path: str) -> str:
        """As in git, a path that starts with a dot is from the present folder."""
        if path.startswith(("./", "../")):
            path = os.path.relpath(os.path.realpath(path), self.top)
        return posixpath.normpath(path.replace(os.sep, "/"))

    def write(self, copies: dict[str, str]) -> None:
        """Copy each file to its place on the disk. A link is followed, if it stays within the repository."""
        request = b"".join(os.fsencode(f"{self._commit}:{path}\n") for path in copies)
        sizes = self._read("cat-file", "--batch-check", "--follow-symlinks", request=request).splitlines()
        if len(sizes) != len(copies) or not all(b" blob " in line for line in sizes):
            message = f"A file of the story in `{self._name}` is missing, or is a link that leads to no file there."
            raise Problem(message, f"Fetch it whole, or {_OR_A_FILE}.")
        if sum(int(line.split()[-1]) for line in sizes) > 4 * MAX_BYTES:
            raise Problem(f"The story in `{self._name}` is too large to be one.", f"Check the name, or {_OR_A_FILE}.")
        answer, start = self._read("cat-file", "--batch", "--follow-symlinks", request=request), 0
        for copy, line in zip(copies.values(), sizes, strict=True):
            first = start + len(line) + 1
            start = first + int(line.split()[-1]) + 1
            with open(copy, "wb") as stream:
                stream.write(answer[first : start - 1])

    def outline(self, folder: str, copy: str) -> dict[str, str]:
        """Make in `copy` an empty file for each one under the folder. Gives their paths in the repository."""
        made = {}
        for path in self.files:
            parts = path.removeprefix(f"{folder}/").split("/")
            file = os.path.normpath(os.path.join(copy, *parts))
            if (not folder or path.startswith(f"{folder}/")) and file.startswith(copy + os.sep) and "\n" not in path:
                # A name that this system cannot hold is reported by the loader, if the story includes it.
                with suppress(OSError):
                    os.makedirs(os.path.dirname(file), exist_ok=True)
                    open(file, "xb").close()
                    made[file] = path
        return made


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return (
        printable(shorten(done.stderr.decode("utf-8", "replace").partition("\n")[0].removeprefix("fatal: "), 200)) + "."
    )
