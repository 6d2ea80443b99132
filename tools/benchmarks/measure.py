"""Making the benchmark stories, and timing whole processes."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent
STORYRUNNER = (sys.executable, "-m", "storyrunner")
YAMLLINT = (sys.executable, "-m", "yamllint")

Command = tuple[str | Path, ...]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory, or not a number where the system does not tell."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


class Bench:
    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder = folder
        self.repeats = repeats

    def story(self, *arguments: object, script: str = "generate.py", suffix: str = ".yaml") -> Path:
        path = self.folder / ("-".join(map(str, arguments)) + suffix)
        if not path.exists():
            path.write_text(self.once((sys.executable, TOOLS / script, *map(str, arguments))).output, encoding="utf-8")
        return path

    def ink(self, size: int) -> Path:
        return self.story(size, script="benchmarks/ink.py", suffix=".ink")

    @cached_property
    def inkjs(self) -> Command:
        install = (shutil.which("npm") or "npm", "install", "--silent", "--prefix", self.folder, "inkjs")
        subprocess.run(install, check=True, stdout=sys.stderr)
        return "node", shutil.copy(TOOLS / "benchmarks" / "inkjs.js", self.folder)

    def side_by_side(self, *commands: Command) -> list[Run]:
        """The commands take turns, so that a slow minute slows them all. Gives each one's median time and peak."""
        rounds = [[self.once(command) for command in commands] for _ in range(self.repeats)]
        return [
            Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[-1].output)
            for runs in zip(*rounds, strict=True)
        ]

    def once(self, command: Command) -> Run:
        """Status 1 is allowed, since it only says that a story has findings."""
        output, errors = self.folder / "output", self.folder / "errors"
        environment = {**os.environ, "STORYRUNNER_HOME": str(self.folder)}
        with output.open("wb") as out, errors.open("wb") as err:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment)
            megabytes = _wait(process)
            seconds = time.perf_counter() - start
        text = output.read_text(encoding="utf-8")
        if process.returncode and (process.returncode != 1 or not text):
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read_text(encoding='utf-8')}")
        return Run(seconds, megabytes, text)


def _wait(process: subprocess.Popen[bytes]) -> float:
    if not hasattr(os, "wait4"):
        process.wait()
        return float("nan")
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
