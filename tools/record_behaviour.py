#!/usr/bin/env python3
"""Record what storyrunner does, so that a redesign can be held against it.

    record_behaviour.py before.json                    turns, saves, findings, odds and maps
    record_behaviour.py before.json --compare          the same again, listing each difference
    record_behaviour.py before.json --compare --only turns --stories 50

It runs the bundled stories and generated ones, through the public interface alone.
"""

import argparse
import contextlib
import difflib
import io
import itertools
import json
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import storyrunner  # noqa: E402
from storyrunner.cli.main import run  # noqa: E402
from tests.oracle.generate import generate  # noqa: E402

ALONE = "look|help|undo|inventory|again|north|take all|drop all|xyzzy|99|restart|take it|exits|wait|".split("|")
VERBS = "take|drop|examine|read|open|close|talk to|eat|put {} in|give {} to|unlock {} with|take all but|tkae".split("|")


def turns(path):
    story, luck = storyrunner.load(path), random.Random(path.name)
    game = storyrunner.Game(story, seed=1)
    seen, words = [game.turn.to_json()], ["door"]
    for _ in range(60 if path.suffix == ".json" else 600):
        turn, kind = game.turn, luck.random()
        words = [*words, *re.findall(r"\b(?:a|an|the) (\w+)", " ".join(turn.text)), *turn.inventory][-12:]
        if kind < 0.5 and turn.choices:
            number = luck.randrange(len(turn.choices))
            line = luck.choice([str(number + 1), turn.choices[number].text])
        elif kind < 0.75:
            line = luck.choice(["undo", "restart"] if turn.ending else ALONE)
        else:
            line = f"{luck.choice(VERBS).format(luck.choice(words))} {luck.choice(words)}"
        seen += line, game.send(line).to_json()
    saved = game.save()
    return [*seen, json.loads(saved), storyrunner.Game.restore(story, saved).turn.to_json()]


def findings(path):
    return [storyrunner.check(path.name, quick=quick, budget=600).to_json() for quick in (True, False)]


def odds(path):
    found = storyrunner.odds(storyrunner.load(path), budget=3)
    if found.method != "exact":
        return None
    figures = {name: (ending.random, ending.best) for name, ending in found.endings.items()}
    figures["unfinished"] = (found.unfinished, found.moves or 0)
    return {name: [f"{figure:.7g}" for figure in pair] for name, pair in figures.items()}


def maps(path):
    drawn = {}
    for suffix in ("dot", "mmd", "txt", "html"):
        run(["graph", path.name, "-o", f"map.{suffix}", "--force"])
        text = Path(f"map.{suffix}").read_text("utf-8")
        # Of the page, the story's data and not the scripts.
        drawn[suffix] = re.findall(r'(?s)type="application/json".*?</script>', text) if suffix == "html" else text
    return drawn


def main():
    parts = {part.__name__: part for part in (turns, findings, odds, maps)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("record", type=lambda path: Path(path).resolve())
    parser.add_argument("--compare", action="store_true")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--stories", type=int, default=300, help="how many to generate")
    arguments = parser.parse_args()
    now = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "stories", folder, dirs_exist_ok=True)
        paths = sorted(Path().glob("*.yaml"))
        for seed in range(arguments.stories):
            paths.append(Path(f"{seed}.json"))
            paths[-1].write_text(json.dumps(generate(seed), indent=1), "utf-8")
        for path, name in itertools.product(paths, arguments.only or parts):
            try:
                with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                    result = parts[name](path)
            except storyrunner.StoryError as error:
                result = [finding.to_json() for finding in error.findings]
            now[f"{path} {name}"] = json.dumps(result, indent=0, ensure_ascii=False).replace("\\n", "\n")
    if not arguments.compare:
        arguments.record.write_text(json.dumps(now), "utf-8")
        return 0
    before = json.loads(arguments.record.read_text("utf-8"))
    # Whether the odds are exact within their budget depends on the computer.
    changed = [key for key in now if now[key] != before[key] and "null" not in (now[key], before[key])]
    for key in changed[:10]:
        lines = difflib.unified_diff(before[key].splitlines(), now[key].splitlines(), key, lineterm="", n=2)
        print(*(line[:200] for line in itertools.islice(lines, 16)), sep="\n")
    print(f"{len(changed)} of {len(now)} records differ")
    return bool(changed)


if __name__ == "__main__":
    sys.exit(main())
