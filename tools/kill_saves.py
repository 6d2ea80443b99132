#!/usr/bin/env python3
"""Kill `play` at random moments while it saves, with two games of one story at once: every save must still load."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import storyrunner

# Many long values make a save that takes a while to write.
VARIABLES = ", ".join(f"note{number}: {'x' * 2000}" for number in range(100))
STORY = f"vars: {{{VARIABLES}}}\nstates: {{a: {{options: [b]}}, b: {{options: [a]}}}}\n"
SCRIPT = "1\nsave\n1\nsave shared\nload shared\n" * 20_000


def start(folder: Path) -> subprocess.Popen[bytes]:
    with (folder / "script").open() as script:
        command = [sys.executable, "-m", "storyrunner", "play", str(folder / "story.yaml")]
        environment = os.environ | {"STORYRUNNER_HOME": str(folder / "home")}
        return subprocess.Popen(
            command, stdin=script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
        )


def kill_two(folder: Path, chooser: random.Random) -> list[str]:
    """Gives whatever the games complained of."""
    games = [start(folder), start(folder)]
    shown = []
    for game in games:
        assert game.stdout
        for line in game.stdout:
            shown.append(line)
            if line.startswith(b"Loaded"):
                break
    for game in games:
        time.sleep(chooser.uniform(0, 0.05))
        if game.poll() is not None:
            shown.append(b"error: play stopped before it was killed")
        game.kill()
        shown += game.communicate()[0].splitlines()
    return [line.decode() for line in shown if any(word in line for word in (b"damaged", b"cannot", b"error"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    story, chooser, loaded, problems = storyrunner.loads(STORY), random.Random(0), 0, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "story.yaml").write_text(STORY)
        (folder / "script").write_text(SCRIPT)
        for _ in range(0, kills, 2):
            problems += kill_two(folder, chooser)
            for path in (folder / "home").rglob("*.json"):
                try:
                    storyrunner.Game.restore(story, path.read_text())
                    loaded += 1
                except storyrunner.SaveError as error:
                    problems.append(f"{path.name}: {error}")
        interrupted = len(list((folder / "home").rglob("*.tmp")))
    print(*problems, sep="\n", end="\n" if problems else "")
    print(f"{kills} kills, {interrupted} in the middle of a write: {loaded} saves loaded, {len(problems)} problems.")
    return 1 if problems or not loaded else 0


if __name__ == "__main__":
    sys.exit(main())
