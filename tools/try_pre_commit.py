#!/usr/bin/env python3
"""Try .pre-commit-hooks.yaml with the real pre-commit, in a writer's repository that is made for the purpose.

    python3 tools/try_pre_commit.py [PATH_OF_PRE_COMMIT]

It tries the last commit. pre-commit installs storyrunner afresh, which is too slow for the test suite.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

SOUND = {
    "tale.yaml": "include: chapters/*.yaml\nstates:\n  gate:\n    options: {Enter: yard}\n",
    "chapters/one.yaml": "states:\n  yard:\n    options: {Go back: gate, Stay: home}\n  home: {ending: win}\n",
    "tale.walk.yaml": "story: tale.yaml\nsteps:\n  - Enter\n  - {do: Stay, expect: {ending: win}}\n",
    "site.yml": "stages: [build]\n",
}
CHECK, TEST = "storyrunner-check", "storyrunner-test"

# The hook, the file that is changed, its new text, and what the output must hold if the hook is to fail.
TRIALS = (
    *((CHECK, name, text, None) for name, text in SOUND.items()),
    (CHECK, "chapters/one.yaml", "states:\n  yard: {text: Walls.}\n", "error[dead-end]"),
    (CHECK, "tale.yaml", "states:\n  gate:\n    text: It says: no.\n", "error[syntax]"),
    (TEST, "tale.yaml", SOUND["tale.yaml"], None),
    (TEST, "tale.yaml", SOUND["tale.yaml"].replace("Enter", "Knock"), "error[walkthrough]"),
)


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def main(pre_commit: str = "pre-commit") -> int:
    commit = subprocess.check_output(("git", "rev-parse", "HEAD"), cwd=ROOT, text=True).strip()
    # Unlike `try-repo`, a configuration lets all the trials share one installation.
    config = f"repos:\n  - repo: '{ROOT}'\n    rev: '{commit}'\n    hooks: [{{id: {CHECK}}}, {{id: {TEST}}}]\n"
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "stories")
        write(folder, {**SOUND, ".pre-commit-config.yaml": config})
        subprocess.run(("git", "init", "-q"), cwd=folder, check=True)
        subprocess.run(("git", "add", "."), cwd=folder, check=True)
        environment = {**os.environ, "PRE_COMMIT_HOME": str(Path(scratch, "cache"))}
        for hook, name, text, failure in TRIALS:
            write(folder, {**SOUND, name: text})
            command = (pre_commit, "run", hook, "--files", name)
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
            is_right = done.returncode == bool(failure) and (failure or "Passed") in done.stdout
            print(f"{'ok   ' if is_right else 'WRONG'} {hook} on {name} must {'fail' if failure else 'pass'}")
            if not is_right:
                print(done.stdout, done.stderr)
                wrong += 1
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
