#!/usr/bin/env python3
"""Run storyrunner from a clone, with nothing installed but Python 3.11 or later.

    python3 tools/dev.py play          any arguments go to the storyrunner command
    python3 tools/dev.py test          the project's tests; options such as -k go to pytest
    python3 tools/dev.py test PATH     the walkthroughs in PATH, as `storyrunner test PATH`
    python3 tools/dev.py lint          ruff, mypy, import-linter and, for the JavaScript, tsc
    python3 tools/dev.py benchmark     every benchmark, beside its peer

The first run makes a virtual environment in .venv.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
LINTERS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy", "--strict", "storyrunner"),
    ("lint-imports",),
)
TSC = ("--yes", "--package", "typescript@7.1.2", "tsc", "--project")
SCRIPTS = (
    "storyrunner/maps/web",
    "storyrunner/publish/web/runtime",
    "storyrunner/publish/web/page",
    "tools/twine_plays/web",
)


def install(extra: str = "") -> None:
    """Once, and again only when pyproject.toml changes or the clone is moved."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = HOME / f"installed-{extra or 'storyrunner'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing what storyrunner needs into .venv. This happens once.", file=sys.stderr)
    has_pip = any(PROGRAMS.glob("pip*")) and PYTHON.exists()
    if not has_pip and set_up(sys.executable, "-m", "venv", "--clear", HOME):
        sys.exit("The virtual environment could not be made. On Debian or Ubuntu, install python3-venv.")
    if set_up(
        PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", f".[{extra}]" if extra else "."
    ):
        sys.exit("The installation failed. Check the network connection, and run this again.")
    for done in (stamp, HOME / "installed-storyrunner"):
        done.write_text(wanted)


def set_up(*command: str | Path) -> int:
    # Standard input and output belong to the command that was asked for.
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def run(*command: str | Path, cwd: Path | None = None) -> int:
    # Ctrl-C reaches the command too, which decides what it means.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call(command, cwd=cwd)


def main(arguments: list[str]) -> int:
    name, rest = arguments[:1], arguments[1:]
    is_for_pytest = not rest or (
        rest[0].startswith("-") and not rest[0].startswith(("--coverage", "--format", "--help"))
    )
    if name == ["test"] and is_for_pytest:
        install("test")
        return run(PYTHON, "-m", "pytest", "-n", "auto", *rest, cwd=ROOT)
    if name == ["lint"]:
        install("lint")
        linters = [(PROGRAMS / program, *options) for program, *options in LINTERS]
        if npx := shutil.which("npx"):
            linters += [(npx, *TSC, folder) for folder in SCRIPTS]
        else:
            print("The JavaScript is not type-checked: that needs Node.js.", file=sys.stderr)
        return max(run(*linter, cwd=ROOT) for linter in linters)
    if name == ["benchmark"]:
        install("benchmark")
        return run(PYTHON, ROOT / "tools" / "benchmark.py", *rest)
    install()
    return run(PYTHON, "-m", "storyrunner", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("storyrunner needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
