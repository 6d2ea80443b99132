#!/usr/bin/env python3
"""Fuzz the reading of saves with atheris: `python tools/fuzz/saves.py -max_total_time=600 -len_control=0`.

A save must be refused with SaveError, or give a game that plays and whose own save loads again.
"""

import json
import sys
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["storyrunner.runtime"]):
    import storyrunner
    import storyrunner.game

FILES = Path(__file__).parents[2] / "tests" / "runtime" / "version1"
STORY = storyrunner.load(FILES / "tollgate.yaml")
SAVE = (FILES / "tollgate.save.json").read_text(encoding="utf-8")
WORDS = ["road", "haggle", "town", "death", "ticket", "purse", "keeper", "goose", "state", "event", "thing", "story"]
EDGES = [None, True, False, 0, -1, 2**64 - 1, 2**64, str(2**64 - 1), "", "e\u0301", "\ud83d", "\u0958" * 10_000]
KEYS = [*WORDS, "room", "holder", "carried", "open", "resume", "health", "coins", "name", "wet", "id", "spent"]


def junk(source: Any, depth: int = 0) -> Any:
    match source.ConsumeIntInRange(0, 5 if depth > 2 else 7):
        case 0:
            return source.PickValueInList(EDGES)
        case 1:
            return source.ConsumeInt(source.ConsumeIntInRange(1, 10))
        case 2:
            return source.ConsumeFloat()
        case 3:
            return source.ConsumeUnicode(8)
        case 4 | 5:
            return source.PickValueInList(WORDS)
        case 6:
            return [junk(source, depth + 1) for _ in range(source.ConsumeIntInRange(0, 9))]
    return {source.PickValueInList(KEYS): junk(source, depth + 1) for _ in range(source.ConsumeIntInRange(0, 3))}


def damage(node: Any, source: Any) -> None:
    """Change, add or copy one entry somewhere in a list or a mapping."""
    keys = [*node, source.PickValueInList(KEYS)] if isinstance(node, dict) else list(range(len(node)))
    key = source.PickValueInList(keys)
    child = node.get(key) if isinstance(node, dict) else node[key]
    if child and isinstance(child, dict | list) and source.ConsumeIntInRange(0, 3):
        damage(child, source)
    elif isinstance(node, list) and source.ConsumeBool():
        node.append(json.loads(json.dumps(child)))
    else:
        node[key] = junk(source)


def try_one(data: bytes) -> None:
    source = atheris.FuzzedDataProvider(data)
    if source.ConsumeIntInRange(0, 7):
        save = json.loads(SAVE)
        for _ in range(source.ConsumeIntInRange(1, 4)):
            damage(save, source)
        text = json.dumps(save)
    else:
        at = source.ConsumeIntInRange(0, len(SAVE))
        text = SAVE[:at] + source.ConsumeUnicode(20) + SAVE[at + source.ConsumeIntInRange(0, 20) :]
    try:
        game = storyrunner.Game.restore(STORY, text)
    except storyrunner.SaveError:
        return
    for line in ("1", "take all", "look", "undo"):
        game.send(line)
    assert storyrunner.Game.restore(STORY, game.save()).save() == game.save()


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
