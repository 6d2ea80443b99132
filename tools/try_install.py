#!/usr/bin/env python3
"""Install storyrunner into a new environment outside the checkout, and use it there with no Graphviz on the PATH.

try_install.py wheel    from a wheel, built from the sdist
try_install.py git      from a git+file:// URL of the last commit
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each command, with something that it must print.
TRIALS = (
    (("storyrunner", "--version"), "storyrunner"),
    (("python", "-m", "storyrunner", "--help"), "play"),
    (("storyrunner", "play", "starship"), "1."),
    (("storyrunner", "check", "--format", "json", "saltmarsh"), '"complete"'),
    (("storyrunner", "odds", "--json", "starship"), '"exact"'),
    (("storyrunner", "graph", "starship", "-o", "map.png"), ""),
    (("storyrunner", "graph", "saltmarsh", "-o", "map.html"), ""),
    (("storyrunner", "new", "tale"), "tale"),
    (("storyrunner", "test", "."), "passed"),
    (
        ("python", "-c", "import importlib.resources as r; print((r.files('storyrunner') / 'py.typed').is_file())"),
        "True",
    ),
)


def main(source: str, folder: Path) -> None:
    programs = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin")
    install = [programs / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "venv", folder / ".venv"], check=True)
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*install, "build"], check=True)
        subprocess.run([programs / "python", "-m", "build", "-o", folder, ROOT], check=True, stdout=subprocess.DEVNULL)
        package = str(next(folder.glob("*.whl")))
    subprocess.run([*install, package], check=True)
    environment = {**os.environ, "PATH": str(programs), "PYTHONPATH": "", "STORYRUNNER_HOME": str(folder / ".saves")}
    for (program, *arguments), expected in TRIALS:
        command = [programs / program, *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, input="", capture_output=True, encoding="utf-8")
        if done.returncode or expected not in done.stdout:
            sys.exit(f"`{program} {' '.join(arguments)}` failed:\n{done.stdout}{done.stderr}")
    if not (folder / "map.png").read_bytes().startswith(b"\x89PNG"):
        sys.exit("map.png is not a picture.")
    print(f"Installed from {source}: all {len(TRIALS)} commands work.")


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
