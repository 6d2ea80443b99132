"""`check --against` on the shapes of shapes.py, each edited as writers edit, beside `check` alone."""

import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tools.benchmarks.measure import STORYRUNNER, Bench
from tools.shapes import KINDS, Data, to_yaml

Edit = Callable[[Data, random.Random], Data]

_PATIENCE, _LEAST_BUDGET = 5, 20
"""The budget is so many times the story's own proof, and at least so many seconds."""


def _copy(story: Data, pattern: str = "$^", by: str = "") -> Data:
    copy: Data = json.loads(re.sub(pattern, by, json.dumps(story)))
    return copy


def _waiting(story: Data) -> list[str]:
    return [
        id for id, state in story["states"].items() if (state.get("options") or state.get("exits")) and id != "fight"
    ]


def _moves(story: Data) -> list[Data]:
    states = [story["states"][id] for id in _waiting(story)]
    return [move for state in states for move in (*state.get("options", ()), *state.get("exits", {}).values())]


def prose(story: Data, rng: random.Random) -> Data:
    return _copy(story, r"\blantern\b", "candle")


def _rename(story: Data, rng: random.Random) -> Data:
    old = rng.choice(_waiting(story))
    story = _copy(story, rf'"{old}"' if old.isdigit() else rf"\b{old}\b", '"renamed"' if old.isdigit() else "renamed")
    story["states"]["renamed"]["was"] = old
    return story


def new_scene(story: Data, rng: random.Random) -> Data:
    """With a flag of its own. In a world, it is a room with a thing in it. A state is renamed too."""
    story = _rename(story, rng)
    id = rng.choice([id for id in _waiting(story) if not story["states"][id].get("call")])
    state, scene = story["states"][id], {"text": [{"if": "rested", "text": "You have been here."}]}
    if "exits" in state:
        state["exits"]["in"] = "nook"
        story["items"]["pebble"] = {"description": "It is smooth."}
        scene |= {"items": ["pebble"], "exits": {"out": {"set": "rested", "to": id}}}
    else:
        state["options"].append({"text": "Rest", "if": "not rested", "to": "nook"})
        scene |= {"options": [{"text": "Go back", "set": "rested", "to": id}]}
    story["states"]["nook"] = scene
    return story


def rebalance(story: Data, rng: random.Random) -> Data:
    """One amount is changed by 1. In a story with none, a room goes dark, or the lamp holds less."""
    if changes := [
        move["add"]
        for move in _moves(story)
        if any(type(n) is int for n in (move.get("add") or {}).values()) and "load" not in move["add"]
    ]:
        change = rng.choice(changes)
        change[next(name for name in change if type(change[name]) is int)] += 1
    elif "fuel" in story.get("vars", ()):
        story["vars"]["fuel"]["start"] -= 1
    elif "items" in story:
        story["states"][_waiting(story)[-1]]["dark"] = not story["states"][_waiting(story)[-1]]["dark"]
    else:
        rng.choice([state["set"] for state in story["states"].values() if state.get("call")])["foe_stamina"] += 1
    return story


def _is_spare(move: Data) -> bool:
    return (
        bool(move.get("if")) and not re.search("plot|heard", move["if"]) and move.get("text") not in (None, "Take it")
    )


def cut(story: Data, rng: random.Random) -> Data:
    """An option that was only sometimes open, or in a world a thing that nothing needs."""
    menus = [state["options"] for state in story["states"].values() if len(state.get("options", ())) > 2]
    if gated := [(menu, move) for menu in menus for move in menu if _is_spare(move)]:
        menu, move = rng.choice(gated)
        menu.remove(move)
        return story
    if "items" not in story:
        story["states"]["level0"]["options"].pop(0)
        return story
    thing = list(story["items"])[-1]
    del story["items"][thing]
    for state in story["states"].values():
        state["items"] = [each for each in state.get("items", ()) if each != thing]
    return _copy(story, rf"has\({thing}\)", "false")


def ticket(story: Data, rng: random.Random) -> Data:
    """The win needs a flag that is given at the start, so every older save is stranded."""
    win = next(id for id, state in story["states"].items() if state.get("ending") == "win")
    for move in (*_moves(story), *story["states"].get("finale", {}).get("events", ())):
        if move.get("to") in (win, "crown"):
            move["if"] = f"ticket and {move['if']}"
    story["states"] = {"prologue": {"set": "ticket", "to": next(iter(story["states"]))}, **story["states"]}
    return story


def mended(story: Data, rng: random.Random) -> Data:
    return ticket(story, rng) | {"mends": {"tickets": {"set": "ticket"}}}


EDITS: list[Edit] = [prose, new_scene, rebalance, cut, ticket, mended]


def versions(kind: str, size: int, seed: int, edit: Edit) -> tuple[str, str]:
    old = _copy({"title": kind} | KINDS[kind][0](size, random.Random(seed), False)[0])
    return "\n".join(to_yaml(old)), "\n".join(to_yaml(edit(_copy(old), random.Random(seed))))


def _write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def updates(bench: Bench) -> Iterator[tuple[str, str, str, str, str]]:
    from tools.benchmarks.cases import SHAPES

    for kind, size in SHAPES.items():
        runs, alone = {}, None
        for edit in EDITS:
            texts = versions(kind, size, 1, edit)
            old, new = (
                _write(bench.folder / name, text) for name, text in zip(("old.yaml", "new.yaml"), texts, strict=True)
            )
            check = (*STORYRUNNER, "check", "--format", "json", new)
            # The first edit is of prose, so this is the cost of proving the story.
            alone = alone or bench.side_by_side(check)[0]
            budget = f"{max(_LEAST_BUDGET, _PATIENCE * alone.seconds):.0f}"
            (runs[edit.__name__],) = bench.side_by_side((*check, "--against", old, "--budget", budget))
        assert alone
        unsettled = [name for name, run in runs.items() if json.loads(run.output)["stories"][0]["proof"] != "complete"]
        ratios = (f"{name.replace('_', ' ')} {run.seconds / alone.seconds:.1f}×" for name, run in runs.items())
        worst = max(runs.values())
        yield (
            f"`check --against`, {kind} {size}",
            f"at worst {worst}; {'undecided: ' + ', '.join(unsettled) if unsettled else 'all settled'}",
            f"`check` alone: {alone}",
            ", ".join(ratios),
            "3×",
        )
