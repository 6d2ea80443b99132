"""The benchmarks. Each gives rows: the work, our figure, the peer's, the result and the target."""

import json
import os
import shutil
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.benchmarks.measure import STORYRUNNER, TOOLS, YAMLLINT, Bench, Command, Run

Rows = Iterator[tuple[str, str, str, str, str]]

SHAPES = {"stats": 100, "storylets": 60, "shop": 5, "gamebook": 400, "puzzle": 60, "calls": 10, "adventure": 30}
LOOP = """
vars: {laps: 0}
states:
  yard: {text: "Lap {laps}.", events: {chance: 30, text: Rain.}, options: [lane, yard]}
  lane: {add: {laps: 1}, options: [yard, lane]}
"""


def _check(story: Path, *options: str) -> Command:
    return (*STORYRUNNER, "check", "--format", "json", *options, story)


def _moves(kind: str, story: Path, moves: int) -> Command:
    return sys.executable, TOOLS / "benchmarks" / "moves.py", kind, story, str(moves)


def _faster(ours: Run, peer: Run) -> str:
    return f"{peer.seconds / ours.seconds:.1f}× as fast"


def _growth(small: Run, large: Run) -> str:
    return f"{large.seconds / small.seconds:.1f}× the time, {large.megabytes / small.megabytes:.1f}× the memory"


def _proof(run: Run) -> str:
    (story,) = json.loads(run.output)["stories"]
    errors = sorted({finding["rule"] for finding in story["findings"] if finding["severity"] == "error"})
    return ", ".join([story["proof"], *(f"`{rule}` found" for rule in errors)])


def _world(bench: Bench, rooms: int, things: int) -> Path:
    return bench.story(rooms, things, script="generate_world.py")


def loading(bench: Bench) -> Rows:
    book, tome = bench.story("book", 1000), bench.story("book", 10000)
    small, lint = bench.side_by_side(_check(book, "--quick"), (*YAMLLINT, book))
    yield "`check --quick`, book 1000", str(small), f"yamllint: {lint}", _faster(small, lint), "10×"
    large, ink = bench.side_by_side(_check(tome, "--quick"), (*bench.inkjs, bench.ink(10000)))
    yield "`check --quick`, book 10000", str(large), f"inkjs compiling: {ink}", _faster(large, ink), "3×, 400 MB"
    yield "Ten times the book", str(large), f"book 1000: {small}", _growth(small, large), "at most 11×"
    starts = ((*STORYRUNNER, "play", _world(bench, *size)) for size in ((185, 70), (1850, 700)))
    small, large = bench.side_by_side(*starts)
    yield (
        "Starting a world of 1,850 rooms, 700 things",
        str(large),
        f"a tenth: {small}",
        _growth(small, large),
        "linear",
    )


def playing(bench: Bench) -> Rows:
    imports = sys.executable, "-c", "import click, ruamel.yaml, transitions"
    start, bare = bench.side_by_side((*STORYRUNNER, "play", "starship"), imports)
    ratio = f"{start.seconds / bare.seconds:.1f}× the time"
    yield "`play starship` to the first prompt", str(start), f"three imports: {bare}", ratio, "at most 2.5×"
    commands = (
        _moves("choices", bench.story("book", 1000), 50_000),
        (*bench.inkjs, bench.ink(1000), "50000"),
        _moves("typed", _world(bench, 1850, 700), 10_000),
    )
    rounds = [[float(bench.once(command).output) for command in commands] for _ in range(bench.repeats)]
    choice, ink, typed = map(statistics.median, zip(*rounds, strict=True))
    yield "A move in book 1000", f"{choice:.0f} µs", f"inkjs: {ink:.0f} µs", f"{ink / choice:.1f}× as fast", "1.5×"
    ratio = f"{typed / choice:.1f}× the time"
    yield "A typed command in the large world", f"{typed:.0f} µs", f"a choice: {choice:.0f} µs", ratio, "at most 5×"
    loop = bench.folder / "loop.yaml"
    loop.write_text(LOOP, encoding="utf-8")
    games = [bench.once(_moves("long", loop, 100_000)) for _ in range(bench.repeats)]
    first, last = map(statistics.median, zip(*(map(float, game.output.split()) for game in games), strict=True))
    megabytes = max(game.megabytes for game in games)
    ours, ratio = f"second half {last:.0f} µs, {megabytes:.0f} MB", f"{last / first:.1f}× the time"
    yield "100,000 moves, all undone", ours, f"first half: {first:.0f} µs", ratio, "no slowing, 200 MB"


def proof(bench: Bench) -> Rows:
    for name, arguments in (("saga 1000", ()), ("saga 1000 with the needle", ("--needle",))):
        saga = bench.story("saga", 1000, *arguments)
        ours, lint = bench.side_by_side(_check(saga), (*YAMLLINT, saga))
        yield f"Proof, {name}", f"{ours}; {_proof(ours)}", f"yamllint: {lint}", _faster(ours, lint), "1×, 1 GB"
    tome = bench.story("book", 10000)
    ours, quick = bench.side_by_side(_check(tome), _check(tome, "--quick"))
    ratio = f"{ours.seconds / quick.seconds:.1f}× the time"
    yield "Proof, book 10000", f"{ours}; {_proof(ours)}", f"`--quick`: {quick}", ratio, "at most 2×"


def large_proofs(bench: Bench) -> Rows:
    stories = {
        "saga 3000": bench.story("saga", 3000),
        "`lighthouse`": TOOLS.parent / "stories" / "lighthouse.yaml",
        "a world of 185 rooms, 70 things": _world(bench, 185, 70),
    }
    for name, story in stories.items():
        ours = bench.once(_check(story))
        yield f"Proof, {name} (one run)", f"{ours}; {_proof(ours)}", "", "", ""


def _shape(bench: Bench, kind: str, size: int, seed: int, bug: bool) -> tuple[Run, bool]:
    """Also whether the proof was complete, with the slip and its witness or else with nothing that strands a reader."""
    story = bench.story(kind, size, "--seed", seed, *["--bug"] * bug, script="shapes.py")
    run = bench.once(_check(story))
    (report,) = json.loads(run.output)["stories"]
    grave = [
        finding for finding in report["findings"] if finding["severity"] == "error" or finding["rule"] == "unwinnable"
    ]
    expected = story.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# expect: ")
    is_right = any(finding["rule"] == expected and finding["witness"] for finding in grave) if bug else not grave
    return run, is_right and report["proof"] == "complete"


def _shape_row(bench: Bench, kind: str, size: int, seeds: int) -> tuple[str, Run, str]:
    results = [_shape(bench, kind, size, seed, bug) for seed in range(1, seeds + 1) for bug in (False, True)]
    worst = Run(max(run.seconds for run, _ in results), max(run.megabytes for run, _ in results), "")
    right = sum(is_right for _, is_right in results)
    return f"Proof, {kind} {size}", worst, f"{right} of {len(results)} complete and right"


def shapes(bench: Bench) -> Rows:
    for kind, size in SHAPES.items():
        lint = bench.once((*YAMLLINT, bench.story("saga", 1000)))
        name, worst, right = _shape_row(bench, kind, size, bench.repeats)
        ratio = f"{worst.seconds / lint.seconds:.1f}× the time"
        yield (
            name,
            f"at worst {worst}; {right}",
            f"yamllint, saga 1000: {lint}",
            ratio,
            "60 s" if kind == "adventure" else "at most 3×, 1 GB",
        )


def large_shapes(bench: Bench) -> Rows:
    for kind in [kind for kind in SHAPES if kind != "adventure"]:
        name, worst, right = _shape_row(bench, kind, 3 * SHAPES[kind], 1)
        yield name, f"at worst {worst}; {right}", "", "", "60 s"


def folder(bench: Bench) -> Rows:
    shelf = bench.folder / "shelf"
    shelf.mkdir()
    for seed in range(50):
        shutil.copy(bench.story("book", 300, "--seed", seed), shelf)
    every, one = bench.side_by_side(_check(shelf), _check(shelf, "--jobs", "1"))
    result = f"{_faster(every, one)}, {'the same' if every.output == one.output else 'DIFFERENT'} output"
    yield f"`check` on 50 stories, {os.cpu_count()} cores", str(every), f"one core: {one}", result, "all cores"


def odds(bench: Bench) -> Rows:
    storm = sys.executable, TOOLS / "benchmarks" / "storm.py", bench.story("dungeon", 120, "--json", suffix=".json")
    ours, peer = bench.side_by_side((*STORYRUNNER, "odds", "--json", bench.story("dungeon", 120)), storm)
    mine, theirs = json.loads(ours.output), json.loads(peer.output)
    gaps = [
        abs(ending[player] - theirs["endings"][id][player])
        for id, ending in mine["endings"].items()
        for player in ("random", "best")
    ]
    result = f"{_faster(ours, peer)}; chances agree to {max(gaps):.0e}"
    yield "`odds`, dungeon 120", f"{ours}; {mine['method']}", f"Storm: {peer}", result, "2× (goal 10×), 1 GB"


def maps(bench: Bench) -> Rows:
    book = bench.story("book", 5000)
    ours, lint = bench.side_by_side((*STORYRUNNER, "graph", book, "-o", bench.folder / "map.html"), (*YAMLLINT, book))
    yield "HTML map, book 5000", str(ours), f"yamllint: {lint}", _faster(ours, lint), "1×, 1 GB"
