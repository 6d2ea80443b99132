#!/usr/bin/env python3
"""Rename every name of many stories, and play on from old saves: `python tools/compare_renames.py 50`.

The count is of generated stories, and the bundled ones follow. This judges by play alone, and so shares nothing with
the comparison of cores that `rename` makes itself.
"""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from ruamel.yaml import YAML  # noqa: E402

import storyrunner  # noqa: E402
from storyrunner.editor.index import Index  # noqa: E402
from storyrunner.editor.renaming import plan_rename  # noqa: E402
from storyrunner.editor.spelling import edited  # noqa: E402
from storyrunner.syntax.decoding import files_as  # noqa: E402
from tests.oracle.generate import EXTRAS_FROM, generate, in_two_files  # noqa: E402

IDS = ("zenith", "Ann's “Room” #2: west", "042", "null", "a, [b]", "étage")
NAMES = ("aa_first", "zenith", "größe")


def generated(seed: int, folder: Path) -> Path:
    """As JSON, as JSON in two files, or as YAML in blocks or with brackets. Short lines make it fold its text."""
    story = generate(seed + EXTRAS_FROM * (seed % 3 > 0))
    if seed % 4 < 2:
        for name, data in (in_two_files(story) if seed % 4 else {"story.json": story}).items():
            (folder / name).write_text(json.dumps(data, indent=seed % 3 or None), encoding="utf-8")
        return folder / "story.json"
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output, yaml.default_flow_style, yaml.width = False, None if seed % 2 else False, 40
    yaml.dump(story, folder / "story.yaml")
    return folder / "story.yaml"


def turns(game: storyrunner.Game, moves: int) -> Iterator[tuple[object, ...]]:
    """All that a reader sees who picks by number. The same game gives the same picks."""
    picks = random.Random(moves)
    for _ in range(moves):
        line = "1" if game.turn.asking else str(picks.randint(1, len(game.turn.choices) or 1))
        try:
            turn = game.send(line)
        except storyrunner.StoryError:
            return
        yield turn.text if turn.ok else None, turn.choices, turn.status, turn.ending


def compare(path: Path, every: int = 1) -> int:
    """Gives how many names were tried. Raises Problem if a rename is refused, or AssertionError."""
    index = Index(str(path))
    try:
        game = storyrunner.Game(story := index.draft.story(), seed=1)
    except storyrunner.StoryError:
        # It starts with a fault, or in blocks it looks as if it had a dash too many.
        return 0
    opening, played, save = game.turn.text, [*turns(game, 6)], game.save()
    resumed = storyrunner.Game.restore(story, save)
    expected = opening, played, resumed.turn.text, [*turns(resumed, 25)]
    symbols = [symbol for symbol in index.definitions if symbol.name not in ("health", "death")][::every]
    for number, symbol in enumerate(symbols):
        names = NAMES if symbol.kind == "variable" else IDS
        plan = plan_rename(index, symbol, names[number % len(names)], None)
        with files_as({file: edited(edits) for file, edits in plan.files.items()}):
            renamed = storyrunner.load(path)
        game, resumed = storyrunner.Game(renamed, seed=1), storyrunner.Game.restore(renamed, save)
        found = game.turn.text, [*turns(game, 6)], resumed.turn.text, [*turns(resumed, 25)]
        assert found == expected, (path, symbol)
    return len(symbols)


def main(count: int) -> None:
    tried = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(count):
            (folder := Path(scratch, str(seed))).mkdir()
            tried += compare(generated(seed, folder))
        for story in sorted(shutil.copytree(ROOT / "stories", Path(scratch, "stories")).glob("*.yaml")):
            tried += compare(story)
    print(f"{tried:,} renames changed nothing that a reader sees.")


if __name__ == "__main__":
    main(int(sys.argv[1]))
