"""The published page's runtime, under node, beside inkjs."""

import json
import statistics

import storyrunner
from storyrunner.publish.edition import editions
from storyrunner.publish.page import runtime_script
from tools.benchmarks.measure import TOOLS, Bench, Command

MOVES = "50000"


def _command(bench: Bench, size: int) -> Command:
    script, data = bench.folder / "runtime.js", bench.folder / f"book-{size}.json"
    script.write_text(runtime_script(), encoding="utf-8")
    data.write_text(json.dumps(editions([storyrunner.load(bench.story("book", size))])), encoding="utf-8")
    return "node", TOOLS / "benchmarks" / "runtime.js", script, data, MOVES


def runtime(bench: Bench) -> list[tuple[str, str, str, str, str]]:
    commands = _command(bench, 1000), (*bench.inkjs, bench.ink(1000), MOVES)
    rounds = [" ".join(bench.once(command).output for command in commands).split() for _ in range(bench.repeats)]
    move, first, last, ink = (statistics.median(map(float, column)) for column in zip(*rounds, strict=True))
    return [
        ("A move in the page, book 1000", f"{move:.1f} µs", f"inkjs: {ink:.0f} µs", f"{ink / move:.0f}× as fast", "1×"),
        (
            "The page after 20,000 moves",
            f"{last:.1f} µs",
            f"the first 5,000: {first:.1f} µs",
            f"{last / first:.1f}× the time",
            "no slowing",
        ),
    ]
